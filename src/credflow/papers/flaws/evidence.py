"""Test results over all 40 sets, with 95% intervals that resample articles, not sets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from credflow.flaws.auc import placements
from credflow.flaws.metrics import balanced_f1, balanced_precision
from credflow.papers.flaws.design import MODELS, TRAINING_SETS
from credflow.papers.flaws.results import SetScores
from credflow.papers.flaws.splits import Splits

METRICS = ("recall", "flagged", "precision", "f1", "auc")
RESAMPLES = 1000


def interval(draws: np.ndarray) -> tuple[float, float, float]:
    """The estimate, which is the first of `draws`, and the central 95% of the others."""
    low, high = np.quantile(draws[1:], [0.025, 0.975])
    return float(draws[0]), float(min(low, draws[0])), float(max(high, draws[0]))


class _TestClass:
    """One flaw's tagged or untagged test articles. Outcomes have the axes set, model and article.

    `weights` has a row per draw and a column per article. `prior` holds the weights by draw of the
    prior's hit (the first row) and its miss.
    """

    def __init__(
        self, flagged: np.ndarray, placement: np.ndarray, weights: np.ndarray, prior: np.ndarray
    ) -> None:
        self.flagged, self.prior, self.weight = flagged, prior, weights.sum(axis=1)
        self.hits = np.tensordot(np.array([flagged, placement]), weights.T, axes=1)

    def means(self, sets: Sequence[int], model: int, pooled: int) -> np.ndarray:
        """Draws of the share flagged and the mean placement. The `pooled` flaws share one prior."""
        hit, miss = self.prior / pooled
        return (self.hits[:, sets, model].mean(axis=1) + hit) / (self.weight + hit + miss)


class Evidence:
    """Every test outcome. A metric is an array of draws: the estimate, then Bayesian bootstrap resamples.

    An article has the same weight wherever it is tested, so differences between draws are paired.
    """

    def __init__(self, splits: Splits, scores: Sequence[SetScores]) -> None:
        """`scores` is in the order of `TRAINING_SETS`."""
        self.incidents: Counter[str] = sum((one.incidents for one in scores), Counter())
        tested = np.unique(np.concatenate([fold.test.rows for fold in splits.folds]))
        rng = np.random.default_rng(splits.seed)
        weights = np.vstack([np.ones(len(tested)), rng.exponential(size=(RESAMPLES, len(tested)))])
        # Jeffreys' half a hit and half a miss keep 30 hits out of 30 from reading as a certainty.
        prior = np.dstack([np.zeros((2, 2)), rng.gamma(0.5, size=(2, 2, RESAMPLES))])
        self._classes: dict[str, list[_TestClass]] = {}
        for flaw, places in splits.by_flaw().items():
            tests = [splits.folds[place].test for place in places]
            by_fold = [np.array([one.decisions[place] for one in scores]) for place in places]
            # Ranked within a fold: different folds' decision values share no scale.
            ranked = [
                np.apply_along_axis(partial(placements, np.isin(test.rows, test.tagged)), -1, values)
                for values, test in zip(by_fold, tests, strict=True)
            ]
            flagged, placement = np.concatenate(by_fold, axis=-1) > 0, np.concatenate(ranked, axis=-1)
            rows = np.concatenate([test.rows for test in tests])
            is_tagged = np.isin(rows, np.concatenate([test.tagged for test in tests]))
            columns = tested.searchsorted(rows)
            self._classes[flaw] = [
                _TestClass(flagged[..., side], placement[..., side], weights[:, columns[side]], pair)
                for side, pair in zip((is_tagged, ~is_tagged), prior, strict=True)
            ]

    @property
    def flaws(self) -> list[str]:
        return list(self._classes)

    def test_positives(self, flaw: str) -> int:
        return self._classes[flaw][0].flagged.shape[-1]

    def recall_by_set(self, kernel: str, strategy: int) -> np.ndarray:
        """A row per flaw and a column per training set."""
        model = MODELS.index((kernel, strategy))
        return np.array([tagged.flagged[:, model].mean(axis=-1) for tagged, _ in self._classes.values()])

    def draws(
        self,
        kernel: str,
        strategies: Iterable[int],
        flaws: Sequence[str] | None = None,
        sets: Iterable[str] = TRAINING_SETS,
    ) -> dict[str, np.ndarray]:
        """Each of `METRICS`, from the outcomes pooled over `sets`, then averaged over strategies and flaws."""
        places = [list(TRAINING_SETS).index(name) for name in sets]
        pool = [self._classes[flaw] for flaw in flaws or self.flaws]
        parts = []
        for strategy in strategies:
            model = MODELS.index((kernel, strategy))
            for classes in pool:
                (recall, above), (flagged, below) = (one.means(places, model, len(pool)) for one in classes)
                auc = np.clip(above + below - below[0], 0, 1)
                parts.append(
                    [recall, flagged, balanced_precision(recall, flagged), balanced_f1(recall, flagged), auc]
                )
        return dict(zip(METRICS, np.mean(parts, axis=0), strict=True))


def gather_evidence(splits: Splits, scores: Sequence[SetScores]) -> Evidence:
    return Evidence(splits, scores)
