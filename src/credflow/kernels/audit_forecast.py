"""Forecasts that steer an audit. They decide where labels go; the guarantee never rests on them."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(cache=True, fastmath={"reassoc", "contract"})
def sample_paths(
    initial: NDArray[np.float64],
    arrivals: NDArray[np.float64],
    likelihood: NDArray[np.float64],
    uniforms: NDArray[np.float64],
) -> NDArray[np.int64]:
    """Posterior paths of a hidden Markov chain, by forward filtering and backward sampling.

    `arrivals[b, a]` is the chance of moving from a to b, `likelihood` is steps by states, and
    `uniforms` is paths by steps.
    """
    steps, states = likelihood.shape
    prior = np.empty((steps, states))
    filtered = np.empty((steps, states))
    for step in range(steps):
        total = 0.0
        for state in range(states):
            mass = initial[state]
            if step:
                mass = 0.0
                for source in range(states):
                    mass += arrivals[state, source] * filtered[step - 1, source]
            prior[step, state] = mass
            filtered[step, state] = mass * likelihood[step, state]
            total += filtered[step, state]
        for state in range(states):
            filtered[step, state] /= total

    paths = np.empty(uniforms.shape, dtype=np.int64)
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
    return paths


@njit(cache=True, fastmath=True)
def expected_yield(
    pool: NDArray[np.float64],
    true: NDArray[np.float64],
    worth: NDArray[np.float64],
    limit: NDArray[np.float64],
    standing: NDArray[np.float64],
    width: int,
    draws: float,
) -> float:
    """Expected true items if `draws` random labels are spent on the first `width` cuts of a chain.

    Column 0 is the cut already held and the others are open claims. Per cut, `pool` counts its
    unlabelled items, `limit` is the false rate at which its claim fails and `standing` its wealth as
    a z-score. Per scenario and cut, `true` counts true unlabelled items and `worth` is the yield of
    ending there.
    """
    share = min(draws / pool[width], 0.999)
    total = 0.0
    for scenario in range(len(true)):
        worst = wear = 0.0
        # Draws that land beyond the final cut still verify items.
        reached = worth[scenario, 0] + share * (true[scenario, width] - true[scenario, 0])
        total += reached
        for cut in range(1, width + 1):
            drawn = share * pool[cut]
            rate = 1 - true[scenario, cut] / pool[cut]
            noise = drawn * (1 - share)
            room = drawn * (limit[cut] - rate) - 0.3
            room += standing[cut] * math.sqrt(noise * limit[cut] * (1 - limit[cut]))
            z = room / math.sqrt(noise * rate * (1 - rate) + 0.05)
            failure = 0.0 if z > 4 or limit[cut] >= 1 else 1 / (1 + math.exp(1.7 * z + 0.07 * z**3))
            # Neighbouring claims share most of their draws, so they mostly fail together.
            worst = max(worst, failure)
            if worst > 0.99:
                break
            if cut > 1:
                wear += failure * 2 * (pool[cut] - pool[cut - 1]) / (pool[cut] + pool[cut - 1])
            value = worth[scenario, cut] + share * (true[scenario, width] - true[scenario, cut])
            total += (1 - worst) / (1 + wear) * (value - reached)
            reached = value
    return total / len(true)
