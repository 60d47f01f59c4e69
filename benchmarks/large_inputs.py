"""Simulated input files of any size, for timing the commands."""

from pathlib import Path

import numpy as np
import pandas as pd

from credflow.claims.text.features import STYLE_WORDS
from credflow.papers.credibility.corpora.simulate import POSTS, simulate_forum

PROJECT = Path(__file__).resolve().parents[1]
WORDS = np.array(
    [*" ".join(STYLE_WORDS.values()).split(), "awful", "morning", "tablets", "weeks.", "doctor,"]
)


def _texts(count, rng):
    """Distinct texts of 30 words."""
    halves = pd.Series([" ".join(rng.choice(WORDS, 15)) + " " for _ in range(50_000)]).array
    first, second = rng.integers(len(halves), size=(2, count))
    return halves[first] + halves[second]


def mentions(folder, rows, with_text=False):
    table = simulate_forum(rows / POSTS, seed=0).mentions
    (table["statement"].value_counts() > 3).astype(int).rename("label").to_csv(folder / "answers.csv")
    if with_text:
        table["text"] = _texts(len(table), np.random.default_rng(0))
    table.to_csv(folder / "input.csv", index=False)


def mentions_with_text(folder, rows):
    mentions(folder, rows, with_text=True)


def posts(folder, rows):
    """The examples' posts, by more users and with more words."""
    rng, examples = np.random.default_rng(0), pd.read_csv(PROJECT / "examples/posts.csv")
    text = examples["text"].array[rng.integers(len(examples), size=rows)] + " " + _texts(rows, rng)
    pd.DataFrame({"user": rng.integers(rows // 20, size=rows), "text": text}).to_csv(
        folder / "input.csv", index=False
    )
    (folder / "answers.csv").write_bytes((PROJECT / "examples/answers.csv").read_bytes())


def scores(folder, rows):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"score": rng.beta(0.5, 0.5, rows)}).rename_axis("id")
    table.to_csv(folder / "input.csv")
    (rng.random(rows) < table["score"]).astype(int).rename("label").to_csv(folder / "answers.csv")
