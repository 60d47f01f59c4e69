"""Scaling, Naive Bayes and the four strategies."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler

from credflow import InputError
from credflow.flaws.scaling import Scaler
from credflow.flaws.two_stage import (
    NoReliableNegativesError,
    naive_bayes_log_odds,
    reliable_negatives,
    select_negatives,
)


def test_scaling_is_log1p_of_counts_then_min_max_of_the_training_rows():
    rng = np.random.default_rng(0)
    training, other = rng.exponential(size=(30, 3)), 5 * rng.exponential(size=(10, 3))
    training[:, 2] = 4.0

    def logged(X):
        return np.c_[np.log1p(X[:, 0]), X[:, 1]]

    scaled = Scaler.fit(training, np.array([True, False, False])).transform(other)
    np.testing.assert_allclose(scaled[:, :2], MinMaxScaler().fit(logged(training)).transform(logged(other)))
    assert not scaled[:, 2].any()


@pytest.mark.parametrize("seed", range(3))
def test_log_odds_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    P, U = rng.normal(0.5, 2, (40, 6)), rng.normal(size=(200, 6))
    P[:, 0] = 0.0
    P[:, 1] = U[:, 1] = 3.0
    joint = (
        GaussianNB().fit(np.vstack([P, U]), [1] * 40 + [0] * 200).predict_joint_log_proba(np.vstack([P, U]))
    )
    ours = [*naive_bayes_log_odds(P, U, rows=P), *naive_bayes_log_odds(P, U)]
    np.testing.assert_allclose(ours, joint[:, 1] - joint[:, 0], rtol=1e-7)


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
