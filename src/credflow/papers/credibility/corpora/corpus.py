"""A corpus of claims."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Corpus:
    """The mentions of statements by users, and the labels, which only an oracle or the evaluation may read."""

    mentions: pd.DataFrame  # user, statement, and optionally post, subject, text
    labels: pd.Series  # bool, by statement id; unlabelled statements are absent
    users: pd.DataFrame | None = None  # `user` and numeric features
    posts: pd.DataFrame | None = None  # `post` and numeric features
    files: list[Path] = field(default_factory=list)  # what it was read from
