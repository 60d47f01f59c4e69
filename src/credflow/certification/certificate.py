"""The certificate, which records what an audit promises. Its dictionary is a stored format."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from credflow.certification.oracle import FALSE, TRUE, CountedOracle
from credflow.certification.target import percent

CERTIFICATE_VERSION = 3


def opening(confidence: float, parts: Sequence[object] | None, union_confidence: float | None) -> str:
    """Return the words that begin a claim and state its confidence, which is lower for a union of parts."""
    if not parts or union_confidence is None:
        return f"With {percent(confidence)} confidence, "
    return (
        f"The items were audited in {len(parts)} parts, and each part's own claim has {percent(confidence)} "
        f"confidence. With {percent(math.floor(union_confidence * 1000 + 1e-9) / 1000)} confidence they all hold "
        "at once, and then "
    )


@dataclass(frozen=True)
class LabelCounts:
    """The number of labels by purpose (the first five fields) and by answer (the last three)."""

    known: int
    training: int
    pilot: int
    audit: int
    verification: int
    true: int
    false: int
    cant_tell: int

    @classmethod
    def of(cls, oracle: CountedOracle, spent: dict[str, int]) -> "LabelCounts":
        true, false = (int(np.count_nonzero(oracle.labels == label)) for label in (TRUE, FALSE))
        training, pilot, audit, verification = [
            spent.get(purpose, 0) for purpose in ("training", "pilot", "audit", "verification")
        ]
        return cls(
            oracle.labels_known,
            training,
            pilot,
            audit,
            verification,
            true,
            false - len(oracle.unsure),
            len(oracle.unsure),
        )


@dataclass(frozen=True)
class Band:
    """A model's estimate with its 10 to 90% band. It is not guaranteed."""

    estimate: int
    low: int
    high: int


@dataclass(frozen=True)
class Counts:
    """The counts that describe a selection. Only `unverified_false_at_most` is part of the promise.

    `items` leaves out removed items. `selected_for_recall` is the size of the smallest set whose recall is proved,
    which exceeds the selection where both targets could not be proved.
    """

    items: int
    verified: int
    unverified: int
    unverified_false_at_most: int
    unverified_precision_estimate: float | None
    true_left_out: Band
    selected_for_recall: int | None

    @property
    def selected(self) -> int:
        """The size of the selected set."""
        return self.verified + self.unverified


@dataclass(frozen=True)
class Certificate(Counts):
    """The promise and the counts behind it.

    Attributes:
        proved: the names of the targets that the selection meets.
        exclusive: whether the claim assumes that at most one item of a subject is true.
        removed: the number of items that were deleted or edited after the audit began.
        parts: where items were added later, the certificate of each part. `confidence` is then that of each part.
        union_confidence: where there are parts, the confidence that all of their claims hold at once.
    """

    precision: float | None
    recall: float | None
    confidence: float
    proved: list[str]
    budget: int
    seed: int
    labels_used: int
    labels: LabelCounts
    batches: int
    groups: dict[str, Counts] | None
    note: str | None
    exclusive: bool = False
    removed: int = 0
    parts: "list[Certificate] | None" = None
    union_confidence: float | None = None

    @property
    def claim(self) -> str:
        """The promise in words."""
        if not self.selected and "recall" not in self.proved:
            return "Nothing is selected, so nothing is claimed."
        selected, claims = f"the {self.selected:,} selected items", []
        if self.precision:
            claims.append(f"the labeller would call at least {percent(self.precision)} of {selected} true")
        if self.recall and "recall" in self.proved:
            holders = "they" if claims else selected
            claims.append(
                f"{holders} hold at least {percent(self.recall)} of all that the labeller would call true"
            )
            if self.labels.cant_tell:
                claims[-1] += ', even if any items that would get "can\'t tell" are true too'
        scope = f"the whole set ({self.verified:,} verified, {self.unverified:,} unverified)"
        if self.groups:
            scope += f" and each of its {len(self.groups):,} groups at once, but no other part"
        elif not self.parts:
            scope += ", not any part of it"
        start = opening(self.confidence, self.parts, self.union_confidence)
        claim = f"{start}{', and '.join(claims)}; this covers {scope}."
        return claim + " It assumes that each subject has at most one true statement." * self.exclusive

    def to_dict(self) -> dict[str, Any]:
        """Return the certificate as JSON-ready values."""
        values = {
            "version": CERTIFICATE_VERSION,
            "claim": self.claim,
            "selected": self.selected,
            **asdict(self),
        }
        for name, counts in (self.groups or {}).items():
            values["groups"][name]["selected"] = counts.selected
        return values | {"parts": [part.to_dict() for part in self.parts or []] or None}

    def __str__(self) -> str:
        return f"{self.claim} {self.note}" if self.note else self.claim
