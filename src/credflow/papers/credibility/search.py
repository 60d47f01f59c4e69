"""The paper's Algorithms 1 and 2, repaired. Points are tuples of grid steps, from 0 to `steps`."""

from collections.abc import Callable
from functools import partial

import numpy as np

Point = tuple[int, ...]


def lowest_passing(passes: Callable[[int], bool], highest: int) -> int:
    """Algorithm 2: the lowest step that passes, given that `highest` does."""
    failing = -1
    while highest - failing > 1:
        middle = (highest + failing) // 2
        if passes(middle):
            highest = middle
        else:
            failing = middle
    return highest


def _moved(point: Point, axis: int, step: int) -> Point:
    return (*point[:axis], step, *point[axis + 1 :])


def minimal_points(passes: Callable[[Point], bool], dimensions: int, steps: int) -> list[Point]:
    """Algorithm 1: every point that passes while none below it does, if `passes` is monotone.

    A minimal point other than one already found is lower on some axis. So each find splits the region
    below a ceiling into one region per axis, with that axis lowered and the others free to rise.
    """

    def passes_at(point: Point, axis: int, step: int) -> bool:
        return passes(_moved(point, axis, step))

    found: list[Point] = []
    found_below = np.full((steps + 1,) * dimensions, -1)
    ceilings = [(steps,) * dimensions]
    visited = set(ceilings)
    while ceilings:
        ceiling = point = ceilings.pop()
        if found_below[ceiling] >= 0:
            point = found[found_below[ceiling]]
        elif passes(ceiling):
            for axis in range(dimensions):
                point = _moved(point, axis, lowest_passing(partial(passes_at, point, axis), point[axis]))
            found_below[tuple(slice(step, None) for step in point)] = len(found)
            found.append(point)
        else:
            continue
        lowered = [_moved(ceiling, axis, step - 1) for axis, step in enumerate(point) if step]
        ceilings += [corner for corner in lowered if corner not in visited]
        visited.update(lowered)
    return found
