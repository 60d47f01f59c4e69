from types import SimpleNamespace

import pytest

from credflow.papers.credibility.claims.measured import gather
from credflow.papers.credibility.corpora.simulate import simulate_forum
from credflow.papers.credibility.experiment.estimator import Searcher
from credflow.papers.credibility.experiment.grid import compute_grid
from credflow.papers.credibility.experiment.trials import combine, score
from credflow.papers.credibility.methods import certified, mira, paper_search
from credflow.papers.credibility.task import hide_labels, label_graph

TAUS = [0.8, 0.82, 0.85, 0.9]


def _run_experiment(corpus, draws, sample_size, budget=None, votes="both"):
    """Call the library as the workflow's rules do. Our certified method runs only if it is given a budget."""
    labelled = label_graph(corpus)
    grid = compute_grid(hide_labels(labelled), "prose", [0, 2], 81, 4, 8, 0, votes)
    task, budgets = hide_labels(labelled, grid), [budget // 2, budget] if budget else []
    searcher = Searcher(task, TAUS, 0.9, budgets, sample_size, 2000)
    methods = [
        paper_search.select(task, searcher, draws, 0),
        mira.select(task, searcher, draws, 0, mira_labels=50),
    ]
    if budget:
        methods.append(certified.select(task, TAUS, 0.9, draws, budget, budgets, draws, 0.9, 0))
    trials = combine([score(labelled, method, TAUS, draws) for method in methods])
    measured = gather(labelled, grid, trials, votes, sample_size)
    return SimpleNamespace(labelled=labelled, grid=grid, trials=trials, measured=measured)


@pytest.fixture(scope="session")
def run_experiment():
    return _run_experiment


@pytest.fixture(scope="session")
def forum_experiment():
    """The search and both baselines on a small simulated forum, with the default number of label draws."""
    return _run_experiment(simulate_forum(0.06, seed=0), draws=50, sample_size=100)
