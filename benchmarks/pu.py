"""Our learners against pulearn and the paper's method: held-out AUC and time, on the same features and folds.

The worklist's learner reads the tags of all flaws at once. Every other method sees one flaw's at a time.
"""

import side_by_side  # isort: skip

import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pulearn
from flaw_data import read_training, subset
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import QuantileTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from credflow import PUClassifier
from credflow.articles.features.terms import unpack
from credflow.articles.schema import ALL_FEATURES, FEATURES, FLAWS
from credflow.flaws.metrics import influences, margin, placements
from credflow.flaws.model.learner import fit_learner
from credflow.flaws.model.members import common_terms
from credflow.flaws.model.training_data import MIN_TAGGED
from credflow.flaws.pu.ranks import Ranks
from credflow.flaws.sampling import deal_folds
from credflow.papers.flaws.comparison import Learner, credflow_learner
from credflow.papers.flaws.corpora.public import dang_ignat_sources

TREES = PUClassifier().n_estimators
FOLDS = 5
SHARED, ALONE, PAPER = "the worklist's learner", "PUClassifier", "the paper's method, 73 features"
YEARS = ["latest_year", "median_year", "language_links"]
TOPICS = [name for name in ALL_FEATURES if name.startswith("about_")]
BLIND = "the worklist's learner without terms, topics and years"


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
        rows, bag = self.ranks.transform(X) - 0.5, min(int(y.sum()), int((y == 0).sum()) // 3)
        # With few positives, Elkan and Noto's hold-out may leave c at 0. A user would draw another.
        for seed in range(self.seed, self.seed + 20):
            with suppress(ValueError):
                self.model = self.make(bag, seed).fit(rows, y)
                break
        else:
            raise SystemExit("a peer could not be fitted with any of 20 seeds")
        return self

    def decision_function(self, X):
        ranks = self.ranks.transform(X) - 0.5
        has_margins = isinstance(getattr(self.model, "estimator", None), SVC)
        return self.model.decision_function(ranks) if has_margins else self.model.predict_proba(ranks)[:, 1]


def one_at_a_time(learner):
    columns = [ALL_FEATURES.index(name) for name in learner.features]

    def scores(training, held_out, flaws, seed):
        for flaw in flaws:
            rows = training.labels[flaw] | training.untagged
            model = learner.make(seed).fit(
                training.features[rows][:, columns], training.labels[flaw][rows].astype(int)
            )
            yield model.decision_function(held_out.features[:, columns])

    return scores


def all_at_once(features, with_terms=True):
    columns = [ALL_FEATURES.index(name) for name in features]

    def scores(training, held_out, flaws, seed):
        ranks, bits = Ranks.fit(training.features[:, columns]), common_terms(training.terms)
        inputs, held_inputs = (
            (ranks.transform(rows.features[:, columns]), unpack(rows.terms, bits if with_terms else bits[:0]))
            for rows in (training, held_out)
        )
        labels = {name: y for name, y in training.labels.items() if y.sum() >= MIN_TAGGED}
        learner = fit_learner(*inputs, labels, training.untagged, training.typical, flaws, [seed])
        return (log_odds for log_odds, _ in learner.explain(*held_inputs, flaws))

    return scores


def cross_validate(training, flaws, methods, strata):
    """Each method's placements by flaw, within folds and also within folds and strata; and its seconds."""
    rarest_first = np.column_stack(sorted((training.labels[flaw] for flaw in flaws), key=np.sum))
    folds = deal_folds(rarest_first, training.groups, FOLDS, np.random.default_rng(arguments.seed))
    shares = {name: np.full((2, len(flaws), len(folds)), np.nan) for name in methods}
    seconds = Counter()
    for fold in range(FOLDS):
        held, rest = np.flatnonzero(folds == fold), subset(training, folds != fold)
        for name, method in methods.items():
            start = time.process_time()
            scores = list(method(rest, subset(training, held), flaws, fold))
            seconds[name] += time.process_time() - start
            for place, flaw in enumerate(flaws):
                y = training.labels[flaw][held]
                for kind, cells in enumerate([np.zeros(len(held)), strata[held]]):
                    for cell in np.unique(cells[y]):
                        rows = (cells == cell) & (y | training.untagged[held])
                        if not y[rows].all():
                            shares[name][kind, place, held[rows]] = placements(y[rows], scores[place][rows])
    return shares, seconds


def report(training, features, flaws, methods):
    # Compared within a stratum, two articles share their topics and roughly their latest year.
    strata = features[TOPICS[:6]].assign(year=pd.qcut(features["latest_year"], 4, duplicates="drop"))
    shares, seconds = cross_validate(
        training, flaws, methods, strata.groupby(list(strata)).ngroup().to_numpy()
    )
    Y = np.array([training.labels[flaw] for flaw in flaws])

    def mean_auc(placed):
        return np.mean([np.nanmean(own[y]) for own, y in zip(placed, Y, strict=True)])

    def influence(placed):
        total = np.zeros(Y.shape[1])
        for own, y in zip(placed, Y, strict=True):
            rows = ~np.isnan(own)
            total[rows] += influences(y[rows], own[rows])[1] / len(Y)
        return total

    table = pd.DataFrame(
        {
            name: {
                "AUC": mean_auc(placed),
                "behind": mean_auc(shares[SHARED][0]) - mean_auc(placed),
                "+-": margin(influence(shares[SHARED][0]) - influence(placed), training.groups),
                "error/paper": (1 - mean_auc(placed)) / (1 - mean_auc(shares[PAPER][0])),
                "within strata": mean_auc(stratified),
                "seconds": seconds[name],
            }
            for name, (placed, stratified) in shares.items()
        }
    ).T
    print(table.round(3).to_string())
    return table


options = side_by_side.parser(__doc__)
options.add_argument("--other", type=Path, help="default: wikipedia/country-music.tar.gz in the data folder")
options.add_argument("--seed", type=int, default=0, help="of the folds")
options.add_argument(
    "--no-peers", action="store_true", help="leave out pulearn, which takes most of the time"
)
arguments = options.parse_args()
methods = {
    SHARED: all_at_once(ALL_FEATURES),
    BLIND: all_at_once([name for name in ALL_FEATURES if name not in TOPICS + YEARS], with_terms=False),
    ALONE: one_at_a_time(credflow_learner("ensemble", ALL_FEATURES)),
    "PUClassifier, 73 features": one_at_a_time(credflow_learner("ensemble", FEATURES)),
    PAPER: one_at_a_time(credflow_learner("two_stage", FEATURES)),
    "the paper's method, 73 features, C tuned too": one_at_a_time(
        credflow_learner("two_stage", FEATURES, C=2.0 ** np.arange(-1, 16, 4))
    ),
    "the paper's method, all features": one_at_a_time(credflow_learner("two_stage", ALL_FEATURES)),
    "the 2014 variant, 73 features": one_at_a_time(credflow_learner("two_stage_2014", FEATURES)),
}
training, features, _ = read_training(dang_ignat_sources(arguments.data_dir))
for method in methods.values():  # Compile.
    list(method(subset(training, slice(3000)), subset(training, slice(1)), ["refimprove"], 0))
peers = {
    name: one_at_a_time(Learner(ALL_FEATURES, lambda seed, make=make: Peer(make, seed)))
    for name, make in PEERS.items()
    if not arguments.no_peers
}
warnings.filterwarnings("ignore", module="pulearn")

print("The Dang and Ignat articles: means over the ten flaws. +- is half the 95% interval of `behind`.")
table = report(training, features, list(FLAWS), methods | peers)

other = arguments.other or arguments.data_dir / "wikipedia" / "country-music.tar.gz"
if other.exists():
    print(f"{other.name}, one topic at one date: Refimprove, with its BLP variant.")
    training, features, _ = read_training(other)
    report(training, features, ["refimprove"], methods | peers)

best = table["AUC"][list(peers) or [PAPER]].idxmax()
side_by_side.finish(
    table["seconds"][best] / table["seconds"][SHARED],
    auc=round(table["AUC"][SHARED], 4),
    classifier_auc=round(table["AUC"][ALONE], 4),
    peer=best,
    peer_auc=round(table["AUC"][best], 4),
    paper_auc=round(table["AUC"][PAPER], 4),
    error_over_paper=round(table["error/paper"][SHARED], 3),
)
