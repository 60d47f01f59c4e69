"""The ranking's numerical parts, each against a slow and obvious version."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, logit, softmax

from credflow.claims.ranking.accuracy import rival_log_odds
from credflow.claims.ranking.corroboration import PRIOR_STATEMENTS, standardised, supporters_record
from credflow.learning.allocation import forecast_yield, sample_pool
from credflow.learning.logistic import fit_posterior, fit_weights
from credflow.learning.regression import LEAST_UNSAID, Columns, Regression


@pytest.fixture
def small():
    """A regression, its log-odds written out plainly, and some of its statements in no order."""
    rng = np.random.default_rng(0)
    subject, prior = np.unique_inverse(rng.integers(20, size=60))[1], rng.normal(-1, 1, 60)
    direct = rng.normal(size=(60, 3)).astype(np.float32)
    votes, spread = (rng.random((60, 4)) < 0.4).astype(np.float32), rng.random(60)
    columns = [Columns(direct, 0.5), Columns(sparse.csc_array(votes), spread, competing=True)]

    def plain(weights):
        shift, scores = spread * (votes @ weights[3:7]), []
        for row in range(60):
            rivals = (subject == subject[row]) & (np.arange(60) != row)
            unsaid = max(1 - expit(prior[subject == subject[row]]).sum(), LEAST_UNSAID)
            before, after = (unsaid + expit(prior[rivals]) @ np.exp(s[rivals]) for s in (0 * shift, shift))
            scores.append(prior[row] + 0.5 * direct[row] @ weights[:3] + shift[row] - np.log(after / before))
        return np.array(scores)

    return Regression(prior, columns, subject), plain, rng.permutation(60)[:35]


def test_scores_and_slopes_match_the_plain_formula(small):
    regression, plain, some = small
    weights, excerpt = np.random.default_rng(1).normal(size=8), regression.excerpt(some)
    assert regression.scores(weights) == pytest.approx(plain(weights), abs=1e-5)
    assert excerpt.scores(weights) == pytest.approx(plain(weights)[some])
    slopes = approx_fprime(weights, lambda at: plain(at)[some])
    assert excerpt.slopes(weights).toarray() == pytest.approx(slopes, abs=1e-5)


def test_the_fit_reaches_the_optimum(small):
    regression, plain, some = small
    labels, variances = np.arange(35) % 2, np.linspace(0.5, 4, 8)

    def loss(weights):
        scores = plain(weights)[some]
        return (np.logaddexp(0, scores) - labels * scores).sum() + (weights**2 / variances).sum() / 2

    ours = fit_weights(regression.excerpt(some), labels, variances, np.zeros(8))
    assert loss(ours) < minimize(loss, np.zeros(8)).fun + 0.01 < loss(np.zeros(8)) - 1


def test_the_posterior_has_laplaces_covariance(small):
    regression, _, some = small
    posterior = fit_posterior(lambda at: regression.excerpt(some[at]), np.arange(35) % 2, regression.group)
    rows = posterior.rows.toarray()
    expected = np.linalg.inv(rows.T / posterior.noise @ rows + np.diag(1 / posterior.variances))
    unit = sparse.eye_array(8, format="csr")
    assert posterior.covariance(unit, unit) == pytest.approx(expected, abs=1e-9)
    assert np.cov(posterior.draw_errors(40_000, np.random.default_rng(0))) == pytest.approx(
        expected, abs=0.03
    )


def test_log_odds_among_rivals_are_a_softmax_and_never_saturate():
    scores, subject = np.array([2.0, 2.0, -1.0, 90.0, 1.0, 0.5]), np.array([0, 0, 0, 1, 1, 2])
    found = rival_log_odds(scores, subject, np.array([0.0, 0.0, 3.0]))
    assert found[:3] == pytest.approx(logit(softmax([2, 2, -1, 0]))[:3])
    assert found[3:] == pytest.approx([90 - np.logaddexp(1, 0), -89, -2.5])


def test_a_supporters_record_leaves_out_the_statement_itself():
    rng = np.random.default_rng(0)
    votes, merit = rng.random((40, 9)) < 0.3, rng.normal(size=40)
    supporters = votes.sum(axis=1)
    centred, expected = merit - np.average(merit, weights=supporters), np.zeros(40)
    for statement, user in zip(*np.nonzero(votes), strict=True):
        others = votes[:, user] & (np.arange(40) != statement)
        expected[statement] += centred[others].sum() / (others.sum() + PRIOR_STATEMENTS)
    found = supporters_record(sparse.csc_array(votes, dtype=np.float32), supporters, merit)
    assert found == pytest.approx(standardised(expected / np.sqrt(np.maximum(supporters, 1))), abs=1e-4)


def test_the_pool_stands_for_every_statement_once():
    scores = np.random.default_rng(0).normal(size=10_000)
    places, stands_for = sample_pool(scores, 500, np.random.default_rng(1))
    assert len(set(places)) == 500 and stands_for.sum() == 10_000 and places[0] == scores.argmax()
    assert stands_for @ scores[places] / 10_000 == pytest.approx(scores.mean(), abs=0.01)


def test_the_forecast_grows_with_the_budget_from_verifying_to_the_whole_cut():
    truth = np.linspace(1, 0.5, 10_000)[None]  # the top 4,000 have precision 0.9
    found = [forecast_yield(truth, truth, np.ones(10_000), budget, 0.9, 0.9)[0] for budget in (10, 200, 3000)]
    assert found[0] == pytest.approx(10, abs=0.1) and 1000 < found[1] < found[2] < 4000
