"""Small corpora built so that the headline claims are true or false, and the whole experiment run on them.

The controls beside each claim test its rule at a corpus's own size. These also test everything before the rule:
the graph, Gibbs sampling, the search, the baseline and the scoring.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from credflow.papers.credibility.claims.measured import Measured, gather
from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.experiment.estimator import Searcher
from credflow.papers.credibility.experiment.grid import compute_grid
from credflow.papers.credibility.experiment.trials import combine, score
from credflow.papers.credibility.methods import mira, paper_search
from credflow.papers.credibility.task import hide_labels, label_graph

THRESHOLDS, DRAWS = [0.82, 0.9], 60
ON_PRECISION = ("guarantee", "shortfall_negligible", "precision_near_tau")
ON_SIZE = ("most_true_found", "beats_baseline", "six_times_baseline")


class World(NamedTuple):
    name: str
    build: Callable[[], Corpus]
    truths: dict[str, bool]  # by the id of a claim
    sample_size: int = 1500
    strength: float = 0  # Without coupling, the graph can return only whole tiers of `tiered_corpus`.


def tiered_corpus(*tiers: tuple[int, int], posts_tell: bool = False) -> Corpus:
    """Build tiers with falling numbers of votes, each given as its numbers of statements and of true ones.

    With `posts_tell`, the posts of true statements have more negation. The baseline can learn that, but the graph
    counts negation against a post.
    """
    truth = np.concatenate([np.arange(size) < true for size, true in tiers])
    votes = np.repeat(np.arange(len(tiers), 0, -1), [size for size, _ in tiers])
    statement = np.repeat(np.arange(len(truth)), votes)
    post = np.arange(len(statement))
    posts = pd.DataFrame({"post": post, "negation": 1.0 * (truth[statement] & posts_tell)})
    return Corpus(
        pd.DataFrame({"user": post, "post": post, "statement": statement}), pd.Series(truth), posts=posts
    )


def majority_corpus() -> Corpus:
    """Give every statement five users, of whom most are well thanked if it is true and few if it is false.

    The mean of the feature is 0.5 either way, so the baseline sees no difference between any two statements.
    """
    truth, user = np.arange(2000) < 1000, np.arange(10_000)
    thanks = np.where(truth[:, None], [0.625] * 4 + [0], [0.375] * 4 + [1]).ravel()
    mentions = pd.DataFrame({"user": user, "statement": user // 5})
    return Corpus(mentions, pd.Series(truth), pd.DataFrame({"user": user, "thanks": thanks}))


WORLDS = [
    # The top tier has precision 0.93, and the top two 0.85. Samples are large enough to tell both from τ.
    World(
        "precision just above τ",
        partial(tiered_corpus, (2000, 1860), (2000, 1540), (2000, 0)),
        dict.fromkeys(ON_PRECISION, True),
    ),
    # The top one, two and three tiers have 1, 0.87 and 0.79. A sample of 30 often accepts the last two wrongly.
    World(
        "precision just below τ",
        partial(tiered_corpus, (1000, 1000), (1000, 740), (1000, 630), (3000, 0)),
        dict.fromkeys(ON_PRECISION, False),
        sample_size=30,
    ),
    World("only the graph can see the truth", majority_corpus, dict.fromkeys(ON_SIZE, True), strength=8),
    World(
        "only the baseline can see most of it",
        partial(tiered_corpus, (300, 300), (5700, 2700), posts_tell=True),
        dict.fromkeys(ON_SIZE, False),
    ),
]


def run_experiment(world: World, seed: int) -> Measured:
    """Run the functions that the workflow's rules call, on the world's corpus."""
    labelled = label_graph(world.build())
    grid = compute_grid(
        hide_labels(labelled), "prose", [world.strength], 128, burn_in=4, sweeps=16, seed=seed
    )
    task = hide_labels(labelled, grid)
    searcher = Searcher(task, THRESHOLDS, THRESHOLDS[-1], [], world.sample_size, max_estimates=2000)
    methods = [
        paper_search.select(task, searcher, DRAWS, seed),
        mira.select(task, searcher, DRAWS, seed, mira_labels=50),
    ]
    trials = combine([score(labelled, method, THRESHOLDS, DRAWS) for method in methods])
    return gather(labelled, grid, trials, "both", world.sample_size)
