"""Gibbs sampling over users, posts and statements, for up to 64 parameter points at once.

A variable's states at all the points are the bits of one integer, and its log-odds are one vector. All points
share each variable's noise. Every operation is monotone, and none is fused or reordered. So the marginals are
exactly monotone in the penalties, and the same on every CPU.
"""

from typing import Any, NamedTuple

import numpy as np

from credflow.kernels.vectors import (
    address,
    aligned,
    bit_width,
    bits,
    fill,
    has_avx512,
    helper,
    kernel,
    load,
    maximum,
    minimum,
    prefetch,
    store,
    where,
)

LANES = 64
FEW_LANES = 8  # for as few points as this, a narrower kernel is compiled
NOISE_BITS = 12
_quantiles = (np.arange(2**NOISE_BITS) + 0.5) / 2**NOISE_BITS
LOGISTIC_NOISE = np.log(_quantiles / (1 - _quantiles)).astype(np.float32)
# The log-odds above which a variable starts at 1.
START_INDEPENDENT, START_ZEROS, START_ONES = 0.0, np.inf, -np.inf
USERS, POSTS, STATEMENTS = range(3)  # the kinds of node
PENALTY_ROWS = ((0,), (1,), (2, 3))  # by kind: a row of penalties for each feature group that it can have
LOOKAHEAD = 48  # how far ahead states are prefetched; each array of indices has this many spare entries
_ZERO = np.float32(0)
_GOLDEN, _MIX_1, _MIX_2 = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


class ByUser(NamedTuple):
    """The mentions, sorted by user and then by post."""

    user_start: np.ndarray  # each user's first post, then the number of posts
    post_start: np.ndarray  # each post's first mention, then the number of mentions
    statement: np.ndarray
    weight: np.ndarray


class ByStatement(NamedTuple):
    """The same mentions, sorted by statement."""

    row: np.ndarray  # each statement's row in the result
    start: np.ndarray  # each statement's first mention, then the number of mentions
    user: np.ndarray
    post: np.ndarray
    weight: np.ndarray


class Gains(NamedTuple):
    """A mention's log-odds for a node's state 1, as a sum over what holds of its two other nodes."""

    always: np.float32
    first: np.float32
    second: np.float32
    either: np.float32


class Potentials(NamedTuple):
    """A node's own log-odds are the `scale` of its kind, less each deficit times its penalty."""

    user_deficit: np.ndarray
    post_deficit: np.ndarray
    statement_deficits: np.ndarray
    scale: np.ndarray
    user_gains: Gains
    post_gains: Gains
    statement_gains: Gains


class Chain(NamedTuple):
    start_above: np.float32
    burn_in: int
    sweeps: int
    seed: np.uint64


def sample_marginals(
    by_user: ByUser, by_statement: ByStatement, potentials: Potentials, penalties: np.ndarray, chain: Chain
) -> np.ndarray:
    """Each statement's mean conditional probability over the sweeps, for each column of `penalties`."""
    points = penalties.shape[1]
    # In narrower registers, the sums for all the lanes would spill to memory.
    lanes = FEW_LANES if points <= FEW_LANES else LANES if has_avx512() else LANES // 2
    passes = [
        _one_pass(by_user, by_statement, potentials, penalties[:, first : first + lanes], chain, lanes)
        for first in range(0, points, lanes)
    ]
    return passes[0] if len(passes) == 1 else np.hstack(passes)


def _one_pass(
    by_user: ByUser,
    by_statement: ByStatement,
    potentials: Potentials,
    penalties: np.ndarray,
    chain: Chain,
    lanes: int,
) -> np.ndarray:
    points = penalties.shape[1]
    padded = np.zeros((len(penalties), lanes), np.float32)
    padded[:, :points] = penalties
    sizes = [len(deficit) for deficit in potentials[:3]]
    states = np.empty(sum(sizes), f"u{lanes // 8}")
    sums = aligned(sizes[STATEMENTS] * lanes, np.float32).reshape(-1, lanes)
    sums[:] = 0
    uses_either = any(gains.either for gains in potentials[-3:]) or None
    _sample(by_user, by_statement, potentials, padded, chain, LOGISTIC_NOISE, states, sums, uses_either)
    sums /= np.float32(chain.sweeps)
    return sums[:, :points]


@helper
def _noise(table: Any, counter: Any) -> Any:
    """Logistic noise from SplitMix64: a function of the counter alone."""
    word = np.uint64(counter) * _GOLDEN
    word = (word ^ (word >> 30)) * _MIX_1
    word = (word ^ (word >> 27)) * _MIX_2
    return table[word >> (64 - NOISE_BITS)]


@helper
def _sigmoid(log_odds: Any) -> Any:
    """By a Padé form of exp: symmetric, exactly 0.5 at 0, and within 3e-5 everywhere."""
    clipped = maximum(minimum(log_odds, 32.0), -32.0)
    odds_against = (128.0 - clipped) / (128.0 + clipped)
    for _ in range(6):
        odds_against *= odds_against
    return 1.0 / (1.0 + odds_against)


@kernel
def _sample(
    by_user: ByUser,
    by_statement: ByStatement,
    potentials: Potentials,
    penalties: np.ndarray,
    chain: Chain,
    noise_table: np.ndarray,
    states: np.ndarray,
    sums: np.ndarray,
    uses_either: bool | None,
) -> None:
    """Add each sweep's conditional probabilities to `sums`. The width of `states` sets the number of lanes.

    With `uses_either` of None, Numba leaves out the sums for that gain, which frees their registers.
    """
    lanes = bit_width(states)
    n_users, n_posts = potentials.user_deficit.size, potentials.post_deficit.size
    first_statement, n_nodes = n_users + n_posts, states.size
    users, posts, statements = address(states, 0), address(states, n_users), address(states, first_statement)
    user_start, post_start = address(by_user.user_start, 0), address(by_user.post_start, 0)
    mention_statement, mention_weight = address(by_user.statement, 0), address(by_user.weight, 0)
    statement_row, statement_start = address(by_statement.row, 0), address(by_statement.start, 0)
    cited_user, cited_post = address(by_statement.user, 0), address(by_statement.post, 0)
    cited_weight, table = address(by_statement.weight, 0), address(noise_table, 0)
    user_deficit, post_deficit = address(potentials.user_deficit, 0), address(potentials.post_deficit, 0)
    deficits, scale = address(potentials.statement_deficits, 0), address(potentials.scale, 0)
    user_scale, post_scale, statement_scale = scale[USERS], scale[POSTS], scale[STATEMENTS]
    user_gains, post_gains, gains = potentials.user_gains, potentials.post_gains, potentials.statement_gains
    post_penalty, zero = load(penalties, lanes, lanes), fill(_ZERO, lanes)

    for sweep in range(-1, chain.burn_in + chain.sweeps):  # sweep -1 sets the start
        counter = np.int64(chain.seed) + sweep * n_nodes
        post = mention = 0
        for user in range(n_users):
            user_cost = user_deficit[user] * load(penalties, 0, lanes)
            last_post = user_start[user + 1]
            if sweep < 0:
                users[user] = bits(user_scale - user_cost > chain.start_above)
                while post < last_post:
                    posts[post] = bits(post_scale - post_deficit[post] * post_penalty > chain.start_above)
                    post += 1
                continue
            # Each `with_` vector is the weight of the mentions whose named nodes are at 1.
            trusted, user_weight = users[user], _ZERO
            with_post = with_statement = with_either = zero
            while post < last_post:
                prefetch(statements, mention_statement[mention + LOOKAHEAD])
                weight, last = mention_weight[mention], post_start[post + 1]
                supported = where(statements[mention_statement[mention]], weight, zero)
                mention += 1
                while mention < last:  # most posts have no second mention
                    share = mention_weight[mention]
                    supported = where(statements[mention_statement[mention]], supported + share, supported)
                    weight += share
                    mention += 1
                least = post_scale + post_gains.always * weight - _noise(table, counter + n_users + post)
                margin = where(trusted, fill(least + post_gains.first * weight, lanes), least)
                margin += post_gains.second * supported
                if uses_either is not None:
                    margin += post_gains.either * where(trusted, weight, supported)
                objective = margin > post_deficit[post] * post_penalty
                posts[post] = bits(objective)
                user_weight += weight
                with_post = where(objective, with_post + weight, with_post)
                with_statement += supported
                if uses_either is not None:
                    with_either += where(objective, weight, supported)
                post += 1
            margin = user_gains.first * with_post + user_gains.second * with_statement
            margin += user_gains.either * with_either + (user_scale + user_gains.always * user_weight)
            users[user] = bits(margin - user_cost > _noise(table, counter + user))

        mention = 0
        for statement in range(n_nodes - first_statement):
            cost = deficits[2 * statement] * load(penalties, 2 * lanes, lanes)
            cost += deficits[2 * statement + 1] * load(penalties, 3 * lanes, lanes)
            if sweep < 0:
                statements[statement] = bits(statement_scale - cost > chain.start_above)
                continue
            weight, last = _ZERO, statement_start[statement + 1]
            with_user = with_post = with_either = zero
            while mention < last:
                prefetch(posts, cited_post[mention + LOOKAHEAD])
                share, first, second = (
                    cited_weight[mention],
                    users[cited_user[mention]],
                    posts[cited_post[mention]],
                )
                with_user = where(first, with_user + share, with_user)
                with_post = where(second, with_post + share, with_post)
                if uses_either is not None:
                    with_either = where(first | second, with_either + share, with_either)
                weight += share
                mention += 1
            margin = gains.first * with_user + gains.second * with_post + gains.either * with_either
            log_odds = margin + (statement_scale + gains.always * weight) - cost
            row = statement_row[statement]
            statements[statement] = bits(log_odds > _noise(table, counter + first_statement + row))
            if sweep >= chain.burn_in:
                for lane in range(0, lanes, 16):
                    prefetch(sums, statement_row[statement + LOOKAHEAD // 2] * lanes + lane)
                store(sums, row * lanes, load(sums, row * lanes, lanes) + _sigmoid(log_odds))
