"""How a sequential test releases its risk over the draws."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# No test reads further: more draws would move a cut by less than a bin.
MOST_DRAWS = 20_000


@dataclass(frozen=True)
class Schedule:
    """By `draws[k]` draws, test j may have used the share `released[j][k]` of its risk; linear in between.

    It is fixed before the first draw and reaches beyond any budget. That is why a user may extend an audit
    after seeing its result: no decision of theirs moves a boundary.
    """

    draws: list[int]
    released: list[list[float]]

    def shares(self, test: int, count: int) -> NDArray[np.float64]:
        """Return the share of its risk that a test may have used after each of 1 to `count` draws."""
        return np.clip(np.interp(np.arange(1, count + 1), self.draws, self.released[test]), 0, 1)
