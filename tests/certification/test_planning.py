"""Where the planner puts its claims, on rankings whose best design is known."""

import numpy as np
import pytest

from credflow import certify
from credflow.certification.audit import Audit
from credflow.certification.items import Items
from credflow.certification.oracle import CountedOracle
from credflow.certification.target import Target


def main_start(chance, budget, seed, precision=0.9):
    """Return the size of the first claim on the route that has most of the risk."""
    truth = np.random.default_rng(seed).random(len(chance)) < chance
    oracle = CountedOracle(truth.__getitem__, len(truth), budget)
    audit = Audit(Items(-np.arange(len(truth), dtype=float)), oracle, Target(precision), seed)
    while (batch := audit.next_batch(oracle.batches_left)) and audit.tests is None:
        audit.take(batch)
    design = audit.groups[0].chain.design
    return audit.groups[0].ledger.edges[design.cuts[design.starts[np.argmax(design.risks)]]]


@pytest.mark.parametrize(
    ("size", "cliff", "top", "precision", "budget"),
    [(50_000, 15_000, 0.94, 0.9, 300), (20_000, 11_000, 0.95, 0.9, 400), (60_000, 6_000, 0.97, 0.95, 600)],
)
def test_the_first_claim_on_a_plateau_stands_just_before_its_cliff(size, cliff, top, precision, budget):
    chance = np.where(np.arange(size) < cliff, top, 0.2)
    assert 0.7 < np.median([main_start(chance, budget, seed, precision) for seed in range(15)]) / cliff <= 1


def test_the_first_claim_on_a_gentle_slope_leaves_room_to_climb():
    chance = np.linspace(0.99, 0.64, 50_000)  # The top 25,700 items are 90% true.
    assert np.median([main_start(chance, 300, seed) for seed in range(15)]) < 14_000


def test_the_forecast_follows_the_labels_to_the_far_end_of_a_reversed_ranking():
    truth = np.arange(3000) >= 2000
    first = certify(-np.arange(3000), truth.__getitem__, budget=60, seed=1)
    forecast = first.plan([400]).iloc[0]
    assert forecast["median"] == pytest.approx(len(first.extend(truth.__getitem__, 460).selected), rel=0.2)
