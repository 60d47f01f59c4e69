"""Repeated runs of each method on a labelled corpus. The truth stays here: methods get a counted oracle."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.oracle import CountedOracle
from credflow.claims.graph import ClaimGraph, build_graph, supporting
from credflow.errors import InputError
from credflow.papers.credibility.corpora.corpus import open_corpus
from credflow.papers.credibility.estimator import EstimatedSearch, Sampler, as_bits
from credflow.papers.credibility.grid import Grid
from credflow.papers.credibility.methods import IMPORTANCE, MIRA, PAPER_SEARCH
from credflow.papers.credibility.mira import train_mira, with_intercept
from credflow.papers.credibility.search import Point, lowest_passing, minimal_points

Row = dict[str, Any]


class Bench:
    """A corpus's labelled statements, from which every method selects and on which it is scored."""

    def __init__(self, graph: ClaimGraph, labels: pd.Series) -> None:
        positions = graph.statements.get_indexer(labels.index)
        if not (positions >= 0).any():
            raise InputError("no statement in the mentions has a label, so precision cannot be measured")
        order = np.argsort(positions)[np.count_nonzero(positions < 0) :]
        self.graph, self.candidates, self.truth = graph, positions[order], labels.to_numpy(bool)[order]

    def oracle(self, budget: int | None = None) -> CountedOracle:
        return CountedOracle(self.truth.__getitem__, len(self.truth), budget)

    def score(self, selected: np.ndarray, labels_used: int) -> Row:
        returned = self.truth[selected]
        return {"size": len(returned), "true": np.count_nonzero(returned), "labels": labels_used}

    def table(self, rows: Iterator[Row]) -> pd.DataFrame:
        """A row per run (`final`) and per improvement on the way to it."""
        return pd.DataFrame(rows).assign(
            labelled=len(self.truth),
            labelled_true=int(self.truth.sum()),
            statements=len(self.graph.statements),
        )


def open_bench(folder: Path | str) -> Bench:
    corpus = open_corpus(Path(folder))
    return Bench(build_graph(supporting(corpus.mentions), corpus.users, corpus.posts), corpus.labels)


def _search_rows(
    bench: Bench, search: EstimatedSearch, traced: bool, overall: Any, **run: Any
) -> Iterator[Row]:
    run |= {"tau": search.tau, "estimates": len(search.estimates), "capped": search.capped}
    for labels_used, key in search.improvements if traced else []:
        yield run | bench.score(search.members(key), labels_used) | {"final": False}
    best = search.improvements[-1][1] if search.improvements else None
    selected = np.zeros(0, dtype=int) if best is None else search.members(best)
    size_overall = 0 if best is None else overall(best)
    yield (
        run | bench.score(selected, search.oracle.labels_used) | {"final": True, "size_overall": size_overall}
    )


def search_grid(grid: Grid, search: EstimatedSearch) -> None:
    """Algorithm 1 at each coupling strength, since size is not monotone in it."""

    def passes(strength: int, point: Point) -> bool:
        return search.passes((strength, *point), grid.size[strength, *point])

    for strength in range(len(grid.size)):
        minimal_points(partial(passes, strength), grid.size.ndim - 1, grid.size.shape[-1] - 1)


def paper_search_trials(
    bench: Bench,
    grid: Grid,
    *,
    thresholds: Sequence[float],
    focus_tau: float,
    draws: int,
    sample_size: int,
    max_estimates: int,
    seed: int,
) -> Iterator[Row]:
    importance = importance_of(bench)
    for draw in range(draws):
        order = np.random.default_rng([seed, draw, 0]).permutation(len(bench.truth))
        by_importance = order[np.argsort(-importance[order], kind="stable")]
        for method, sampling_order in [(PAPER_SEARCH, order), (IMPORTANCE, by_importance)]:
            sampler = Sampler(sampling_order, sample_size, grid.bits.__getitem__)
            for tau in thresholds:
                search = EstimatedSearch(sampler, bench.oracle(), tau, max_estimates)
                search_grid(grid, search)
                overall = grid.size_overall.__getitem__
                yield from _search_rows(bench, search, tau == focus_tau, overall, method=method, draw=draw)


def importance_of(bench: Bench) -> np.ndarray:
    """The paper's importance of each candidate: its users plus its posts."""
    return (np.bincount(bench.graph.voted) + np.bincount(bench.graph.statement))[bench.candidates]


class _Thresholds:
    """The nested sets that a score gives: step 0 holds every candidate, and the last step none."""

    def __init__(self, all_scores: np.ndarray, candidates: np.ndarray) -> None:
        self.all_scores, self.scores = all_scores, all_scores[candidates]
        cuts, counts = np.unique(self.scores, return_counts=True)
        self.cuts, self.sizes = np.append(cuts, np.inf), np.append(np.cumsum(counts[::-1])[::-1], 0)

    def bits(self, step: int) -> np.ndarray:
        return as_bits(self.scores >= self.cuts[step])

    def overall(self, step: int) -> int:
        return int(np.count_nonzero(self.all_scores >= self.cuts[step]))

    def search(self, search: EstimatedSearch) -> None:
        lowest_passing(lambda step: search.passes(step, self.sizes[step]), len(self.cuts) - 1)


def mira_trials(
    bench: Bench,
    *,
    thresholds: Sequence[float],
    focus_tau: float,
    draws: int,
    sample_size: int,
    max_estimates: int,
    mira_labels: int,
    seed: int,
) -> Iterator[Row]:
    features = with_intercept(bench.graph.averaged_features().to_numpy(np.float64))
    for draw in range(draws):
        rng = np.random.default_rng([seed, draw, 1])
        training = rng.permutation(len(bench.truth))[:mira_labels]
        weights = train_mira(features[bench.candidates[training]], bench.oracle()(training), rng)
        nested = _Thresholds(features @ weights, bench.candidates)
        sampler = Sampler(rng.permutation(len(bench.truth)), sample_size, nested.bits)
        for tau in thresholds:
            oracle = bench.oracle()
            oracle(training)  # every threshold pays for the training labels
            search = EstimatedSearch(sampler, oracle, tau, max_estimates)
            nested.search(search)
            yield from _search_rows(bench, search, tau == focus_tau, nested.overall, method=MIRA, draw=draw)
