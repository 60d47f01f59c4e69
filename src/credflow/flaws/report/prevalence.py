"""How many unlabelled rows are positive, from held-out scores: the best-bin estimator of Garg et al. (2021).

Suppose that the labelled rows are a random sample of the positives. If a share p of them scores above some
threshold, so does that share of the hidden positives. So if a share u of the unlabelled rows scores above it, at
most u / p of them are positive, and exactly so many if no negative scores that high.
"""

from typing import NamedTuple

import numpy as np

from credflow.flaws.metrics import wilson_interval

ASSUMPTION = (
    "tagged articles are a random sample of those with the flaw, and the highest scores belong only to "
    "articles that have it. If sound articles score as high, the estimate is too high; if editors tag mainly "
    "the worst cases, it is too low"
)
# Higher thresholds leave few labelled rows, and lean hardest on the assumption: editors tag the worst cases first.
_LEAST_SHARE_ABOVE = 0.5


class Prevalence(NamedTuple):
    share: float
    low: float
    high: float
    """The two bounds cover sampling error alone."""


def estimate_prevalence(labelled: np.ndarray, unlabelled: np.ndarray) -> Prevalence:
    """At the threshold with the lowest upper bound. Garg et al. use looser bounds than Wilson's."""
    thresholds = np.unique(labelled)
    p, u = (1 - np.sort(scores).searchsorted(thresholds) / len(scores) for scores in (labelled, unlabelled))
    (p_low, p_high), (u_low, u_high) = wilson_interval(p, len(labelled)), wilson_interval(u, len(unlabelled))
    best = np.where(p >= _LEAST_SHARE_ABOVE, u_high / p_low, np.inf).argmin()
    return Prevalence(*np.clip([u / p, u_low / p_high, u_high / p_low], 0, 1)[:, best].tolist())
