"""PUClassifier against pulearn and the paper's method: held-out AUC and time, on the same features and folds."""

import side_by_side  # isort: skip

import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pulearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import QuantileTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from credflow import PUClassifier
from credflow.articles.corpus import read_articles
from credflow.articles.schema import EXTRA_FEATURES, FEATURES
from credflow.papers.flaws.comparison import MEAN, Learner, compare_learners, credflow_learner
from credflow.papers.flaws.corpora.public import dang_ignat_sources

ALL_FEATURES = FEATURES + EXTRA_FEATURES
TREES = PUClassifier().n_estimators
OURS, PAPER = "credflow's default", "the paper's method, 73 features"
seconds = Counter()


def bagging(base, count, per_positive):
    def make(positives, seed):
        size = per_positive * positives
        return pulearn.BaggingPuClassifier(base, count, max_samples=size, oob_score=False, random_state=seed)

    return make


def elkan_noto(base):
    return lambda _, seed: pulearn.ElkanotoPuClassifier(base, hold_out_ratio=0.2, random_state=seed)


# pulearn leaves the base model and its settings to the user, so these include the ones that serve us best.
PEERS = {
    "bagged trees": bagging(DecisionTreeClassifier(max_features=0.3), TREES, 1),
    "bagged extra trees": bagging(ExtraTreeClassifier(max_features=0.3), TREES, 3),
    "bagged regressions": bagging(LogisticRegression(C=0.3, max_iter=1000), 30, 3),
    "bagged SVMs": bagging(SVC(class_weight="balanced"), 10, 3),
    "Elkan-Noto, forest": elkan_noto(RandomForestClassifier(100, min_samples_leaf=5, random_state=0)),
    "Elkan-Noto, regression": elkan_noto(LogisticRegression(C=0.02, class_weight="balanced", max_iter=1000)),
    "non-negative PU": lambda _, seed: pulearn.NNPUClassifier(
        prior=0.3, max_iter=300, learning_rate=0.1, random_state=seed
    ),
}


class Peer:
    """A pulearn model on rank-scaled features."""

    def __init__(self, make, seed):
        self.make, self.seed = make, seed

    def fit(self, X, y):
        self.ranks = QuantileTransformer(n_quantiles=256).fit(X)
        self.model = self.make(min(int(y.sum()), int((y == 0).sum()) // 3), self.seed).fit(
            self.ranks.transform(X) - 0.5, y
        )
        return self

    def decision_function(self, X):
        ranks = self.ranks.transform(X) - 0.5
        has_margins = isinstance(getattr(self.model, "estimator", None), SVC)
        return self.model.decision_function(ranks) if has_margins else self.model.predict_proba(ranks)[:, 1]


class Timed:
    def __init__(self, name, model):
        self.name, self.model = name, model

    def _run(self, work):
        result, elapsed = side_by_side.timed(work)
        seconds[self.name] += elapsed
        return result

    def fit(self, X, y):
        self._run(lambda: self.model.fit(X, y))
        return self

    def decision_function(self, X):
        return self._run(lambda: self.model.decision_function(X))


def with_clock(name, learner):
    return Learner(learner.features, lambda seed: Timed(name, learner.make(seed)))


options = side_by_side.parser(__doc__)
options.add_argument("--table", help="an article table in Parquet, instead of reading the sample")
arguments = options.parse_args()
if arguments.table:
    table = pd.read_parquet(arguments.table)
else:
    table, _ = read_articles(dang_ignat_sources(arguments.data_dir), tagged_per_flaw=1000, untagged=4000)

learners = {
    OURS: credflow_learner("ensemble", ALL_FEATURES),
    "credflow's default, 73 features": credflow_learner("ensemble", FEATURES),
    PAPER: credflow_learner("two_stage", FEATURES),
    "the paper's method, 73 features, C tuned too": credflow_learner(
        "two_stage", FEATURES, C=2.0 ** np.arange(-1, 16, 4)
    ),
    "the paper's method, all features": credflow_learner("two_stage", ALL_FEATURES),
}
for learner in learners.values():  # Compile.
    learner.make(0).fit(table[learner.features][:200].to_numpy(), np.arange(200) < 40).predict(
        table[learner.features][:1].to_numpy()
    )
learners |= {
    name: Learner(ALL_FEATURES, lambda seed, make=make: Peer(make, seed)) for name, make in PEERS.items()
}
warnings.filterwarnings("ignore", module="pulearn")
numbers = compare_learners(
    table,
    {name: with_clock(name, learner) for name, learner in learners.items()},
    folds=3,
    repeats=1,
    seed=0,
    max_tagged=1000,
    max_untagged=4000,
)
means = numbers[numbers["flaw"] == MEAN].set_index("method")[["auc", "gain", "gain_low", "gain_high"]]
print("Mean over flaws; gains are paired, from credflow's default.")
print(means.assign(seconds=pd.Series(seconds)).round(4).to_string())

auc = means["auc"].round(4)
best = auc[list(PEERS)].idxmax()
if auc[OURS] < max(auc[best], auc[PAPER] + 0.04):
    raise SystemExit("the default is behind pulearn's best, or less than 0.04 ahead of the paper's method")
side_by_side.finish(
    seconds[best] / seconds[OURS],
    auc=auc[OURS],
    peer=best,
    peer_auc=auc[best],
    paper_auc=auc[PAPER],
    error_over_paper=round((1 - auc[OURS]) / (1 - auc[PAPER]), 3),
)
