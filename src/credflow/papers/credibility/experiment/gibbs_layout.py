"""Sorts the factor graph's mentions and rounds their weights to integers, as the Gibbs kernel needs them."""

import numpy as np

from credflow.claims.codes import pair_keys
from credflow.claims.graph import ClaimGraph
from credflow.kernels.gibbs import LOOKAHEAD, POSTS, RUN, STATEMENTS, USERS, Layout

# The kernel sums a run of mentions in 16 bits. A mention adds at most 4 times its share, so shares get 14 bits.
FULL_SHARE = 2**14 - 1


def _indices(parts: list[np.ndarray]) -> np.ndarray:
    """Concatenate the parts, and pad the result so that the kernel can prefetch past its end."""
    return np.concatenate([*parts, np.zeros(LOOKAHEAD, int)], dtype=np.uint32, casting="unsafe")


def whole_shares(counts: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a unit of weight for each node, and the `weight` of its `counts` mentions as multiples of it.

    The unit is such that the node's heaviest run of mentions sums to `FULL_SHARE`. Cumulative sums are rounded,
    not single weights, so that rounding errors do not add up.
    """
    runs = -(-counts // RUN)
    first_run = np.cumsum(runs) - runs
    run_start = np.repeat(np.cumsum(counts) - counts - RUN * first_run, runs) + RUN * np.arange(runs.sum())
    unit = np.maximum.reduceat(np.add.reduceat(weight, run_start, dtype=float), first_run) / FULL_SHARE
    # The sums restart in each run, since floating-point error could otherwise push a run above FULL_SHARE.
    totals, lengths = np.cumsum(weight / np.repeat(unit, counts)), np.diff(run_start, append=len(weight))
    totals = np.rint(totals - np.repeat(np.append(0, totals)[run_start], lengths))
    shares = np.diff(totals, prepend=0)
    shares[run_start] = totals[run_start]
    return unit.astype(np.float32), shares.astype(np.uint16)


def _gains(consistency: np.ndarray, kind: int) -> np.ndarray:
    """Return what a mention adds to the log-odds of a node of this kind, as four coefficients in units of 0.5.

    The first is a constant. The others multiply terms in the states of the mention's other two nodes, and
    are non-negative under both readings of Eq. 4.
    """
    neither, second, first, both = 2 * np.diff(consistency, axis=kind).ravel()
    return np.array([neither, both - second, both - first, first + second - neither - both])


def _stable_order(keys: np.ndarray) -> np.ndarray:
    # Sorting unique integers is several times faster than a stable argsort.
    return np.sort(pair_keys(keys, np.arange(len(keys)))).astype(np.int32)


def lay_out(
    graph: ClaimGraph, weight: np.ndarray, consistency: np.ndarray, deficits: list[np.ndarray]
) -> Layout:
    """Build the kernel's arrays from the `weight` of each mention and the `deficits` of each kind of node."""
    ends = graph.user, graph.post, graph.statement
    counts = [np.bincount(own) for own in ends]
    # Sorting statements by degree makes loop lengths predictable for the CPU, and keeps the most mentioned
    # statements close together in memory.
    keys = np.zeros(len(counts[USERS]), bool), counts[POSTS] == 1, counts[STATEMENTS]
    places = [np.argsort(key, kind="stable") for key in keys]
    kind_start = np.cumsum([0, *map(len, places)])
    nodes = [
        (kind_start[kind] + _stable_order(places[kind])).astype(np.int32)[ends[kind]] for kind in range(3)
    ]
    halves = np.array([_gains(consistency, kind) for kind in range(3)])
    gains = np.zeros((3, len(weight), 3 if halves[:, 3].any() else 2), np.uint16)
    firsts, seconds, units, always = [], [], [], []
    for kind, place in enumerate(places):
        mentions, (first, second) = _stable_order(nodes[kind]), nodes[:kind] + nodes[kind + 1 :]
        firsts.append(first[mentions])
        seconds.append(second[mentions])
        counts[kind] = counts[kind][place]
        summed = counts[kind][counts[kind] > (kind == POSTS)]
        summed_weight, single_weight = np.split(weight[mentions], [summed.sum()])
        unit, shares = whole_shares(summed, summed_weight)
        for column in range(gains.shape[2]):
            gains[kind, : len(shares), column] = shares * int(halves[kind, 1 + column])
        units += [unit / 2, single_weight / 2]
        always += [
            halves[kind, 0] * np.add.reduceat(shares, np.cumsum(summed) - summed, dtype=float),
            np.zeros(len(single_weight)),
        ]
    return Layout(
        kind_start=kind_start,
        start=np.cumsum(np.concatenate([[0], *counts]), dtype=np.uint32),
        place=_indices(places),
        deficits=np.concatenate(
            [own.take(place, axis=0) for own, place in zip(deficits, places, strict=True)]
        ),
        unit=np.concatenate(units, dtype=np.float32),
        always=np.concatenate(always, dtype=np.float32),
        first=_indices(firsts),
        second=_indices(seconds),
        gains=gains.reshape(-1, gains.shape[2]),
        first_single=int(kind_start[STATEMENTS] - keys[POSTS].sum()),
        cases=2 * np.diff(consistency, axis=POSTS).ravel().astype(np.float32),
    )
