"""The promise itself: by exact enumeration on small populations, and by simulation on larger ones."""

import itertools
from math import comb

import numpy as np
import pytest
from scipy.stats import binomtest

from credflow import certify, estimate
from credflow.certification import group_audit
from credflow.certification.audit import Audit
from credflow.certification.chain import Chain, Design, false_allowed
from credflow.certification.estimation import most_marked
from credflow.certification.items import Items
from credflow.certification.ledger import Ledger
from credflow.certification.oracle import CountedOracle
from credflow.certification.recall import RecallDesign, RecallTest, recall_draws
from credflow.certification.schedule import Schedule
from credflow.certification.target import Target
from credflow.kernels.boundaries import passing_counts

NONE = np.empty(0, dtype=np.int64)


def ledger_of(truth, labelled=NONE, true_before=0):
    """Items in the order given, with the labels of some."""
    size = len(truth)
    ledger = Ledger(np.arange(size), -np.arange(size, dtype=float), size, size)
    ledger.record(labelled, truth[labelled].astype(np.int8), true_before)
    return ledger


def misses(truth, selected, precision):
    return len(selected) > 0 and truth[selected].mean() < precision


def chance_of_passing(pool, false, passing):
    """Over every way to place the false items."""
    passes = 0
    for places in itertools.combinations(range(pool), false):
        seen = np.cumsum(np.isin(np.arange(len(passing)), places))
        passes += (seen <= passing).any()
    return passes / comb(pool, false)


@pytest.mark.parametrize(("pool", "false", "draws"), [(16, 4, 12), (14, 2, 14), (30, 1, 29), (13, 6, 8)])
def test_boundary_uses_its_risk_and_no_more(pool, false, draws):
    allowance = 0.2 * np.arange(1, draws + 1) / draws
    passing = passing_counts(float(pool), float(false), allowance, 1.0)
    assert 0.1 < chance_of_passing(pool, false, passing) <= 0.2
    assert chance_of_passing(pool, false + 1, passing) <= 0.2
    assert chance_of_passing(pool, false, passing[: draws // 2]) <= allowance[draws // 2 - 1]


def test_boundary_of_a_long_test_matches_simulation():
    pool, false, draws = 50_000, 5_001, 600
    passing = passing_counts(float(pool), float(false), 0.1 * np.arange(1, draws + 1) / draws, 1.0)
    rng = np.random.default_rng(0)
    passes = sum(
        (np.cumsum(rng.choice(pool, draws, replace=False) < false) <= passing).any() for _ in range(10_000)
    )
    assert binomtest(int(passes), 10_000, 0.1).pvalue > 0.01


@pytest.mark.parametrize("precision", [0.1, 0.55, 0.7, 0.9, 0.95, 0.999, 1.0])
def test_false_allowed_agrees_with_division(precision):
    sizes = np.arange(1, 3000)
    allowed = false_allowed(sizes, precision)
    assert ((sizes - allowed) / sizes >= precision).all()
    assert ((sizes - allowed - 1) / sizes < precision).all()


@pytest.mark.parametrize(
    ("starts", "risks"), [([0], [0.35]), ([0, 2], [0.15, 0.35]), ([0, 1, 2], [0.2, 0.2, 0.1])]
)
def test_chain_on_every_population_of_five_if_the_caller_stops_at_the_worst_time_with_the_worst_set(
    starts, risks
):
    size, precision = 5, 0.7
    design = Design([3, 4, 5], starts, risks, Schedule([0, 2, 3], [[0, 0.9, 1]] * 3))
    chain_of = {
        turns: (
            chain := Chain(ledger_of(np.ones(size)), precision, design, np.array(turns)),
            chain.draws(size),
        )
        for turns in itertools.permutations(range(size))
    }
    worst = 0.0
    for truth in map(np.array, itertools.product([False, True], repeat=size)):
        ledger, errors = ledger_of(truth), 0
        for chain, draws in chain_of.values():
            for count in (1, 2, 3):
                labelled = draws.positions[:count]
                ledger.record(labelled, truth[labelled].astype(np.int8), 0)
                rest, verified = np.flatnonzero(ledger.labels < 0), np.flatnonzero(ledger.labels == 1)
                counts, _ = chain.supported(
                    ledger, chain.proved(chain.passed(ledger, draws)), np.arange(size), NONE
                )
                if any(misses(truth, np.r_[verified, rest[:n]], precision) for n in counts):
                    errors += 1
                    break
        worst = max(worst, errors / len(chain_of))
    assert 0 < worst <= sum(risks)


def test_two_routes_share_the_risk_when_both_begin_with_a_false_claim():
    size, risk, rng = 2000, 0.2, np.random.default_rng(0)
    truth = np.ones(size, dtype=bool)
    ledger = ledger_of(truth)
    cuts = np.searchsorted(ledger.edges, [300, size])
    top = ledger.edges[cuts[0]]
    # One false item too many in each cut.
    truth[: top // 10 + 1] = truth[top : top + size // 10 - top // 10] = False
    design = Design(cuts.tolist(), [0, 1], [risk / 2] * 2, Schedule([0, 100], [[0, 1]] * 2))
    errors = 0
    for _ in range(1500):
        draws = Chain(ledger, 0.9, design, rng.permutation(size)).draws(100)
        false = np.cumsum(~truth[draws.positions][draws.sequences], axis=1)
        errors += any((false[route.start] <= route.passing[0]).any() for route in draws.routes)
    assert errors / 1500 > 0.75 * risk
    assert binomtest(errors, 1500, risk, alternative="greater").pvalue > 0.01


def test_a_larger_budget_moves_no_boundary_and_no_draw():
    scores = np.linspace(1, 0, 5000)
    audit = Audit(
        Items(scores), CountedOracle(lambda at: scores[at] > 0.5, 5000, 100), Target(), seed=0
    ).run()
    short, long = (audit.groups[0].chain.draws(count) for count in (100, 900))
    assert np.array_equal(short.positions[short.sequences[-1]], long.positions[long.sequences[-1, :100]])
    for early, late in zip(short.routes, long.routes, strict=True):
        assert np.array_equal(early.passing, late.passing[:, :100])
    assert sum(audit.tests[0]["precision"]["risks"]) == pytest.approx(0.1)


def every_shuffle(monkeypatch, size):
    for turns in map(np.array, itertools.permutations(range(size))):
        monkeypatch.setattr(group_audit, "shuffle", lambda rng, count, turns=turns: turns[turns < count])
        yield


@pytest.mark.parametrize("pattern", ["110100", "101010"])
def test_certify_and_its_extension_over_every_shuffle(pattern, monkeypatch):
    truth = np.array([digit == "1" for digit in pattern])
    outcomes, unverified = [], 0
    for _ in every_shuffle(monkeypatch, len(truth)):
        first = certify(
            np.zeros(len(truth)), truth.__getitem__, precision=0.65, confidence=0.6, budget=2, seed=0
        )
        results = [first, first.extend(truth.__getitem__, 3)]
        assert first.certificate.labels.pilot == 0, "the shuffle must cover every item"
        outcomes.append(any(misses(truth, result.selected, 0.65) for result in results))
        unverified += results[1].certificate.unverified
    assert unverified > 0
    assert 0 < np.mean(outcomes) <= 0.4


def test_groups_over_every_pair_of_shuffles(monkeypatch):
    truth, groups = np.array([1, 0, 1, 0] * 2, dtype=bool), np.repeat(["a", "b"], 4)
    outcomes = []
    orders = map(np.array, itertools.permutations(range(4)))
    for pair in itertools.product(orders, repeat=2):
        monkeypatch.setattr(group_audit, "shuffle", lambda rng, size, turns=iter(pair): next(turns))  # noqa: B008
        monkeypatch.setattr("credflow.certification.audit.LABELS_PER_GROUP", 1)
        result = certify(np.zeros(8), truth.__getitem__, 0.6, 0.3, budget=3, seed=0, groups=groups)
        assert result.certificate.labels.pilot == 0
        outcomes.append(
            any(misses(truth, result.selected[groups[result.selected] == name], 0.6) for name in "ab")
        )
    assert 0 < np.mean(outcomes) <= 0.7


@pytest.mark.parametrize("true_before", [0, 1])
def test_recall_on_every_population_of_four_and_every_sequence_of_draws(true_before):
    size, length, recall, risk = 4, 4, 0.6, 0.3
    design = RecallDesign(risk, Schedule([0, 3], [[0, 1]]))
    start = ledger_of(np.ones(size), true_before=true_before)
    sequences = itertools.product(range(size + true_before), repeat=length)
    tests = [recall_draws(start, recall, design, np.array(drawn)) for drawn in sequences]
    worst = 0.0
    for truth in map(np.array, itertools.product([False, True], repeat=size)):
        ledger, errors = ledger_of(truth), 0
        for draws in tests:
            for count in (length - 1, length):
                labelled = np.unique(draws.positions[:count][draws.positions[:count] < size])
                ledger.record(labelled, truth[labelled].astype(np.int8), true_before)
                held = (np.arange(size) < RecallTest(ledger, recall, draws).proved_cut()) | (
                    ledger.labels == 1
                )
                if true_before + truth[held].sum() < recall * (true_before + truth.sum()):
                    errors += 1
                    break
        worst = max(worst, errors / len(tests))
    assert 0 < worst <= risk


@pytest.mark.parametrize("marked", range(13))
def test_the_bound_of_an_estimate_over_every_placement_and_every_stop(marked):
    pool, allowance = 12, 0.2 * np.linspace(0.3, 1, 8)
    placements = [np.isin(np.arange(pool), places) for places in itertools.combinations(range(pool), marked)]
    errors = [
        any(most_marked(drawn[:n], pool, allowance[:n]) < marked for n in (3, 5, 8)) for drawn in placements
    ]
    assert np.mean(errors) <= 0.2
    assert marked not in (4, 6) or np.mean(errors) > 0.1


def test_an_estimate_and_its_extension_over_every_shuffle(monkeypatch):
    truth, outcomes = np.array([1, 0, 1, 0, 1, 0], dtype=bool), []
    for _ in every_shuffle(monkeypatch, 6):
        first = estimate(np.arange(6), truth.__getitem__, confidence=0.45, budget=2)
        outcomes.append(any(not r.low <= 0.5 <= r.high for r in (first, first.extend(truth.__getitem__, 4))))
    assert 0 < np.mean(outcomes) <= 0.55


def test_an_estimate_is_little_wider_than_a_fixed_sample_and_exact_at_the_end():
    truth = np.arange(50_000) % 5 > 0
    result = estimate(np.arange(len(truth)), truth.__getitem__, budget=200, seed=0)
    fixed = binomtest(sum(result.labels.values()), 200).proportion_ci(0.9)
    assert result.low < result.estimate < result.high
    assert 0.95 < (result.high - result.low) / (fixed.high - fixed.low) < 1.1
    longer = result.extend(truth.__getitem__, 2000)
    assert result.low <= longer.low < 0.8 < longer.high <= result.high
    assert longer.high - longer.low < 0.06
    whole = estimate(range(50), truth.__getitem__, known={0: 0, 1: 1})
    assert (whole.low, whole.high, whole.labels_used) == (0.8, 0.8, 48)


def point_estimate_rule(scores, oracle, budget, seed):
    """The largest top set whose share of a random sample reaches 0.9."""
    order = np.argsort(-scores)
    sample = np.sort(np.random.default_rng(seed).choice(len(scores), budget, replace=False))
    reaches = np.flatnonzero(np.cumsum(oracle(order[sample])) >= 0.9 * np.arange(1, budget + 1))
    return order[: sample[reaches[-1]] + 1 if len(reaches) else 0]


def certified_rule(scores, oracle, budget, seed):
    return certify(scores, oracle, budget=budget, seed=seed).selected


def keeps_the_promise(rule, truth, budget, draws=150):
    scores = np.linspace(1, 0, len(truth))
    missed = sum(misses(truth, rule(scores, truth.__getitem__, budget, seed), 0.9) for seed in range(draws))
    return binomtest(int(missed), draws, 0.1, alternative="greater").pvalue > 0.01 / len(HARD_CASES)


RANK = np.arange(20_000)
HARD_CASES = {
    "just under everywhere": (np.diff(np.floor(np.arange(20_001) * 0.898)) > 0, 60),
    "pure, then mostly true": ((RANK < 3_000) | (RANK % 4 > 0), 200),
    "false at the very top": (RANK >= 2_050, 100),
}


@pytest.mark.parametrize("case", HARD_CASES)
def test_certify_keeps_the_promise_where_a_point_estimate_breaks_it(case):
    assert keeps_the_promise(certified_rule, *HARD_CASES[case])
    assert not keeps_the_promise(point_estimate_rule, *HARD_CASES[case])
