"""Each claim's verdict under each choice that the papers leave open, with one choice changed at a time."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from credflow.papers.verdicts import ERROR, FAILS, HOLDS, INCONCLUSIVE, MARKS, SHORT, UNTESTABLE
from credflow.papers.writing.artifacts import read_numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TITLE = "Figure A. Each verdict under each open choice"
MAIN = "main"  # the `choice` of the run's own settings
COLUMNS = [
    "paper",
    "id",
    "kind",
    "claim",
    "corpus",
    "choice",
    "value",
    "verdict",
    "ours",
    "estimate",
    "facts",
]
_COLOURS = {HOLDS: "#bfe3f5", FAILS: "#f7b27f", INCONCLUSIVE: "#fbf3b9", UNTESTABLE: "#eeeeee"}


def numbers(choices: Sequence[Mapping[str, str]], paths: Sequence[str]) -> pd.DataFrame:
    """Gather the verdicts at `paths`. Each has a choice of one setting's value, or none in the main setting."""
    parts = []
    for choice, path in zip(choices, paths, strict=True):
        name, value = next(iter(choice.items()), (MAIN, MAIN))
        parts.append(read_numbers(path).assign(choice=name, value=value))
    return pd.concat(parts, ignore_index=True).reindex(columns=COLUMNS)


def notes() -> list[str]:
    return [
        "Each cell judges one claim on one corpus, with the main settings (first column) or with one choice changed. "
        "A strip of one colour is a conclusion that none of these choices affects."
    ]


def _draw_strips(axes: "Axes", rows: pd.DataFrame, claims: list[str], columns: list[str]) -> None:
    import seaborn as sns

    verdicts = (
        rows.pivot(index="claim", columns="column", values="verdict").reindex(claims).reindex(columns=columns)
    )
    sns.heatmap(
        verdicts.map(list(_COLOURS).index, na_action="ignore").astype(float),
        annot=verdicts.map(MARKS.get, na_action="ignore").fillna(""),
        fmt="",
        annot_kws={"fontsize": 6, "color": "black"},
        cmap=list(_COLOURS.values()),
        vmin=-0.5,
        vmax=len(_COLOURS) - 0.5,
        cbar=False,
        linewidths=0.5,
        xticklabels=False,
        yticklabels=False,
        ax=axes,
    )
    axes.set(xlabel="", ylabel="")
    axes.tick_params(length=0, labelsize=7)


def draw(table: pd.DataFrame) -> "Figure":
    """Draw a block for each paper, in which each corpus has a panel of claims by choices."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    from credflow.plots.style import PAGE_WIDTH, plain

    table = table[table["kind"] != ERROR]
    column = (table["choice"] + " = " + table["value"].astype(str)).where(table["choice"] != MAIN, MAIN)
    papers = [rows for _, rows in table.assign(column=column).groupby("paper", sort=False)]
    heights = [0.75 + 0.16 * rows["claim"].nunique() for rows in papers]
    figure = Figure(figsize=(PAGE_WIDTH, sum(heights) + 0.4), layout="constrained")
    blocks = figure.subfigures(len(papers), height_ratios=heights, squeeze=False).ravel()
    for block, rows in zip(blocks, papers, strict=True):
        claims, columns = list(rows["claim"].unique()), list(rows["column"].unique())
        numerals = [str(number) for number in range(len(columns))]
        grid = block.subplots(1, rows["corpus"].nunique(), squeeze=False).ravel()
        for axes, (corpus, of_corpus) in zip(grid, rows.groupby("corpus", sort=False), strict=True):
            _draw_strips(axes, of_corpus, claims, columns)
            axes.set_title(plain(str(corpus)), fontsize=8)
            axes.set_xticks(np.arange(len(columns)) + 0.5, numerals)
        grid[0].set_yticks(np.arange(len(claims)) + 0.5, map(plain, claims))
        key = [f"{number}: {name}".replace(" ", "\u00a0") for number, name in enumerate(columns)]
        block.supxlabel(plain(textwrap.fill("     ".join(key), 130)), fontsize=7)
    patches = [Patch(color=colour, label=f"{MARKS[name]} {SHORT[name]}") for name, colour in _COLOURS.items()]
    figure.legend(handles=patches, loc="outside lower center", ncols=len(patches))
    return figure
