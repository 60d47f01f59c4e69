"""FiveThirtyEight's election polls. Each poll says which of two candidates leads its race."""

import numpy as np
import pandas as pd

from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.public import public_files

CREDIT = "FiveThirtyEight (CC BY 4.0)"


def load(data_dir: str, scale: float, seed: int) -> Corpus:
    """Read the polls. Columns that depend on an election's result are used for the labels only."""
    files = public_files("polls", data_dir)
    polls = pd.concat([pd.read_csv(file) for file in files if file.suffix == ".csv"], ignore_index=True)
    polls = polls[polls["margin_poll"] != 0]
    subject = polls["race_id"].astype(str)
    value = pd.Series(np.where(polls["margin_poll"] > 0, "first", "second"), polls.index)
    mentions = pd.DataFrame(
        {
            "user": polls["pollster"],
            "post": polls.index,
            "statement": subject + ": " + value,
            "subject": subject,
            "value": value,
        }
    )
    polled, elected = (
        pd.to_datetime(polls[name], format="%m/%d/%Y") for name in ("polldate", "electiondate")
    )
    posts = pd.DataFrame(
        {
            "post": polls.index,
            "sample_size": polls["samplesize"],
            "days_before": (elected - polled).dt.days,
            "lead": polls["margin_poll"].abs(),
            "partisan": polls["partisan"].notna().astype(int),
        }
    )
    right = np.sign(polls["margin_poll"]) == np.sign(polls["margin_actual"])
    labels = right.groupby(mentions["statement"]).first().rename_axis(None)
    return Corpus(mentions.reset_index(drop=True), labels, posts=posts.reset_index(drop=True), files=files)
