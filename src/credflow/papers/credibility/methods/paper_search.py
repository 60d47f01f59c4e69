"""The paper's search over the grid, sampling in a random order and in its order of importance."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from credflow.papers.credibility.estimator import EstimatedSearch, Searcher
from credflow.papers.credibility.grid import Grid
from credflow.papers.credibility.methods import IMPORTANCE, PAPER_SEARCH
from credflow.papers.credibility.search import Point, minimal_points
from credflow.papers.credibility.task import Selection, Task


def search_grid(sizes: np.ndarray, search: EstimatedSearch) -> None:
    """Algorithm 1 at each coupling strength, since size is not monotone in it."""

    def passes(strength: int, point: Point) -> bool:
        return search.passes((strength, *point), sizes[strength, *point])

    for strength in range(len(sizes)):
        minimal_points(partial(passes, strength), sizes.ndim - 1, sizes.shape[-1] - 1)


def select(task: Task, searcher: Searcher, grid: Grid, draws: int, seed: int) -> Iterator[Selection]:
    importance, explore = task.importance, partial(search_grid, grid["size"])
    bits_of, size_overall = grid["bits"].__getitem__, grid["size_overall"].__getitem__
    for draw in range(draws):
        random = np.random.default_rng([seed, draw, 0]).permutation(len(task.candidates))
        by_importance = random[np.argsort(-importance[random], kind="stable")]
        for method, order in [(PAPER_SEARCH, random), (IMPORTANCE, by_importance)]:
            yield from searcher.over_sets(method, draw, order, bits_of, size_overall, explore)
