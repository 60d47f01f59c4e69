"""Exact error probabilities where items are removed, left blank or answered "can't tell".

A run counts as an error if any removal, chosen after seeing the draws, makes its result wrong.
"""

import itertools

import numpy as np
import pytest

from credflow.certification import group_audit
from credflow.certification.audit import Audit
from credflow.certification.chain import Chain, Design
from credflow.certification.estimation import Estimation
from credflow.certification.items import Items
from credflow.certification.ledger import CANT_TELL, REMOVED, Ledger
from credflow.certification.oracle import FALSE, TRUE, CountedOracle
from credflow.certification.parts import join
from credflow.certification.recall import RecallDesign, RecallTest, recall_draws
from credflow.certification.report import conclude
from credflow.certification.schedule import Schedule
from credflow.certification.target import Target

NONE = np.empty(0, dtype=np.int64)


def population(pattern):
    return np.array([{"1": TRUE, "0": FALSE, "?": CANT_TELL}[mark] for mark in pattern], dtype=np.int8)


def new_ledger(size):
    return Ledger(np.arange(size), -np.arange(size, dtype=float), size, size)


def removals(size):
    """No item, or any one item, removed before or after it got its label."""
    return [((), False), *itertools.product([(item,) for item in range(size)], [False, True])]


def record(ledger, answers, drawn, removed, early):
    """Label the drawn items, remove some, and return a mask of the remaining ones."""
    labels, remaining = np.full(len(answers), -1, dtype=np.int8), np.ones(len(answers), dtype=bool)
    labels[drawn], remaining[list(removed)] = answers[drawn], False
    labels[~remaining & ((labels < 0) | early)] = REMOVED
    positions = np.flatnonzero(labels >= 0)
    ledger.record(positions, labels[positions], 0, int((labels[~remaining] == TRUE).sum()))
    return remaining


@pytest.mark.parametrize("pattern", ["11100", "01101", "10111", "01111"])
def test_precision_over_every_shuffle_with_the_worst_removal(pattern):
    answers, size, precision, risk = population(pattern), 5, 0.7, 0.35
    design = Design([3, 4, 5], [0], [risk], Schedule([0, 2, 3], [[0, 0.9, 1]] * 3))
    ledger, errors, unverified = new_ledger(size), [], 0
    for turns in itertools.permutations(range(size)):
        chain = Chain(new_ledger(size), precision, design, np.array(turns))
        draws, wrong = chain.draws(size), False
        for removed, early in removals(size):
            remaining = record(ledger, answers, draws.positions[:3], removed, early)
            verified, rest = (
                np.flatnonzero((ledger.labels == TRUE) & remaining),
                np.flatnonzero(ledger.labels < 0),
            )
            proved = chain.proved(chain.passed(ledger, draws))
            for count in chain.supported(ledger, proved, np.arange(size), NONE)[0]:
                selected = np.r_[verified, rest[:count]]
                wrong |= len(selected) > 0 and answers[selected].mean() < precision
                unverified += count * len(removed)
        errors.append(wrong)
    assert unverified > 0
    assert np.mean(errors) <= risk


@pytest.mark.parametrize("repeats_miss", [False, True])
@pytest.mark.parametrize(
    ("pattern", "recall"), [("1111", 0.51), ("1111", 0.7), ("11111", 0.51), ("11??", 0.51), ("?11?", 0.7)]
)
def test_recall_over_every_sequence_of_draws_with_the_worst_removal(pattern, recall, repeats_miss):
    # Two hits before any miss pass the test, with nearly all of its risk.
    answers, size, risk = population(pattern), len(pattern), 1.001 * recall**2
    design = RecallDesign(risk, Schedule([0, 2], [[0, 1]]), repeats_miss)
    start, ledger, errors = new_ledger(size), new_ledger(size), []
    for drawn in map(np.array, itertools.product(range(size), repeat=3)):
        draws, wrong = recall_draws(start, recall, design, drawn), False
        for removed, early in removals(size):
            remaining = record(ledger, answers, drawn, removed, early)
            left_out = (ledger.labels < 0) & (
                np.arange(size) >= RecallTest(ledger, recall, draws).proved_cut()
            )
            # At worst, "can't tell" is true where it is left out and false where it is selected.
            held, missed = (answers == TRUE)[remaining & ~left_out].sum(), (answers != FALSE)[left_out].sum()
            wrong |= held < recall * (held + missed) - 1e-9
        errors.append(wrong)
    assert 0 < np.mean(errors) <= risk


@pytest.mark.parametrize("pattern", ["11100", "1?0?1", "1??00"])
def test_an_estimate_over_every_shuffle_with_the_worst_removal_or_blank(pattern, monkeypatch):
    answers, size, errors = population(pattern), 5, []
    said = np.array([{TRUE: True, FALSE: False, CANT_TELL: None}[answer] for answer in answers])
    for turns in map(np.array, itertools.permutations(range(size))):
        monkeypatch.setattr(group_audit, "shuffle", lambda rng, count, turns=turns: turns)
        wrong = False
        for item, early in [*removals(size), *(((item,), "blank") for item in range(size))]:
            removed = np.isin(np.arange(size), item) & (early != "blank")
            oracle = CountedOracle(said.__getitem__, size, 3)
            estimation = Estimation(
                Items(np.zeros(size), removed=removed), oracle, Target(None, None, 0.3), 0
            )
            estimation.start({"draws": [0, 2], "released": [[0, 1]]})
            oracle(np.setdiff1d(turns[:3], item if early else []))
            interval, left = estimation.interval(), answers[~removed]
            wrong |= interval.low > (left == TRUE).mean() or interval.high < (left != FALSE).mean()
        errors.append(wrong)
    assert np.mean(errors) <= 0.7
    assert pattern != "11100" or np.mean(errors) > 0


def test_a_union_over_every_pair_of_shuffles(monkeypatch):
    truth, outcomes = np.array([1, 0, 1, 0], dtype=bool), []
    for turns in map(np.array, itertools.permutations(range(4))):
        monkeypatch.setattr(group_audit, "shuffle", lambda rng, count, turns=turns: turns)
        oracle = CountedOracle(truth.__getitem__, 4, 1)
        outcomes.append(conclude(Audit(Items(np.zeros(4)), oracle, Target(0.6, None, 0.45), 0).run()))
    unions = [join(pair, [np.arange(4), 4 + np.arange(4)]) for pair in itertools.product(outcomes, repeat=2)]
    holds = np.mean([np.tile(truth, 2)[x.selected].sum() >= 0.6 * len(x.selected) for x in unions])
    # The union holds less often than a part does, so a part's confidence would overstate it.
    assert unions[0].certificate.union_confidence == pytest.approx(0.45**2)
    assert 0.45**2 <= holds < 0.45
