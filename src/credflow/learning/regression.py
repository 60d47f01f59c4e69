"""Define the regression through which labels correct a ranking.

An item's log-odds are its prior log-odds plus the weighted sum of its columns. Where items are rival answers for
a subject, some columns also count against the rivals, as in a softmax.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit

LEAST_UNSAID = 0.03  # The prior probability that none of a subject's answers is true is at least this.
LARGEST_SHIFT = 12.0  # Shifts are clipped, so that subtracting one term from a sum of odds stays accurate.


def one_hot(codes: np.ndarray) -> sparse.csr_array:
    """Return a matrix with an indicator column for each code. Negative codes give rows of zeros."""
    present = codes >= 0
    starts = np.append(0, np.cumsum(present)).astype(np.int32)
    cells = (np.ones(starts[-1], np.float32), codes[present].astype(np.int32), starts)
    return sparse.csr_array(cells, shape=(len(codes), max(int(codes.max()) + 1, 1)))


def times(matrix: np.ndarray | sparse.sparray, values: np.ndarray) -> np.ndarray:
    """Multiply in single precision, so that SciPy makes no wider copy of the matrix."""
    values = values.astype(np.float32)
    # BLAS may round equal rows differently, and differently again with more threads.
    product = np.einsum("ij,j->i", matrix, values) if isinstance(matrix, np.ndarray) else matrix @ values
    return product.astype(np.float64)


@dataclass(frozen=True)
class Columns:
    """Columns with a row for each item, whose weights share one prior variance.

    Attributes:
        spread: a weight's prior standard deviation, for each item or for all.
        competing: whether the columns also count against an item's rivals.
        alike: whether no single column is expected to stand out, as among the dimensions of a text vector.
        optional: whether the columns are left out of the final ranking unless the labels favour them.
    """

    matrix: np.ndarray | sparse.sparray
    spread: float | np.ndarray
    competing: bool = False
    alike: bool = False
    optional: bool = False

    def rows(self, items: np.ndarray) -> sparse.csr_array:
        rows = sparse.csr_array(self.matrix[items], dtype=np.float64)
        spread = np.broadcast_to(self.spread, self.matrix.shape[0])[items]
        rows.data *= np.repeat(spread, np.diff(rows.indptr))
        return rows


class Rivals:
    """Holds all the items of some subjects, with their prior probabilities."""

    def __init__(self, subject: np.ndarray, prior: np.ndarray) -> None:
        self.subject, self.prior = subject, expit(prior)
        self.unsaid = np.maximum(1 - np.bincount(subject, self.prior), LEAST_UNSAID)[subject]
        self._others_before = self.odds(np.zeros(len(subject)))[1]

    def odds(self, shifts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each item's own odds, and the sum of the odds of all its alternatives."""
        own = self.prior * np.exp(np.clip(shifts, -LARGEST_SHIFT, LARGEST_SHIFT))
        return own, np.bincount(self.subject, own)[self.subject] - own + self.unsaid

    def pressure(self, shifts: np.ndarray) -> np.ndarray:
        """Return what each item's log-odds lose to the shifts of its rivals."""
        return np.log(self.odds(shifts)[1] / self._others_before)


@dataclass(frozen=True)
class Excerpt:
    """The regression restricted to a few items, as a `logistic.Model`.

    Attributes:
        rivals: all the items of their subjects, themselves included.
        rival_rows: the rows of `rivals`, with only the competing columns.
        places: the positions of the few items among `rivals`.
    """

    prior: np.ndarray
    rows: sparse.csr_array
    rivals: Rivals | None = None
    rival_rows: sparse.csr_array = None
    places: np.ndarray = None  # type: ignore[assignment]

    def scores(self, weights: np.ndarray) -> np.ndarray:
        scores = self.prior + self.rows @ weights
        return (
            scores - self.rivals.pressure(self.rival_rows @ weights)[self.places] if self.rivals else scores
        )

    def slopes(self, weights: np.ndarray) -> sparse.csr_array:
        if not self.rivals:
            return self.rows
        own, others = self.rivals.odds(self.rival_rows @ weights)
        count, subject = len(own), self.rivals.subject
        weighted = _scaled(self.rival_rows, own)
        members = sparse.csr_array(
            (np.ones(count), np.arange(count), np.append(0, np.cumsum(np.bincount(subject))))
        )
        of_rivals = (members @ weighted)[subject[self.places]] - weighted[self.places]
        return self.rows - _scaled(of_rivals, 1 / others[self.places])

    def with_column(self, values: np.ndarray) -> "Excerpt":
        """Return a copy whose last column, which the regression leaves empty, holds `values`."""
        rows = sparse.hstack([self.rows[:, :-1], sparse.csr_array(values[:, None])], format="csr")
        return replace(self, rows=rows)


def _scaled(rows: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    data = rows.data * np.repeat(factors, np.diff(rows.indptr))
    return sparse.csr_array((data, rows.indices, rows.indptr), rows.shape)


class Regression:
    """Holds every item's prior log-odds and columns. A last, empty column is left to `Excerpt.with_column`."""

    def __init__(self, prior: np.ndarray, columns: list[Columns], subject: np.ndarray | None = None) -> None:
        self.prior, self.has_prior = prior, bool(np.ptp(prior))
        self.subject = np.arange(len(prior)) if subject is None else subject
        self.columns = [*columns, Columns(sparse.csc_array((len(prior), 1), dtype=np.float32), 1.0)]
        self.group = np.repeat(np.arange(len(self.columns)), [part.matrix.shape[1] for part in self.columns])
        self.alike = np.array([part.alike for part in self.columns])[self.group]
        self.optional = np.array([part.optional for part in self.columns])[self.group]
        self._competing = np.array([part.competing for part in self.columns])[self.group]

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Return every item's log-odds."""
        if not weights.any():
            return self.prior
        direct, competing = sums = np.zeros((2, len(self.prior)))
        for number, part in enumerate(self.columns):
            sums[int(part.competing)] += part.spread * times(part.matrix, weights[self.group == number])
        pressure = Rivals(self.subject, self.prior).pressure(competing) if self._competing.any() else 0
        return self.prior + direct + competing - pressure

    def _rows(self, items: np.ndarray) -> sparse.csr_array:
        return sparse.hstack([part.rows(items) for part in self.columns], format="csr")

    def excerpt(self, items: np.ndarray) -> Excerpt:
        if not (self._competing.any() and len(items)):
            return Excerpt(self.prior[items], self._rows(items))
        members = np.flatnonzero(np.isin(self.subject, self.subject[items], kind="table"))
        order = np.argsort(self.subject[members], kind="stable")
        places = np.argsort(order)[np.searchsorted(members, items)]
        members = members[order]
        rows = self._rows(members)
        own_rows = rows[places]
        rows.data *= self._competing[rows.indices]
        rows.eliminate_zeros()
        rivals = Rivals(np.unique_inverse(self.subject[members])[1], self.prior[members])
        return Excerpt(self.prior[items], own_rows, rivals, rows, places)
