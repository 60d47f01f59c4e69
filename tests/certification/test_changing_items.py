"""Audits with few batches, awkward answers, removed items and later parts."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from credflow.certification.audit import Audit
from credflow.certification.estimation import Estimation
from credflow.certification.items import Earlier, Items, TrueRivalsError
from credflow.certification.oracle import CountedOracle
from credflow.certification.outlook import advice
from credflow.certification.parts import join
from credflow.certification.report import conclude
from credflow.certification.target import Target

PRECISION, RECALL, BOTH, ESTIMATE = Target(), Target(None, 0.9), Target(0.9, 0.9), Target(None)
EVERY_KIND = [(PRECISION, 0), (RECALL, 0), (BOTH, 0), (PRECISION, 3), (ESTIMATE, 0)]


def ranking(size=6000, seed=0):
    rng = np.random.default_rng(seed)
    scores = rng.beta(0.3, 0.3, size)
    return scores, rng.random(size) < scores


def begin(scores, answers, target=PRECISION, budget=200, seed=0, batches=10, groups=0, known=None, **fields):
    if groups:
        fields |= {"group": np.arange(len(scores)) % groups, "group_names": list("abc"[:groups])}
    oracle = CountedOracle(answers.__getitem__, len(scores), budget, known, batches)
    return (Audit if target.shares else Estimation)(Items(scores, **fields), oracle, target, seed)


def extend(procedure, more):
    procedure.oracle.budget += more
    procedure.oracle.most_batches = procedure.oracle.batches + 10
    return procedure.run()


def remove(procedure, items):
    mask = ~procedure.items.remaining
    mask[items] = True
    procedure.items = replace(procedure.items, removed=mask)
    procedure.refresh()
    return procedure


def result_of(procedure):
    return procedure.interval() if isinstance(procedure, Estimation) else conclude(procedure)


@pytest.mark.parametrize("batches", [1, 2, 3, 4])
@pytest.mark.parametrize(("target", "groups"), EVERY_KIND)
def test_any_limit_on_batches_is_kept_and_proves_something(target, groups, batches):
    scores, truth = ranking()
    procedure = begin(scores, truth, target, 600, batches=batches, groups=groups).run()
    result = result_of(procedure)
    assert 1 <= procedure.oracle.batches <= batches
    if target.shares:
        assert 1000 < len(result.selected) < 5000
    else:
        assert result.high - result.low < 0.08


def test_true_rivals_are_refused_under_exclusive_and_otherwise_the_claim_names_the_assumption():
    scores, truth = ranking()
    rivals = {"subject": np.arange(len(scores)) // 2, "exclusive": True}
    audit = begin(scores, truth, RECALL, known={4: True, 5: True}, **rivals)
    for step in (audit.run, lambda: conclude(audit)):
        with pytest.raises(TrueRivalsError, match="without exclusive") as caught:
            step()
        assert caught.value.pair == (4, 5)
    truth[1::2] &= ~truth[::2]
    assert "at most one true statement" in conclude(begin(scores, truth, **rivals).run()).certificate.claim
    assert "assumes" not in conclude(begin(scores, truth).run()).certificate.claim


def test_an_extension_keeps_selected_items_whose_rivals_turn_out_true():
    scores, truth = ranking()
    rivals = {"subject": np.arange(len(scores)) // 3, "rivals_exclude": lambda labels: True}
    audit = begin(scores, truth, **rivals).run()
    first = conclude(audit)
    assert audit.passed_over
    assert np.array_equal(conclude(audit).selected, first.selected)
    second = conclude(extend(audit, 300))
    assert (audit.oracle.labels[np.setdiff1d(first.selected, second.selected)] == 0).all()


@pytest.mark.parametrize("target", [RECALL, BOTH])
def test_a_recall_holds_if_the_items_that_cannot_be_judged_are_true(target):
    scores, truth = ranking(3000)
    answers = np.where(truth & (scores < 0.9), None, truth)
    results = [conclude(begin(scores, answers, target, 600, seed, 4).run()) for seed in range(10)]
    claimed = [result for result in results if "recall" in result.certificate.proved]
    assert sum(truth[result.selected].sum() < 0.9 * truth.sum() for result in claimed) <= 2
    assert all("can't tell" in result.certificate.claim for result in claimed)
    assert all(result.certificate.selected == len(result.selected) for result in results)
    if target.precision:
        assert sum(answers[result.selected].astype(bool).mean() < 0.9 for result in results) <= 2
    else:
        assert len(claimed) == 10


def test_an_estimate_counts_cant_tell_against_each_end():
    answers = np.array([True, None, None, False, True] * 2000)
    interval = begin(np.zeros(len(answers)), answers, ESTIMATE, 1000).run().interval()
    assert 0.35 < interval.low < 0.4 and 0.8 < interval.high < 0.85
    assert "as true for the high end" in interval.claim


def test_a_blank_early_draw_costs_an_estimate_one_label_and_is_named():
    truth = np.arange(20_000) % 20 > 2
    estimation = begin(np.zeros(len(truth)), truth, ESTIMATE, 400)
    batch, blank = estimation.next_batch(1)["audit"], estimation._order[1]
    estimation.take({"audit": batch[batch != blank]})
    interval = estimation.interval()
    assert 0.78 < interval.low < interval.estimate < interval.high < 0.92
    assert estimation.blanks().tolist() == [blank]
    assert "1 of the drawn items" in str(interval)


def test_labels_given_unasked_are_not_taken_for_draws_of_an_estimate():
    truth = np.arange(20_000) % 2 > 0
    estimation = begin(np.zeros(len(truth)), truth, ESTIMATE, 400).run()
    estimation.oracle.add_known(dict.fromkeys(range(1, 2000, 2), True))
    interval = estimation.interval()
    assert interval.low < 0.5 < interval.high < 0.6
    assert not len(estimation.blanks())


def test_an_estimate_buys_no_label_that_it_cannot_use(monkeypatch):
    monkeypatch.setattr("credflow.certification.estimation.MOST_DRAWS", 200)
    truth = np.arange(1000) % 4 > 0
    estimation = begin(np.zeros(1000), truth, ESTIMATE, 800).run()
    assert estimation.oracle.labels_used == 200
    exact = extend(estimation, 200).interval()
    assert exact.low == exact.high == 0.75


@pytest.mark.parametrize("target", [PRECISION, RECALL])
def test_the_note_says_when_the_order_looks_reversed(target):
    ranks, truth = np.arange(600.0), np.arange(600) < 200
    assert "--low-is-best" in conclude(begin(ranks, truth, target, 60).run()).certificate.note
    for scores in (-ranks, np.random.default_rng(0).random(600)):
        assert "reversed" not in str(conclude(begin(scores, truth, target, 60).run()).certificate)


@pytest.mark.parametrize(("target", "groups"), EVERY_KIND)
def test_items_removed_between_batches_are_never_asked_for_and_a_replay_agrees(target, groups):
    (scores, truth), rng = ranking(), np.random.default_rng(0)
    procedure, batches, tests_from = begin(scores, truth, target, 300, groups=groups), [], 0
    while procedure.oracle.batches_left and (batch := procedure.next_batch(procedure.oracle.batches_left)):
        assert all(procedure.items.remaining[items].all() for items in batch.values())
        tests_from += procedure.tests is None
        procedure.take(batch)
        batches.append(batch)
        remove(
            procedure, [*rng.integers(len(scores), size=3), np.flatnonzero(procedure.oracle.labels >= 0)[0]]
        )

    replay = begin(scores, truth, target, 300, groups=groups, removed=procedure.items.removed)
    for number, batch in enumerate(batches):
        if number == tests_from:
            replay.start(json.loads(json.dumps(procedure.tests)))
        replay.take(batch)
    result, again, remaining = result_of(procedure), result_of(replay), procedure.items.remaining
    summary = getattr(result, "certificate", result)
    assert summary == getattr(again, "certificate", again)
    assert (summary.items, summary.removed) == (remaining.sum(), (~remaining).sum())
    if target.shares:
        assert remaining[result.selected].all() and summary.selected == len(result.selected)
    extend(procedure, len(scores))
    assert advice(procedure).endswith(".")


@pytest.mark.parametrize("target", [PRECISION, RECALL])
def test_removing_the_best_items_voids_no_claim_and_more_labels_win_the_margin_back(target):
    scores, truth = ranking()
    audit = begin(scores, truth, target, 300).run()
    first = conclude(audit)
    true = first.selected[truth[first.selected]]
    assert len(conclude(remove(audit, true[:1])).selected) == pytest.approx(len(first.selected), rel=0.01)
    weakened = conclude(remove(audit, true[:400]))
    assert "used up the margin" in weakened.certificate.note
    assert "win back" in advice(audit) or "new attempt" in advice(audit)
    repaired = conclude(extend(audit, audit.labels_to_repair() + 50))
    assert len(repaired.selected) == pytest.approx(len(first.selected) - 400, rel=0.1)
    for result in (weakened, repaired):
        total = len(result.selected) if target.precision else truth.sum() - 400
        assert truth[result.selected].sum() >= 0.9 * total


def test_earlier_labels_replace_the_pilot_and_prove_nothing():
    scores, truth = ranking()
    earlier = Earlier(*ranking(200, seed=1))
    planned = conclude(begin(scores, truth, budget=60, earlier=earlier).run()).certificate
    assert planned.labels.pilot == 0 and planned.selected > 1500
    assert not len(conclude(begin(scores, np.zeros_like(truth), budget=60, earlier=earlier).run()).selected)


@pytest.mark.parametrize(("target", "groups"), EVERY_KIND)
def test_a_union_states_each_claim_and_its_own_confidence(target, groups):
    (scores, truth), positions = ranking(), [np.arange(1000, 6000), np.arange(1000)[::-1]]
    parts = [
        result_of(begin(scores[at], truth[at], target, 150, seed, groups=groups).run())
        for seed, at in enumerate(positions)
    ]
    union = pickle.loads(pickle.dumps(join(parts, positions)))
    summary, *own = (getattr(result, "certificate", result) for result in (union, *parts))
    stored = json.loads(json.dumps(summary.to_dict(), allow_nan=False))
    assert [part["claim"] for part in stored["parts"]] == [part.claim for part in own]
    assert "has 90% confidence. With 81% confidence they all hold" in stored["claim"]
    assert (stored["version"], stored["items"], stored["labels_used"]) == (
        3,
        6000,
        sum(part.labels_used for part in own),
    )
    retried, alone = join(parts, positions, [0.2, 0.1]), join(parts[:1], positions[:1])
    assert getattr(retried, "certificate", retried).union_confidence == pytest.approx(0.72)
    assert getattr(alone, "certificate", alone) == own[0]
    if target.shares:
        expected = {at[item] for part, at in zip(parts, positions, strict=True) for item in part.selected}
        assert union.selected.tolist() == sorted(expected) and summary.selected == len(expected)
        assert truth[union.selected[union.verified]].all()
    else:
        assert union.low == pytest.approx((5 * parts[0].low + parts[1].low) / 6)
