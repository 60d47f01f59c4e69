"""Every test outcome. A metric is an array of draws, as in `resampling`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import partial

import numpy as np

from credflow.errors import InputError
from credflow.flaws.metrics import balanced_f1, balanced_precision
from credflow.papers.flaws.experiment.design import BLOCKS, CRITERIA, Model, balanced_models
from credflow.papers.flaws.experiment.outcomes import ClassOutcome, Fits, Grid, Tested
from credflow.papers.flaws.experiment.resampling import SIDES, Resampling, with_intervals
from credflow.papers.flaws.experiment.splits import Splits

METRICS = ("recall", "flagged", "precision", "f1", "auc")
_SIDE_OF = {"recall": "tagged", "flagged": "untagged"}
_FROM_RATES = {"precision": balanced_precision, "f1": balanced_f1}


class Evidence:
    def __init__(self, resampling: Resampling, flaws: Sequence[str], fits: Sequence[Fits]) -> None:
        self.resampling, self.flaws = resampling, list(flaws)
        self.tested: dict[tuple[str, Model], Tested] = {
            (one.flaw, model): tested for one in fits for model, tested in one.tested.items()
        }
        self.grids: dict[str, list[Grid]] = {one.flaw: one.grids for one in fits if one.grids}
        self.gammas = {one.flaw: one.gammas for one in fits if one.gammas}
        self.incidents: Counter[str] = sum((one.incidents for one in fits), Counter())
        self.kernels = sorted({model.kernel for _, model in self.tested}, reverse=True)
        self._rates: dict[object, np.ndarray] = {}

    def replaced(
        self,
        resampling: Resampling,
        tested: Mapping[tuple[str, Model], Tested],
        grids: Mapping[str, list[Grid]],
    ) -> "Evidence":
        """A copy in which some outcomes are others."""
        other = copy(self)
        other.resampling, other._rates = resampling, {}
        other.tested, other.grids = {**self.tested, **tested}, {**self.grids, **grids}
        return other

    def test_positives(self, flaw: str) -> int:
        return sum(len(fold.test.tagged) for fold in self.resampling.folds[flaw])

    def _rate(
        self, flaw: str, model: Model, side: str, sets: tuple[str, ...] | None, pooled: int
    ) -> np.ndarray:
        """Draws of the share flagged. The `pooled` flaws share one prior."""
        if (key := (flaw, model, side, sets, pooled)) not in self._rates:
            tested, resampling = self.tested[flaw, model], self.resampling
            outcome: ClassOutcome = getattr(tested, side)
            flags = outcome.flags[[tested.sets.index(name) for name in sets]] if sets else outcome.flags
            flags, articles = flags.astype(np.float32), flags.shape[1]
            rate = flags.sum(axis=0) @ resampling.test_weights(flaw, side) / len(flags)
            rate += flags.sum(axis=1) @ resampling.block_weights(sets or tested.sets) / articles
            rate += outcome.retuned[: len(rate)]
            hit, miss = resampling.prior[side]
            worth = pooled / (1 / articles + 1 / resampling.positives(flaw))
            self._rates[key] = (worth * rate.clip(0, 1) + hit) / (worth + hit + miss)
        return self._rates[key]

    def _metric(
        self, metric: str, flaw: str, model: Model, sets: tuple[str, ...] | None, pooled: int
    ) -> np.ndarray:
        rate = partial(self._rate, flaw, model, sets=sets, pooled=pooled)
        if metric in _SIDE_OF:
            return rate(_SIDE_OF[metric])
        if metric in _FROM_RATES:
            return _FROM_RATES[metric](*map(rate, SIDES))
        tested = self.tested[flaw, model]
        above, below = (
            getattr(tested, side).placements @ self.resampling.test_weights(flaw, side) for side in SIDES
        )
        return np.clip(above + below - below[0] + tested.retuned_auc[: len(above)], 0, 1)

    def by_flaw(
        self,
        metric: str,
        models: Sequence[Model],
        flaws: Sequence[str] | None = None,
        sets: tuple[str, ...] | None = None,
    ) -> np.ndarray:
        """A row of draws per flaw: the outcomes pooled over `sets`, then averaged over `models`. AUC is of all sets."""
        pool = flaws or self.flaws
        return np.array(
            [sum(self._metric(metric, flaw, model, sets, len(pool)) for model in models) for flaw in pool]
        ) / len(models)

    def draws(
        self,
        metric: str,
        models: Sequence[Model],
        flaws: Sequence[str] | None = None,
        sets: tuple[str, ...] | None = None,
    ) -> np.ndarray:
        return self.by_flaw(metric, models, flaws, sets).mean(axis=0)

    def by_set(self, rate: str, model: Model) -> np.ndarray:
        """The estimates of "recall" or "flagged", with a row per flaw and a column per training set."""
        outcomes = (getattr(self.tested[flaw, model], _SIDE_OF[rate]) for flaw in self.flaws)
        return np.array([outcome.by_set for outcome in outcomes])

    def mean(self, rate: str, models: Sequence[Model]) -> float:
        return float(np.mean([self.by_set(rate, model).mean() for model in models]))

    def recall_by_block(self, models: Sequence[Model]) -> np.ndarray:
        """Draws over the four sets that start at each block. The axes are flaw, block and draw."""
        rows = []
        for flaw in self.flaws:
            flags = np.mean([self.tested[flaw, model].tagged.flags for model in models], axis=0)
            by_block = flags.reshape(BLOCKS, -1, flags.shape[1]).mean(axis=1)
            rows.append(by_block @ self.resampling.test_weights(flaw, "tagged"))
        return np.array(rows)


def curve_point(flaw: str, samples: Sequence[Evidence]) -> Iterator[dict[str, object]]:
    """A row per kernel and criterion: the mean of strategies 2 to 4, and of the samples."""
    variants = [(kernel, criterion) for kernel in samples[0].kernels for criterion in CRITERIA]
    for models in dict.fromkeys(tuple(balanced_models(*variant)) for variant in variants):
        draws = {
            name: np.mean([one.draws(name, models, [flaw]) for one in samples], axis=0) for name in METRICS
        }
        yield {
            "flaw": flaw,
            "positives": samples[0].resampling.positives(flaw),
            "kernel": models[0].kernel,
            "tuned_by": models[0].tuned_by or "nothing",
            **with_intervals(draws),
        }


def studied_flaws(splits: Splits, flaws: Sequence[str]) -> list[str]:
    if studied := [flaw for flaw in flaws if flaw in splits.folds]:
        return studied
    reasons = "; ".join(f"{flaw} has {splits.skipped[flaw]}" for flaw in flaws)
    raise InputError(f"no flaw in the setting flaws has enough articles: {reasons}")


def gather_both(
    splits: Splits, flaws: Sequence[str], rbf_fits: Sequence[Fits], linear_fits: Sequence[Fits]
) -> Evidence:
    return Evidence(Resampling(splits), studied_flaws(splits, flaws), [*rbf_fits, *linear_fits])
