"""Extremely randomised trees (Geurts, Ernst and Wehenkel) on features of one byte.

A row's bytes are contiguous, so a node finds the range of every feature, and tries a cut on each, in a few
vector instructions a row.
"""

import numpy as np

from credflow.kernels.light import threaded_kernel
from credflow.kernels.vectors import address, fill, lanewise, load, minimum, store

LANES = 32  # a row has a multiple of this many bytes
# Columns of a node. A leaf has LEFT 0; otherwise its children are LEFT and LEFT + 1, in breadth-first order.
# Until a node is split, the first two columns hold the positions at which its rows of label 0 and 1 start.
FEATURE, CUT, LEFT, POSITIVES, ROWS = range(5)
# Knuth's 64-bit linear congruential generator.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407
_HALF_WORD = 0xFFFF
_NONE, _FULL = np.uint8(0), np.uint8(255)

_lesser = lanewise(lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b))
_greater = lanewise(lambda builder, a, b: builder.select(builder.icmp_unsigned(">", a, b), a, b))
_at_most = lanewise(lambda builder, a, b: builder.zext(builder.icmp_unsigned("<=", a, b), a.type))


@threaded_kernel
def _split_nodes(
    X: np.ndarray,
    offsets: np.ndarray,
    tries: int,
    state: int,
    nodes: np.ndarray,
    order: np.ndarray,
    work: np.ndarray,
    left: np.ndarray,
) -> int:
    width, cells, rows = X.shape[1], address(X, 0), address(offsets, 0)
    least, greatest, counts = address(work, 0), address(work, width), address(work, 2 * width)
    features, lefts = address(order, 0), address(left, 0)
    node, count = -1, 1
    while node + 1 < count:
        node += 1
        own, child = address(nodes, 5 * node), address(nodes, 5 * count)
        size, positives = own[ROWS], own[POSITIVES]
        if (positives == 0) | (positives == size):
            continue
        for block in range(0, width, LANES):
            low, high = fill(_FULL, LANES), fill(_NONE, LANES)
            for label in range(2):
                for place in range(own[label], own[label] + (positives if label else size - positives)):
                    values = load(cells, rows[place] + block, LANES)
                    low, high = _lesser(values, low), _greater(values, high)
            store(least, block, low)
            store(greatest, block, high)
        # Shuffle only as far as it takes to put `tries` varying features first. Their cuts replace `least`.
        tried, unseen = 0, width
        while (tried < tries) & (tried < unseen):
            state = state * _MULTIPLIER + _INCREMENT
            pick = tried + ((state >> 40 & 0xFFFFFF) * (unseen - tried) >> 24)
            chosen = features[pick]
            spread = np.int64(greatest[chosen]) - np.int64(least[chosen])
            least[chosen] += (state >> 24 & _HALF_WORD) * spread >> 16
            unseen -= 0 if spread else 1
            target = tried if spread else unseen
            features[pick], features[target] = features[target], chosen
            lefts[2 * tried] = lefts[2 * tried + 1] = 0
            tried += 1 if spread else 0
        if not tried:
            continue
        for label in range(2):
            end = own[label] + (positives if label else size - positives)
            for first in range(own[label], end, 255):  # as many rows as a byte can count
                for block in range(0, width, LANES):
                    cuts, below = load(least, block, LANES), fill(_NONE, LANES)
                    for place in range(first, minimum(first + 255, end)):
                        below += _at_most(load(cells, rows[place] + block, LANES), cuts)
                    store(counts, block, below)
                for place in range(tried):
                    lefts[2 * place + label] += counts[features[place]]
        best, best_purity = 0, -1.0
        while tried:
            tried -= 1
            on_left, hits = lefts[2 * tried] + lefts[2 * tried + 1], 1.0 * lefts[2 * tried + 1]
            purity = hits * hits / on_left + (positives - hits) * (positives - hits) / (size - on_left)
            if purity > best_purity:
                best, best_purity = tried, purity
        chosen, cut = features[best], least[features[best]]
        for label in range(2):
            moved = child[label] = own[label]
            for place in range(moved, moved + (positives if label else size - positives)):
                row = rows[place]
                rows[place], rows[moved] = rows[moved], row
                moved += cells[row + chosen] <= cut
            child[5 + label] = moved
        own[FEATURE], own[CUT], own[LEFT] = chosen, cut, count
        child[ROWS], child[POSITIVES] = lefts[2 * best] + lefts[2 * best + 1], lefts[2 * best + 1]
        child[5 + ROWS], child[5 + POSITIVES] = size - child[ROWS], positives - child[POSITIVES]
        child[LEFT] = child[5 + LEFT] = 0
        count += 2
    return count


def grow_tree(X: np.ndarray, positives: np.ndarray, others: np.ndarray, tries: int, seed: int) -> np.ndarray:
    """Grow one tree on these rows of `X`, until each leaf is pure or its rows are identical.

    A node tries one random cut on each of `tries` random features that vary in it, and takes the cut with the
    lowest Gini impurity.
    """
    width, size = X.shape[1], len(positives) + len(others)
    if width % LANES or not X.flags.c_contiguous:
        raise ValueError(f"rows must be contiguous, and a multiple of {LANES} bytes")
    nodes = np.empty((2 * size, 5), np.int64)
    nodes[0] = len(positives), 0, 0, len(positives), size
    offsets = np.concatenate([positives, others], dtype=np.int64) * width
    scratch = np.arange(width), np.empty(3 * width, np.uint8), np.empty(2 * width, np.int64)
    return nodes[: _split_nodes(X, offsets, tries, seed, nodes, *scratch)].astype(np.int32)


@threaded_kernel
def add_votes(
    roots: np.ndarray,
    features: np.ndarray,
    cuts: np.ndarray,
    lefts: np.ndarray,
    shares: np.ndarray,
    X: np.ndarray,
    credit: np.ndarray,
) -> None:
    """Walk each row down each tree, and credit each step's change in the share of positives to its feature.

    A row's credits and the roots' shares add up to the shares in its leaves, which are its votes.
    """
    for tree in range(len(roots)):
        for row in range(len(X)):
            node = roots[tree]
            while lefts[node]:
                feature = features[node]
                child = np.uint32(lefts[node] + (X[row, feature] > cuts[node]))
                credit[row, feature] += np.int32(shares[child]) - np.int32(shares[node])
                node = child
