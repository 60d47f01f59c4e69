"""The paper's Algorithms 1 and 2, repaired. A grid point is identified by its flat index in C order."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

import numpy as np


def lowest_passing(passes: Callable[[int], bool], highest: int, start: int = 0, stride: int = 1) -> int:
    """Algorithm 2: return the lowest step at which `start + step * stride` passes, given that `highest` does."""
    failing = -1
    while highest - failing > 1:
        middle = (highest + failing) // 2
        if passes(start + middle * stride):
            highest = middle
        else:
            failing = middle
    return highest


@cache
def _steps_of_points(dimensions: int, steps: int) -> list[tuple[int, ...]]:
    return list(product(range(steps + 1), repeat=dimensions))


def minimal_points(
    passes: Callable[[int], bool], dimensions: int, steps: int, first: int = 0
) -> Iterator[int]:
    """Algorithm 1: yield every point that passes while no point below it does, if `passes` is monotone.

    A minimal point other than one already found is lower on some axis. So each find splits the region
    below a ceiling into one region per axis, with that axis lowered and the others free to rise.
    Points are numbered from `first`.
    """
    steps_of = _steps_of_points(dimensions, steps)
    strides = [(steps + 1) ** power for power in reversed(range(dimensions))]
    found_below = np.full((steps + 1,) * dimensions, -1)
    found_by_point = found_below.reshape(-1).data
    ceilings = [len(steps_of) - 1]
    visited = set(ceilings)
    while ceilings:
        ceiling = ceilings.pop()
        if (point := found_by_point[ceiling]) < 0:
            if not passes(first + ceiling):
                continue
            point = ceiling
            for step, stride in zip(steps_of[ceiling], strides, strict=True):
                point -= step * stride
                point += stride * lowest_passing(passes, step, first + point, stride)
            found_below[tuple(slice(step, None) for step in steps_of[point])] = point
            yield first + point
        for top, step, stride in zip(steps_of[ceiling], steps_of[point], strides, strict=True):
            if step and (lowered := ceiling - (top - step + 1) * stride) not in visited:
                visited.add(lowered)
                ceilings.append(lowered)
