"""The promise itself: by exact enumeration on small populations, and by simulation on larger ones."""

import itertools
from math import comb

import numpy as np
import pytest
from scipy.stats import binomtest

from credflow.certification import audit as audit_module
from credflow.certification.audit import certify
from credflow.certification.chain import Chain, Design, false_allowed
from credflow.certification.ledger import Ledger
from credflow.certification.oracle import CountedOracle
from credflow.kernels.boundaries import draws_to_pass, passing_counts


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
    passing = passing_counts(pool, false, allowance)
    assert 0.1 < chance_of_passing(pool, false, passing) <= 0.2
    assert chance_of_passing(pool, false + 1, passing) <= 0.2
    assert chance_of_passing(pool, false, passing[: draws // 2]) <= allowance[draws // 2 - 1]


def test_boundary_of_a_long_test_matches_simulation():
    pool, false, draws = 50_000, 5_001, 600
    passing = passing_counts(pool, false, 0.1 * np.arange(1, draws + 1) / draws)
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


@pytest.mark.parametrize(("risk", "late_route"), [(0.35, ()), (0.5, (2, 0.7))])
def test_chain_on_every_population_of_five_even_if_the_caller_picks_the_worst_supported_set(risk, late_route):
    size, precision = 5, 0.7
    design = Design(np.array([3, 4, 5]), np.full((3, 3), risk), *late_route)
    worst = 0.0
    for truth in map(np.array, itertools.product([False, True], repeat=size)):
        outcomes = []
        for turns in map(np.array, itertools.permutations(range(size))):
            oracle = CountedOracle(truth.__getitem__, size)
            ledger = Ledger(-np.arange(size, dtype=float), oracle, np.random.default_rng(0))
            chain = Chain(ledger, precision, design, turns)
            ledger.label(chain.candidates[:2])
            unlabelled, verified = np.flatnonzero(oracle.labels < 0), np.flatnonzero(oracle.labels == 1)
            counts, _ = chain.supported(np.arange(size))
            outcomes.append(any(misses(truth, np.r_[verified, unlabelled[:n]], precision) for n in counts))
        worst = max(worst, np.mean(outcomes))
    assert 0 < worst <= risk


def test_two_routes_share_the_risk_when_both_begin_with_a_false_claim():
    size, risk, rng = 5000, 0.2, np.random.default_rng(0)
    truth = np.ones(size, dtype=bool)
    ledger = Ledger(-np.arange(size, dtype=float), CountedOracle(truth.__getitem__, size), rng)
    cuts = np.searchsorted(ledger.edges, [500, size])
    top = ledger.edges[cuts[0]]
    # One false item too many in each cut.
    truth[: top // 10 + 1] = truth[top : top + size // 10 - top // 10] = False
    design = Design(cuts, np.tile(np.linspace(0, risk, 200), (2, 1)), late_start=1, late_share=0.5)
    errors = 0
    for _ in range(1500):
        chain = Chain(ledger, 0.9, design, rng.permutation(size))
        labels = truth[chain.candidates].astype(np.int8)
        errors += any(draws_to_pass(chain.sequences[r.start :], r.passing, labels)[0] for r in chain.routes)
    assert errors / 1500 > 0.75 * risk
    assert binomtest(errors, 1500, risk, alternative="greater").pvalue > 0.01


@pytest.mark.parametrize("pattern", ["110100", "101010", "011001", "001101"])
def test_certify_over_every_shuffle(pattern, monkeypatch):
    truth = np.array([digit == "1" for digit in pattern])
    outcomes, unverified = [], 0
    for turns in map(np.array, itertools.permutations(range(len(truth)))):
        monkeypatch.setattr(audit_module, "shuffle", lambda rng, size, turns=turns: turns)
        result = certify(np.zeros(len(truth)), truth.__getitem__, precision=0.65, confidence=0.7, budget=3)
        assert result.certificate.labels.pilot == 0, "the shuffle must cover every item"
        outcomes.append(misses(truth, result.selected, 0.65))
        unverified += result.certificate.unverified
    assert unverified > 0
    assert np.mean(outcomes) <= 0.3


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
