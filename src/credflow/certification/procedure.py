"""What an audit and an estimate share: batches of labels, and tests that are fixed before their draws."""

from abc import ABC, abstractmethod
from collections import Counter
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from credflow.certification.items import Items
from credflow.certification.oracle import UNLABELLED, CountedOracle
from credflow.certification.target import Target

# Items to label, by purpose: training, pilot, audit or verification.
Batch = dict[str, NDArray[np.intp]]

# Keeps the draws apart from whatever else a caller derives from the same seed.
AUDIT_STREAM = 0xA0D17


class Procedure(ABC):
    """A sequence of batches of labels, which can go on whenever its oracle's budget is raised.

    The labels that the oracle already holds may have shaped the scores: they count exactly, and never as
    random draws. The state is a function of the arguments, the tests and the batches taken, so a stored
    procedure resumes by taking them again.

    Attributes:
        tests: as JSON-ready values; None until they are fixed. No risk is spent before that.
        kept: per group, the position before which an earlier result selected every unlabelled item, but for
            those in `passed_over`. Both are stored with the audit, since no replay can tell when results were given.
        passed_over: the items that earlier results left out because a rival is true, or None if none was recorded.
    """

    def __init__(self, items: Items, oracle: CountedOracle, target: Target, seed: int) -> None:
        self.items, self.oracle, self.target, self.seed = items, oracle, target, seed
        self.spent = Counter(training=oracle.labels_used)
        self.batches = 0
        self.tests: Any = None
        self.kept = [0] * items.group_count
        self.passed_over: list[int] | None = None

    @abstractmethod
    def next_batch(self, batches_left: int) -> Batch | None:
        """Return the items to label next, or None. The tests are fixed here, before the first batch of draws."""

    @abstractmethod
    def start(self, tests: Any) -> None:
        """Fix the tests, and only then make the draws."""

    @abstractmethod
    def refresh(self) -> None:
        """Take in the oracle's labels."""

    @property
    @abstractmethod
    def draws_checksum(self) -> str:
        """A checksum that changes if a later release or library would make other draws from the same seed."""

    def fork(self) -> Self:
        """Return an independent copy with the same tests and draws."""
        twin = copy(self)
        twin.oracle, twin.spent = self.oracle.fork(), self.spent.copy()
        return twin

    def run(self, batches: int | None = None) -> Self:
        """Spend the oracle's budget in at most `batches` calls to it, by default as many as it has left."""
        batches = self.oracle.batches_left if batches is None else batches
        while batches > 0 and (batch := self.next_batch(batches)):
            self.take(batch)
            batches -= 1
        return self

    def take(self, batch: Batch) -> None:
        """Buy the labels of a batch."""
        labels = self.oracle.labels
        fresh = {purpose: int((labels[items] == UNLABELLED).sum()) for purpose, items in batch.items()}
        self.oracle(np.concatenate(list(batch.values())))
        self.spent.update(fresh)
        self.batches += 1
        self.refresh()

    def _seed(self, *key: int) -> np.random.SeedSequence:
        return np.random.SeedSequence([AUDIT_STREAM, self.seed], spawn_key=key)
