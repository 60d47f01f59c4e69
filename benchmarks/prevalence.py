"""The estimated share of unlabelled rows that are positive, against pulearn's estimators and the truth."""

import side_by_side  # isort: skip

import warnings

import numpy as np
import pandas as pd
import pulearn
from flaw_data import read_training
from sklearn.model_selection import cross_val_predict

from credflow import PUClassifier
from credflow.flaws.model.members import Model, fit_member
from credflow.flaws.pu.ranks import Ranks
from credflow.flaws.report.held_out import estimate_prevalence
from credflow.papers.flaws.corpora.public import dang_ignat_sources

PEERS = {"histogram match": pulearn.HistogramMatchPriorEstimator, "SCAR EM": pulearn.ScarEMPriorEstimator}


def estimates(X, y, scores):
    """pulearn estimates the share of positives among all rows, so the labelled ones are taken off."""
    peers = {
        name: (peer().estimate(X, y.astype(int)).pi - y.mean()) / (1 - y.mean())
        for name, peer in PEERS.items()
    }
    return {"credflow": estimate_prevalence(scores[y], scores[~y])[0]} | peers


arguments = side_by_side.parser(__doc__).parse_args()
warnings.simplefilter("ignore")
rows, rng = [], np.random.default_rng(0)
for distance in (2, 3, 4):
    for share in (0.02, 0.1, 0.3):
        for labelled in (40, 400):
            y = np.arange(4000 + labelled) < labelled
            truth = y | (rng.random(len(y)) < share)
            X = rng.standard_normal((len(y), 10)) + truth[:, None] * distance / 10**0.5
            scores = cross_val_predict(
                PUClassifier(n_estimators=100, random_state=0), X, y, method="decision_function"
            )
            errors = {name: abs(value - truth[~y].mean()) for name, value in estimates(X, y, scores).items()}
            rows.append({"distance between the classes": distance} | errors)
simulated = pd.DataFrame(rows).groupby("distance between the classes").mean()
print("Simulated Gaussian classes with labels at random: mean absolute error of the share.")
print(simulated.round(3).to_string())

training, features, _ = read_training(dang_ignat_sources(arguments.data_dir))
by_rule = {
    "unreferenced": features[["citations", "sources", "source_list_items"]].sum(axis=1) == 0,
    "empty_section": features["empty_sections"] > 0,
}
member = fit_member(training, list(by_rule), 0)
log_odds = Model(list(by_rule), [member]).explain(
    training.features, training.terms, training.title_keys, member
)[0]
ranks, real = Ranks.fit(training.features).transform(training.features) - 0.5, {}
for (flaw, has_flaw), scores in zip(by_rule.items(), log_odds, strict=True):
    kept = training.labels[flaw] | training.untagged
    real[flaw] = {"by rule": has_flaw[training.untagged].mean()} | estimates(
        ranks[kept], training.labels[flaw][kept], scores[kept]
    )
print("Real articles, for the two flaws that a rule can count: the share of untagged articles.")
print(pd.DataFrame(real).T.round(3).to_string())
errors = simulated.mean()
side_by_side.finish(errors[list(PEERS)].min() / errors["credflow"], **errors.round(4).to_dict())
