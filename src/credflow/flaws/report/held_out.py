"""What a worklist's report says of its scores."""

from typing import Any

import numpy as np

from credflow.flaws.metrics import (
    balanced_f1,
    balanced_precision,
    influences,
    margin,
    placements,
    wilson_interval,
)
from credflow.flaws.model.members import FOLDS
from credflow.flaws.report.prevalence import ASSUMPTION, estimate_prevalence

ENOUGH_TAGGED = 2 * FOLDS


def held_out_figures(y: np.ndarray, log_odds: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
    """How well scores that never saw the tags `y` predict them. Without both classes the figures are None."""
    sizes = {"tagged": int(y.sum()), "untagged": int((~y).sum()), "folds": FOLDS}
    names = ("auc", "auc_low", "auc_high", "recall", "untagged_flagged", "balanced_precision", "balanced_f1")
    if not (y.any() and (~y).any()):
        return sizes | dict.fromkeys(names)
    auc, influence = influences(y, placements(y, log_odds))
    half, fewer = margin(influence, groups), min(sizes["tagged"], sizes["untagged"])
    # DeLong's interval collapses on a handful of articles. An AUC varies no more than a share of that many.
    low, high = wilson_interval(auc, fewer) if fewer < ENOUGH_TAGGED else (auc - half, auc + half)
    recall, flagged = np.mean(log_odds[y] > 0), np.mean(log_odds[~y] > 0)
    figures = (
        auc,
        low,
        high,
        recall,
        flagged,
        balanced_precision(recall, flagged),
        balanced_f1(recall, flagged),
    )
    return sizes | dict(zip(names, np.array(figures).clip(0, 1).round(4).tolist(), strict=True))


def estimated_flawed(y: np.ndarray, log_odds: np.ndarray, untagged: int) -> dict[str, Any] | None:
    """How many of the corpus's `untagged` articles have the flaw; None if the tags are too few to tell."""
    if min(y.sum(), (~y).sum()) < ENOUGH_TAGGED:
        return None
    share, low, high = estimate_prevalence(log_odds[y], log_odds[~y])
    counts = {"articles": share, "low": low, "high": high}
    return {name: round(part * untagged) for name, part in counts.items()} | {
        "of_untagged": untagged,
        "share": round(share, 4),
        "assumption": ASSUMPTION,
    }
