"""A corpus's labelled statements, from which every method selects and on which it is scored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from credflow.certification.oracle import CountedOracle
from credflow.claims.graph import ClaimGraph, build_graph, supporting
from credflow.errors import InputError
from credflow.papers.credibility.corpora.corpus import Corpus

if TYPE_CHECKING:
    from credflow.papers.credibility.experiment.grid import Grid


@dataclass(frozen=True)
class Labelled:
    """A graph with all of its labels. Only scoring may read it, and methods get a `Task` instead."""

    graph: ClaimGraph
    candidates: np.ndarray  # the positions of the labelled statements in the graph
    truth: np.ndarray  # by candidate


@dataclass(frozen=True)
class Task:
    """What a method may use: the graph, its labelled statements (the candidates) and a counted oracle."""

    graph: ClaimGraph
    candidates: np.ndarray
    oracle: Callable[..., CountedOracle]  # makes a new oracle over the candidates, with a budget or none
    grid: "Grid | None" = None  # the factor graph's output at each grid point

    @cached_property
    def importance(self) -> np.ndarray:
        """The importance of each candidate in section 4.3: its number of users plus its number of posts."""
        return (np.bincount(self.graph.voted) + np.bincount(self.graph.statement))[self.candidates]


@dataclass(frozen=True)
class Selection:
    """What a method returns in one label draw at one threshold."""

    method: str  # as it appears in every artifact
    draw: int
    tau: float
    # Masks over the candidates, or their indices. Scoring gives every method the same credit for its labels,
    # so `members` are what the method's rule returns, with nothing added or dropped for its own label.
    members: np.ndarray
    asked: np.ndarray  # the candidates labelled so far
    final: bool = True  # False for an intermediate result, or for a run within another budget
    budget: float = np.nan  # the label budget, if the method was given one
    size_overall: float = np.nan  # the output of the same rule among all statements, labelled or not
    estimates: int = 0  # the number of precision estimates
    capped: bool = False  # whether max_estimates stopped the search


def label_graph(corpus: Corpus) -> Labelled:
    graph = build_graph(supporting(corpus.mentions), corpus.users, corpus.posts)
    positions = graph.statements.get_indexer(corpus.labels.index)
    if not (positions >= 0).any():
        raise InputError("no statement in the mentions has a label, so precision cannot be measured")
    order = np.argsort(positions)[np.count_nonzero(positions < 0) :]
    return Labelled(graph, positions[order], corpus.labels.to_numpy(bool)[order])


def hide_labels(labelled: Labelled, grid: "Grid | None" = None) -> Task:
    oracle = partial(CountedOracle, labelled.truth.__getitem__, len(labelled.truth))
    return Task(labelled.graph, labelled.candidates, oracle, grid)
