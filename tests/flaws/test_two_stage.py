"""Naive Bayes and the four strategies."""

import numpy as np
import pytest
from scipy.stats import norm

from credflow import InputError
from credflow.flaws.pu.first_stage import (
    NoReliableNegativesError,
    naive_bayes_log_odds,
    reliable_negatives,
    select_negatives,
)
from credflow.flaws.sampling import deal_folds


def test_log_odds_are_those_of_independent_normal_features():
    rng = np.random.default_rng(0)
    P, U = rng.normal(0.5, 2, (40, 6)), rng.normal(size=(200, 6))
    rows = np.vstack([P, U])
    positive, unlabelled = (norm.logpdf(rows, X.mean(axis=0), X.std(axis=0)).sum(axis=1) for X in (P, U))
    found = [*naive_bayes_log_odds(P, U, rows=P), *naive_bayes_log_odds(P, U)]
    np.testing.assert_allclose(found, np.log(40 / 200) + positive - unlabelled, atol=1e-5)


def test_each_strategy_picks_its_negatives():
    # The posteriors of -900 and -800 are both 0.0.
    log_odds = np.array([-800.0, 2.0, -0.1, -900.0, -5.0, 0.5, -1.0, -850.0])

    def pick(strategy, count=2, seed=0):
        return select_negatives(log_odds, count, strategy, np.random.default_rng(seed)).tolist()

    assert pick(1) == [0, 2, 3, 4, 6, 7]
    assert pick(3) == [3, 7]
    assert pick(4) == [2, 6]
    assert {len(set(pick(2, seed=seed))) for seed in range(30)} == {2}
    assert {row for seed in range(30) for row in pick(2, seed=seed)} == set(pick(1))
    assert pick(2, count=50) == pick(3, count=50) == pick(4, count=50) == pick(1)


def test_no_reliable_negatives_and_unknown_strategies_are_named():
    rows, rng = np.random.default_rng(0).normal(size=(20, 2)), np.random.default_rng(0)
    with pytest.raises(NoReliableNegativesError, match="no reliable negatives"):
        reliable_negatives(np.tile(rows, (2, 1)), rows, 2, rng)
    with pytest.raises(InputError, match="strategy must be"):
        reliable_negatives(rows, rows, 5, rng)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(5))
def test_folds_keep_groups_whole_and_spread_even_a_rare_tag(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(100, size=300)
    y = np.column_stack([np.isin(groups, rng.choice(groups, size)) for size in (3, 40)])
    folds = deal_folds(y, groups, 5, rng)
    assert all(len(set(folds[groups == group])) == 1 for group in groups)
    for stratum in (y[:, 0], y[:, 1] & ~y[:, 0], ~y.any(axis=1)):
        assert np.ptp([len(set(groups[stratum & (folds == fold)])) for fold in range(5)]) <= 1
