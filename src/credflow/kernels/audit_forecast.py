"""Forecasts that steer an audit. They decide where labels go; the guarantee never rests on them."""

import numpy as np
from numpy.typing import NDArray

from credflow.kernels.light import kernel


def sample_paths(
    initial: NDArray[np.float64],
    arrivals: NDArray[np.float64],
    likelihood: NDArray[np.float64],
    uniforms: NDArray[np.float64],
) -> NDArray[np.int64]:
    """Draw posterior paths of a hidden Markov chain, by forward filtering and backward sampling.

    `arrivals[b, a]` is the chance of moving from a to b, `likelihood` is steps by states, and
    `uniforms` is paths by steps.
    """
    prior, filtered = np.empty_like(likelihood), np.empty_like(likelihood)
    paths = np.empty(uniforms.shape, dtype=np.int64)
    _filter_forward(initial, np.ascontiguousarray(arrivals.T), likelihood, prior, filtered)
    _sample_backward(arrivals, prior, filtered, uniforms, paths)
    return paths


@kernel
def _filter_forward(
    initial: NDArray[np.float64],
    moves: NDArray[np.float64],
    likelihood: NDArray[np.float64],
    prior: NDArray[np.float64],
    filtered: NDArray[np.float64],
) -> None:
    steps, states = likelihood.shape
    for step in range(steps):
        for state in range(states):
            prior[step, state] = 0.0 if step else initial[state]
        for source in range(states if step else 0):
            mass = filtered[step - 1, source]
            for state in range(states):
                prior[step, state] += mass * moves[source, state]
        total = 0.0
        for state in range(states):
            total += prior[step, state] * likelihood[step, state]
        for state in range(states):
            filtered[step, state] = prior[step, state] * likelihood[step, state] / total


@kernel
def _sample_backward(
    arrivals: NDArray[np.float64],
    prior: NDArray[np.float64],
    filtered: NDArray[np.float64],
    uniforms: NDArray[np.float64],
    paths: NDArray[np.int64],
) -> None:
    steps, states = prior.shape
    for path in range(len(uniforms)):
        state = 0
        left = uniforms[path, steps - 1] - filtered[steps - 1, 0]
        while left > 0 and state < states - 1:
            state += 1
            left -= filtered[steps - 1, state]
        paths[path, steps - 1] = state
        for step in range(steps - 2, -1, -1):
            # Staying put is by far the likeliest move, so it is tried first.
            left = uniforms[path, step] * prior[step + 1, state]
            left -= arrivals[state, state] * filtered[step, state]
            if left > 0:
                later = state
                for source in range(states):
                    if source != later:
                        left -= arrivals[later, source] * filtered[step, source]
                        if left <= 0:
                            state = source
                            break
            paths[path, step] = state


def simulate_chain(
    sequences: NDArray[np.int32],
    passing: NDArray[np.int32],
    labels: NDArray[np.int8],
    simulated_false: NDArray[np.bool_],
    budget: int,
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Run a chain of tests once per row of `simulated_false`, which stands in for the missing labels.

    Returns, per simulation, the new labels spent by the time each test passes (above `budget` if it is
    out of reach), and the first test that needs each item (the number of tests if none does).
    """
    cost = np.full((len(simulated_false), len(sequences)), budget + 1, dtype=np.int64)
    needed_by = np.full(simulated_false.shape, len(sequences), dtype=np.int32)
    _run_tests(sequences, passing, labels, simulated_false, budget, cost, needed_by)
    return cost, needed_by


@kernel
def _run_tests(
    sequences: NDArray[np.int32],
    passing: NDArray[np.int32],
    labels: NDArray[np.int8],
    simulated_false: NDArray[np.bool_],
    budget: int,
    cost: NDArray[np.int64],
    needed_by: NDArray[np.int32],
) -> None:
    tests = len(sequences)
    for simulation in range(len(simulated_false)):
        false_items, needs = simulated_false[simulation], needed_by[simulation]
        spent = 0
        for test in range(tests):
            false, passed = 0, False
            for drawn in range(sequences.shape[1]):
                item = sequences[test, drawn]
                if item < 0 or spent > budget:
                    break
                if labels[item] >= 0:
                    false += 1 - labels[item]
                else:
                    false += false_items[item]
                    if needs[item] == tests:
                        needs[item] = test
                        spent += 1
                if false <= passing[test, drawn]:
                    passed = True
                    break
            if not passed:
                break
            cost[simulation, test] = spent


def route_costs(need: NDArray[np.float64], pools: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return, per simulation and test, the labels that a route has bought by the time that test passes.

    `need[simulation, test]` is the number of draws that the test takes from its pool. The pools are nested and
    share one shuffle, so each stretch of the ranking is sampled at the highest rate of any test that covers it.
    """
    cost = np.empty(need.shape)
    _fill_costs(need / pools, pools, np.empty(len(pools), dtype=np.int64), cost)
    return cost


@kernel
def _fill_costs(
    rates: NDArray[np.float64],
    pools: NDArray[np.float64],
    stack: NDArray[np.int64],
    cost: NDArray[np.float64],
) -> None:
    for simulation in range(len(rates)):
        rate, depth = rates[simulation], 0
        for test in range(len(pools)):
            # The stack holds the earlier tests that sample more densely than every test after them.
            while depth > 0 and rate[stack[depth - 1]] <= rate[test]:
                depth -= 1
            cost[simulation, test] = rate[test] * pools[test]
            if depth > 0:
                denser = stack[depth - 1]
                cost[simulation, test] += cost[simulation, denser] - rate[test] * pools[denser]
            stack[depth] = test
            depth += 1
