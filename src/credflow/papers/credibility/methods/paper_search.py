"""The paper's method: a search of the grid for the largest output whose estimated precision reaches τ."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from math import prod

import numpy as np

from credflow.papers.credibility.experiment.estimator import Searcher, Sets
from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.sampling import grid_sampler
from credflow.papers.credibility.experiment.search import minimal_points
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.credibility.task import Selection, Task

RANKING_POINTS = 256
SAMPLES = 12  # A budget that covers fewer samples ends the search before it reaches its large outputs.


def search_grid(shape: tuple[int, ...], passes: Callable[[int], bool]) -> None:
    """Run Algorithm 1 at each coupling strength, since the output size is not monotone in the strength.

    The strengths take turns, so that their order does not decide how soon a large output is found.
    """
    strengths, *axes = shape
    searches = [
        minimal_points(passes, len(axes), shape[-1] - 1, strength * prod(axes))
        for strength in range(strengths)
    ]
    deque(zip_longest(*searches), maxlen=0)


def _ranking(grid: Grid, count: int, seed: int) -> np.ndarray:
    """Sort the candidates by how many of a random sample of grid points return them."""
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
    for draw in range(draws):
        sampler = grid_sampler(task, grid, searcher.sampling, searcher.sample_size, seed, draw)
        yield from searcher.over_sets(PAPER_SEARCH, draw, sampler, sets)
