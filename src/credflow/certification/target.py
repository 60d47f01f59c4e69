"""What an audit is asked to prove."""

import secrets
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from credflow.errors import InputError

DEFAULT_PRECISION, DEFAULT_CONFIDENCE, DEFAULT_BUDGET = 0.9, 0.9, 1000
MOST_BATCHES = 10  # for each budget


@dataclass(frozen=True)
class Target:
    """A precision, a recall or both. With neither, the precision of the whole set is estimated."""

    precision: float | None = DEFAULT_PRECISION
    recall: float | None = None
    confidence: float = DEFAULT_CONFIDENCE

    def __post_init__(self) -> None:
        for name in ("precision", "recall"):
            share = getattr(self, name)
            if share is not None and not (isinstance(share, Real) and 0 < float(share) <= 1):
                raise InputError(f"{name} must be above 0 and at most 1 (0.9 for 90%), not {share!r}")
        if not (isinstance(self.confidence, Real) and 0 < float(self.confidence) < 1):
            raise InputError(f"confidence must be above 0 and below 1 (0.9 for 90%), not {self.confidence!r}")

    @property
    def risk(self) -> float:
        """The chance of error that is allowed."""
        return 1 - self.confidence

    @property
    def shares(self) -> dict[str, float]:
        """The targets that are set, by name."""
        return {name: share for name in ("precision", "recall") if (share := getattr(self, name)) is not None}


def chosen_seed(seed: Any) -> int:
    """Return `seed`, or a fresh one. A fixed default would draw the same items again after the user repaired them."""
    if seed is None:
        return secrets.randbits(48)  # exact in any JSON reader
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}")
    return int(seed)


def percent(share: float) -> str:
    """Write a share as a percentage without rounding it, so that 0.999 does not read as 100%."""
    return f"{100 * share:.10g}%"
