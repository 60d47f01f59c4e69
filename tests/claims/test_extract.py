import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import minimize

import credflow
from credflow.claims.rival_logit import fit_rival_logit
from credflow.papers.credibility.corpora import load_corpus


def readings(subjects=1500, seed=0):
    """Two honest sources, outvoted by five that copy one another's mistakes."""
    rng = np.random.default_rng(seed)
    rows = []
    for subject in range(subjects):
        copied = 0 if rng.random() < 0.4 else 1
        for user in range(7):
            value = (0 if user < 2 else copied) if rng.random() < 0.95 else rng.integers(2, 5)
            rows.append((f"{'honest' if user < 2 else 'copier'}{user}", f"{subject}={value}", f"s{subject}"))
    return pd.DataFrame(rows, columns=["user", "statement", "subject"])


class Expert:
    def __init__(self):
        self.batches = []

    def __call__(self, statements):
        self.batches.append(statements)
        return [statement.endswith("=0") for statement in statements]


def test_trust_overturns_a_wrong_majority_within_the_budget():
    expert = Expert()
    result = credflow.extract(readings(), expert, budget=400)
    asked = [statement for batch in expert.batches for statement in batch]
    assert len(set(asked)) == len(asked) == result.labels_used <= 400
    assert len(expert.batches) <= 10
    true = Expert()(result.selected)
    assert sum(true) > 1400 and np.mean(true) >= 0.9
    assert result.trust.filter(like="honest").min() > 0.85 > 0.55 > result.trust.filter(like="copier").max()
    assert set(result.verified) == {statement for statement in asked if statement.endswith("=0")}


def test_row_order_and_repeated_rows_change_nothing():
    mentions = readings(300)
    messy = pd.concat([mentions, mentions[:500]]).sample(frac=1, random_state=0)
    clean, other = (credflow.extract(table, Expert(), budget=150) for table in (mentions, messy))
    assert clean.selected == other.selected and clean.scores.equals(other.scores)


def test_known_labels_are_free_and_never_asked_again():
    mentions, expert = readings(300), Expert()
    known = {statement: statement.endswith("=0") for statement in mentions["statement"][:400]}
    result = credflow.extract(mentions, expert, budget=50, known=known)
    assert not any(statement in known for batch in expert.batches for statement in batch)
    assert {statement for statement in known if known[statement]} <= set(result.selected)


@pytest.mark.parametrize("budget", [0, 1, 15, 10_000])
@pytest.mark.parametrize("rows", [1, 2, 200])
@pytest.mark.parametrize("answer", [True, False, None])
def test_degenerate_input_gives_a_result(budget, rows, answer):
    mentions = pd.DataFrame({"user": "only", "statement": range(rows)})
    result = credflow.extract(mentions, lambda ids: [answer] * len(ids), budget=budget)
    assert np.isfinite(result.scores).all() and np.isfinite(result.trust).all()
    if not answer or budget >= rows:
        assert len(result.selected) == (rows if answer else 0)


def test_the_rival_model_reaches_the_optimum_of_a_plain_statement_of_it():
    rng = np.random.default_rng(0)
    features, votes = rng.normal(size=(60, 3)), (rng.random((60, 4)) < 0.4).astype(float)
    subject, labels = rng.integers(20, size=60), rng.integers(-1, 2, size=60)

    def loss(parameters):
        score, total = np.c_[features, votes] @ parameters[:-1], parameters @ parameters / 2
        for row in np.flatnonzero(labels >= 0):
            rivals = [
                np.exp(score[other]) for other in range(60) if other != row and subject[other] == subject[row]
            ]
            log_odds = score[row] - np.log(1 + sum(rivals)) / (1 + np.exp(-2 * parameters[-1]))
            total += np.log1p(np.exp(-log_odds if labels[row] else log_odds))
        return total

    model = fit_rival_logit(features, sparse.csr_array(votes), subject, labels)
    best = minimize(loss, np.zeros(8)).x
    assert np.r_[model.feature_weights, model.user_weights] == pytest.approx(best[:-1], abs=0.01)
    assert model.rivalry == pytest.approx(1 / (1 + np.exp(-2 * best[-1])), abs=0.01)


def test_weather_yields_most_of_its_certifiable_statements(shared_data):
    corpus = load_corpus("weather", shared_data)
    mentions = corpus.mentions[corpus.mentions["statement"].isin(corpus.labels.index)]
    result = credflow.extract(mentions, lambda ids: corpus.labels[ids])
    assert corpus.labels[result.selected].sum() > 15_000
