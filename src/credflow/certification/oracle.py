"""The one door to the labels: counts them, remembers them and enforces the budget."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from credflow.errors import InputError

TRUE, FALSE, UNLABELLED = 1, 0, -1

Ask = Callable[[NDArray[np.intp]], Any]


class BudgetExceededError(RuntimeError):
    """A method asked for more new labels than remain. Nothing was asked."""


def read_answers(answers: Any, expected: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Split answers into (is true, is "can't tell"), refusing anything but 1, 0 and None."""
    if answers is None or isinstance(answers, (str, bytes, Mapping, set)):
        raise InputError(f"the oracle must return a sequence of labels, not {type(answers).__name__}")
    values = np.asarray(answers if hasattr(answers, "__len__") or np.isscalar(answers) else list(answers))
    if values.shape != (expected,):
        raise InputError(f"the oracle was asked for {expected} labels and returned shape {values.shape}")
    unsure = np.zeros(expected, dtype=bool)
    if values.dtype == bool:
        return values, unsure
    if values.dtype == object:
        unsure = np.array([value is None for value in values], dtype=bool)
        valid = unsure | np.array(
            [isinstance(value, (int, float, np.number, np.bool_)) and value in (0, 1) for value in values],
            dtype=bool,
        )
    elif values.dtype.kind in "iuf":
        valid = (values == 0) | (values == 1)
    else:
        valid = unsure
    if not valid.all():
        bad = values[~valid].tolist()[0]
        raise InputError(f"a label must be True, False, 1, 0 or None (can't tell), not {bad!r}")
    return np.where(unsure, 0, values).astype(bool), unsure


class CountedOracle:
    """Labels for the items 0 to `size` - 1, each bought from `ask` at most once.

    `ask` takes an array of indices and returns their labels; None ("can't tell") counts as false.
    `known` maps indices to labels already in hand, which cost nothing. Without a `budget` every
    item may be asked.

    Attributes:
        labels: per item, 1 (true), 0 (false) or -1 (not labelled).
        labels_used: distinct items asked so far.
        labels_known: labels given through `known`.
        labels_unsure: labels of either kind that were "can't tell".
        batches: calls made to `ask`.
    """

    def __init__(
        self, ask: Ask, size: int, budget: int | None = None, known: Mapping[int, Any] | None = None
    ) -> None:
        if budget is not None and (
            isinstance(budget, bool) or not isinstance(budget, (int, np.integer)) or budget < 0
        ):
            raise InputError(f"budget must be a whole number of labels, 0 or more, not {budget!r}")
        self._ask = ask
        self.size = size
        self.budget = size if budget is None else int(budget)
        self.labels: NDArray[np.int8] = np.full(size, UNLABELLED, dtype=np.int8)
        self.labels_used = self.labels_known = self.labels_unsure = self.batches = 0
        if known is not None and len(known):
            indices, answers = zip(*known.items(), strict=True)
            if len(set(indices)) < len(indices):
                raise InputError("known labels name an item twice")
            self._store(self._checked(indices), np.array(answers, dtype=object))
            self.labels_known = len(indices)

    @property
    def remaining(self) -> int:
        """Labels that the budget still allows."""
        return self.budget - self.labels_used

    def __call__(self, indices: ArrayLike) -> NDArray[np.bool_]:
        """The labels of `indices`, asking in one batch for those not yet labelled."""
        wanted = self._checked(indices)
        new = np.unique(wanted[self.labels[wanted] == UNLABELLED])
        if len(new) > self.remaining:
            raise BudgetExceededError(f"{len(new)} new labels wanted, {self.remaining} left in the budget")
        if len(new):
            self._store(new, self._ask(new.copy()))
            self.labels_used += len(new)
            self.batches += 1
        return self.labels[wanted] == TRUE

    def _checked(self, indices: ArrayLike) -> NDArray[np.intp]:
        values = np.asarray(indices)
        if values.size and (values.dtype.kind not in "iu" or values.min() < 0 or values.max() >= self.size):
            raise InputError(f"items are named by whole numbers from 0 to {self.size - 1}")
        return values.astype(np.intp, copy=False)

    def _store(self, indices: NDArray[np.intp], answers: Any) -> None:
        self.labels[indices], unsure = read_answers(answers, len(indices))
        self.labels_unsure += int(unsure.sum())
