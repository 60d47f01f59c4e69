"""The paper's precision estimator, and the bookkeeping of a search that relies on it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from credflow.certification.oracle import UNLABELLED, CountedOracle
from credflow.errors import InputError
from credflow.kernels.bitsets import as_bits, first_members
from credflow.papers.credibility.search import lowest_passing
from credflow.papers.credibility.task import Selection, Task

# A search goes on past a smaller set even if it fails: its precision says little about larger ones.
FEWEST_TO_STOP_SEARCH = 20


class Sampler:
    """Samples each set as its first members in one shared order, so that overlapping sets reuse labels."""

    def __init__(self, order: np.ndarray, sample_size: int, bits_of: Callable[..., np.ndarray]) -> None:
        self.order, self.sample_size, self.bits_of = order, sample_size, bits_of
        self._samples: dict[Hashable, np.ndarray] = {}

    def sample(self, key: Hashable) -> np.ndarray:
        if key not in self._samples:
            self._samples[key] = first_members(self.bits_of(key), self.order, self.sample_size)
        return self._samples[key]


class EstimatedSearch:
    """Tests sets against `tau` by a point estimate, and keeps the largest that passed."""

    def __init__(self, sampler: Sampler, oracle: CountedOracle, tau: float, max_estimates: int) -> None:
        self.sampler, self.oracle, self.tau, self.max_estimates = sampler, oracle, tau, max_estimates
        self.estimates: dict[Hashable, float] = {}
        self.capped = False
        self.best_size = 0
        self.improvements: list[tuple[int, Hashable]] = []  # labels used when each new best was found

    def passes(self, key: Hashable, size: int) -> bool:
        if size == 0:
            return True
        if key not in self.estimates:
            if len(self.estimates) == self.max_estimates:
                self.capped = True
                return False
            labels = self.oracle(self.sampler.sample(key))
            self.estimates[key] = np.count_nonzero(labels) / len(labels)
        passed = self.estimates[key] >= self.tau
        if passed and size > self.best_size:
            self.best_size = size
            self.improvements.append((self.oracle.labels_used, key))
        return passed or size < FEWEST_TO_STOP_SEARCH

    def members(self, key: Hashable) -> np.ndarray:
        return np.unpackbits(self.sampler.bits_of(key), count=self.oracle.size, bitorder="little").view(bool)


@dataclass(frozen=True)
class Searcher:
    """Runs a search with the paper's estimator at every threshold of one label draw."""

    task: Task
    thresholds: Sequence[float]
    focus_tau: float
    sample_size: int
    max_estimates: int

    def over_sets(
        self,
        method: str,
        draw: int,
        order: np.ndarray,
        bits_of: Callable[[Any], np.ndarray],
        size_overall: Callable[[Any], int],
        explore: Callable[[EstimatedSearch], Any],
        trained_with: CountedOracle | None = None,
    ) -> Iterator[Selection]:
        """`explore` tests sets by their keys. Every threshold pays for the labels of `trained_with`."""
        sampler = Sampler(order, self.sample_size, bits_of)
        for tau in self.thresholds:
            search = EstimatedSearch(sampler, self.task.oracle(), tau, self.max_estimates)
            if trained_with is not None:
                search.oracle(np.flatnonzero(trained_with.labels != UNLABELLED))
            explore(search)
            selection = partial(
                Selection, method, draw, tau, estimates=len(search.estimates), capped=search.capped
            )
            for labels_used, key in search.improvements if tau == self.focus_tau else []:
                yield selection(search.members(key), labels_used, final=False)
            if search.improvements:
                _, best = search.improvements[-1]
                yield selection(
                    search.members(best), search.oracle.labels_used, size_overall=size_overall(best)
                )
            else:
                yield selection(np.zeros(0, dtype=int), search.oracle.labels_used, size_overall=0)

    def over_scores(
        self,
        method: str,
        draw: int,
        scores: np.ndarray,
        rng: np.random.Generator,
        trained_with: CountedOracle | None = None,
    ) -> Iterator[Selection]:
        """Binary search for a cut on `scores`, which has a value for every statement of the graph."""
        if np.shape(scores) != (len(self.task.graph.statements),) or not np.isfinite(scores).all():
            raise InputError(f"the method {method} must give every statement of the graph a finite score")
        of_candidates = scores[self.task.candidates]
        values, counts = np.unique(of_candidates, return_counts=True)
        # Step 0 holds every candidate, and the last step none.
        cuts, sizes = np.append(values, np.inf), np.append(np.cumsum(counts[::-1])[::-1], 0)
        return self.over_sets(
            method,
            draw,
            rng.permutation(len(of_candidates)),
            lambda step: as_bits(of_candidates >= cuts[step]),
            lambda step: int(np.count_nonzero(scores >= cuts[step])),
            lambda search: lowest_passing(lambda step: search.passes(step, sizes[step]), len(values)),
            trained_with,
        )


def make_searcher(
    task: Task, thresholds: Sequence[float], focus_tau: float, sample_size: int, max_estimates: int
) -> Searcher:
    return Searcher(task, thresholds, focus_tau, sample_size, max_estimates)
