"""Weather sites' readings."""

from pathlib import Path

import pandas as pd

from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.public import labels_from_truth, public_files

CREDIT = "Berti-Equille and Dong"


def _readings(files: list[Path]) -> pd.DataFrame:
    table = pd.concat(
        (pd.read_csv(file, dtype=str, keep_default_na=False) for file in files), ignore_index=True
    )
    written = table["PropertyValue"].str.strip().str.lower()
    number = pd.to_numeric(written, errors="coerce")
    value = written.where(number.isna(), number.astype(float).astype(str))
    subject = table["ObjectID"] + " " + table["PropertyID"]
    return table.assign(subject=subject, statement=subject + ": " + value)


def load(data_dir: str, scale: float, seed: int) -> Corpus:
    files = public_files("weather", data_dir)
    readings = _readings(files[:-1])
    readings = readings.assign(
        user=readings["SourceID"], post=readings["SourceID"] + " " + readings["ObjectID"]
    )
    mentions = readings[["user", "post", "statement", "subject"]]
    truth = _readings(files[-1:])
    return Corpus(mentions, labels_from_truth(mentions, truth["subject"], truth["statement"]), files=files)
