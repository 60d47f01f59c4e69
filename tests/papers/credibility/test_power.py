"""The controls pass with the real rules and measures, and catch each way of breaking them."""

from dataclasses import replace

import pytest

from credflow.papers.controls import run_controls
from credflow.papers.credibility.artifacts import planted_corpora
from credflow.papers.credibility.claims.catalogue import CLAIMS
from credflow.papers.credibility.claims.planted_corpora import ON_PRECISION, ON_SIZE, WORLDS, run_experiment
from credflow.papers.credibility.experiment import trials


@pytest.fixture(scope="module")
def measured(forum_experiment):
    """The search's outputs stand in for those of the certified method, which is slow."""
    outputs = forum_experiment.measured.outputs
    return replace(forum_experiment.measured, outputs=outputs | {"certified": outputs["paper search"]})


@pytest.fixture(scope="module")
def planted():
    return [run_experiment(world, seed=0) for world in WORLDS]


def failing(controls):
    return set(controls.loc[~controls["passed"], "id"])


def test_every_claim_passes_its_controls_and_has_its_prose(measured):
    controls = run_controls(CLAIMS, measured, 100, 0)
    assert set(controls["id"]) == {claim.id for claim in CLAIMS} and not failing(controls)
    assert all(claim.says and claim.judge(measured).why for claim in CLAIMS)


def test_the_controls_of_every_claim_catch_a_broken_rule(measured, mutated_rules):
    # A count without error has no interval that a rule could ignore.
    affected = [
        one.id for one in CLAIMS if not (one.control.exact and mutated_rules == "ignores the interval")
    ]
    assert failing(run_controls(CLAIMS, measured, 40, 0)) == set(affected)


def test_the_whole_experiment_finds_each_planted_truth(planted):
    table = planted_corpora.numbers(planted)
    assert not failing(table)
    both_ways = {(name, truth) for name in ON_PRECISION + ON_SIZE for truth in ("true", "false")}
    assert set(zip(table["id"], table["planted"], strict=True)) == both_ways


@pytest.mark.parametrize(
    "mutated_rules", ["always inconclusive", "never holds", "never fails"], indirect=True
)
def test_the_planted_corpora_catch_a_broken_rule(planted, mutated_rules):
    assert failing(planted_corpora.numbers(planted)) == {*ON_PRECISION, *ON_SIZE}


def test_both_kinds_of_control_catch_a_precision_that_is_too_high(measured, planted, monkeypatch):
    precision = trials.precision
    monkeypatch.setattr(trials, "precision", lambda true, size: precision(true, size) + 0.05)
    assert failing(run_controls(CLAIMS, measured, 40, 0)) == {*ON_PRECISION, "certified_guarantee"}
    assert failing(planted_corpora.numbers(planted)) == set(ON_PRECISION)


def test_the_planted_corpora_catch_a_fault_in_the_scoring(monkeypatch):
    """Every statement in an output is scored as true. The controls of a rule alone cannot see such a fault."""
    with_rates = trials._with_rates
    monkeypatch.setattr(trials, "_with_rates", lambda rows: with_rates(rows.assign(true=rows["size"])))
    experiments = [run_experiment(world, seed=0) for world in WORLDS]
    assert failing(planted_corpora.numbers(experiments)) == set(ON_PRECISION)
