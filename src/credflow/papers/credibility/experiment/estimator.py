"""Runs a search with the paper's precision estimator, and counts the labels and estimates that it uses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from credflow.certification.oracle import UNLABELLED, CountedOracle
from credflow.errors import InputError
from credflow.kernels.bitsets import as_bits
from credflow.papers.credibility.experiment.sampling import RANDOM, Sampler, sampling_order
from credflow.papers.credibility.experiment.search import lowest_passing
from credflow.papers.credibility.task import Selection, Task

# A failing set smaller than this does not stop a search, since its precision says little about larger sets.
FEWEST_TO_STOP_SEARCH = 20
SAMPLES_FOR_A_CUT = 4  # a binary search over scores uses about as many labels as this many samples


class Sets(NamedTuple):
    """The sets of statements that a search chooses among, each identified by an integer key."""

    size: Sequence[int]  # the number of candidates in each set
    size_overall: Callable[[int], int]  # the number of statements in a set, labelled or not
    explore: Callable[[Callable[[int], bool]], Any]  # runs the search, given a function that tests a set
    ranking: np.ndarray  # the candidates, best first; labels left over from a budget are spent in this order
    samples: int  # Within a budget, samples shrink until the budget covers this many estimates.


class EstimatedSearch:
    """Tests sets against `tau` by a point estimate, and keeps the largest that passed."""

    def __init__(
        self,
        sampler: Sampler,
        size: Sequence[int],
        tau: float,
        asked: np.ndarray,
        max_estimates: int,
        budget: int | None = None,
    ) -> None:
        self.sampler, self.size, self.tau = sampler, size, tau
        self.max_estimates, self.budget = max_estimates, budget
        self.asked = asked.copy()  # the candidates whose labels this search has paid for
        self.estimates, self.capped, self.best_size = 0, False, 0
        self.improvements: list[tuple[int, np.ndarray]] = []  # each new best, and the labels paid for by then
        self._results: dict[int, bool] = {}

    def passes(self, key: int) -> bool:
        if (result := self._results.get(key)) is None:
            result = self._results[key] = self._test(key)
        return result

    def _test(self, key: int) -> bool:
        if not (size := self.size[key]):
            return True
        sample, precision = self.sampler.estimate(key)
        if self.estimates == self.max_estimates or (
            self.budget is not None
            and np.count_nonzero(self.asked) + np.count_nonzero(~self.asked[sample]) > self.budget
        ):
            self.capped = True
            return False
        self.estimates += 1
        self.asked[sample] = True
        if precision >= self.tau and size > self.best_size:
            self.best_size = size
            self.improvements.append((key, self.asked.copy()))
        return precision >= self.tau or size < FEWEST_TO_STOP_SEARCH

    def best(self) -> np.ndarray:
        return (
            self.sampler.members(self.improvements[-1][0]) if self.improvements else np.zeros_like(self.asked)
        )


@dataclass(frozen=True)
class Searcher:
    """Runs a search with the paper's estimator in one label draw: at every threshold, and within every budget."""

    task: Task
    thresholds: Sequence[float]
    focus_tau: float
    budgets: Sequence[int]
    sample_size: int
    max_estimates: int
    sampling: str = RANDOM

    def over_sets(
        self, method: str, draw: int, sampler: Sampler, sets: Sets, trained_with: CountedOracle | None = None
    ) -> Iterator[Selection]:
        """Yield the selections of a search over `sets`.

        The labels of `trained_with` count towards every search, and a budget under twice their number is skipped.
        """
        trained = (trained_with or self.task.oracle()).labels != UNLABELLED
        for tau in self.thresholds:
            search = EstimatedSearch(sampler, sets.size, tau, trained, self.max_estimates)
            sets.explore(search.passes)
            selection = partial(
                Selection, method, draw, tau, estimates=search.estimates, capped=search.capped
            )
            for key, asked in search.improvements if tau == self.focus_tau else []:
                yield selection(sampler.members(key), asked, final=False)
            overall = sets.size_overall(search.improvements[-1][0]) if search.improvements else 0
            yield selection(search.best(), search.asked, size_overall=overall)
        for budget in self.budgets:
            if budget >= 2 * (training := np.count_nonzero(trained)):
                size = int(np.clip((budget - training) // sets.samples, 1, self.sample_size))
                smaller = sampler if size == sampler.sample_size else replace(sampler, sample_size=size)
                search = EstimatedSearch(
                    smaller, sets.size, self.focus_tau, trained, self.max_estimates, budget
                )
                sets.explore(search.passes)
                members, asked = search.best(), search.asked
                # As in our audit, labels that are left over go to the best statements outside the output.
                outside = sets.ranking[~(members | asked)[sets.ranking]]
                asked[outside[: budget - np.count_nonzero(asked)]] = True
                yield Selection(
                    method, draw, self.focus_tau, members, asked, False, budget, estimates=search.estimates
                )

    def over_scores(
        self,
        method: str,
        draw: int,
        scores: np.ndarray,
        rng: np.random.Generator,
        trained_with: CountedOracle | None = None,
    ) -> Iterator[Selection]:
        """Yield the selections of a binary search for a cut on `scores`, which has one value per statement.

        Scores have no marginals to guide a sample, so guided sampling is random here.
        """
        if np.shape(scores) != (len(self.task.graph.statements),) or not np.isfinite(scores).all():
            raise InputError(f"the method {method} must give every statement of the graph a finite score")
        of_candidates = np.asarray(scores, dtype=float)[self.task.candidates]
        values, counts = np.unique(of_candidates, return_counts=True)
        # Step 0 holds every candidate, and the last step none.
        cuts, sizes = np.append(values, np.inf), np.append(np.cumsum(counts[::-1])[::-1], 0)
        order = sampling_order(self.task, self.sampling, rng)
        sets = Sets(
            sizes.tolist(),
            lambda step: int(np.count_nonzero(scores >= cuts[step])),
            lambda passes: lowest_passing(passes, len(values)),
            np.argsort(-of_candidates, kind="stable"),
            SAMPLES_FOR_A_CUT,
        )
        sampler = Sampler(
            self.task.oracle(), order, lambda step: as_bits(of_candidates >= cuts[step]), self.sample_size
        )
        return self.over_sets(method, draw, sampler, sets, trained_with)
