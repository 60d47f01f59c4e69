"""What is planted for each claim. A published number is planted as printed, and a comparison in each direction."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any

import numpy as np

from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws import published
from credflow.papers.flaws.claims.rules import ALIKE, CLOSE, CLOSE_FOR_ONE_FLAW, Setup
from credflow.papers.flaws.claims.worlds import grid_worlds, outcome_worlds
from credflow.papers.flaws.experiment.best_cells import compare_choices, published_regions
from credflow.papers.flaws.experiment.design import KERNELS, Model, balanced_models, model
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import RECALL_PER_FLAW, STRATEGY_TABLES, Slides

Worlds = Iterator[Mapping[str, Any]]

GAP = 0.05  # in recall, and in F1
WIDE_GAP = 0.1  # for the noisier comparisons: a median, the worse of two strategies, one block of ten
SIZE_GAP = 0.02  # between larger and smaller training sets
FLAGGED = {True: 0.4, False: 0.6}
STRATEGY_GAPS = {  # against strategy 3
    True: {1: -GAP, 2: WIDE_GAP, 3: 0, 4: WIDE_GAP},
    False: {1: GAP, 2: 0, 3: 0, 4: -WIDE_GAP},
}
LINEAR_GAP = {True: -GAP, False: GAP}  # against the RBF kernel


def _models(tuned_by: str) -> list[Model]:
    return [*(model("rbf", strategy, tuned_by) for strategy in STRATEGIES), *balanced_models("linear")]


def _typical_recall(evidence: Evidence) -> float:
    """The corpus's own, since noise depends on it, but with room for the gaps."""
    return float(np.clip(evidence.mean("recall", balanced_models(evidence.kernels[0])), 0.5, 0.8))


def plant_mean_recalls(evidence: Evidence, *, true: bool, rng: np.random.Generator) -> Worlds:
    """Tables 2 and 4 as published, or lower by twice the tolerance."""

    def recall(flaw: str, one: Model, i: int, j: int) -> float:
        return STRATEGY_TABLES[one.kernel][one.strategy]["recall"] - (0 if true else 2 * CLOSE)

    for world in outcome_worlds(evidence, _models("recall"), {"tagged": recall}, rng):
        yield {"evidence": world, "setup": Setup()}


def plant_recalls_per_flaw(evidence: Evidence, *, true: bool, rng: np.random.Generator) -> Worlds:
    """Table 3 as published, or lower by twice the tolerance."""

    def recall(flaw: str, one: Model, i: int, j: int) -> float:
        return RECALL_PER_FLAW[one.strategy][flaw] - (0 if true else 2 * CLOSE_FOR_ONE_FLAW)

    models = [model("rbf", strategy) for strategy in STRATEGIES]
    for world in outcome_worlds(evidence, models, {"tagged": recall}, rng):
        yield {"evidence": world, "setup": Setup()}


def _plant_rankings(evidence: Evidence, metric: str, true: bool, rng: np.random.Generator) -> Worlds:
    """The strategies, kernels and sizes of set in the slides' order, or against it."""
    typical = _typical_recall(evidence)

    def recall(flaw: str, one: Model, i: int, j: int) -> float:
        by_size = SIZE_GAP / 2 * (1 if (j in published.BEST_J) == true else -1)
        return (
            typical
            + STRATEGY_GAPS[true][one.strategy]
            + LINEAR_GAP[true] * (one.kernel == "linear")
            + by_size
        )

    # Balanced F1 equals recall when the two classes have the same rate of errors.
    rates = {"tagged": recall, "untagged": lambda *where: 1 - recall(*where)}
    for world in outcome_worlds(
        evidence, _models(metric), rates if metric == "f1" else {"tagged": recall}, rng
    ):
        yield {"evidence": world}


def plant_rankings_by_recall(evidence: Evidence, *, true: bool, rng: np.random.Generator) -> Worlds:
    return _plant_rankings(evidence, "recall", true, rng)


def plant_rankings_by_f1(evidence: Evidence, *, true: bool, rng: np.random.Generator) -> Worlds:
    return _plant_rankings(evidence, "f1", true, rng)


def plant_best_block(evidence: Evidence, *, true: bool, rng: np.random.Generator) -> Worlds:
    """One block leads for the published share of the flaws, or the blocks differ only by chance."""
    favoured = evidence.flaws[: ceil(published.BEST_BLOCK_SHARE * len(evidence.flaws))] if true else []
    typical = _typical_recall(evidence)

    def recall(flaw: str, one: Model, i: int, j: int) -> float:
        return typical + WIDE_GAP * (flaw in favoured and i == published.BEST_BLOCK[one.kernel])

    models = [one for kernel in KERNELS for one in balanced_models(kernel)]
    for world in outcome_worlds(evidence, models, {"tagged": recall}, rng):
        yield {"evidence": world}


def plant_share_flagged(evidence: Evidence, *, true: bool, rng: np.random.Generator) -> Worlds:
    for world in outcome_worlds(evidence, [model("rbf", 3)], {"untagged": lambda *_: FLAGGED[true]}, rng):
        yield {"evidence": world}


def plant_best_cells(
    evidence: Evidence, gammas: list[float], costs: list[float], *, true: bool, rng: np.random.Generator
) -> Worlds:
    """The published gammas and C each add to recall and to F1, or each take from them."""
    regions = published_regions(gammas, costs)
    gain = GAP * (np.sum([region == true for region in regions.values()], axis=0) - len(regions))
    for world in grid_worlds(evidence, _typical_recall(evidence) + GAP + gain, FLAGGED[true] - gain, rng):
        yield {"evidence": world, "choices": compare_choices(world, gammas, costs)}


def plant_slides(*, true: bool, rng: np.random.Generator) -> Worlds:
    """Slides whose tables are rounded from one set of results, in the order of the conclusions or against it."""
    while True:
        recalls = {
            strategy: 0.8 + gap + rng.normal(0, 0.003, 10) for strategy, gap in STRATEGY_GAPS[true].items()
        }
        summaries = {
            strategy: {
                "fn_mean": round(110 * (1 - row.mean()), 2),
                "fn_median": round(110 * (1 - float(np.median(row)))),
                "recall": round(row.mean() + (0 if true else ALIKE), 2),
                "recall_median": round(float(np.median(row)), 2),
            }
            for strategy, row in recalls.items()
        }
        per_flaw = {
            strategy: dict(zip(published.HEADINGS, row.round(2), strict=True))
            for strategy, row in recalls.items()
        }
        yield {"slides": Slides(dict.fromkeys(KERNELS, summaries), per_flaw)}
