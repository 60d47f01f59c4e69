"""PU learners side by side: each one's AUC per flaw, and its paired gain over the paper's method."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.plots.style import COLOURS, GUIDE, MARKERS, panels


def beyond_the_paper(table: pd.DataFrame) -> Figure:
    flaws = list(table["flaw"].unique())
    compared = table.dropna(subset="method")
    methods = compared["method"].unique()
    figure, (absolute, paired) = panels(1, 2, height=1.2 + 0.42 * len(flaws), sharey=True)
    offsets = np.linspace(-0.27, 0.27, len(methods))
    for method, offset, colour, marker in zip(methods, offsets, COLOURS, MARKERS, strict=False):
        rows = compared[compared["method"] == method]
        places = rows["flaw"].map(flaws.index) + offset
        style = {"color": colour, "marker": marker, "linestyle": "none", "elinewidth": 1, "capsize": 0}
        spread = np.abs([rows["auc"] - rows["low"], rows["high"] - rows["auc"]])
        absolute.errorbar(rows["auc"], places, xerr=spread, label=method, **style)
        if method != methods[0]:
            paired.errorbar(rows["gain"], places, xerr=rows["gain_high"] - rows["gain"], **style)
    paired.axvline(0, **GUIDE)
    labels = []
    for place, flaw in enumerate(flaws):
        sizes = compared.loc[compared["flaw"] == flaw, "tagged"]
        labels.append(f"{flaw} ({sizes.iloc[0]:,})" if len(sizes) else f"{flaw} (skipped)")
        for axes in (absolute, paired) if place % 2 == 0 else ():
            axes.axhspan(place - 0.5, place + 0.5, color="0.95", zorder=0)
    absolute.set_yticks(range(len(flaws)), labels)
    absolute.set(xlabel="held-out ROC AUC", ylabel="flaw (tagged articles)", ylim=(len(flaws) - 0.5, -0.5))
    paired.set_xlabel("gain in AUC over the paper's method")
    if len(methods):
        figure.legend(loc="outside lower center", ncols=len(methods), columnspacing=1, handletextpad=0.2)
    return figure
