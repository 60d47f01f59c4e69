"""Gibbs sampling over users, posts and statements, for 64 parameter points at once.

A variable's 64 states are the bits of one integer, and its 64 log-odds are one LLVM vector, which LLVM
lowers to the widest registers that the CPU has. All points share each variable's noise. The vector
operations live in this file because Numba's cache does not notice changes in another.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.extending import models, overload, register_model

LANES = 64
NOISE_BITS = 12
_quantiles = (np.arange(2**NOISE_BITS) + 0.5) / 2**NOISE_BITS
LOGISTIC_NOISE = np.log(_quantiles / (1 - _quantiles)).astype(np.float32)
# The log-odds above which a variable starts at 1.
START_INDEPENDENT, START_ZEROS, START_ONES = 0.0, np.inf, -np.inf
USERS, POSTS, STATEMENTS = range(3)  # the kinds of node, in the order in which nodes are numbered
STRENGTH_ROW = 6


class ByUser(NamedTuple):
    """The mentions, sorted by user and then by post. Indices are unsigned, which spares Numba a check."""

    user_start: np.ndarray  # each user's first post, then the number of posts
    post_start: np.ndarray  # each post's first mention, then the number of mentions
    statement: np.ndarray
    weight: np.ndarray


class ByStatement(NamedTuple):
    """The same mentions, sorted by statement."""

    start: np.ndarray  # each statement's first mention, then the number of mentions
    user: np.ndarray
    post: np.ndarray
    weight: np.ndarray


class Potentials(NamedTuple):
    deficit: np.ndarray  # by node: 1 less each of the two feature groups that its kind can have
    parameters: np.ndarray  # a column per point: two rows of penalties for each kind, then `STRENGTH_ROW`
    scale: np.ndarray  # by kind: the factor on a node's own log-odds
    gains: np.ndarray  # by kind, then by the two other kinds' states: a mention's log-odds for state 1


class Chain(NamedTuple):
    start_above: float
    burn_in: int
    sweeps: int
    seed: np.uint64


intrinsic: Any = extending.intrinsic  # its own type misses that callers skip the first argument
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = _LanesType()


def _row_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


@intrinsic
def _load(_: Any, table: Any, row: Any) -> Any:
    """A row of a C-ordered float32 table with `LANES` columns."""
    return _LANES(table, types.intp), lambda c, b, s, a: b.load(_row_pointer(c, b, s, a), align=4)


@intrinsic
def _store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_pointer(context, builder, signature, args), align=4)

    return types.void(table, types.intp, _LANES), emit


@intrinsic
def _splat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _LANES(types.float32), emit


@intrinsic
def _where(_: Any, bits: Any, if_set: Any, if_clear: Any) -> Any:
    mask = ir.VectorType(ir.IntType(1), LANES)
    return _LANES(types.uint64, _LANES, _LANES), lambda c, b, s, a: b.select(
        b.bitcast(a[0], mask), a[1], a[2]
    )


@intrinsic
def _above(_: Any, left: Any, right: Any) -> Any:
    word = ir.IntType(LANES)
    return types.uint64(_LANES, _LANES), lambda c, b, s, a: b.bitcast(b.fcmp_ordered(">", *a), word)


def _define_operator(python_operator: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda c, b, s, a: getattr(b, instruction)(*a)

    @overload(python_operator)
    def resolve(left, right):  # type: ignore[no-untyped-def]  # Numba compares this signature with the lambda's
        return (lambda left, right: apply(left, right)) if left == right == _LANES else None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


@njit(inline="always")
def _noise(counter: np.uint64) -> Any:
    """Logistic noise from SplitMix64: a function of the counter alone."""
    bits = counter * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return _splat(LOGISTIC_NOISE[bits >> np.uint64(64 - NOISE_BITS)])


@njit(forceinline=True)
def _sigmoid(log_odds: Any) -> Any:
    """By a Padé form of exp: symmetric, exactly 0.5 at 0, and within 3e-5 everywhere."""
    limit, one = _splat(32.0), _splat(1.0)
    clipped = _where(_above(log_odds, limit), limit, log_odds)
    clipped = _where(_above(clipped, _splat(-32.0)), clipped, _splat(-32.0))
    step = clipped * _splat(1 / 128)
    odds_against = (one - step) / (one + step)
    for _ in range(6):
        odds_against = odds_against * odds_against
    return one / (one + odds_against)


@njit(forceinline=True)
def _gain(first: np.uint64, second: np.uint64, table: tuple[Any, ...]) -> Any:
    """What a mention's factor gains when a variable turns to 1, given the states of its other two."""
    if_first = _where(second, _splat(table[3]), _splat(table[2]))
    return _where(first, if_first, _where(second, _splat(table[1]), _splat(table[0])))


@njit(forceinline=True)
def _field(scale: np.ndarray, deficit: np.ndarray, node: int, parameters: np.ndarray, kind: int) -> Any:
    """A node's own log-odds, after the penalties of the two feature groups that its kind can have."""
    first = _splat(deficit[node, 0]) * _load(parameters, 2 * kind)
    second = _splat(deficit[node, 1]) * _load(parameters, 2 * kind + 1)
    return _splat(scale[kind]) * (_splat(1.0) - (first + second))


@njit(cache=True, nogil=True)
def sample_marginals(
    by_user: ByUser, by_statement: ByStatement, potentials: Potentials, chain: Chain
) -> np.ndarray:
    """Each statement's mean conditional probability over the chain's sweeps, of shape (statements, `LANES`)."""
    user_start, post_start, mention_statement, mention_weight = by_user
    statement_start, cited_user, cited_post, cited_weight = by_statement
    deficit, parameters, scale, gains = potentials
    start_above, burn_in, sweeps, seed = chain
    n_users, n_posts, n_statements = len(user_start) - 1, len(post_start) - 1, len(statement_start) - 1
    first_post, first_statement = n_users, n_users + n_posts
    state = np.empty(len(deficit), dtype=np.uint64)
    for node in range(len(deficit)):
        kind = int(node >= first_post) + int(node >= first_statement)
        state[node] = _above(_field(scale, deficit, node, parameters, kind), _splat(start_above))
    users, posts, statements = state[:first_post], state[first_post:first_statement], state[first_statement:]
    user_gain = (gains[0, 0], gains[0, 1], gains[0, 2], gains[0, 3])
    post_gain = (gains[1, 0], gains[1, 1], gains[1, 2], gains[1, 3])
    statement_gain = (gains[2, 0], gains[2, 1], gains[2, 2], gains[2, 3])
    marginals = np.zeros((n_statements, LANES), dtype=np.float32)
    # Gathering in loops of their own lets the CPU overlap the cache misses.
    gathered = np.empty(len(mention_statement), dtype=np.uint64)

    for sweep in range(burn_in + sweeps):
        counter = seed + np.uint64(sweep * len(state))
        for mention in range(len(gathered)):
            gathered[mention] = statements[mention_statement[mention]]
        for user in range(n_users):
            trusted, user_coupling = users[user], _splat(0.0)
            for post in range(user_start[user], user_start[user + 1]):
                mentions, coupling = range(post_start[post], post_start[post + 1]), _splat(0.0)
                for mention in mentions:
                    coupling = coupling + _splat(mention_weight[mention]) * _gain(
                        trusted, gathered[mention], post_gain
                    )
                log_odds = (
                    _field(scale, deficit, first_post + post, parameters, POSTS)
                    + _load(parameters, STRENGTH_ROW) * coupling
                )
                posts[post] = objective = _above(log_odds, _noise(counter + np.uint64(first_post + post)))
                for mention in mentions:
                    gain = _gain(objective, gathered[mention], user_gain)
                    user_coupling = user_coupling + _splat(mention_weight[mention]) * gain
            log_odds = (
                _field(scale, deficit, user, parameters, USERS)
                + _load(parameters, STRENGTH_ROW) * user_coupling
            )
            users[user] = _above(log_odds, _noise(counter + np.uint64(user)))

        for cited in range(len(gathered)):
            gathered[cited] = posts[cited_post[cited]]
        for statement in range(n_statements):
            node, coupling = first_statement + statement, _splat(0.0)
            for cited in range(statement_start[statement], statement_start[statement + 1]):
                gain = _gain(users[cited_user[cited]], gathered[cited], statement_gain)
                coupling = coupling + _splat(cited_weight[cited]) * gain
            log_odds = (
                _field(scale, deficit, node, parameters, STATEMENTS)
                + _load(parameters, STRENGTH_ROW) * coupling
            )
            statements[statement] = _above(log_odds, _noise(counter + np.uint64(node)))
            if sweep >= burn_in:
                _store(marginals, statement, _load(marginals, statement) + _sigmoid(log_odds))
    for statement in range(n_statements):
        _store(marginals, statement, _load(marginals, statement) / _splat(sweeps))
    return marginals
