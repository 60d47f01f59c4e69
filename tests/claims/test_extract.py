import numpy as np
import pandas as pd
import pytest

import credflow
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
    result = credflow.extract(readings(), expert, budget=400, seed=0)
    asked = [statement for batch in expert.batches for statement in batch]
    assert len(set(asked)) == len(asked) == result.labels_used <= 400
    assert len(expert.batches) <= 10
    true = Expert()(result.selected)
    assert sum(true) > 1400 and np.mean(true) >= 0.9
    assert result.trust.filter(like="honest").min() > 0.8 > 0.55 > result.trust.filter(like="copier").max()
    assert set(result.verified) == {statement for statement in asked if statement.endswith("=0")}


def test_row_order_and_repeated_rows_change_nothing():
    mentions = readings(300)
    messy = pd.concat([mentions, mentions[:500]]).sample(frac=1, random_state=0)
    clean, other = (credflow.extract(table, Expert(), budget=150, seed=0) for table in (mentions, messy))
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


def test_weather_yields_most_of_its_certifiable_statements(shared_data):
    corpus = load_corpus("weather", shared_data)
    mentions = corpus.mentions[corpus.mentions["statement"].isin(corpus.labels.index)]
    result = credflow.extract(mentions, lambda ids: corpus.labels[ids], seed=0)
    assert corpus.labels[result.selected].sum() > 15_000
