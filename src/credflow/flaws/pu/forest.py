"""Bagged randomised trees for positive and unlabelled rows (Mordelet and Vert's bagging).

Each tree sees the positives and a fresh small sample of the unlabelled rows, so a positive hidden among those
misleads few trees.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from credflow.flaws.sampling import at_most
from credflow.kernels import trees

LEAF = 0xFFFF
"""The feature number that marks a leaf. A forest with more columns than this uses the greatest 32-bit number."""
ALL_POSITIVE = 255
_FEATURE_SHARE = 0.3
_CACHED_ROWS = 512


def as_bytes(ranks: np.ndarray) -> np.ndarray:
    """Quantise ranks to bytes, and pad the rows to whole vector registers with zeros, on which no tree splits."""
    padded = np.zeros((len(ranks), -(-ranks.shape[1] // trees.LANES) * trees.LANES), np.uint8)
    padded[:, : ranks.shape[1]] = ranks * 256
    return padded


@dataclass(frozen=True, eq=False)
class Forest:
    """Flat arrays that hold the trees one after another, each with its nodes in breadth-first order."""

    sizes: np.ndarray
    """The number of nodes in each tree."""
    features: np.ndarray
    cuts: np.ndarray
    shares: np.ndarray
    """The share of positives among each node's rows, from 0 to ALL_POSITIVE."""

    @classmethod
    def grow(
        cls,
        rows: np.ndarray,
        positives: np.ndarray,
        unlabelled: np.ndarray,
        rng: np.random.Generator,
        *,
        size: int,
        unlabelled_per_positive: int = 3,
        max_positives: int = 5000,
    ) -> "Forest":
        """Grow `size` trees. `rows` come from `as_bytes`, and `positives` and `unlabelled` are indices of them."""
        tries = max(round(_FEATURE_SHARE * np.count_nonzero(rows[positives].any(axis=0))), 1)
        grown = []
        for seed in rng.integers(2**63, size=size).tolist():
            kept = at_most(positives, max_positives, rng)
            drawn = unlabelled[rng.integers(len(unlabelled), size=unlabelled_per_positive * len(kept))]
            grown.append(trees.grow_tree(rows, kept, drawn, tries, seed))
        nodes = np.concatenate(grown)
        is_split = nodes[:, trees.LEFT] > 0
        return cls(
            np.array([len(tree) for tree in grown]),
            np.where(is_split, nodes[:, trees.FEATURE], -1).astype(
                np.uint16 if rows.shape[1] < LEAF else np.uint32
            ),
            (nodes[:, trees.CUT] * is_split).astype(np.uint8),
            (float(ALL_POSITIVE) * nodes[:, trees.POSITIVES] / nodes[:, trees.ROWS]).round().astype(np.uint8),
        )

    @cached_property
    def roots(self) -> np.ndarray:
        return (self.sizes.cumsum() - self.sizes).astype(np.uint32)

    @cached_property
    def lefts(self) -> np.ndarray:
        """The index of each node's left child, or 0 for a leaf. The breadth-first order determines it."""
        is_split = self.features != np.iinfo(self.features.dtype).max
        roots_so_far = np.repeat(np.arange(1, len(self.sizes) + 1), self.sizes)
        return ((roots_so_far + 2 * (is_split.cumsum() - 1)) * is_split).astype(np.uint32)

    def explain(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's log-odds of being positive at a balanced prior, and each column's contribution."""
        credit = np.zeros(rows.shape, np.int32)
        for block in (slice(start, start + _CACHED_ROWS) for start in range(0, len(rows), _CACHED_ROWS)):
            trees.add_votes(
                self.roots, self.features, self.cuts, self.lefts, self.shares, rows[block], credit[block]
            )
        size, prior_votes = len(self.sizes), self.shares[self.roots].sum() / ALL_POSITIVE
        gain = credit.sum(axis=1) / ALL_POSITIVE
        # One extra vote at the prior keeps the log-odds finite when all the trees agree.
        votes, prior = prior_votes + gain + prior_votes / size, prior_votes / size
        log_odds = np.log(votes / (size + 1 - votes)) - np.log(prior / (1 - prior))
        per_credit = (
            np.divide(log_odds, gain, out=np.full(len(rows), 4 / size), where=gain != 0) / ALL_POSITIVE
        )
        return log_odds, credit.astype(np.float32) * per_credit[:, None].astype(np.float32)
