"""`credflow extract` on large tables: wall time and peak memory. `ratio` is the rows' growth over the time's."""

import side_by_side  # isort: skip

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from credflow.claims.text_features import STYLE_WORDS
from credflow.papers.credibility.corpora.simulate import POSTS, simulate_forum

WORDS = np.array(
    [*" ".join(STYLE_WORDS.values()).split(), "awful", "morning", "tablets", "weeks.", "doctor,"]
)


def write_forum(folder, rows, with_text):
    """A forum with every statement labelled by its id, and a distinct 30-word text in each post if wanted."""
    mentions = simulate_forum(rows / POSTS, seed=0).mentions
    statements = mentions["statement"].value_counts()
    (statements > 3).astype(int).rename("label").to_csv(folder / "answers.csv")
    if with_text:
        rng = np.random.default_rng(0)
        halves = pd.Series([" ".join(rng.choice(WORDS, 15)) + " " for _ in range(50_000)]).array
        first, second = rng.integers(len(halves), size=(2, len(mentions)))
        mentions["text"] = halves[first] + halves[second]
    mentions.to_csv(folder / "mentions.csv", index=False)


def measure(rows, with_text):
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as elsewhere:
        # Written by another process, since a child's peak memory starts from its parent's.
        elsewhere.submit(write_forum, Path(folder), rows, with_text).result()
        options = ["mentions.csv", "--answers", "answers.csv", "--out", "audit"]
        command = [sys.executable, "-m", "credflow.cli", "extract", *options]
        run = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        (_, status, usage), seconds = side_by_side.timed(lambda: os.wait4(run.pid, 0))
    if status:
        raise SystemExit("credflow extract failed")
    print(
        f"{rows:>10,} rows, text {with_text}: {seconds:.1f} s, {usage.ru_maxrss / 2**20:.2f} GB", flush=True
    )
    return seconds


if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("--rows", type=int, default=3_000_000)
    rows = options.parse_args().rows
    small, large, with_text = measure(rows // 10, False), measure(rows, False), measure(rows, True)
    side_by_side.finish(10 * small / large, seconds=round(large, 1), seconds_with_text=round(with_text, 1))
