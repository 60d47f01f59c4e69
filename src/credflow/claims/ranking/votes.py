"""Hold the votes as a sparse matrix of statements by sources."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from credflow.claims.graph import ClaimGraph
from credflow.learning.regression import times

MOST_CLASSES = 50
SUBJECTS_PER_CLASS = (
    8  # With fewer subjects for each distinct answer, the answers are not treated as classes.
)
MOST_CELLS = 30_000_000


def vote_matrix(graph: ClaimGraph, user: np.ndarray, statement: np.ndarray) -> sparse.csc_array:
    """Return a matrix of statements by sources. Each named user is a source, and all anonymous users share the last."""
    sources = len(graph.users) + (graph.user_count > len(graph.users))
    starts = np.append(np.searchsorted(user, np.arange(sources, dtype=user.dtype)), len(user))
    cells = (np.ones(len(user), np.float32), statement, starts.astype(np.int32))
    return sparse.csc_array(cells, shape=(len(graph.statements), sources))


@dataclass(frozen=True)
class Votes:
    """Votes for rival answers, of which at most one is true for each subject.

    Attributes:
        matrix: answers by sources.
        subject: each answer's subject.
        value: each answer's value, as a code that all subjects share, or -1.
    """

    matrix: sparse.csc_array
    subject: np.ndarray
    value: np.ndarray

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of votes for each answer."""
        return times(self.matrix, np.ones(self.matrix.shape[1]))

    @cached_property
    def subject_counts(self) -> np.ndarray:
        """The number of votes on each answer's subject."""
        return self.over_subject(self.counts)

    @cached_property
    def answers_recur(self) -> bool:
        """Whether the answers are a few classes, and a table of them by subject or by source fits in memory."""
        classes, subjects = int(self.value.max()) + 1, int(self.subject.max()) + 1
        return bool(
            self.value.min() >= 0
            and 2 <= classes <= min(MOST_CLASSES, subjects / SUBJECTS_PER_CLASS)
            and classes * max(subjects, classes * self.matrix.shape[1]) <= MOST_CELLS
        )

    def over_subject(self, values: np.ndarray) -> np.ndarray:
        """Return, for each answer, the sum of the values over it and its rivals."""
        return np.bincount(self.subject, values)[self.subject]


def stance_votes(supports: sparse.csc_array, denials: sparse.csc_array) -> Votes:
    """Make each statement a subject with the answers yes and no. The first half of the rows are the yeses."""
    count = supports.shape[0]
    both = sparse.vstack([supports, denials], format="csc")
    return Votes(both, np.tile(np.arange(count), 2), np.repeat([0, 1], count))
