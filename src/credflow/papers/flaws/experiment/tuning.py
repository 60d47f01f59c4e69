"""The grid of gamma and C on one fold, and the gamma that its validation articles choose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from credflow.flaws.metrics import placements
from credflow.papers.flaws.experiment.outcomes import Cells, Grid
from credflow.papers.flaws.experiment.resampling import ValidationDraws
from credflow.papers.flaws.experiment.splits import Fold, HeldOut
from credflow.papers.flaws.experiment.training_set import TrainingSet


@dataclass(frozen=True)
class Search:
    """Strategies that share one gamma, and where it is looked for. The last C is the one that is tested."""

    strategies: Sequence[int]
    sets: Sequence[str]
    gammas: Sequence[float]
    costs: Sequence[float]


def _cells(flags: np.ndarray, held_out: HeldOut) -> Cells:
    """From flags with the axes gamma, C, strategy, set and article."""
    tagged, untagged = np.split(flags, [len(held_out.tagged)], axis=-1)
    rates = np.stack([tagged.mean(axis=-1), untagged.mean(axis=-1)], axis=2)
    strategies, sets = rates.shape[-2:]
    # The sets average out the luck of the negatives. The positives, as many and always the same, add as much as one.
    scale = np.sqrt((1 + 1 / sets) / max(sets - 1, 1)) / strategies
    deviations = scale * (rates - rates.mean(axis=-1, keepdims=True)).reshape(*rates.shape[:3], -1)
    return Cells(tagged.mean(axis=(2, 3)), rates[:, :, 1].mean(axis=(2, 3)), deviations)


class Tuning:
    """Folds are not pooled: one fold's validation articles are another's test articles."""

    def __init__(self, features: np.ndarray, fold: Fold, search: Search, incidents: Counter[str]) -> None:
        self.search, self._is_tagged = search, fold.test.is_tagged
        # By set and strategy: the test decisions of each gamma, so that no cell is fitted twice.
        self.decisions: dict[tuple[str, int], np.ndarray] = {}
        rows = np.concatenate([fold.validation.rows, fold.test.rows])
        shape = (len(search.gammas), len(search.costs), len(search.strategies), len(search.sets), len(rows))
        flags, validated = np.empty(shape, bool), len(fold.validation.rows)
        for column, name in enumerate(search.sets):
            training = TrainingSet(features, fold, name, rows, incidents)
            for row, strategy in enumerate(search.strategies):
                values = training.rbf(strategy, search.gammas, search.costs)
                flags[:, :, row, column] = values > 0
                self.decisions[name, strategy] = values[:, -1, validated:].copy()
        validation = _cells(flags[..., :validated], fold.validation)
        self.grid = Grid(validation, _cells(flags[..., validated:], fold.test))
        draws = ValidationDraws(fold, len(self.decisions))
        self._luck = draws.luck
        tested = Cells(validation.tagged[:, -1], validation.flagged[:, -1], validation.deviations[:, -1])
        # The place of the best gamma in each draw, the smallest of any tie. Draw 0 is the one that is used.
        self.choices = {criterion: merit.argmax(axis=0) for criterion, merit in draws.merits(tested).items()}

    def retuned(self, strategy: int, criterion: str) -> np.ndarray:
        """Draws of the change in test recall, share flagged and AUC (the rows) from the gamma used to the draw's."""
        choices, tagged = self.choices[criterion], self._is_tagged
        results = np.zeros((3, len(self.search.gammas)))
        for name, place in product(self.search.sets, np.unique(choices)):
            values = self.decisions[name, strategy][place]
            auc = placements(tagged, values)[tagged].mean()
            results[:, place] += (values[tagged] > 0).mean(), (values[~tagged] > 0).mean(), auc
        results = results[:, choices] / len(self.search.sets)
        # The luck that made a gamma win on validation articles shows on test articles too.
        own = np.repeat(np.equal(self.search.strategies, strategy), len(self.search.sets))
        luck = np.einsum("drf,fd->rd", self.grid.test.deviations[choices, -1][..., own], self._luck[own])
        results[:2] = np.clip(results[:2] + len(self.search.strategies) * luck, 0, 1)
        return results - results[:, :1]
