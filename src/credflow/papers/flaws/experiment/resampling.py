"""The bootstrap behind every interval. In an array of draws, draw 0 is the estimate and the others are replicates.

Articles get Bayesian bootstrap weights. The training positives are a sample too: by Nadeau and Bengio's correction,
m of them add the variance of a test on m articles. benchmarks/flaw_intervals.py checks the coverage.
"""

import numpy as np

from credflow.papers.flaws.experiment.design import BLOCKS, EVERY_J
from credflow.papers.flaws.experiment.splits import Fold, Splits

RESAMPLES = 1000
SIDES = ("tagged", "untagged")


def interval(draws: np.ndarray) -> tuple[float, float, float]:
    """Return the estimate and the central 95% of the replicates, widened if need be to include the estimate."""
    others, tail = np.sort(draws[1:]), int(0.025 * (len(draws) - 1))
    return float(draws[0]), float(min(others[tail], draws[0])), float(max(others[-1 - tail], draws[0]))


class Resampling:
    """All comparisons use the same bootstrap weights, so the differences between models are paired."""

    def __init__(self, splits: Splits, resamples: int = RESAMPLES) -> None:
        self._folds, self.resamples = splits.folds, resamples
        self._cache: dict[object, np.ndarray] = {}
        rng = np.random.default_rng([splits.seed, 0])
        # Jeffreys' prior adds half a hit and half a miss, so that 30 hits out of 30 do not read as a certainty.
        self.prior = {side: np.c_[np.zeros(2), rng.gamma(0.5, size=(2, resamples))] for side in SIDES}
        # The blocks get a wild bootstrap. Training sets that overlap get correlated multipliers, and the divisor
        # restores the variance that centring on only ten overlapping sets loses.
        noise, overlap = np.c_[np.zeros(BLOCKS), rng.standard_normal((BLOCKS, resamples))], len(EVERY_J)
        shared = sum(np.roll(noise, -step, axis=0) for step in range(overlap))
        self.block_weights = shared / np.sqrt(overlap * (1 - overlap / BLOCKS)) / BLOCKS
        self._tested = np.unique(np.concatenate([one.test.rows for of in self._folds.values() for one in of]))
        self._exponentials = self._draw(len(self._tested), np.random.default_rng([splits.seed, 1]))

    def _draw(self, articles: int, rng: np.random.Generator) -> np.ndarray:
        return np.c_[np.ones(articles), rng.standard_exponential((articles, self.resamples))]

    def _weights(self, exponentials: np.ndarray, fold: Fold, rng: np.random.Generator) -> np.ndarray:
        """Normalise each column, and add another column's deviations, scaled to the training positives."""
        weights = exponentials / exponentials.sum(axis=0)
        deviations = weights[:, np.r_[0, 1 + rng.permutation(self.resamples)]] - 1 / len(weights)
        return weights + np.sqrt(len(weights) / len(fold.positives)) * deviations

    def test_weights(self, flaw: str, side: str) -> np.ndarray:
        """Return a row of weights for each tagged or untagged test article of the flaw, in the order of its folds."""
        if (flaw, side) not in self._cache:
            folds = self._folds[flaw]
            rows = self._tested.searchsorted(np.concatenate([getattr(fold.test, side) for fold in folds]))
            rng = np.random.default_rng([*folds[0].entropy, SIDES.index(side)])
            self._cache[flaw, side] = self._weights(self._exponentials[rows], folds[0], rng)
        return self._cache[flaw, side]

    def validation_weights(self, fold: Fold) -> np.ndarray:
        """Return a row of weights for each tagged validation article of the fold."""
        if (key := (fold.flaw, fold.number)) not in self._cache:
            rng = np.random.default_rng([*fold.entropy, len(fold.positives)])
            self._cache[key] = self._weights(self._draw(len(fold.validation.tagged), rng), fold, rng)
        return self._cache[key]
