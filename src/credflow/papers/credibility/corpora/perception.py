"""People naming the object in a distorted picture (Geirhos et al., 2018)."""

import hashlib

import pandas as pd

from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.public import public_files

CREDIT = "Geirhos et al. (CC BY 4.0)"


def _opaque(picture: str) -> str:
    return hashlib.sha256(picture.encode()).hexdigest()[:12]


def load(data_dir: str, scale: float, seed: int) -> Corpus:
    """Read the trials. A picture's ImageNet id would reveal its category, so a hash of the id is the subject."""
    files = public_files("perception", data_dir)
    trials = pd.concat(
        [
            pd.read_csv(file, dtype=str, keep_default_na=False).assign(experiment=file.parent.name)
            for file in files
            if file.suffix == ".csv"
        ],
        ignore_index=True,
    )
    trials = trials[trials["object_response"] != "na"].reset_index(drop=True)
    subject = trials["imagename"].str.extract(r"(n\d+_\d+)", expand=False).map(_opaque)
    mentions = pd.DataFrame(
        {
            "user": trials["experiment"] + " " + trials["subj"],
            "post": trials.index,
            "statement": subject + ": " + trials["object_response"],
            "subject": subject,
            "value": trials["object_response"],
        }
    )
    posts = pd.DataFrame(
        {
            "post": trials.index,
            "reaction_time": pd.to_numeric(trials["rt"], errors="coerce"),
            # Each experiment has a scale of its own, so a condition is a category and not a number.
            "condition": trials["experiment"] + " " + trials["condition"],
        }
    )
    right = trials["object_response"] == trials["category"]
    return Corpus(
        mentions, right.groupby(mentions["statement"]).first().rename_axis(None), posts=posts, files=files
    )
