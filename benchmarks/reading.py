"""Time `read_table` beside the CSV readers of pandas and polars, in CPU seconds.

Each reader returns ids as text, scores as floats, and users and statements as categories. The peers neither tidy
cells nor check quotes. `ratio` is the least speed-up over the fastest peer.
"""

import side_by_side  # isort: skip

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from credflow.tables import read_table


def tables(rows):
    """Yield a name, a table, its columns of numbers and its columns of categories."""
    rng = np.random.default_rng(0)
    ids = pd.Series(np.arange(rows)).astype("str")
    text = rng.choice(["plain words here", "words, with a comma", "café"], rows)
    yield "scores", pd.DataFrame({"id": "item" + ids, "score": rng.random(rows), "text": text}), ["score"], []
    users, statements = rng.integers(rows // 200, size=rows), rng.integers(rows // 10, size=rows)
    mentions = pd.DataFrame({"user": users, "post": ids, "statement": statements})
    yield "mentions", mentions, [], ["user", "statement"]


def readers(path, names, numbers, categories):
    def types(text, number, category):
        return (
            dict.fromkeys(names, text) | dict.fromkeys(numbers, number) | dict.fromkeys(categories, category)
        )

    return {
        "credflow": lambda: read_table(path, names, numbers=numbers, categories=categories),
        "pandas": lambda: pd.read_csv(path, dtype=types("str", "float64", "category"), na_filter=False),
        "polars": lambda: pl.read_csv(path, schema=types(pl.String, pl.Float64, pl.Categorical)),
    }


def seconds(read, rows):
    start = time.process_time()
    if len(read()) != rows:
        raise SystemExit("a reader lost rows")
    return time.process_time() - start


if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("--rows", type=int, default=2_000_000)
    rows, ratios = options.parse_args().rows, {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, numbers, categories in tables(rows):
            table.to_csv(path, index=False)
            times = {
                reader: min(seconds(read, rows) for _ in range(3))
                for reader, read in readers(path, list(table), numbers, categories).items()
            }
            print(f"{name}:", ", ".join(f"{reader} {taken:.2f} s" for reader, taken in times.items()))
            ratios[name] = round(min(times["pandas"], times["polars"]) / times["credflow"], 2)
    side_by_side.finish(min(ratios.values()), speedups=ratios)
