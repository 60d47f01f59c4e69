"""The draws behind every interval. Draw 0 is the estimate, and the others vary what could have been otherwise.

Test articles get Bayesian bootstrap weights. The training positives are a sample too: by Nadeau and Bengio's
correction, m of them add the variance that a test on m articles has. benchmarks/flaw_intervals.py checks the coverage.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws.experiment.design import BLOCKS, TRAINING_SETS
from credflow.papers.flaws.experiment.outcomes import Cells
from credflow.papers.flaws.experiment.splits import Fold, Splits

RESAMPLES = 1000
SIDES = ("tagged", "untagged")
_LONGEST_SET = 1 + max(j for _, j in TRAINING_SETS.values())
_TIE_BREAK = 1e-6


def interval(draws: np.ndarray) -> tuple[float, float, float]:
    """The estimate, which is the first of `draws`, and the central 95% of the others."""
    others, tail = np.sort(draws[1:]), int(0.025 * (len(draws) - 1))
    return float(draws[0]), float(min(others[tail], draws[0])), float(max(others[-1 - tail], draws[0]))


def with_intervals(draws: Mapping[str, np.ndarray]) -> dict[str, float]:
    """Columns such as recall, recall_low and recall_high."""
    return {
        metric + suffix: value
        for metric, values in draws.items()
        for suffix, value in zip(("", "_low", "_high"), interval(values), strict=True)
    }


def _exponentials(articles: int, resamples: int, rng: np.random.Generator) -> np.ndarray:
    return np.c_[np.ones(articles), rng.standard_exponential((articles, resamples))]


def _weights(exponentials: np.ndarray, positives: int, rng: np.random.Generator) -> np.ndarray:
    """A column of article weights for each draw. Another draw's deviation stands for the training positives'."""
    weights = exponentials / exponentials.sum(axis=0)
    articles, draws = weights.shape
    deviations = weights[:, np.r_[0, 1 + rng.permutation(draws - 1)]] - 1 / articles
    return weights + np.sqrt(articles / positives) * deviations


class ValidationDraws:
    """What one fold's choice of gamma and C varies with: its validation articles, and the luck of its tuning fits."""

    def __init__(self, fold: Fold, fits: int, resamples: int = RESAMPLES) -> None:
        rng = np.random.default_rng([*fold.entropy, len(fold.positives)])
        exponentials = _exponentials(len(fold.validation.tagged), resamples, rng)
        self._weights = _weights(exponentials, len(fold.positives), rng)
        self.luck = np.c_[np.zeros(fits), rng.standard_normal((fits, resamples))]

    def rates(self, cells: Cells, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Recall and the share flagged, with a row of draws per cell, under these weights of the tagged articles."""
        count = cells.flagged.size
        luck = cells.deviations.reshape(count, 2, -1)
        recall = cells.tagged.reshape(count, -1) @ weights + luck[:, 0] @ self.luck
        return recall, cells.flagged.reshape(count, 1) + luck[:, 1] @ self.luck

    def merits(self, cells: Cells) -> dict[str, np.ndarray]:
        """By criterion, a row of draws per cell. Of equal recalls, the one that flags less wins."""
        recall, flagged = (rate.clip(0, 1, out=rate) for rate in self.rates(cells, self._weights))
        return {"recall": recall - _TIE_BREAK * flagged, "f1": balanced_f1(recall, flagged)}


class Resampling:
    """An article, block or flaw has the same luck wherever it counts, so differences between draws are paired."""

    def __init__(self, splits: Splits, resamples: int = RESAMPLES) -> None:
        self.splits, self.folds, self.resamples = splits, splits.folds, resamples
        self._cache: dict[object, np.ndarray] = {}
        self._validation: dict[object, ValidationDraws] = {}
        rng = np.random.default_rng([splits.seed, 0])
        # Jeffreys' half a hit and half a miss keep 30 hits out of 30 from reading as a certainty.
        self.prior = {side: np.c_[np.zeros(2), rng.gamma(0.5, size=(2, resamples))] for side in SIDES}
        # Neighbouring samples share blocks, and so their luck. Centring on ten of them loses 4/10 of the variance.
        luck = np.c_[np.zeros(BLOCKS), rng.standard_normal((BLOCKS, resamples))]
        shared = sum(np.roll(luck, -step, axis=0) for step in range(_LONGEST_SET))
        self._block_luck = shared / np.sqrt(_LONGEST_SET * (1 - _LONGEST_SET / BLOCKS))

    @cached_property
    def _articles(self) -> tuple[np.ndarray, np.ndarray]:
        rows = np.unique(np.concatenate([fold.test.rows for folds in self.folds.values() for fold in folds]))
        return rows, _exponentials(len(rows), self.resamples, np.random.default_rng([self.splits.seed, 1]))

    def positives(self, flaw: str) -> int:
        return len(self.folds[flaw][0].positives)

    def test_weights(self, flaw: str, side: str) -> np.ndarray:
        if (flaw, side) not in self._cache:
            folds, (rows, exponentials) = self.folds[flaw], self._articles
            tested = np.concatenate([getattr(fold.test, side) for fold in folds])
            rng = np.random.default_rng([*folds[0].entropy, SIDES.index(side)])
            self._cache[flaw, side] = _weights(
                exponentials[rows.searchsorted(tested)], self.positives(flaw), rng
            )
        return self._cache[flaw, side]

    def validation(self, fold: Fold, fits: int) -> ValidationDraws:
        if (key := (fold.flaw, fold.number, fits)) not in self._validation:
            self._validation[key] = ValidationDraws(fold, fits, self.resamples)
        return self._validation[key]

    def block_weights(self, sets: Sequence[str]) -> np.ndarray:
        """From a rate on each of `sets` to draws of the change in their mean, had the blocks been others."""
        if (key := tuple(sets)) not in self._cache:
            i, j = np.array([TRAINING_SETS[name] for name in sets]).T
            same_size = (j[:, None] == j) / (j[:, None] == j).sum(axis=0)
            self._cache[key] = (np.eye(len(sets)) - same_size) @ self._block_luck[i - 1] / len(sets)
        return self._cache[key]
