"""Claims that Snopes checked, and the web pages that mention them."""

import json

import pandas as pd

from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.public import public_files

CREDIT = "Popat et al.; prepared by Vo and Lee; labels by Snopes"


def load(data_dir: str, scale: float, seed: int) -> Corpus:
    files = public_files("snopes", data_dir)
    claims = {name: claim for file in files for name, claim in json.loads(file.read_bytes()).items()}
    rows = [
        (domain, str(post), name, text)
        for name, claim in claims.items()
        for post, text, domain in claim["evidences"]
    ]
    labels = pd.Series({name: str(claim["cred_label"]).lower() == "true" for name, claim in claims.items()})
    return Corpus(pd.DataFrame(rows, columns=["user", "post", "statement", "text"]), labels, files=files)
