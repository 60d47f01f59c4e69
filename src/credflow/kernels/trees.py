"""Extremely randomised trees (Geurts, Ernst and Wehenkel) on features of one byte.

A row's bytes are contiguous, so a node finds the range of every feature, and tries a cut on each, in a few
vector instructions a row.
"""

import numpy as np
from numba import njit

# Columns of a node. A leaf has LEFT 0; otherwise its children are LEFT and LEFT + 1.
FEATURE, CUT, LEFT, POSITIVES, ROWS = range(5)
_START = CUT  # Until a node is split, this column holds where its rows start.


@njit(cache=True, inline="always")
def _step(state: int) -> int:
    """Knuth's 64-bit linear congruential generator."""
    return state * 6364136223846793005 + 1442695040888963407


@njit(cache=True, inline="always")
def _below(state: int, bound: int) -> int:
    return ((state >> 33 & 0x7FFFFFFF) * bound) >> 31


@njit(cache=True)
def _find_ranges(X: np.ndarray, rows: np.ndarray, least: np.ndarray, greatest: np.ndarray) -> None:
    for feature in range(X.shape[1]):
        least[feature], greatest[feature] = 255, 0
    for row in rows:
        for feature in range(X.shape[1]):
            least[feature] = min(least[feature], X[row, feature])
            greatest[feature] = max(greatest[feature], X[row, feature])


@njit(cache=True)
def _count_left(X: np.ndarray, y: np.ndarray, rows: np.ndarray, cuts: np.ndarray, left: np.ndarray) -> None:
    for feature in range(X.shape[1]):
        left[0, feature] = left[1, feature] = 0
    for row in rows:
        counts = left[y[row]]
        for feature in range(X.shape[1]):
            counts[feature] += X[row, feature] <= cuts[feature]


@njit(cache=True, nogil=True, error_model="numpy")
def grow_tree(X: np.ndarray, y: np.ndarray, rows: np.ndarray, tries: int, seed: int) -> np.ndarray:
    """Grow one tree on `rows`, which it reorders, until each leaf is pure or its rows are identical.

    A node takes the best by Gini of one random cut on each of `tries` random features that vary in it.
    `y` holds 0 and 1 as bytes.
    """
    width = X.shape[1]
    nodes = np.zeros((2 * len(rows), 5), np.int32)
    left, order = np.zeros((2, width), np.int32), np.zeros((1, width), np.int32)[0]
    scratch = np.zeros((3, width), np.uint8)
    least, greatest, cuts = scratch[0], scratch[1], scratch[2]
    for feature in range(width):
        order[feature] = feature
    nodes[0, ROWS] = len(rows)
    for row in rows:
        nodes[0, POSITIVES] += y[row]
    state, node, count = seed, -1, 1
    while node + 1 < count:
        node += 1
        start, size, positives = nodes[node, _START], nodes[node, ROWS], nodes[node, POSITIVES]
        if not 0 < positives < size:
            continue
        members = rows[start : start + size]
        _find_ranges(X, members, least, greatest)
        # Shuffle only as far as it takes to put `tries` varying features first.
        tried, unseen = 0, width
        while tried < min(tries, unseen):
            state = _step(state)
            pick = tried + _below(state, unseen - tried)
            feature = order[pick]
            if least[feature] < greatest[feature]:
                state = _step(state)
                cuts[feature] = least[feature] + _below(state, greatest[feature] - least[feature])
                order[pick], order[tried] = order[tried], feature
                tried += 1
            else:
                unseen -= 1
                order[pick], order[unseen] = order[unseen], feature
        if not tried:
            continue
        _count_left(X, y, members, cuts, left)
        best, best_purity = 0, -1.0
        for feature in order[:tried]:
            on_left, hits = float(left[0, feature] + left[1, feature]), float(left[1, feature])
            purity = hits * hits / on_left + (positives - hits) ** 2 / (size - on_left)
            if purity > best_purity:
                best, best_purity = feature, purity
        moved = 0
        for place in range(size):
            row = members[place]
            members[place], members[moved] = members[moved], row
            moved += X[row, best] <= cuts[best]
        nodes[node, FEATURE], nodes[node, CUT], nodes[node, LEFT] = best, cuts[best], count
        nodes[count, _START], nodes[count + 1, _START] = start, start + moved
        nodes[count, ROWS], nodes[count + 1, ROWS] = moved, size - moved
        nodes[count, POSITIVES], nodes[count + 1, POSITIVES] = left[1, best], positives - left[1, best]
        count += 2
    return nodes[:count]


@njit(cache=True, nogil=True)
def add_votes(nodes: np.ndarray, X: np.ndarray, votes: np.ndarray) -> None:
    """Add to each row's votes the share of positives in its leaf."""
    for row in range(len(X)):
        node = 0
        while nodes[node, LEFT]:
            node = nodes[node, LEFT] + (X[row, nodes[node, FEATURE]] > nodes[node, CUT])
        votes[row] += nodes[node, POSITIVES] / nodes[node, ROWS]
