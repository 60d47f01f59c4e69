"""The paper's search over the grid, with each reading of how it samples."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from math import prod

import numpy as np

from credflow.papers.credibility.experiment.estimator import Searcher, Sets
from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.sampling import BY_IMPORTANCE, GUIDED, RANDOM, grid_samplers
from credflow.papers.credibility.experiment.search import minimal_points
from credflow.papers.credibility.methods import GUIDED_SEARCH, IMPORTANCE, PAPER_SEARCH
from credflow.papers.credibility.task import Selection, Task

RANKING_POINTS = 256
SAMPLES = 12  # with room for fewer, a budget ends the search before it reaches its large outputs


def search_grid(shape: tuple[int, ...], passes: Callable[[int], bool]) -> None:
    """Algorithm 1 at each coupling strength, since size is not monotone in it.

    The strengths take turns, so that their order does not decide how soon a large output is found.
    """
    strengths, *axes = shape
    searches = [
        minimal_points(passes, len(axes), shape[-1] - 1, strength * prod(axes))
        for strength in range(strengths)
    ]
    deque(zip_longest(*searches), maxlen=0)


def _ranking(grid: Grid, count: int, seed: int) -> np.ndarray:
    """The candidates by the number of grid points that return them."""
    bits = grid["bits"].reshape(grid["size"].size, -1)
    some = bits[np.random.default_rng(seed).permutation(len(bits))[:RANKING_POINTS]]
    returned = np.unpackbits(some, axis=1, count=count, bitorder="little").sum(axis=0, dtype=np.int16)
    return np.argsort(-returned, kind="stable")


def select(task: Task, searcher: Searcher, draws: int, seed: int) -> Iterator[Selection]:
    grid = task.grid
    assert grid
    sets = Sets(
        grid["size"].ravel().tolist(),
        grid["size_overall"].item,
        partial(search_grid, grid["size"].shape),
        _ranking(grid, len(task.candidates), seed),
        SAMPLES,
    )
    unbudgeted = replace(searcher, budgets=[], focus_tau=np.nan)
    for draw in range(draws):
        samplers = grid_samplers(task, grid, searcher.sample_size, seed, draw)
        yield from searcher.over_sets(PAPER_SEARCH, draw, samplers[RANDOM], sets)
        yield from unbudgeted.over_sets(GUIDED_SEARCH, draw, samplers[GUIDED], sets)
        yield from unbudgeted.over_sets(IMPORTANCE, draw, samplers[BY_IMPORTANCE], sets)
