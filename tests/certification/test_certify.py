import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credflow import certify
from credflow.certification.audit import Audit
from credflow.certification.items import Items, TrueRivalsError
from credflow.certification.ledger import rank_order
from credflow.certification.oracle import BudgetExceededError, CountedOracle
from credflow.certification.outlook import advice
from credflow.certification.report import conclude
from credflow.certification.target import Target
from credflow.errors import InputError


class Labeller:
    def __init__(self, truth):
        self.truth, self.batches = truth, []

    def __call__(self, indices):
        self.batches.append(indices.tolist())
        return [self.truth[index] for index in indices]

    @property
    def asked(self):
        return [index for batch in self.batches for index in batch]


def descending(size):
    return np.linspace(1, 0, size)


def calibrated(size=20_000):
    rng = np.random.default_rng(0)
    scores = rng.beta(0.5, 0.5, size)
    return scores, rng.random(size) < scores


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    size=st.sampled_from([0, 1, 2, 3, 7, 40, 300, 3000]),
    budget=st.sampled_from([0, 1, 2, 5, 20, 39, 150, 400]),
    distinct_scores=st.sampled_from([1, 3, 10**6]),
    share_true=st.sampled_from([0, 0.3, 0.9, 0.98, 1]),
    precision=st.sampled_from([None, 0.01, 0.5, 0.9, 0.999, 1]),
    confidence=st.sampled_from([0.05, 0.9, 0.9999]),
    share_known=st.sampled_from([0, 0.2, 1]),
    batches=st.sampled_from([1, 2, 3, 7, 10]),
    recall=st.sampled_from([None, None, None, 0.05, 0.9, 1]),
    groups=st.sampled_from([0, 0, 1, 3]),
    exclusive=st.booleans(),
)
@pytest.mark.filterwarnings("error")
def test_rules_that_hold_on_every_run(
    size,
    budget,
    distinct_scores,
    share_true,
    precision,
    confidence,
    share_known,
    batches,
    recall,
    groups,
    exclusive,
):
    rng = np.random.default_rng(size + budget)
    truth = [None if rng.random() < 0.02 else bool(rng.random() < share_true) for _ in range(size)]
    known = {index: truth[index] for index in range(size) if rng.random() < share_known}
    labeller = Labeller(truth)
    oracle = CountedOracle(labeller, size, budget, known)
    group = rng.integers(groups, size=size) if groups else None
    scores = rng.integers(distinct_scores, size=size).astype(float)
    items = Items(scores, group, list("abc"[:groups]), np.arange(size) // 2, exclusive)
    audit = Audit(
        items, oracle, Target(precision, recall if precision else recall or 0.5, confidence), seed=0
    )
    try:
        result = conclude(audit.run(batches))
    except TrueRivalsError as error:
        assert (
            exclusive and truth[error.pair[0]] and truth[error.pair[1]] and error.pair[0] ^ 1 == error.pair[1]
        )
        return
    assert advice(audit, len(result.selected)).endswith(".")

    asked, selected, certificate = labeller.asked, set(result.selected.tolist()), result.certificate
    assert len(asked) == len(set(asked) - set(known)) == certificate.labels_used <= budget
    assert len(labeller.batches) <= batches
    labelled = {*asked, *known}
    true, unsure = ({index for index in labelled if truth[index] is answer} for answer in (True, None))
    assert set(result.selected[result.verified]) == true
    assert selected & labelled <= true | (unsure if audit.target.recall else set())
    assert unsure <= selected or "recall" not in certificate.proved
    assert certificate.selected == len(selected)
    if exclusive and not audit.target.recall:
        assert not any(index ^ 1 in selected for index in selected - labelled)
    if selected and precision:
        assert (len(selected) - certificate.unverified_false_at_most) / len(selected) >= precision
    counts = certificate.labels
    assert counts.known + counts.pilot + counts.audit + counts.verification == len(labelled)
    assert (counts.true, counts.false, counts.cant_tell) == tuple(
        sum(truth[index] is answer for index in labelled) for answer in (True, False, None)
    )
    json.dumps(certificate.to_dict(), allow_nan=False)


def test_returns_most_of_what_full_knowledge_would():
    scores, truth = calibrated()
    found = np.cumsum(truth[np.argsort(-scores)])
    best = found[found >= 0.9 * np.arange(1, len(found) + 1)][-1]
    results = [certify(scores, truth.__getitem__, seed=seed) for seed in range(10)]
    assert np.mean([truth[result.selected].sum() for result in results]) > 0.9 * best
    for result in results:
        actual = truth[result.selected[~result.verified]].mean()
        assert result.certificate.unverified_precision_estimate == pytest.approx(actual, abs=0.04)


def test_a_top_that_falls_short_does_not_block_the_good_stretch_below_it():
    rank = np.arange(30_000)
    truth = np.random.default_rng(0).random(30_000) < np.select(
        [rank < 1500, rank < 12_000], [0.85, 0.98], 0.1
    )
    found = [
        truth[certify(descending(30_000), truth.__getitem__, seed=seed).selected].sum() for seed in range(20)
    ]
    assert np.mean(found) > 0.8 * truth[:12_000].sum()


def test_the_seed_alone_fixes_the_result():
    scores, truth = calibrated()
    first, again, other = (certify(scores, truth.__getitem__, seed=seed).selected for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_known_labels_count_exactly_toward_precision():
    # 0.86 falls short alone, and reaches 0.93 beside as many verified items.
    truth = np.r_[np.ones(5000, bool), np.arange(5000) % 50 >= 7]
    result = certify(descending(10_000), truth.__getitem__, known=dict.fromkeys(range(5000), True), seed=0)
    assert result.certificate.unverified > 3500


@pytest.mark.parametrize("budget", [0, 30, 500])
def test_verified_items_buy_no_room_for_a_mostly_false_stretch(budget):
    truth = np.r_[np.ones(3000, bool), np.arange(20_000) % 5 == 0]
    result = certify(
        descending(23_000), truth.__getitem__, budget=budget, known=dict.fromkeys(range(3000), 1), seed=0
    )
    assert result.verified.all()
    assert "verified items" in result.certificate.note


def test_stops_at_a_cliff_although_the_precision_has_room():
    truth = np.arange(30_000) < 6000
    selected = certify(descending(30_000), truth.__getitem__, seed=0).selected
    assert truth[selected].sum() == 6000
    assert len(selected) < 6150


def test_inverted_scores_still_find_true_items_by_verifying():
    truth = np.arange(10_000) >= 5000
    result = certify(descending(10_000), truth.__getitem__, budget=400, seed=0)
    assert result.verified.all()
    assert len(result.selected) > 250


def test_constant_scores_certify_a_population_that_is_good_throughout():
    truth = np.arange(20_000) >= 400  # all the false ones first, so ties must not keep the input's order
    assert len(certify(np.zeros(20_000), truth.__getitem__, seed=0).selected) > 19_000


def test_a_budget_above_the_size_returns_exactly_the_true_items():
    scores, truth = calibrated(200)
    assert np.array_equal(certify(scores, truth.__getitem__).selected, np.flatnonzero(truth))


def test_labels_bought_before_the_audit_are_training_labels():
    scores, truth = calibrated()
    oracle = CountedOracle(truth.__getitem__, len(truth), 300)
    oracle(np.argsort(-scores)[:300])
    certificate = conclude(Audit(Items(scores), oracle, Target(), seed=0).run()).certificate
    assert (certificate.labels.training, certificate.labels.audit, certificate.unverified) == (300, 0, 0)


def test_rank_order_sorts_infinities_and_shuffles_ties():
    scores = np.array([0, np.inf, 0, -np.inf, 0, np.inf, 2])
    orders = {tuple(rank_order(scores, np.random.default_rng(seed))) for seed in range(200)}
    assert len(orders) == 2 * 6
    assert all(scores[list(order)].tolist() == sorted(scores, reverse=True) for order in orders)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scores": [0.5, np.nan]}, "NaN, the first at index 1"),
        ({"scores": [[0.5, 0.5]]}, "one number per item"),
        ({"scores": ["high", "low"]}, "must be numbers"),
        ({"precision": 90}, "precision"),
        ({"precision": 0}, "precision"),
        ({"confidence": 1}, "confidence"),
        ({"budget": -1}, "budget"),
        ({"budget": 2.5}, "budget"),
        ({"seed": -1}, "seed"),
        ({"known": {2: True}}, "from 0 to 1"),
        ({"known": {0: "yes"}}, "'yes'"),
        ({"oracle": lambda indices: [1]}, "asked for 2 labels"),
        ({"oracle": lambda indices: [0.7, 1]}, "0.7"),
        ({"recall": 1.5}, "recall"),
        ({"groups": ["a"]}, "one value for each"),
        ({"oracle": lambda indices: ["no", "no"]}, "'no'"),
    ],
)
def test_bad_arguments_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        certify(**{"scores": [0.2, 0.8], "oracle": lambda indices: [1] * len(indices), **change})


def test_oracle_asks_once_and_never_past_the_budget():
    labeller = Labeller([True, None, False, True, True])
    oracle = CountedOracle(labeller, 5, budget=3, known={0: True})
    assert oracle([1, 0, 1, 3]).tolist() == [False, True, False, True]
    with pytest.raises(BudgetExceededError):
        oracle([2, 3, 4])
    assert labeller.batches == [[1, 3]]
    assert (oracle.labels.tolist(), oracle.remaining) == ([1, 0, -1, 1, -1], 1)


def test_the_default_seed_is_fresh_and_recorded():
    scores, truth = calibrated()
    first, second = (certify(scores, truth.__getitem__, budget=100) for _ in range(2))
    assert first.labels.keys() != second.labels.keys()
    again = certify(scores, truth.__getitem__, budget=100, seed=first.certificate.seed)
    assert np.array_equal(again.selected, first.selected)


def test_repairing_what_was_seen_does_not_void_the_next_audit():
    false_certificates = 0
    for data in range(12):
        truth = np.random.default_rng(data).random(20_000) < 0.8
        for _ in range(3):
            result = certify(np.zeros(len(truth)), truth.__getitem__, budget=200)
            false_certificate = truth[result.selected].mean() < 0.9
            truth[list(result.labels)] = True
        false_certificates += false_certificate
    assert false_certificates <= 2


def test_an_extension_keeps_what_was_proved_and_asks_nothing_twice():
    scores, truth = calibrated()
    gains = []
    for seed in range(8):
        labeller = Labeller(truth)
        first = certify(scores, labeller, budget=100, seed=seed)
        second = first.extend(labeller, budget=300)
        assert len(set(labeller.asked)) == len(labeller.asked) == second.labels_used == 300
        assert (first.labels_used, len(first.labels), second.certificate.confidence) == (100, 100, 0.9)
        assert not truth[np.setdiff1d(first.selected, second.selected)].any()
        assert np.array_equal(first.extend(truth.__getitem__, 300).selected, second.selected)
        gains.append(len(second.selected) - len(first.selected))
    assert np.mean(gains) > 500
    with pytest.raises(InputError, match="total"):
        second.extend(labeller, budget=200)


def test_an_extension_gets_past_a_false_first_claim():
    rank = np.arange(40_000)
    truth = np.where(rank < 1500, rank % 100 > 0, rank % 100 > 16)
    for seed in range(6):
        result = certify(descending(40_000), truth.__getitem__, budget=40, seed=seed)
        assert result.extend(truth.__getitem__, 600).certificate.unverified > 300


def test_a_budget_that_cannot_prove_the_target_says_so_first_and_keeps_its_risk(caplog):
    def oracle(indices):
        assert "at least 230 labels" in caplog.text
        return np.ones(len(indices))

    result = certify(descending(20_000), oracle, precision=0.99, budget=50, seed=0)
    assert len(result.selected) == 50
    assert len(result.extend(oracle, 350).selected) > 10_000


def test_the_note_does_not_deny_the_unverified_items():
    truth = np.random.default_rng(0).random(5000) < 0.75
    certificate = certify(descending(5000), truth.__getitem__, budget=300, seed=0).certificate
    assert 0 < certificate.unverified == certificate.unverified_false_at_most
    assert f"{certificate.unverified} unverified items" in certificate.note
    assert "alone" not in certificate.note


def test_the_forecast_and_the_count_left_out_are_near_the_facts():
    scores, truth = calibrated()
    forecasts = left_out = 0
    for seed in range(20):
        result = certify(scores, truth.__getitem__, budget=200, seed=seed)
        row, band = result.plan([300]).iloc[0], result.certificate.true_left_out
        forecasts += row["low"] <= len(result.extend(truth.__getitem__, 500).selected) <= row["high"]
        left_out += band.low <= truth.sum() - truth[result.selected].sum() <= band.high
        assert row["high"] < 10_000
    assert min(forecasts, left_out) >= 12
    assert re.fullmatch(
        r"About [\d,]+ more labels .* certify [\d,]+ to [\d,]+ items.*", str(result).splitlines()[-1]
    )


def test_a_recall_leaves_out_most_of_the_false_items():
    scores, truth = calibrated()
    results = [certify(scores, truth.__getitem__, recall=0.9, budget=400, seed=seed) for seed in range(40)]
    assert sum(truth[result.selected].sum() < 0.9 * truth.sum() for result in results) <= 7
    result = sorted(results, key=lambda result: len(result.selected))[30]
    assert len(result.selected) < 0.72 * len(truth)
    assert (result.certificate.precision, result.certificate.proved) == (None, ["recall"])
    assert len(result.extend(truth.__getitem__, 1500).selected) < len(result.selected)


def test_both_targets_stop_once_proved_or_say_which_is():
    rng = np.random.default_rng(0)
    truth = rng.random(10_000) < 0.4
    scores = rng.normal(2.7 * truth)
    short = certify(scores, truth.__getitem__, 0.9, recall=0.9, budget=150, seed=0)
    assert short.certificate.proved == ["precision"]
    assert "not the recall" in short.certificate.note
    assert "hold at least" not in short.certificate.claim
    both = short.extend(truth.__getitem__, 5000)
    assert both.certificate.proved == ["precision", "recall"]
    assert both.labels_used < 2500


def test_both_targets_are_missed_no_more_often_than_the_confidence_allows():
    rng = np.random.default_rng(0)
    truth = rng.random(10_000) < 0.4
    scores, missed = rng.normal(2.7 * truth), 0
    for seed in range(20):
        short = certify(scores, truth.__getitem__, 0.9, recall=0.9, budget=150, seed=seed)
        both = short.extend(truth.__getitem__, 5000)
        assert both.certificate.proved == ["precision", "recall"]
        missed += min(truth[both.selected].mean(), truth[both.selected].sum() / truth.sum()) < 0.9
    assert missed <= 4  # At a true rate of 10%, five or more misses have a chance of 4%.


def test_groups_each_meet_the_target_where_the_whole_would_hide_one():
    rng = np.random.default_rng(0)
    groups = np.where(rng.random(20_000) < 0.85, "common", "rare")
    scores = rng.random(20_000)
    truth = rng.random(20_000) < np.where(groups == "common", 0.98, np.where(scores > 0.5, 0.99, 0.5))
    pooled, each = (
        certify(scores, truth.__getitem__, budget=400, seed=0, groups=given) for given in (None, groups)
    )
    rare = [result.selected[groups[result.selected] == "rare"] for result in (pooled, each)]
    assert truth[rare[0]].mean() < 0.8 < 0.9 <= truth[rare[1]].mean()
    assert each.certificate.groups["rare"].selected == len(rare[1]) > 900
    assert each.certificate.groups["common"].selected > 15_000


def test_a_recall_s_forecast_before_any_label_mostly_holds_an_ordinary_classifier_s_result():
    inside = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        truth = rng.random(5000) < rng.uniform(0.2, 0.6)
        result = certify(rng.normal(2.0 * truth), truth.__getitem__, recall=0.9, budget=0, seed=seed)
        row = result.plan([100]).iloc[0]
        inside += row["low"] <= len(result.extend(truth.__getitem__, 100).selected) <= row["high"]
    assert inside >= 12
