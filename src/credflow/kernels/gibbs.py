"""Gibbs sampling over users, posts and statements, for up to 128 parameter points at once.

A point is one setting of the penalties. A variable's states at all the points are stored as one bitset, and its
log-odds as one vector. All points use the same random number for a variable. Every operation is monotone, and none
is fused or reordered, so the marginals are exactly monotone in the penalties, and the same on every CPU.
"""

from typing import Any, NamedTuple

import numpy as np

from credflow.kernels.point_sets import (
    PenaltyTable,
    as_set,
    own_bits,
    penalty_table,
    rounded,
    shifted,
    table_rows,
)
from credflow.kernels.vectors import (
    address,
    aligned,
    as_float32,
    fill,
    helper,
    kernel,
    length,
    load,
    maximum,
    minimum,
    prefetch,
    store,
)

LANES = 128
NOISE_BITS = 12
_quantiles = (np.arange(2**NOISE_BITS) + 0.5) / 2**NOISE_BITS
LOGISTIC_NOISE = np.log(_quantiles / (1 - _quantiles)).astype(np.float32)
# The log-odds above which a variable starts at 1.
START_INDEPENDENT, START_ZEROS, START_ONES = 0.0, np.inf, -np.inf
USERS, POSTS, STATEMENTS = range(3)  # the kinds of node
GROUPS = 2  # A kind of node has at most this many groups of features.
RUN = 32  # The gains of this many mentions are summed as 16-bit integers, so they must total less than 2**16.
LOOKAHEAD = 48  # States are prefetched this far ahead, so each array of indices has this many spare entries.
_ZERO, _NO_GAIN = np.float32(0), np.uint16(0)
_GOLDEN, _MIX_1, _MIX_2 = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


class Layout(NamedTuple):
    """The factor graph as flat arrays. The nodes are the users, then the posts, then the statements.

    A mention joins three nodes, and is listed under each of them with the other two as `first` and `second`.
    The mentions add `coupling * unit * (always + gained)` to a node's log-odds. `gained` sums the three columns
    of `gains` over the node's mentions: one counts if `first` is at 1, one if `second` is, and one if either is.
    """

    kind_start: np.ndarray  # each kind's first node, then the number of nodes
    start: np.ndarray  # each node's first mention, then the number of mentions
    place: np.ndarray  # each node's position among those of its kind, in the graph's own order
    deficits: np.ndarray  # for each node and group of features, the amount that is multiplied by the penalty
    unit: np.ndarray
    always: np.ndarray
    first: np.ndarray
    second: np.ndarray
    gains: np.ndarray  # with no column for "either" if it is always 0
    # The posts from this node on have one mention each, and need neither `always` nor `gains`. Their sum is one
    # of the `cases`: with neither other node at 1, the second, the first, or both.
    first_single: int
    cases: np.ndarray


class Potentials(NamedTuple):
    """A node's own log-odds are the `scale` of its kind, less each deficit times its penalty."""

    scale: np.ndarray
    coupling: np.float32


class Chain(NamedTuple):
    start_above: np.float32
    burn_in: int
    sweeps: int
    seed: np.uint64


def sample_marginals(
    layout: Layout, potentials: Potentials, penalties: np.ndarray, chain: Chain
) -> np.ndarray:
    """Return each statement's conditional probability, averaged over the sweeps, with a column per point.

    `penalties` has the axes kind, group and point.
    """
    points = penalties.shape[-1]
    lanes = LANES if points > 1 else 1
    padded = np.zeros((*penalties.shape[:2], lanes), np.float32)
    padded[..., :points] = penalties
    padded[POSTS] = rounded(padded[POSTS])
    size, statements = -(-lanes // 8), layout.kind_start[-1] - layout.kind_start[STATEMENTS]
    states = aligned(len(layout.unit) * size, np.uint8)
    sums = aligned(statements * lanes, np.float32).reshape(-1, lanes)
    sums[:] = 0
    # Numba compiles a kernel for each length of a tuple, and leaves out the branches that test a None.
    shape = (0,) * lanes, (0,) * size, layout.gains.shape[1] == 3 or None
    table = penalty_table(padded[POSTS, 0])
    _sample(layout, potentials, padded, table, chain, LOGISTIC_NOISE, states, sums, *shape)
    sums /= np.float32(chain.sweeps)
    return sums[:, :points]


@helper
def _noise(table: Any, counter: Any) -> Any:
    """Return a logistic random number that depends only on `counter`, which is hashed with SplitMix64."""
    word = np.uint64(counter) * _GOLDEN
    word = (word ^ (word >> 30)) * _MIX_1
    word = (word ^ (word >> 27)) * _MIX_2
    return table[word >> (64 - NOISE_BITS)]


@helper
def _sigmoid(log_odds: Any) -> Any:
    """Approximate the logistic function to within 3e-5, by a symmetric Padé form that gives exactly 0.5 at 0."""
    clipped = maximum(minimum(log_odds, 32.0), -32.0)
    odds_against = (128.0 - clipped) / (128.0 + clipped)
    for _ in range(6):
        odds_against *= odds_against
    return 1.0 / (1.0 + odds_against)


@kernel
def _sample(
    layout: Layout,
    potentials: Potentials,
    penalties: np.ndarray,
    table: PenaltyTable,
    chain: Chain,
    noise_table: np.ndarray,
    states: np.ndarray,
    sums: np.ndarray,
    each_lane: tuple[int, ...],
    each_byte: tuple[int, ...],
    uses_either: bool | None,
) -> None:
    """Add each sweep's conditional probabilities to `sums`. Only the lengths of the two tuples are used."""
    lanes, size, columns = length(each_lane), length(each_byte), 2 if uses_either is None else 3
    kind_start, start, unit = address(layout.kind_start, 0), address(layout.start, 0), address(layout.unit, 0)
    first, second = address(layout.first, 0), address(layout.second, 0)
    always, cases = address(layout.always, 0), address(layout.cases, 0)
    deficits, place, noises = address(layout.deficits, 0), address(layout.place, 0), address(noise_table, 0)
    rank, sets = address(table.rank, 0), address(table.sets, 0)

    for sweep in range(-1, chain.burn_in + chain.sweeps):  # sweep -1 sets the start
        coupling = potentials.coupling if sweep >= 0 else _ZERO
        for kind in (POSTS, USERS, STATEMENTS):
            scale, penalty = address(potentials.scale, 0)[kind], address(penalties, kind * GROUPS * lanes)
            counter = np.int64(chain.seed) + sweep * layout.unit.size + kind_start[kind]
            singles = layout.first_single if kind == POSTS else kind_start[kind + 1]
            is_counted = (kind == STATEMENTS) & (sweep >= chain.burn_in)
            mention = np.int64(start[kind_start[kind]])
            for node in range(kind_start[kind], singles):
                gained, last = fill(_ZERO, lanes), np.int64(start[node + 1])
                mention = mention if coupling else last
                while mention < last:
                    end, run = minimum(mention + RUN, last), fill(_NO_GAIN, lanes)
                    while mention < end:
                        prefetch(states, second[mention + LOOKAHEAD] * size)
                        one, two = (
                            load(states, first[mention] * size, size),
                            load(states, second[mention] * size, size),
                        )
                        gains = address(layout.gains, mention * columns)
                        run += shifted(one) * gains[0]
                        run += shifted(two) * gains[1]
                        if uses_either is not None:
                            run += shifted(one | two) * gains[2]
                        mention += 1
                    gained += as_float32(own_bits(run))
                weight, cost = unit[node] * coupling, deficits[GROUPS * node] * load(penalty, 0, lanes)
                cost += deficits[GROUPS * node + 1] * load(penalty, lanes, lanes)
                log_odds = gained * weight + (always[node] * weight + scale) - cost
                noise = _noise(noises, counter + place[node]) if sweep >= 0 else chain.start_above
                store(states, node * size, as_set(log_odds > noise))
                if is_counted:
                    for lane in range(0, lanes, 16):
                        prefetch(sums, place[node + LOOKAHEAD // 8] * lanes + lane)
                    row = place[node] * lanes
                    store(sums, row, load(sums, row, lanes) + _sigmoid(log_odds))

            # Most posts have one mention. For each of the four joint states of its user and its statement, such
            # a post is at 1 wherever the penalty is below one limit, so its state can be looked up.
            by_case, lone_penalty = load(cases, 0, 4), penalty[0]
            for node in range(singles, kind_start[kind + 1]):
                prefetch(states, second[mention + LOOKAHEAD] * size)
                user, statement = (
                    address(states, first[mention] * size),
                    address(states, second[mention] * size),
                )
                mention += 1
                noise = _noise(noises, counter + place[node]) if sweep >= 0 else chain.start_above
                weight, margin, deficit = unit[node] * coupling, scale - noise, deficits[GROUPS * node]
                if lanes == 1:
                    limit = (cases[2 * user[0] + statement[0]] * weight + margin) / deficit
                    address(states, 0)[node] = limit >= lone_penalty
                    continue
                neither, second_only, first_only, both = table_rows((by_case * weight + margin) / deficit)
                one, two = load(user, 0, size), load(statement, 0, size)
                state = load(sets, rank[first_only] * size, size) | load(sets, rank[both] * size, size) & two
                state = state & one | load(sets, rank[second_only] * size, size) & two
                store(states, node * size, state | load(sets, rank[neither] * size, size))
