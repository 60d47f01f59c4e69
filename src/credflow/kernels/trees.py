"""Extremely randomised trees (Geurts, Ernst and Wehenkel) on features of one byte.

A row's bytes are contiguous, so a node finds the range of every feature, and tries a cut on each, in a few
vector instructions a row.
"""

import numpy as np

from credflow.kernels.light import threaded_kernel

# Columns of a node. A leaf has LEFT 0; otherwise its children are LEFT and LEFT + 1, in breadth-first order.
FEATURE, CUT, LEFT, POSITIVES, ROWS = range(5)
_START = CUT  # Until a node is split, this column holds where its rows start.
# Knuth's 64-bit linear congruential generator.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407
_HALF_WORD = 0xFFFF


@threaded_kernel
def _split_nodes(
    X: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    tries: int,
    state: int,
    nodes: np.ndarray,
    order: np.ndarray,
    least: np.ndarray,
    greatest: np.ndarray,
    left: np.ndarray,
) -> int:
    width = X.shape[1]
    node, count = -1, 1
    while node + 1 < count:
        node += 1
        start, size, positives = nodes[node, _START], nodes[node, ROWS], nodes[node, POSITIVES]
        if (positives == 0) | (positives == size):
            continue
        for feature in range(width):
            least[feature], greatest[feature], left[0, feature], left[1, feature] = 255, 0, 0, 0
        for place in range(start, start + size):
            row = rows[place]
            for feature in range(width):
                value, low, high = X[row, feature], least[feature], greatest[feature]
                least[feature] = value if value < low else low
                greatest[feature] = value if value > high else high
        # Shuffle only as far as it takes to put `tries` varying features first. Their cuts replace `least`.
        tried, unseen = 0, width
        while (tried < tries) & (tried < unseen):
            state = state * _MULTIPLIER + _INCREMENT
            pick = tried + ((state >> 40 & 0xFFFFFF) * (unseen - tried) >> 24)
            chosen = order[pick]
            spread = np.int64(greatest[chosen]) - np.int64(least[chosen])
            least[chosen] += (state >> 24 & _HALF_WORD) * spread >> 16
            unseen -= 0 if spread else 1
            target = tried if spread else unseen
            order[pick], order[target] = order[target], chosen
            tried += 1 if spread else 0
        if not tried:
            continue
        for place in range(start, start + size):
            row = rows[place]
            label = y[row]
            for feature in range(width):
                left[label, feature] += X[row, feature] <= least[feature]
        best, best_purity = 0, -1.0
        while tried:
            tried -= 1
            chosen = order[tried]
            on_left, hits = left[0, chosen] + left[1, chosen], 1.0 * left[1, chosen]
            purity = hits * hits / on_left + (positives - hits) * (positives - hits) / (size - on_left)
            if purity > best_purity:
                best, best_purity = chosen, purity
        moved = start
        for place in range(start, start + size):
            row = rows[place]
            rows[place], rows[moved] = rows[moved], row
            moved += X[row, best] <= least[best]
        nodes[node, FEATURE], nodes[node, CUT], nodes[node, LEFT] = best, least[best], count
        nodes[count, _START], nodes[count + 1, _START] = start, moved
        nodes[count, ROWS], nodes[count + 1, ROWS] = moved - start, start + size - moved
        nodes[count, POSITIVES], nodes[count + 1, POSITIVES] = left[1, best], positives - left[1, best]
        count += 2
    return count


def grow_tree(X: np.ndarray, y: np.ndarray, rows: np.ndarray, tries: int, seed: int) -> np.ndarray:
    """Grow one tree on `rows`, which it reorders, until each leaf is pure or its rows are identical.

    A node takes the best by Gini of one random cut on each of `tries` random features that vary in it.
    `y` holds 0 and 1 as bytes.
    """
    width = X.shape[1]
    nodes = np.zeros((2 * len(rows), 5), np.int64)
    nodes[0, ROWS], nodes[0, POSITIVES] = len(rows), np.count_nonzero(y[rows])
    scratch = np.arange(width), *np.empty((2, width), np.uint8), np.empty((2, width), np.int32)
    return nodes[: _split_nodes(X, y, rows, tries, seed, nodes, *scratch)]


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
