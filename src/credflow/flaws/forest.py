"""Bagged randomised trees for positive and unlabelled rows (Mordelet and Vert's bagging).

Each tree sees the positives and a fresh small sample of the unlabelled rows, so a positive hidden among those
misleads few trees.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from credflow.kernels import trees

LEAF = 0xFFFF
"""In place of a feature. A table of more columns than this uses the greatest 32-bit number."""
ALL_POSITIVE = 255
_FEATURE_SHARE = 0.3
_CACHED_ROWS = 512


def at_most(rows: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """All the rows, or `count` of them at random."""
    return rows if len(rows) <= count else rows[rng.choice(len(rows), count, replace=False)]


def as_bytes(ranks: np.ndarray) -> np.ndarray:
    # Constant columns fill the last vector register; a tree never cuts on them.
    padded = np.zeros((len(ranks), -(-ranks.shape[1] // trees.LANES) * trees.LANES), np.uint8)
    padded[:, : ranks.shape[1]] = ranks * 256
    return padded


@dataclass(frozen=True, eq=False)
class Forest:
    """The trees one after another, each with its nodes in breadth-first order."""

    sizes: np.ndarray
    """Nodes in each tree."""
    features: np.ndarray
    cuts: np.ndarray
    shares: np.ndarray
    """Of positives among a node's rows, from 0 to ALL_POSITIVE."""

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
        """`rows` come from `as_bytes`; `positives` and `unlabelled` are places in them."""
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
        """Each node's first child, or 0. Before it come the roots, and the children of the earlier nodes."""
        is_split = self.features != np.iinfo(self.features.dtype).max
        roots_so_far = np.repeat(np.arange(1, len(self.sizes) + 1), self.sizes)
        return ((roots_so_far + 2 * (is_split.cumsum() - 1)) * is_split).astype(np.uint32)

    def explain(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds of being positive, were both classes equally common, and each column's part in them."""
        credit = np.zeros(rows.shape, np.int32)
        for block in (slice(start, start + _CACHED_ROWS) for start in range(0, len(rows), _CACHED_ROWS)):
            trees.add_votes(
                self.roots, self.features, self.cuts, self.lefts, self.shares, rows[block], credit[block]
            )
        size, prior_votes = len(self.sizes), self.shares[self.roots].sum() / ALL_POSITIVE
        gain = credit.sum(axis=1) / ALL_POSITIVE
        # One more tree that votes as the roots do keeps unanimous odds finite.
        votes, prior = prior_votes + gain + prior_votes / size, prior_votes / size
        log_odds = np.log(votes / (size + 1 - votes)) - np.log(prior / (1 - prior))
        per_credit = (
            np.divide(log_odds, gain, out=np.full(len(rows), 4 / size), where=gain != 0) / ALL_POSITIVE
        )
        return log_odds, credit.astype(np.float32) * per_credit[:, None].astype(np.float32)
