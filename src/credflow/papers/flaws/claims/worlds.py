"""Plant known rates in the corpus's own test results, for the controls.

A world resamples the test articles with replacement, and shifts each model's results so that their expectation is the
planted rate. It so keeps the corpus's size, its noise and the correlations between its models.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from credflow.papers.flaws.claims.measures import in_published_range, require_kernels
from credflow.papers.flaws.experiment.design import EVERY_J, KERNEL_STRATEGIES
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.outcomes import Cells, Flags
from credflow.papers.flaws.experiment.resampling import Resampling

RESAMPLES = 200  # A world's interval takes a fifth of the draws of a verdict's, for speed.
BASE_RATE = 0.7  # Gaps are planted around this recall, which leaves room on both sides.


class Model(NamedTuple):
    kernel: str
    flaw: str
    strategy: int
    j: int


def _centred(values: np.ndarray, axis: int = -1) -> np.ndarray:
    return values - values.mean(axis=axis, keepdims=True)


def _sample(values: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draw `count` articles, which are the last axis, with replacement."""
    return values.take(rng.integers(values.shape[-1], size=count), axis=-1)


def _planted(real: Flags, rates: np.ndarray, positives: int, blocks: np.ndarray, seed: int) -> Iterator:
    """Yield results with the expected `rates`. Models that are given the same seed get the same articles."""
    rng, residuals, count = np.random.default_rng(seed), _centred(real.by_article), real.by_article.shape[-1]
    retuned = np.c_[np.zeros(len(rates)), _centred(real.retuned[:, 1 : RESAMPLES + 1])]
    # The untagged blocks, the choice of gamma and the training positives each move all articles at once.
    shifts = (_centred(real.by_set, axis=1).swapaxes(1, 2) @ blocks + retuned[:, None])[..., 1:]
    shifts += residuals @ rng.multinomial(positives, np.full(count, 1 / count), RESAMPLES).T / positives
    while True:
        shift = rates[..., None] + _sample(shifts, 1, rng)
        yield Flags(_sample(residuals, count, rng) + shift, real.by_set, retuned)


def rate_worlds(
    evidence: Evidence, value: float, rng: np.random.Generator, rate: Callable, side: str = "tagged"
) -> Iterator[Evidence]:
    """Yield worlds in which each model flags tagged, or untagged, articles at the true `rate(value, model)`."""
    resampling, first_seed, planted = Resampling(evidence.splits, RESAMPLES), int(rng.integers(2**62)), {}
    for (kernel, flaw), real in evidence.fits.items():
        models = [[Model(kernel, flaw, one, j) for j in EVERY_J] for one in KERNEL_STRATEGIES[kernel]]
        rates = np.array([[rate(value, model) for model in row] for row in models])
        # Each flaw has tagged articles of its own, but all flaws are tested on the same untagged ones.
        seed = first_seed + (side == "tagged") * evidence.flaws.index(flaw)
        sources = evidence.positives(flaw), resampling.block_weights, seed
        planted[kernel, flaw] = _planted(getattr(real, side), rates, *sources)
    while True:
        drawn: dict[tuple[str, str], dict] = {key: {side: next(flags)} for key, flags in planted.items()}
        fits = {key: replace(real, **drawn[key]) for key, real in evidence.fits.items()}
        yield replace(evidence, fits=fits, resampling=resampling)


def gamma_worlds(evidence: Evidence, lead: float, rng: np.random.Generator) -> Iterator[Evidence]:
    """Yield worlds in which every gamma within the range of Table 5 has this lead over every other."""
    require_kernels(evidence, "rbf")
    resampling = Resampling(evidence.splits, RESAMPLES)
    real = [evidence.fits["rbf", flaw] for flaw in evidence.flaws]
    recall = BASE_RATE + lead * in_published_range(real[0].grids[0])[:, None, None]
    flagged = 1 - recall  # Balanced F1 then equals recall, so the lead is the same by either criterion.
    pooled = [np.concatenate([grid.test.tagged[:, -1:] for grid in one.grids], axis=-1) for one in real]
    residuals = [_centred(flags.mean(axis=2, keepdims=True)) for flags in pooled]
    while True:
        fits = {}
        for one, articles in zip(real, residuals, strict=True):
            shift = _sample(articles, evidence.positives(one.flaw), rng).mean(axis=-1)
            results, grids = articles + (recall + shift)[..., None], []
            for grid in one.grids:
                drawn, cells = 1 + rng.integers(RESAMPLES), []
                for real_cells in (grid.validation, grid.test):
                    noise = real_cells.noise[..., : RESAMPLES + 1].mean(axis=2, keepdims=True)
                    tagged = _sample(results, real_cells.tagged.shape[-1], rng) + noise[0][
                        ..., drawn
                    ].reshape(-1, 1, 1, 1)
                    cells.append(Cells(tagged, flagged, noise))
                grids.append(replace(grid, validation=cells[0], test=cells[1]))
            fits["rbf", one.flaw] = replace(one, grids=grids)
        yield replace(evidence, fits=fits, resampling=resampling)
