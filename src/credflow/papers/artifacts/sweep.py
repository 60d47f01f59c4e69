"""The headline metrics of a sweep's combinations, in one tidy table."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.papers.config import corpus_name
from credflow.papers.figures.output import Heading, read_numbers, write_figure
from credflow.papers.figures.sweep import draw_sweep

Combination = tuple[Mapping[str, Any], Sequence[str]]  # the swept settings, and their Tables 1 and 2


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_as_text, value))
    return (
        corpus_name(value)
        if isinstance(value, str)
        else f"{value:g}"
        if isinstance(value, float)
        else str(value)
    )


def _headlines(path: str) -> pd.DataFrame:
    table = read_numbers(path)
    if "method" in table:
        table = table.assign(paper="credibility", series=table["method"])
        metrics = ["size", "precision", "labels"]
    else:
        table = table.assign(paper="flaws", series="strategy " + table["strategy"].astype(str), tau="")
        metrics = ["recall", "f1", "auc"]
    return table.melt(["paper", "corpus", "series", "tau"], metrics, var_name="metric")


def write_sweep(combinations: Sequence[Combination], csv: Path | str) -> None:
    parts = []
    for number, (settings, paths) in enumerate(combinations, start=1):
        swept = {name: _as_text(value) for name, value in settings.items()}
        metrics = pd.concat(map(_headlines, paths))
        parts.append(metrics.assign(combination=number, **swept)[["combination", *swept, *metrics]])
    table = pd.concat(parts, ignore_index=True)
    corpora = list(table["corpus"].unique())
    note = (
        "Lines are means over the other swept settings, and bars their range. Credibility is Table 1 at its "
        "highest τ; flaws are Table 2."
    )
    heading = Heading("Headline metrics over the sweep", ", ".join(corpora), corpora == ["simulated"], [note])
    write_figure(table, partial(draw_sweep, swept=list(combinations[0][0])), heading, csv)
