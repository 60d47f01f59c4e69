"""What the best cell of part of the grid is worth: chosen on validation articles, and measured on test articles."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws import published
from credflow.papers.flaws.experiment.design import CRITERIA
from credflow.papers.flaws.experiment.evidence import Evidence

Rates = dict[
    tuple[str, str], np.ndarray
]  # by criterion and region; the axes are recall or flagged, flaw and draw


def published_regions(gammas: list[float], costs: list[float]) -> dict[str, np.ndarray]:
    """Masks over gamma and C: the cells with the slides' best "gamma", and those with their best "cost"."""
    log2_gamma, log2_cost = np.meshgrid(np.log2(gammas), np.log2(costs), indexing="ij")
    low = (log2_gamma >= published.LEAST_LOG2_GAMMA) & (log2_gamma <= published.GREATEST_LOG2_GAMMA)
    return {"gamma": low, "cost": log2_cost == published.LOG2_COST}


def best_cells(evidence: Evidence, regions: Mapping[str, np.ndarray]) -> Rates:
    """Test recall and share flagged of the best cell in each region. Every draw chooses again."""
    resampling, draws = evidence.resampling, np.arange(evidence.resampling.resamples + 1)
    cells = {name: np.flatnonzero(region) for name, region in regions.items()}
    found = {(by, name): np.zeros((2, len(evidence.flaws), len(draws))) for by in CRITERIA for name in cells}
    for number, flaw in enumerate(evidence.flaws):
        folds, weights, start = resampling.folds[flaw], resampling.test_weights(flaw, "tagged"), 0
        for fold, grid in zip(folds, evidence.grids[flaw], strict=True):
            validation = resampling.validation(fold, grid.validation.deviations.shape[-1])
            end = start + len(fold.test.tagged)
            # Scaled up so that the mean over the folds weighs each article equally.
            recall, flagged = validation.rates(grid.test, len(folds) * weights[start:end])
            for by, merit in validation.merits(grid.validation).items():
                for name, places in cells.items():
                    chosen = places[merit[places].argmax(axis=0)]
                    found[by, name][:, number] += recall[chosen, draws], flagged[chosen, draws]
            start = end
        # The grid keeps no outcome by untagged article, so their sampling error is taken to be binomial.
        untagged = resampling.test_weights(flaw, "untagged")
        noise = 2 * untagged[: len(untagged) // 2].sum(axis=0)
        for rates in found.values():
            own = rates[:, number]
            own[:] = np.clip(own / len(folds), 0, 1)
            own[1] = np.clip(own[1] + np.sqrt(own[1] * (1 - own[1])) * (noise - noise[0]), 0, 1)
    return found


def compare_choices(evidence: Evidence, gammas: list[float], costs: list[float]) -> Rates:
    """For the whole grid ("all"), each published region, and the rest (such as "other gamma"), where not empty."""
    if not evidence.grids:
        return {}
    regions = published_regions(gammas, costs)
    regions |= {f"other {name}": ~region for name, region in regions.items()}
    regions["all"] = np.ones((len(gammas), len(costs)), bool)
    return best_cells(evidence, {name: region for name, region in regions.items() if region.any()})


COLUMNS = ["flaw", "log2_gamma", "log2_cost", "recall", "flagged", "f1", "published"]
CHOICES = ["recall_at_highest_cost", "f1_at_highest_cost", "recall", "f1"]


def validation_cells(evidence: Evidence, gammas: Sequence[float], costs: Sequence[float]) -> pd.DataFrame:
    """Means over folds, with a column `best_by_*` for each of `CHOICES`.

    Of equal recalls the one that flags less wins. Any other tie goes to the smaller C, then gamma.
    """
    rows = []
    for flaw, grids in evidence.grids.items():
        recall = np.mean([grid.validation.recall for grid in grids], axis=0)
        flagged = np.mean([grid.validation.flagged for grid in grids], axis=0)
        for column, log2_cost in enumerate(np.log2(costs)):
            for row, log2_gamma in enumerate(np.log2(gammas)):
                rates = recall[row, column], flagged[row, column]
                theirs = (log2_gamma, log2_cost) == (published.LOG2_GAMMA[flaw], published.LOG2_COST)
                rows.append([flaw, log2_gamma, log2_cost, *rates, balanced_f1(*rates), theirs])
    table = pd.DataFrame(rows, columns=COLUMNS)
    for choice in CHOICES:
        criterion, _, restricted = choice.partition("_")
        cells = table[table["log2_cost"] == table["log2_cost"].max()] if restricted else table
        ranked = cells.round(9).sort_values([criterion, "flagged"], ascending=[False, True], kind="stable")
        table[f"best_by_{choice}"] = table.index.isin(ranked.drop_duplicates("flaw").index)
    return table
