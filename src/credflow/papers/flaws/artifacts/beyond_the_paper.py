"""PU learners by repeated outer cross-validation.

Left: ROC AUC for telling tagged from untagged articles. Right: the paired gain over the paper's method. Untagged
articles may have the flaw too, so no method can reach 1.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.flaws.artifacts.summaries import PARTIAL_DUMP
from credflow.papers.flaws.comparison import Outcomes, summarise
from credflow.papers.writing.style import series_style
from credflow.plots.style import GUIDE, panels, plain

TITLE = "Beyond the paper: PU learners compared"


def numbers(outcomes: Sequence[Outcomes]) -> pd.DataFrame:
    return summarise(outcomes)


def notes(
    table: pd.DataFrame, comparison_folds: int, comparison_repeats: int, simulated: bool, partial_wiki: bool
) -> list[str]:
    lines = [
        f"{comparison_repeats} x {comparison_folds}-fold cross-validation by group, tagged against untagged "
        "articles; 95% intervals over articles, paired on the right.",
        "The paper's gamma is tuned inside each training fold. The mean weighs flaws equally.",
    ]
    if simulated:
        lines.append("Simulated classes are Gaussian, so this ranking reflects the generator.")
    if partial_wiki:
        lines.append(PARTIAL_DUMP)
    return lines + [f"{row.flaw} skipped: {row.note}." for row in table[table["method"].isna()].itertuples()]


def draw(table: pd.DataFrame) -> Figure:
    flaws = list(table["flaw"].unique())
    compared = table.dropna(subset="method")
    methods = compared["method"].unique()
    figure, (absolute, paired) = panels(1, 2, height=1.2 + 0.42 * len(flaws), sharey=True)
    offsets = np.linspace(-0.27, 0.27, len(methods))
    for number, (method, offset) in enumerate(zip(methods, offsets, strict=True)):
        rows = compared[compared["method"] == method]
        places = rows["flaw"].map(flaws.index) + offset
        style = series_style(number) | {"linestyle": "none", "elinewidth": 1, "capsize": 0}
        spread = np.abs([rows["auc"] - rows["low"], rows["high"] - rows["auc"]])
        absolute.errorbar(rows["auc"], places, xerr=spread, label=plain(method), **style)
        if method != methods[0]:
            paired.errorbar(rows["gain"], places, xerr=rows["gain_high"] - rows["gain"], **style)
    paired.axvline(0, **GUIDE)
    labels = []
    for place, flaw in enumerate(flaws):
        sizes = compared.loc[compared["flaw"] == flaw, "tagged"]
        labels.append(f"{flaw} ({sizes.iloc[0]:,.0f})" if len(sizes) else f"{flaw} (skipped)")
        for axes in (absolute, paired) if place % 2 == 0 else ():
            axes.axhspan(place - 0.5, place + 0.5, color="0.95", zorder=0)
    absolute.set_yticks(range(len(flaws)), labels)
    absolute.set(xlabel="held-out ROC AUC", ylabel="flaw (tagged articles)", ylim=(len(flaws) - 0.5, -0.5))
    paired.set_xlabel("gain in AUC over the paper's method")
    if len(methods):
        figure.legend(
            loc="outside lower center", ncols=min(len(methods), 4), columnspacing=1, handletextpad=0.2
        )
    return figure
