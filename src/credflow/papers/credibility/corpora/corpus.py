"""A corpus of claims, in memory and as Parquet tables."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Corpus:
    """Who said what, and the truth that only an oracle or the evaluation may read."""

    mentions: pd.DataFrame  # user, statement, and optionally post, subject, text
    labels: pd.Series  # bool, by statement id; unlabelled statements are absent
    users: pd.DataFrame | None = None  # `user` and numeric features
    posts: pd.DataFrame | None = None  # `post` and numeric features
    files: list[Path] = field(default_factory=list)  # what it was read from


def save_corpus(corpus: Corpus, path: Path) -> None:
    path.mkdir(parents=True, exist_ok=True)
    labels = corpus.labels.rename("label").rename_axis("statement").reset_index()
    tables = {"mentions": corpus.mentions, "labels": labels, "users": corpus.users, "posts": corpus.posts}
    for name, table in tables.items():
        if table is not None:
            table.to_parquet(path / f"{name}.parquet", index=False)


def open_corpus(path: Path) -> Corpus:
    tables = {file.stem: pd.read_parquet(file) for file in path.glob("*.parquet")}
    labels = tables.pop("labels").set_index("statement")["label"]
    return Corpus(tables["mentions"], labels, tables.get("users"), tables.get("posts"))
