"""Chooses what to label for a recall.

A cut is proved by draws that are true above it (hits) and few that are true below it (misses). So every draw
below the cut needs a label, while above it only those from the top, where true items are dense, are worth one.
"""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.ledger import Ledger, running_total
from credflow.certification.oracle import TRUE, UNLABELLED
from credflow.certification.planning.constants import Planner
from credflow.certification.planning.design import release_schedule
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.recall import RecallDesign, RecallDraws
from credflow.certification.schedule import MOST_DRAWS

# Draws are made for this multiple of the labels, since most of them may be skipped.
DRAWS_PER_LABEL, MOST_RECALL_DRAWS = 24, 2_000_000
CELLS, CHECKPOINTS = 40, 64
# The top that is labelled for hits holds one of these shares of the true items.
TOP_SHARES = (0.7, 0.93, 1.0)
# This share of the risk is held back for extensions.
RESERVE = 0.2
# Skipping the middle of the ranking brings this many times the true draws that labelling every draw would.
TRUE_DRAWS_FACTOR = 1.15


def design_recall(
    ledger: Ledger, scenarios: Scenarios, recall: float, risk: float, budget: int, planner: Planner
) -> RecallDesign:
    """Return an audit's test of a recall, suited to the number of true draws that `budget` labels should bring."""
    true = ledger.verified + np.median(scenarios @ ledger.unlabelled)
    return design_for_true_draws(
        TRUE_DRAWS_FACTOR * budget * true / max(ledger.pool[-1], 1), recall, risk, planner
    )


def design_for_true_draws(expected: float, recall: float, risk: float, planner: Planner) -> RecallDesign:
    """Return a test of a recall that releases most of its risk by the `expected` number of true draws."""
    # With few true items, the test must wait for the draws that can pass without a miss.
    least = np.log(0.8 * risk) / np.log(min(recall, 0.9999))
    horizon = int(np.clip(np.ceil(max(expected, least)), 1, MOST_DRAWS))
    one = np.ones(1)
    schedule = release_schedule(
        horizon, 0.9 * horizon * one, 2.5, RESERVE * one, np.array([MOST_DRAWS]), planner
    )
    return RecallDesign(risk, schedule)


class RecallOutlook:
    """Forecasts the cut that further labels would prove, for each choice of what to label and each scenario.

    The ranking is merged into cells, and the draws are tallied by cell at checkpoints along their order.
    """

    def __init__(
        self, ledger: Ledger, draws: RecallDraws, scenarios: Scenarios, rng: np.random.Generator
    ) -> None:
        self.ledger, self.draws, size = ledger, draws, len(ledger.items)
        spaced = np.concatenate(
            (np.linspace(0, size, CELLS // 2), np.geomspace(size / 200, size, CELLS // 2))
        )
        cuts = np.unique(np.searchsorted(ledger.edges, spaced).clip(0, len(ledger.edges) - 1))
        self.edges, self.pool, cells = ledger.edges[cuts], ledger.pool[cuts], len(cuts) - 1
        true = running_total(scenarios * ledger.unlabelled)[:, cuts]
        self.chance = np.diff(true) / np.maximum(np.diff(self.pool), 1)
        self.noise, self.within_cell = (
            rng.standard_normal(len(scenarios))[:, None],
            rng.random(len(scenarios)),
        )

        labels = draws.labels(ledger)
        self.cell = np.searchsorted(self.edges, draws.positions, side="right") - 1
        self.wanted = draws.new & (labels == UNLABELLED)
        times = np.unique(np.geomspace(8, max(len(labels), 8), CHECKPOINTS).astype(int))
        slot = np.searchsorted(times, np.arange(len(labels)), side="right") * (cells + 1) + self.cell

        def tally(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
            counts = np.bincount(slot[chosen], minlength=len(times) * (cells + 1)).reshape(len(times), -1)
            return np.vstack((np.zeros(cells + 1), counts.cumsum(axis=0)))

        self.hits = tally(labels == TRUE).sum(axis=1)
        self.cost, self.open, self.misses = (
            tally(chosen)[:, :-1]
            for chosen in (self.wanted, labels == UNLABELLED, draws.new & (labels == TRUE))
        )
        # A choice labels the cells before a top and those from a cut on.
        share = true.mean(axis=0) / max(true[:, -1].mean(), 1e-9)
        tops = np.searchsorted(share, TOP_SHARES).clip(1, cells)
        index = np.arange(cells)
        self.choices = np.unique(
            ((index < tops[:, None, None]) | (index >= index[:, None])).reshape(-1, cells), axis=0
        )

    def sizes(self, budget: int) -> NDArray[np.float64]:
        """Return, per choice and scenario, the number of unlabelled items that the selection would keep."""
        # Each choice spends the budget at some time between two checkpoints.
        spent = self.choices @ self.cost.T
        after = (spent <= budget).sum(axis=1).clip(1, spent.shape[1] - 1)
        before, rows = after - 1, np.arange(len(spent))
        part = (
            (budget - spent[rows, before]) / np.maximum(spent[rows, after] - spent[rows, before], 1)
        ).clip(0, 1)

        def at_end(tally: NDArray[np.float64]) -> NDArray[np.float64]:
            return (tally[before].T * (1 - part) + tally[after].T * part).T

        def from_cut_on(values: NDArray[np.float64]) -> NDArray[np.float64]:
            return np.cumsum(values[..., ::-1], axis=-1)[..., ::-1]

        labelled, cost = self.choices[:, None], at_end(self.cost)[:, None]
        unseen = from_cut_on(cost * self.chance * labelled)
        known = from_cut_on(at_end(self.misses))[:, None]
        found = (at_end(self.open)[:, None] * self.chance * labelled).sum(axis=2, keepdims=True)
        hits = at_end(self.hits)[:, None, None] + found - known - unseen
        misses = known + np.maximum(unseen + self.noise * np.sqrt(unseen), 0)
        hits = np.where(from_cut_on(cost * ~labelled) < 0.5, hits, 0)
        needed = np.append(self.draws.hits_needed, np.inf).take(misses.round().astype(int), mode="clip")
        passes = np.concatenate((hits >= needed, np.ones((*hits.shape[:2], 1), dtype=bool)), axis=2)
        # The cut is anywhere in the cell before the first edge that passes.
        return np.interp(passes.argmax(axis=2) - self.within_cell, np.arange(len(self.pool)), self.pool)

    def best(self, budget: int, held: int) -> tuple[int, NDArray[np.float64]]:
        """Return the choice whose selection is most precise on average, and its sizes. `held` is the size now."""
        sizes = np.minimum(self.sizes(budget), held)
        # The last term breaks ties toward labelling everything, which needs no model.
        merit = (1 / (self.ledger.verified + sizes + 1)).mean(axis=1) * (1 + 1e-9 * self.choices.sum(axis=1))
        choice = int(np.argmax(merit))
        return choice, sizes[choice]

    def next_draws(self, budget: int, held: int, count: int) -> NDArray[np.int64]:
        """Return the positions of the next `count` draws under the best choice for the whole `budget`."""
        cells = np.append(self.choices[self.best(budget, held)[0]], False)
        return self.draws.positions[self.wanted & cells[self.cell]][:count]
