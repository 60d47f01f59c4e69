"""The paper's learner beside other PU learners, by ROC AUC in repeated cross-validation."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from credflow.papers.flaws.artifacts.drawing import ESTIMATE_AND_ENDS
from credflow.papers.flaws.artifacts.summaries import PARTIAL_DUMP, SIMULATED_RANKINGS
from credflow.papers.flaws.comparison import summarise
from credflow.papers.writing.style import series_style
from credflow.plots.style import GUIDE, panels, plain, shared_legend

TITLE = "Beyond the paper: PU learners compared"
_PANELS = {"held-out AUC": ["auc", "low", "high"], "gain over the paper": ["gain", "gain_low", "gain_high"]}

numbers = summarise


def notes(table: pd.DataFrame, folds: int, repeats: int, simulated: bool, partial_wiki: bool) -> list[str]:
    lines = [
        f"ROC AUC for telling tagged from untagged articles, in {repeats} x {folds}-fold cross-validation by group. "
        "Bars are 95% intervals over articles, paired on the right. Untagged articles may have the flaw too, so no "
        "learner can reach 1.",
        "The paper's gamma is tuned inside each training fold. The mean weighs the flaws equally.",
    ]
    lines += [SIMULATED_RANKINGS] * simulated + [PARTIAL_DUMP] * partial_wiki
    skipped = table[table["method"].isna()]
    return lines + [f"{row.flaw} is skipped: {row.note}." for row in skipped.itertuples()]


def draw(table: pd.DataFrame) -> Figure:
    rows = table.dropna(subset="method")
    figure, grid = panels(1, 2, height=1.2 + 0.42 * max(rows["flaw"].nunique(), 1), sharey=True)
    if rows.empty:
        return figure
    flaws = [f"{flaw} ({tagged:,.0f})" for flaw, tagged in zip(rows["flaw"], rows["tagged"], strict=True)]
    rows = rows.assign(flaw=flaws, method=rows["method"].map(plain))
    styles = pd.DataFrame(map(series_style, range(rows["method"].nunique())))
    look: dict = {"palette": list(styles["color"]), "markers": list(styles["marker"]), "linestyle": "none"}
    look |= {"dodge": 0.55 if len(styles) > 1 else False, "markersize": 3, "err_kws": {"linewidth": 1}}
    for axes, (label, columns) in zip(grid, _PANELS.items(), strict=True):
        points = rows.melt(["flaw", "method"], columns)
        sns.pointplot(points, x="value", y="flaw", hue="method", **look, **ESTIMATE_AND_ENDS, ax=axes)
        axes.set(xlabel=label, ylabel="flaw (tagged articles)")
        axes.get_legend().remove()
        for place in range(0, rows["flaw"].nunique(), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="0.95", zorder=0)
    grid[1].axvline(0, **GUIDE)
    return shared_legend(figure, columns=4)
