"""The items under audit: their scores, their groups, and which of them are rivals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from credflow.certification.ledger import rank_order
from credflow.certification.oracle import FALSE, TRUE, UNLABELLED
from credflow.certification.target import Target
from credflow.errors import InputError

MOST_GROUPS = 200


class TrueRivalsError(InputError):
    """Two rivals are labelled true, although the user said that they exclude each other. `pair` has their indices."""

    pair: tuple[int, int]


class Earlier(NamedTuple):
    """Labelled items outside this audit. They guide where its labels go, and no proof rests on them."""

    scores: NDArray[np.float64]
    labels: NDArray[np.bool_]
    group: NDArray[np.integer] | None = None


@dataclass(frozen=True)
class Items:
    """Everything that an audit knows without a label.

    Attributes:
        scores: higher for items likelier to be true. Only their order matters.
        group: per item, an index into `group_names`. The target then holds within every group.
        subject: per item, a number that it shares with its rivals.
        exclusive: the user's word that at most one item of a subject is true.
        rivals_exclude: given labels, whether they show that to be so.
        chances: a model's chance that each item is true. They guide a forecast that has no labels.
        calibrated: whether the chances are good enough to guide the audit too.
        removed: a mask of the items that were deleted or edited after the audit began. They are never asked for or
            selected, and results are about the others. The mask may grow at any time, and changes no draw.
        earlier: the labels of earlier parts, with scores on the same scale. They take the place of a pilot.
    """

    scores: NDArray[np.float64]
    group: NDArray[np.integer] | None = None
    group_names: Sequence[str] = ()
    subject: NDArray[np.integer] | None = None
    exclusive: bool = False
    rivals_exclude: Callable[[NDArray[np.int8]], bool] | None = None
    chances: NDArray[np.float64] | None = None
    calibrated: bool = False
    removed: NDArray[np.bool_] | None = None
    earlier: Earlier | None = None

    def __post_init__(self) -> None:
        if self.group_count > MOST_GROUPS:
            raise InputError(
                f"there are {self.group_count:,} groups, and the limit is {MOST_GROUPS}; merge some"
            )

    @property
    def group_count(self) -> int:
        return max(len(self.group_names), 1)

    @property
    def remaining(self) -> NDArray[np.bool_]:
        """A mask of the items that were not removed."""
        return np.ones(len(self.scores), dtype=bool) if self.removed is None else ~self.removed

    def earlier_in(self, group: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]] | None:
        """Return the scores and labels of the earlier parts' items in one group."""
        if self.earlier is None:
            return None
        rows = slice(None) if self.earlier.group is None else self.earlier.group == group
        return self.earlier.scores[rows], self.earlier.labels[rows]

    def by_group(self, items: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        """Split `items` by group, keeping their order within each group."""
        if self.group is None:
            return [items]
        groups = self.group[items].astype(np.int16)
        ends = np.cumsum(np.bincount(groups, minlength=self.group_count))
        return np.split(items[np.argsort(groups, kind="stable")], ends[:-1])

    def unlabelled(self, labels: NDArray[np.int8]) -> NDArray[np.intp]:
        """Return the items, removed or not, that neither their own label nor a rival's label settles."""
        return np.flatnonzero(self.settled(labels) == UNLABELLED)

    def waiting(self, labels: NDArray[np.int8]) -> NDArray[np.intp]:
        """Return the items whose labels may still be asked for."""
        return np.flatnonzero((self.settled(labels) == UNLABELLED) & self.remaining)

    def rankings(
        self, labels: NDArray[np.int8], target: Target, rng: np.random.Generator
    ) -> Iterator[tuple[NDArray[np.intp], int]]:
        """Yield each group's unlabelled items, best first, and how many of them may be selected unverified.

        Among exclusive rivals only the best may be selected, so the others come last. A recall may need them all.
        """
        candidates = self.unlabelled(labels)
        order = candidates[rank_order(self.scores[candidates], rng)]
        leads = np.zeros(len(labels), dtype=bool)
        leads[order if target.recall else self.first_of_each_subject(order)] = True
        for members in self.by_group(order):
            first = leads[members]
            yield (
                members if first.all() else np.concatenate((members[first], members[~first])),
                int(first.sum()),
            )

    def first_of_each_subject(self, items: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return `items` without those that come after an exclusive rival."""
        if not self.exclusive or self.subject is None:
            return items
        return items[np.unique(self.subject[items], return_index=True)[1]]

    def check_exclusive(self, labels: NDArray[np.int8]) -> None:
        """Raise `TrueRivalsError` if the labels contradict the user's word that rivals exclude each other."""
        if not self.exclusive or self.subject is None:
            return
        true = np.flatnonzero((labels == TRUE) & self.remaining)
        subjects, counts = np.unique(self.subject[true], return_counts=True)
        if len(shared := subjects[counts > 1]):
            error = TrueRivalsError(
                "exclusive says that a subject has one true statement at most, but two or more are labelled true "
                f"for {len(shared):,} of the subjects; audit without exclusive, or correct those labels"
            )
            error.pair = tuple(true[self.subject[true] == shared[0]][:2].tolist())
            raise error

    def settled(self, labels: NDArray[np.int8]) -> NDArray[np.int8]:
        """Return the labels, with each unlabelled exclusive rival of a true item set to false."""
        return np.where(self._rivals_of_true(labels), FALSE, labels) if self.exclusive else labels

    def beaten(self, labels: NDArray[np.int8]) -> NDArray[np.intp]:
        """Return the unlabelled rivals of true items, if the labels suggest that rivals exclude each other."""
        shown = not self.exclusive and self.rivals_exclude is not None and self.rivals_exclude(labels)
        return np.flatnonzero(self._rivals_of_true(labels) if shown else [])

    def _rivals_of_true(self, labels: NDArray[np.int8]) -> NDArray[np.bool_]:
        assert self.subject is not None
        answered = np.zeros(int(self.subject.max(initial=0)) + 1, dtype=bool)
        answered[self.subject[labels == TRUE]] = True
        return answered[self.subject] & (labels == UNLABELLED)
