"""A sweep's figure: a row per metric and corpus, a column per swept setting."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from credflow.plots.style import COLOURS, MARKERS, panels, shared_legend

METRICS = {"size": "output size", "precision": "true precision", "recall": "recall", "f1": "F1", "auc": "AUC"}


def draw_sweep(table: pd.DataFrame, swept: list[str]) -> Figure:
    tau = pd.to_numeric(table["tau"], errors="coerce")
    shown = table[table["metric"].isin(METRICS) & ~(tau < tau.groupby(table["combination"]).transform("max"))]
    series = list(shown["series"].unique())
    # Where the corpus is itself swept, it belongs on the x axis.
    corpus_is_swept = shown["paper"].map({"credibility": "claims", "flaws": "articles"}).isin(swept)
    rows = shown.groupby([shown["paper"], shown["corpus"].mask(corpus_is_swept, ""), "metric"], sort=False)
    figure, grid = panels(len(rows), len(swept), height=1 + 1.5 * len(rows), sharex="col", sharey="row")
    for row_of_axes, ((paper, corpus, metric), values) in zip(grid.reshape(len(rows), -1), rows, strict=True):
        present = list(values["series"].unique())
        for axes, setting in zip(row_of_axes, swept, strict=True):
            sns.pointplot(
                values,
                x=setting,
                y="value",
                hue="series",
                order=table[setting].unique(),
                palette=dict(zip(series, COLOURS, strict=False)),
                markers=[MARKERS[series.index(name)] for name in present],
                errorbar=("pi", 100),
                dodge=0.15,
                linewidth=1.2,
                ax=axes,
            )
            axes.get_legend().remove()
            axes.set_ylabel(f"{METRICS[metric]}\n{corpus or paper}")
    return shared_legend(figure, columns=4)
