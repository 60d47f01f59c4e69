"""Each method's output size over that of both baselines, on one corpus, with the sizes and precisions behind it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import TAU, lines, published_points, say_if_empty
from credflow.papers.credibility.artifacts.summaries import BANDS, always_empty_note, spread, with_published
from credflow.papers.credibility.experiment.outputs import FEWEST_STATEMENTS, final_outputs, size_ratios
from credflow.papers.credibility.methods import MIRA, MIRA_WITH_VOTES, PAPER_SEARCH
from credflow.papers.credibility.published import RATIO
from credflow.plots.style import GUIDE, panels, shared_legend

TITLE = "Figure 4, with both baselines. Output size over the baseline's"
COLUMNS = {MIRA: "ratio", MIRA_WITH_VOTES: "ratio_to_stronger"}
ENDINGS = ("", "_low", "_high", "_if_perfect")
UNDEFINED = f"A ratio is undefined where the baseline mostly returns under {FEWEST_STATEMENTS} statements."


def numbers(trials: pd.DataFrame) -> pd.DataFrame:
    runs = trials[trials["final"]].sort_values("tau", kind="stable")
    table, outputs = spread(runs, ["method", "tau"], ["size", "precision"]), final_outputs(runs)
    for name, column in COLUMNS.items():
        baseline = outputs[name]
        perfect = baseline.most_possible / np.maximum(baseline.size.mean(axis=0), 1)
        for method, compared in outputs.items():
            ratios = np.where(baseline.returns_something, [*size_ratios(compared, baseline), perfect], np.nan)
            table.loc[table["method"] == method, [column + ending for ending in ENDINGS]] = ratios.T
    return with_published(table, ratio=RATIO)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    return [
        f"Top: ratios of mean sizes, with 95% bootstrap intervals. {UNDEFINED} Bottom: the outputs themselves. "
        + BANDS.format(draws),
        *always_empty_note(table),
    ]


def draw_ratios(axes: Axes, rows: pd.DataFrame, column: str = "ratio") -> None:
    lines(axes, rows, "tau", column, (f"{column}_low", f"{column}_high"))
    axes.axhline(1, label="equal outputs", **GUIDE)
    published_points(axes, rows["tau"], rows["published_ratio"])
    most = rows.loc[rows["method"] == PAPER_SEARCH, "size"].max()
    say_if_empty(axes, rows[column], f"baseline: almost nothing\nsearch: at most {most:,.0f}")
    axes.set_yscale("symlog", linthresh=1, linscale=0.6)  # Unlike a log scale, this can show a ratio of 0.
    axes.set_yticks(np.append([0, 0.5], np.outer(10 ** np.arange(5), [1, 2, 5])))
    axes.yaxis.set_major_formatter("{x:g}")


def draw(table: pd.DataFrame) -> Figure:
    figure, (*ratios, sizes, precisions) = panels(2, 2, height=5.4, sharex=True)
    compared = table[~table["method"].isin(COLUMNS)]
    for axes, (baseline, column) in zip(ratios, COLUMNS.items(), strict=True):
        draw_ratios(axes, compared, column)
        perfect = table.groupby("tau")[f"{column}_if_perfect"].first()
        axes.plot(perfect.index, perfect, label="a perfect selector", color="0.35", linestyle=":")
        axes.set(title=f"over {baseline}", ylim=(0, 1.3 * max(7, axes.dataLim.y1)))
        axes.set_ylabel("ratio of sizes", visible=True)
    for axes, column, label in [
        (sizes, "size", "statements returned"),
        (precisions, "precision", "true precision"),
    ]:
        lines(axes, table, "tau", column)
        axes.set_xlabel(TAU)
        axes.set_ylabel(label, visible=True)
    return shared_legend(figure, columns=3)
