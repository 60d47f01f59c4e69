"""Repeated runs of learned trust with a certificate, on a labelled corpus."""

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from credflow.claims.extract import audit_ranking
from credflow.claims.ranking.learner import Learner
from credflow.papers.credibility.methods import CERTIFIED
from credflow.papers.credibility.trials import Bench, Row


def certified_trials(
    bench: Bench,
    *,
    thresholds: Sequence[float],
    focus_tau: float,
    draws: int,
    budget: int,
    other_budgets: Sequence[int],
    confidence: float,
    seed: int,
) -> Iterator[Row]:
    """`budget` at every threshold, and the other budgets at `focus_tau` as rows that are not `final`."""
    learner = Learner(bench.graph)
    for draw in range(draws):
        draw_seed = int(np.random.SeedSequence([seed, draw, 2]).generate_state(1)[0])
        for labels in sorted({budget, *other_budgets}):
            taught = bench.oracle(labels)
            ranking = learner.learn(taught, draw_seed, bench.candidates, focus_tau, confidence)
            for tau in thresholds if labels == budget else [focus_tau]:
                # One ranking serves every tau, so each audit carries on from a copy of one oracle.
                oracle = copy(taught)
                oracle.labels = taught.labels.copy()
                result = audit_ranking(ranking.priority, oracle, tau, confidence, draw_seed)
                run = {
                    "method": CERTIFIED,
                    "draw": draw,
                    "tau": tau,
                    "budget": labels,
                    "final": labels == budget,
                }
                yield (
                    run | bench.score(result.selected, result.labels_used) | {"estimates": 0, "capped": False}
                )
