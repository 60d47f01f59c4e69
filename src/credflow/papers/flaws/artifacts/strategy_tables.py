"""What Tables 2 and 4 share: they differ in the kernel."""

import numpy as np
import pandas as pd

from credflow.flaws.protocol import STRATEGIES, TEST_POSITIVES
from credflow.papers.flaws.artifacts.summaries import BY_F1, GAMMA, as_text, beside, bracketed, metrics_of
from credflow.papers.flaws.experiment.design import model
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import STRATEGY_TABLES

MISSES_NOTE = (
    f"False negatives (fn) are per {TEST_POSITIVES} test positives, over the flaws and the 40 training sets."
)
# The slides' columns, and the format of each.
_LAYOUT = {
    "fn_mean": ("fn average", ".2f"),
    "fn_median": ("fn median", ".3g"),
    "fn_min": ("fn minimum", ".0f"),
    "fn_max": ("fn maximum", ".0f"),
    "recall": ("Recall average", ".2f"),
    "recall_median": ("Recall median", ".2f"),
}


def strategy_numbers(evidence: Evidence, kernel: str) -> pd.DataFrame:
    """A row per strategy, beside the published one."""
    rows = []
    for strategy, theirs in STRATEGY_TABLES[kernel].items():
        run = kernel in evidence.kernels
        recalls = evidence.by_set("recall", model(kernel, strategy)) if run else np.array([np.nan])
        missed = TEST_POSITIVES * (1 - recalls)
        rows.append(
            {
                "strategy": strategy,
                **{f"fn_{name}": getattr(np, name)(missed) for name in ("mean", "median", "min", "max")},
                "recall_median": np.median(recalls),
                **metrics_of(evidence, kernel, strategy),
                **{f"published_{name}": value for name, value in theirs.items()},
            }
        )
    return pd.DataFrame(rows)


def strategy_headlines(table: pd.DataFrame, label: str) -> pd.DataFrame:
    run = table.dropna(subset="recall")
    return run[["recall", "flagged", "f1", "auc"]].assign(series=run["strategy"].map(label.format))


def _other_metrics(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Strategy": table["strategy"].map(lambda strategy: f"{strategy} {STRATEGIES[strategy]}"),
            "Recall": bracketed(table, f"{prefix}recall"),
            "Flagged": bracketed(table, f"{prefix}flagged"),
            "Precision": as_text(table[f"{prefix}precision"]),
            "F1": bracketed(table, f"{prefix}f1"),
            "AUC": as_text(table[f"{prefix}auc"]),
        }
    )


def show_strategies(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    cells = {
        heading: beside(as_text(table[name], form), as_text(table[f"published_{name}"], form))
        for name, (heading, form) in _LAYOUT.items()
    }
    tuned = f"{BY_F1}recall" in table
    heading = "Our values, and in parentheses the slides'" + f"; {GAMMA} is chosen by recall" * tuned
    shown = {heading: pd.DataFrame({"Strategy": table["strategy"], **cells})}
    if table["recall"].notna().any():
        shown["The same models, with what the slides do not measure"] = _other_metrics(table, "")
        if tuned:
            shown[f"With {GAMMA} chosen by balanced F1 instead"] = _other_metrics(table, BY_F1)
    return shown
