"""The oracle, through which every method gets its labels. It counts them, keeps them and enforces the budget."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from credflow.certification.target import MOST_BATCHES
from credflow.errors import InputError

TRUE, FALSE, UNLABELLED = 1, 0, -1

# Given indices, returns for each a true value, a false one, or None for "can't tell".
Ask = Callable[[NDArray[np.intp]], Any]


class BudgetExceededError(RuntimeError):
    """A method asked for more new labels than remain. Nothing was asked."""


def check_budget(budget: Any) -> int:
    """Return the budget as an int, or raise `InputError` if it is not a whole number of 0 or more."""
    if isinstance(budget, bool) or not isinstance(budget, (int, np.integer)) or budget < 0:
        raise InputError(f"budget must be a whole number of labels, 0 or more, not {budget!r}")
    return int(budget)


class CountedOracle:
    """Labels for the items 0 to `size` - 1, each bought from `ask` at most once.

    "Can't tell" is stored as false and listed in `unsure`.
    `known` maps indices to labels already in hand, which cost nothing.
    Without a `budget` every item may be asked.

    Attributes:
        labels: per item, 1 (true), 0 (false) or -1 (not labelled).
        unsure: the items whose label was "can't tell".
        known: a mask of the items whose labels were given free of charge.
        labels_used: distinct items asked so far.
        labels_known: labels that were not asked for.
        batches: calls made to `ask`.
        most_batches: the number of calls that methods must plan for. An extension raises it, with `budget`.
    """

    def __init__(
        self,
        ask: Ask,
        size: int,
        budget: int | None = None,
        known: Mapping[int, Any] | None = None,
        most_batches: int = MOST_BATCHES,
    ) -> None:
        self.ask, self.size, self.most_batches = ask, size, most_batches
        self.budget = size if budget is None else check_budget(budget)
        self.labels: NDArray[np.int8] = np.full(size, UNLABELLED, dtype=np.int8)
        self.unsure: set[int] = set()
        self.known = np.zeros(size, dtype=bool)
        self.labels_used = self.labels_known = self.batches = 0
        self.add_known(known or {})

    @property
    def remaining(self) -> int:
        """The number of labels that the budget still allows."""
        return self.budget - self.labels_used

    @property
    def batches_left(self) -> int:
        """The number of calls to `ask` that `most_batches` still allows."""
        return max(self.most_batches - self.batches, 0)

    def __call__(self, indices: ArrayLike) -> NDArray[np.bool_]:
        """Return whether each of `indices` is true, asking in one batch for those that have no label yet."""
        wanted = np.asarray(indices, dtype=np.intp)
        new = np.unique(wanted[self.labels[wanted] == UNLABELLED])
        if len(new) > self.remaining:
            raise BudgetExceededError(f"{len(new)} new labels wanted, {self.remaining} left in the budget")
        if len(new):
            self._store(new, self.ask(new.copy()))
            self.labels_used += len(new)
            self.batches += 1
        return self.labels[wanted] == TRUE

    def add_known(self, known: Mapping[int, Any]) -> None:
        """Take labels free of charge, for the items that have none."""
        new = {index: label for index, label in known.items() if self.labels[index] == UNLABELLED}
        self._store(np.fromiter(new, np.intp, len(new)), list(new.values()))
        self.known[list(new)] = True
        self.labels_known += len(new)

    def fork(self) -> "CountedOracle":
        """Return an independent copy."""
        twin = copy(self)
        twin.labels, twin.known, twin.unsure = self.labels.copy(), self.known.copy(), set(self.unsure)
        return twin

    def _store(self, indices: NDArray[np.intp], answers: Any) -> None:
        values = np.asarray(answers)
        self.labels[indices] = values.astype(bool)
        if values.dtype == object:
            self.unsure.update(int(at) for at, value in zip(indices, values, strict=True) if value is None)
