"""The promise about future items: exactly, over every small sample of a source, and on whole runs."""

import itertools
import json

import numpy as np
import pytest

import credflow
from credflow.certification.chain import Design
from credflow.certification.items import Items
from credflow.certification.oracle import CountedOracle
from credflow.certification.schedule import Schedule
from credflow.certification.target import Target
from credflow.certification.threshold import Thresholding, cutoff_draws

# A source gives a chance to each of four kinds of item: high and true, high and false, low and true, low and false.
SCORES, TRUTH = np.array([1.0, 1.0, 0.0, 0.0]), np.array([True, False, True, False])
SOURCES = np.array([parts for parts in itertools.product(range(21), repeat=4) if sum(parts) == 20]) / 20


def is_wrong(target, cutoff):
    """Return, per source, whether the cut-off misses the target."""
    true = SOURCES @ (TRUTH & (cutoff <= SCORES))
    whole = SOURCES @ (cutoff <= SCORES if target.precision else TRUTH)
    return true < (target.precision or target.recall) * whole - 1e-12


def worst_error(target, size, cutoffs_from):
    """Return the highest chance, over the sources, that a sample of this size leads to any wrong cut-off."""
    error = np.zeros(len(SOURCES))
    for kinds in map(np.array, itertools.product(range(4), repeat=size)):
        wrong = [is_wrong(target, cutoff) for cutoff in cutoffs_from(kinds) if cutoff is not None]
        error += SOURCES[:, kinds].prod(axis=1) * np.any(wrong, axis=0)
    return error.max()


def procedure(scores, truth, budget, target, seed=0, known=None):
    return Thresholding(
        Items(scores), CountedOracle(truth.__getitem__, len(truth), budget, known), target, seed
    )


@pytest.mark.parametrize(("starts", "risks"), [([0], [0.3]), ([0, 1], [0.15, 0.15])])
def test_the_routes_over_every_sequence_of_five_draws(starts, risks):
    design = Design([1, 2], starts, risks, Schedule([0, 3], [[0, 1]] * 2))

    def cutoffs_from(kinds):
        order = np.argsort(-SCORES[kinds], kind="stable")
        draws = cutoff_draws(design, 0.52, np.argsort(order), np.array([(kinds < 2).sum(), 5]), 5)
        return np.array([1.0, 0.0])[design.proved(draws.passed(TRUTH[kinds][order].astype(np.int8)))]

    assert 0.1 < worst_error(Target(0.52), 5, cutoffs_from) <= 0.3


@pytest.mark.parametrize("target", [Target(0.52, None, 0.55), Target(None, 0.52, 0.55)])
def test_a_threshold_and_its_extension_over_every_sample_of_four(target):
    def cutoffs_from(kinds):
        run = procedure(SCORES[kinds], TRUTH[kinds], 2, target).run(1)
        first = run.threshold().cutoff
        run.oracle.budget = 4
        return first, run.run(1).threshold().cutoff

    assert 0.05 < worst_error(target, 4, cutoffs_from) <= target.risk


def sample(size=4000, seed=0):
    rng = np.random.default_rng(seed)
    scores = rng.random(size)
    return scores, rng.random(size) < np.minimum(2 * scores, 1)


@pytest.mark.parametrize("target", [Target(0.9), Target(None, 0.9)])
def test_the_design_sees_no_score_and_no_label_of_a_test_item(target):
    scores, truth = sample()
    first = procedure(scores, truth, 150, target).run()
    planning = np.isin(np.arange(len(scores)), first.planning.ledger.items)
    others, wrong = np.where(planning, scores, 5 - scores), np.where(planning, truth, ~truth)
    known = {int(at): wrong[at] for at in np.flatnonzero(~planning)[:500]}
    assert procedure(others, wrong, 150, target, known=known).run().tests == first.tests is not None


@pytest.mark.parametrize("target", [{"precision": 0.9}, {"recall": 0.9}])
def test_cant_tell_counts_against_the_target(target):
    scores, truth = sample()
    # A third of the true items are "can't tell", at the top for a precision and at the bottom for a recall.
    unsure = truth & ((np.arange(len(truth)) % 3 == 0) if "precision" in target else (scores < 0.6))
    answers = np.where(unsure, None, truth)
    plain, cautious = (
        credflow.threshold(scores, x.__getitem__, budget=300, seed=1, **target) for x in (truth, answers)
    )
    assert 0.2 < plain.cutoff < 0.6
    assert cautious.cutoff is None if "precision" in target else cautious.cutoff < 0.45


def test_a_cutoff_never_splits_tied_scores():
    truth = np.arange(6000) < 4000
    scores = (
        np.arange(6000) < 2000
    ) + 1.0  # The lower score is half true, so all items together are 67% true.
    result = credflow.threshold(scores, truth.__getitem__, budget=200, seed=0)
    assert (result.cutoff, result.certificate.selected) == (2, 2000)
    assert json.loads(json.dumps(result.certificate.to_dict()))["cutoff"] == 2


def test_known_false_items_stay_in_the_sample():
    truth = np.arange(3000) % 4 > 0
    known = dict.fromkeys(np.flatnonzero(~truth).tolist(), False)
    assert (
        credflow.threshold(np.zeros(3000), truth.__getitem__, budget=300, seed=0, known=known).cutoff is None
    )


@pytest.mark.parametrize("target", [{"precision": 0.9}, {"recall": 0.9}])
def test_a_labelled_sample_needs_no_budget(target):
    scores, truth = sample(1500)
    result = credflow.threshold(scores, list, budget=0, seed=0, known=dict(enumerate(truth)), **target)
    assert 0.2 < result.cutoff < 0.45 and result.labels_used == 0


@pytest.mark.parametrize("batches", [1, 2, 3])
def test_it_keeps_to_its_batches(batches):
    scores, truth = sample()
    result = credflow.threshold(scores, truth.__getitem__, 0.8, budget=200, seed=0, batches=batches)
    assert result.cutoff is not None and result.certificate.batches <= batches


@pytest.mark.parametrize(
    ("size", "budget", "precision", "cause"),
    [(500, 15, 0.9, "22 labels"), (20, 100, 0.9, "26 items"), (0, 9, 0.9, "26 items"), (500, 100, 1, "100%")],
)
def test_no_label_is_asked_for_where_none_could_help(size, budget, precision, cause):
    result = credflow.threshold(np.arange(size), pytest.fail, precision, budget=budget)
    assert result.cutoff is None and cause in result.certificate.note
    assert cause in str(result)


@pytest.mark.parametrize("target", [{"precision": 0.9}, {"recall": 0.9}])
def test_the_plan_foresees_an_extension(target):
    scores, truth = sample()
    before = credflow.threshold(scores, truth.__getitem__, budget=0, seed=0, **target)
    assert before.plan([200])["high"].iloc[0] > 0
    first = before.extend(truth.__getitem__, 150)
    forecast = first.plan([300]).iloc[0]
    assert forecast["median"] == pytest.approx(
        first.extend(truth.__getitem__, 450).certificate.selected, rel=0.25
    )
