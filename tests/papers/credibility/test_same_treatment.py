"""Every method gets the same credit for its labels, and the same budgets."""

from types import SimpleNamespace

import numpy as np
import pytest

from credflow.certification.report import conclude
from credflow.papers.credibility.corpora.simulate import simulate_forum
from credflow.papers.credibility.experiment.estimator import Searcher
from credflow.papers.credibility.experiment.factor_graph import FactorGraph
from credflow.papers.credibility.experiment.grid import compute_grid
from credflow.papers.credibility.experiment.trials import combine, score, with_credit
from credflow.papers.credibility.methods import certified, mira, paper_search
from credflow.papers.credibility.task import Labelled, Selection, hide_labels, label_graph


@pytest.fixture(scope="module")
def labelled():
    return label_graph(simulate_forum(0.02, seed=0))


def test_credit_adds_what_was_labelled_true_and_drops_what_was_labelled_false():
    truth = np.array([1, 1, 0, 0, 1, 1, 0], dtype=bool)
    labelled = Labelled(SimpleNamespace(statements=range(7)), np.arange(7), truth)
    plain = combine([score(labelled, [Selection("mine", 0, 0.7, [0, 1, 2, 3], [0, 2, 4, 6])], [0.7], 1)])
    columns = ["size", "true", "labels", "missed"]
    assert plain.loc[0, columns].tolist() == [4, 2, 4, True]
    assert with_credit(plain).loc[0, columns].tolist() == [4, 3, 4, False]


def test_with_credit_ours_is_scored_on_what_the_tool_returns(labelled, monkeypatch):
    results = []
    monkeypatch.setattr(certified, "conclude", lambda audit: results.append(conclude(audit)) or results[-1])
    ours = certified.select(hide_labels(labelled), [0.7, 0.9], 0.9, 2, 200, [100, 200], 1, 0.9, 0)
    runs = score(labelled, ours, [0.7, 0.9], 2)
    assert runs["budget"].tolist() == [100, 200, 200, 200, 200]
    assert runs["credited_size"].tolist() == [len(result.selected) for result in results]
    assert runs["credited_true"].tolist() == [labelled.truth[result.selected].sum() for result in results]
    assert (runs["labels"] <= runs["budget"]).all() and runs["size"].any()


def test_the_search_and_both_baselines_use_exactly_each_budget(labelled):
    task = hide_labels(labelled, compute_grid(hide_labels(labelled), "prose", [0, 2], 16, 2, 4, 0))
    searcher = Searcher(task, [0.8], 0.8, [100, 500], 271, 2000)
    methods = [paper_search.select(task, searcher, 2, 0), mira.select(task, searcher, 2, 0, mira_labels=200)]
    runs = combine([score(labelled, method, [0.8], 2) for method in methods]).dropna(subset="budget")
    assert runs["method"].value_counts().to_dict() == {"paper search": 4, "MIRA": 4, "MIRA with votes": 4}
    assert (runs["labels"] == runs["budget"]).all()


def test_the_baseline_samples_in_order_of_importance_when_the_search_does(labelled):
    task = hide_labels(labelled)
    searcher = Searcher(task, [0.1], 0.9, [], 20, 2000, "importance")
    (selection,) = searcher.over_scores(
        "all", 0, np.zeros(len(task.graph.statements)), np.random.default_rng(0)
    )
    assert sorted(task.importance[selection.asked]) == sorted(task.importance)[-20:]


def test_without_votes_the_graph_has_no_statement_factor(labelled):
    model = FactorGraph(labelled.graph, votes=False)
    assert [group.name for group in model.groups] == ["users", "posts"]
    assert model.marginals(np.ones((1, 2)), 0, 0, 1, 0) == pytest.approx(0.5)
    grid = compute_grid(hide_labels(labelled), "prose", [0, 2], 16, 2, 4, 0, votes="neither")
    assert not grid["size"][0].any() and grid["size"][1, 0, 0] == len(labelled.truth)


def test_only_the_stronger_baseline_sees_votes(labelled):
    graph = labelled.graph
    votes = graph.statement_features["users"].to_numpy()
    closest = {
        name: max(abs(np.corrcoef(votes, column)[0, 1]) for column in features.T[:-1])
        for name, features in mira.baseline_features(graph).items()
    }
    assert closest["MIRA"] < 0.5 and closest["MIRA with votes"] == pytest.approx(1)
