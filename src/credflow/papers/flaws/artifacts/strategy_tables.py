"""The parts that Tables 2 and 4 share. They differ only in the kernel."""

import numpy as np
import pandas as pd

from credflow.flaws.protocol import STRATEGIES, TEST_POSITIVES
from credflow.papers.flaws.artifacts.summaries import as_text, metrics
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import STRATEGY_TABLES

CAPTION = (
    f"False negatives (fn) per {TEST_POSITIVES} tagged articles, and recall, over all flaws and training sets with "
    "the {} kernel. The slides' values are in parentheses. Flagged is the share of untagged test articles that a "
    "model flags, which the slides do not measure."
)
METRICS_NOTE = "Precision and F1 assume balanced classes, where flagging everything has F1 = 0.67."
# These are the slides' columns, each with its heading and format.
_LAYOUT = {
    "fn_mean": ("fn average", ".2f"),
    "fn_median": ("fn median", ".3g"),
    "fn_min": ("fn min", ".0f"),
    "fn_max": ("fn max", ".0f"),
    "recall": ("Recall average", ".2f"),
    "recall_median": ("Recall median", ".2f"),
}


def numbers(evidence: Evidence, kernel: str) -> pd.DataFrame:
    """Return a row per strategy, with the published values in the columns `published_*`."""
    table = metrics(evidence, kernel, evidence.flaws)
    run = kernel in evidence.kernels
    recalls = list(evidence.by_set("recall", kernel).values()) if run else np.full(len(table), np.nan)
    table["recall_median"] = list(map(np.median, recalls))
    for name in ("mean", "median", "min", "max"):
        table[f"fn_{name}"] = [getattr(np, name)(TEST_POSITIVES * (1 - recall)) for recall in recalls]
    return table.join(pd.DataFrame(STRATEGY_TABLES[kernel]).T.add_prefix("published_"), on="strategy")


def headlines(table: pd.DataFrame, label: str) -> pd.DataFrame:
    """Return the metrics that a sweep plots."""
    run = table.dropna(subset="recall")
    return run[["recall", "flagged", "f1", "auc"]].assign(series=run["strategy"].map(label.format))


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    text = table.select_dtypes("number").apply(as_text)
    first = {"Strategy": table["strategy"].map(lambda strategy: f"{strategy} {STRATEGIES[strategy]}")}
    as_published = {
        heading: as_text(table[name], form) + " (" + as_text(table[f"published_{name}"], form) + ")"
        for name, (heading, form) in _LAYOUT.items()
    }
    shown = {"": pd.DataFrame(first | as_published | {"Flagged": text["flagged"]})}
    if table["recall"].notna().any():
        further = {
            name.capitalize(): text[name] + " [" + text[f"{name}_low"] + ", " + text[f"{name}_high"] + "]"
            for name in ("recall", "flagged", "precision", "f1")
        }
        shown["Further measures, with 95% intervals"] = pd.DataFrame(first | further | {"AUC": text["auc"]})
    return shown
