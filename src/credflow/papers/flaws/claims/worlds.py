"""Worlds for the controls: test outcomes with known rates, at the sizes and the noise of the corpus.

An article is flagged if a normal variable falls below a threshold. Part of that variable belongs to the article, part
to the article under one model, and part to one fit. The training positives, the choice of gamma and each training
set move the threshold; the last two by as much as they do on the corpus.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from credflow.papers.flaws.experiment.design import TRAINING_SETS, Model
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.outcomes import Cells, ClassOutcome, Grid, Tested
from credflow.papers.flaws.experiment.resampling import Resampling

RESAMPLES = 200  # a fifth of a verdict's, for speed
_ARTICLE, _MODEL, _FIT = np.sqrt([0.6, 0.2, 0.2])
_NORMAL = NormalDist()
_probit = np.vectorize(_NORMAL.inv_cdf, otypes=[float])

Rate = Callable[[str, Model, int, int], float]  # of a flaw and model on the set U_i.j


def _slope(rate: float) -> float:
    """How fast a rate moves with the threshold."""
    return _NORMAL.pdf(_NORMAL.inv_cdf(rate))


def _fewer_draws(evidence: Evidence) -> Resampling:
    return Resampling(evidence.resampling.splits, RESAMPLES)


class _Noise:
    """Standard normal values. They are cut from one pool, since a control takes hundreds of millions."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._pool = rng, np.empty(0, np.float32)

    def __call__(self, *shape: int) -> np.ndarray:
        size = int(np.prod(shape))
        if len(self._pool) < 4 * size:
            self._pool = self._rng.standard_normal(max(4 * size, 2**18), np.float32)
        start = self._rng.integers(len(self._pool) - size)
        return self._pool[start : start + size].reshape(shape)


class _PlantedClass:
    """Several models on one flaw's tagged, or untagged, test articles."""

    def __init__(self, real: list[ClassOutcome], rates: np.ndarray, positives: int) -> None:
        """`rates` has a row per model and a column per set."""
        self._real, self._positives = real, positives
        slopes = np.array([[_slope(np.clip(one.by_set.mean(), 0.05, 0.95))] for one in real])
        retuned = np.array([one.retuned[1 : RESAMPLES + 1] for one in real])
        self._gamma_luck = (retuned - retuned.mean(axis=1, keepdims=True)) / slopes
        self._set_spread = np.array([[_spread_at_one_size(one.by_set)] for one in real]) / slopes
        luck = self._gamma_luck.var(axis=1, keepdims=True) + self._set_spread**2 + (1 - _FIT**2) / positives
        rates = rates.clip(0.002, 0.998)
        self._thresholds = _probit(rates) * np.sqrt(1 + luck)
        planted_slopes = np.array([[_slope(rate)] for rate in rates.mean(axis=1)])
        self._retuned = np.c_[np.zeros(len(real)), self._gamma_luck * planted_slopes]

    def draw(self, luck: int, rng: np.random.Generator, noise: _Noise) -> list[ClassOutcome]:
        (models, sets), articles = self._thresholds.shape, self._real[0].flags.shape[1]
        # The last column stands for the mean of the training positives.
        own = _ARTICLE * rng.standard_normal(articles + 1) + _MODEL * noise(models, articles + 1)
        shifts = own[:, -1:] / np.sqrt(self._positives) + self._gamma_luck[:, luck, None]
        thresholds = self._thresholds + shifts + self._set_spread * rng.standard_normal((models, sets))
        values = noise(models, sets, articles) + (own[:, None, :-1] / _FIT).astype(np.float32)
        flags = values < (thresholds[..., None] / _FIT).astype(np.float32)
        return [
            ClassOutcome(rows[: len(one.flags)], one.placements, retuned)
            for rows, one, retuned in zip(flags, self._real, self._retuned, strict=True)
        ]


def _spread_at_one_size(by_set: np.ndarray) -> float:
    """The standard deviation among sets of the same j."""
    return float(by_set.reshape(-1, 4).std(axis=0).mean())


def outcome_worlds(
    evidence: Evidence, models: list[Model], rates: Mapping[str, Rate], rng: np.random.Generator
) -> Iterator[Evidence]:
    """Worlds in which these models flag "tagged" or "untagged" articles at the expected `rates`."""
    resampling, noise = _fewer_draws(evidence), _Noise(rng)
    models = [model for model in models if model.kernel in evidence.kernels]
    classes: dict[str, dict[str, _PlantedClass]] = {flaw: {} for flaw in evidence.flaws if models}
    for flaw, sides in classes.items():
        tested = [evidence.tested[flaw, model] for model in models]
        # A model that is tested on fewer sets has them repeated here, and keeps the first of each.
        sets = [
            np.resize([TRAINING_SETS[name] for name in one.sets], (len(TRAINING_SETS), 2)) for one in tested
        ]
        for side, rate in rates.items():
            expected = [
                [rate(flaw, model, i, j) for i, j in own] for model, own in zip(models, sets, strict=True)
            ]
            real = [getattr(one, side) for one in tested]
            sides[side] = _PlantedClass(real, np.array(expected), resampling.positives(flaw))
    while True:
        planted: dict[tuple[str, Model], Tested] = {}
        for flaw, sides in classes.items():
            luck = int(rng.integers(RESAMPLES))
            drawn = {side: one.draw(luck, rng, noise) for side, one in sides.items()}
            for place, model in enumerate(models):
                real_one = evidence.tested[flaw, model]
                tagged = drawn["tagged"][place] if "tagged" in drawn else real_one.tagged
                untagged = drawn["untagged"][place] if "untagged" in drawn else real_one.untagged
                planted[flaw, model] = replace(real_one, tagged=tagged, untagged=untagged)
        yield evidence.replaced(resampling, planted, {})


def grid_worlds(
    evidence: Evidence, recall: np.ndarray, flagged: np.ndarray, rng: np.random.Generator
) -> Iterator[Evidence]:
    """Worlds in which the cells of every grid have these expected rates, with the axes gamma and C."""
    resampling, noise, thresholds = _fewer_draws(evidence), _Noise(rng), _probit(recall)[..., None]
    # The luck of the tuning fits, as in the corpus's typical cell.
    spreads = {
        flaw: np.median([np.linalg.norm(grid.validation.deviations, axis=-1) for grid in grids])
        for flaw, grids in evidence.grids.items()
    }
    slope = _slope(float(recall.mean()))

    def grid(real: Grid, spread: float, positives: int) -> Grid:
        shape = real.validation.deviations.shape
        deviations = spread / np.sqrt(shape[-1]) * noise(*shape)
        luck = spread * noise(*recall.shape, 2) / slope + rng.standard_normal(2) / np.sqrt(positives)
        share = np.clip(flagged + slope * luck[..., 1], 0, 1)

        def cells(articles: int) -> Cells:
            # Each cell is a mean over several fits, so little of its noise is its own.
            values = np.sqrt(1 - _FIT**2 / shape[-1]) * rng.standard_normal(articles)
            values = values + _FIT / np.sqrt(shape[-1]) * noise(*recall.shape, articles)
            return Cells((values < thresholds + luck[..., :1]).astype(float), share, deviations)

        return Grid(cells(real.validation.tagged.shape[-1]), cells(real.test.tagged.shape[-1]))

    while True:
        grids = {
            flaw: [grid(real, spreads[flaw], resampling.positives(flaw)) for real in of_flaw]
            for flaw, of_flaw in evidence.grids.items()
        }
        yield evidence.replaced(resampling, {}, grids)
