"""The figures of a worklist's report, from held-out scores: its accuracy, and how many articles have the flaw."""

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
from credflow.flaws.model.training_data import FOLDS

ENOUGH_TAGGED = 2 * FOLDS
LEAST_AUC_TO_ESTIMATE = 0.9
"""Below this, so many sound articles score as high as tagged ones that the estimate would largely count them.

With normal scores of equal variance, an AUC of 0.9 puts 3.5% of sound articles above the median tagged one.
"""
ASSUMPTION = (
    "tagged articles are a random sample of those with the flaw, and the highest scores belong only to "
    "articles that have it. If sound articles score as high, the estimate is too high; if editors tag mainly "
    "the worst cases, it is too low"
)


def accuracy(y: np.ndarray, log_odds: np.ndarray, groups: np.ndarray) -> dict[str, Any]:
    """Measure how well held-out scores predict the tags `y`. Without both classes the figures are None."""
    sizes = {"tagged": int(y.sum()), "untagged": int((~y).sum()), "folds": FOLDS}
    names = ("auc", "auc_low", "auc_high", "recall", "untagged_flagged", "balanced_precision", "balanced_f1")
    if not (y.any() and (~y).any()):
        return sizes | dict.fromkeys(names)
    auc, influence = influences(y, placements(y, log_odds))
    half, fewer = margin(influence, groups), min(sizes["tagged"], sizes["untagged"])
    # DeLong's interval is far too narrow on a handful of articles. The variance of an AUC is at most that of a
    # proportion among the smaller class, so Wilson's interval is used there.
    low, high = wilson_interval(auc, fewer) if fewer < ENOUGH_TAGGED else (auc - half, auc + half)
    rates = np.mean(log_odds[y] > 0), np.mean(log_odds[~y] > 0)
    figures = auc, low, high, *rates, balanced_precision(*rates), balanced_f1(*rates)
    return sizes | dict(zip(names, np.array(figures).clip(0, 1).round(4).tolist(), strict=True))


def estimate_prevalence(labelled: np.ndarray, unlabelled: np.ndarray) -> list[float]:
    """Estimate the share of unlabelled rows that are positive, and return it with its lower and upper bound.

    This is the best-bin estimator of Garg et al. (2021), with Wilson's bounds. If a share p of the labelled rows
    and u of the unlabelled ones score above a threshold, at most u / p of the unlabelled rows are positive, and
    exactly that many if no negative scores so high. The threshold with the lowest upper bound is used.
    """
    thresholds = np.unique(labelled)
    p, u = (1 - np.sort(scores).searchsorted(thresholds) / len(scores) for scores in (labelled, unlabelled))
    (p_low, p_high), (u_low, u_high) = wilson_interval(p, len(labelled)), wilson_interval(u, len(unlabelled))
    # Half of the labelled rows must pass the threshold, because editors tag the worst cases first.
    best = np.where(p >= 0.5, u_high / p_low, np.inf).argmin()
    return np.clip([u / p, u_low / p_high, u_high / p_low], 0, 1)[:, best].tolist()


def estimated_flawed(
    y: np.ndarray, log_odds: np.ndarray, held_out: dict[str, Any], untagged: int
) -> dict[str, Any] | None:
    """Estimate how many of the corpus's `untagged` articles have the flaw, if the `held_out` accuracy allows it."""
    if min(y.sum(), (~y).sum()) < ENOUGH_TAGGED or held_out["auc_low"] < LEAST_AUC_TO_ESTIMATE:
        return None
    shares = dict(
        zip(("articles", "low", "high"), estimate_prevalence(log_odds[y], log_odds[~y]), strict=True)
    )
    counts = {name: round(share * untagged) for name, share in shares.items()}
    return counts | {"of_untagged": untagged, "share": round(shares["articles"], 4), "assumption": ASSUMPTION}
