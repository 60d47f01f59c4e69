"""What an audit returns: the selection, and a record of what is promised about it."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

CERTIFICATE_VERSION = 1


@dataclass(frozen=True)
class LabelCounts:
    """Labels by purpose (the first five) and by answer (the last three). Both add up to the same total."""

    known: int
    training: int
    pilot: int
    audit: int
    verification: int
    true: int
    false: int
    cant_tell: int


@dataclass(frozen=True)
class Certificate:
    """The promise and the counts behind it.

    `unverified_false_at_most` is part of the promise. `unverified_precision_estimate` is a model's
    estimate and is not. `lowest_unverified_score` is where the ranking was cut.
    """

    precision: float
    confidence: float
    budget: int
    seed: int
    items: int
    verified: int
    unverified: int
    unverified_false_at_most: int
    unverified_precision_estimate: float | None
    lowest_unverified_score: float | None
    labels_used: int
    labels: LabelCounts
    batches: int
    note: str | None

    @property
    def selected(self) -> int:
        """The size of the selected set."""
        return self.verified + self.unverified

    @property
    def claim(self) -> str:
        """The promise in one sentence."""
        if not self.selected:
            return "Nothing is selected, so nothing is claimed."
        return (
            f"With {percent(self.confidence)} confidence, the labeller would call at least "
            f"{percent(self.precision)} of the {self.selected:,} selected items true; this covers the "
            f"whole set ({self.verified:,} verified, {self.unverified:,} unverified), not any part of it."
        )

    def to_dict(self) -> dict[str, Any]:
        """The certificate as JSON-ready values."""
        return {
            "version": CERTIFICATE_VERSION,
            "claim": self.claim,
            "selected": self.selected,
            **asdict(self),
        }

    def __str__(self) -> str:
        return f"{self.claim} {self.note}" if self.note else self.claim


@dataclass(frozen=True)
class PrecisionCurve:
    """Estimated precision, with an 80% band, of the verified items plus ever more of the ranking."""

    size: NDArray[np.int64]
    estimate: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


@dataclass(frozen=True)
class Certified:
    """`selected` holds indices in ascending order; `verified` says which of them were labelled true."""

    selected: NDArray[np.intp]
    verified: NDArray[np.bool_]
    certificate: Certificate
    curve: PrecisionCurve

    @property
    def labels_used(self) -> int:
        """Labels bought from the oracle, for any purpose."""
        return self.certificate.labels_used


def percent(share: float) -> str:
    """A share as a percentage, unrounded: 0.999 must not read as 100%."""
    return f"{100 * share:.10g}%"
