"""Compare PU learners per flaw by repeated outer cross-validation, with paired intervals over articles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator

from credflow.articles.schema import COUNT_FEATURES, EXTRA_FEATURES, FEATURES, FLAWS
from credflow.flaws.auc import deal_folds, influences, margin, placements, shortage
from credflow.flaws.classifier import PUClassifier
from credflow.flaws.ensemble import at_most
from credflow.flaws.two_stage import NoReliableNegativesError

# Articles compared per flaw. A simulated corpus shrinks these with its scale, down to the least share.
MAX_TAGGED, MAX_UNTAGGED, _LEAST_SHARE = 1000, 10_000, 0.1
MEAN = "Mean"
COLUMNS = [
    "flaw",
    "method",
    "tagged",
    "untagged",
    "auc",
    "low",
    "high",
    "gain",
    "gain_low",
    "gain_high",
    "note",
]


@dataclass(frozen=True)
class Learner:
    features: list[str]
    make: Callable[[int], BaseEstimator]
    """From a seed to an unfitted estimator with a `decision_function`."""


def credflow_learner(method: str, features: list[str], **settings: object) -> Learner:
    counts = np.isin(features, COUNT_FEATURES)
    return Learner(
        features, lambda seed: PUClassifier(method, counts=counts, random_state=seed).set_params(**settings)
    )


def standard_learners() -> dict[str, Learner]:
    """The first is the one that gains are measured from."""
    return {
        "paper, 2012": credflow_learner("two_stage", FEATURES),
        "authors' variant, 2014": credflow_learner("two_stage_2014", FEATURES),
        "ensemble, 73 features": credflow_learner("ensemble", FEATURES),
        "ensemble, all features": credflow_learner("ensemble", FEATURES + EXTRA_FEATURES),
    }


@dataclass(frozen=True)
class Outcome:
    """One flaw's articles, and each learner's placement values for them, averaged over the repeats."""

    y: np.ndarray
    groups: np.ndarray
    shares: dict[str, np.ndarray]


def _cross_validate(
    rows: pd.DataFrame,
    y: np.ndarray,
    learners: Mapping[str, Learner],
    folds: int,
    repeats: int,
    rng: np.random.Generator,
) -> Outcome | str:
    """The outcome, or the reason that there is none."""
    groups = rows["group"].to_numpy()
    if reason := shortage(y, groups, folds):
        return reason
    values = {name: rows[learner.features].to_numpy(float) for name, learner in learners.items()}
    shares = {name: np.zeros(len(y)) for name in learners}
    for _ in range(repeats):
        fold_of_row = deal_folds(y, groups, folds, rng)
        for fold, seed in enumerate(rng.integers(2**31, size=folds).tolist()):
            held = fold_of_row == fold
            for name, learner in learners.items():
                try:
                    model = learner.make(seed).fit(values[name][~held], y[~held].astype(int))
                except NoReliableNegativesError as error:
                    return f"{name}: {error}"
                # Ranked within the fold, because two folds' models need not share a scale.
                scores = model.decision_function(values[name][held])
                shares[name][held] += placements(y[held], scores) / repeats
    return Outcome(y, groups, shares)


def _summarise(flaw: str, outcomes: list[Outcome]) -> list[dict[str, object]]:
    """Each learner's AUC and gain, averaged over flaws that may share articles."""
    groups = np.concatenate([outcome.groups for outcome in outcomes])
    estimates = {}
    for name in outcomes[0].shares:
        aucs, parts = zip(*(influences(outcome.y, outcome.shares[name]) for outcome in outcomes), strict=True)
        estimates[name] = np.mean(aucs), np.concatenate(parts) / len(outcomes)
    paper_auc, paper_influence = next(iter(estimates.values()))
    sizes = [round(np.mean([np.sum(outcome.y == kind) for outcome in outcomes])) for kind in (True, False)]
    rows = []
    for name, (auc, influence) in estimates.items():
        gain, half, paired_half = (
            auc - paper_auc,
            margin(influence, groups),
            margin(influence - paper_influence, groups),
        )
        numbers = [auc, max(auc - half, 0), min(auc + half, 1), gain, gain - paired_half, gain + paired_half]
        rows.append(dict(zip(COLUMNS, [flaw, name, *sizes, *numbers, "compared"], strict=True)))
    return rows


def compare_learners(
    table: pd.DataFrame,
    learners: Mapping[str, Learner],
    *,
    folds: int,
    repeats: int,
    seed: int,
    max_tagged: int,
    max_untagged: int,
    workers: int = 1,
) -> pd.DataFrame:
    """A row per flaw and learner, then the mean over flaws. A flaw that cannot be compared has one row, whose
    `note` says why. Every learner gets the same folds, and the result does not depend on `workers`."""
    tasks = []
    for flaw, rng in zip(FLAWS, np.random.default_rng(seed).spawn(len(FLAWS)), strict=True):
        tagged = at_most(np.flatnonzero(table[flaw]), max_tagged, rng)
        rows = table.iloc[
            np.concatenate([tagged, at_most(np.flatnonzero(table["untagged"]), max_untagged, rng)])
        ]
        tasks.append(delayed(_cross_validate)(rows, rows[flaw].to_numpy(), learners, folds, repeats, rng))
    outcomes = dict(zip(FLAWS.values(), Parallel(workers, prefer="threads")(tasks), strict=True))
    numbers: list[dict[str, object]] = []
    for flaw, outcome in outcomes.items():
        if isinstance(outcome, str):
            numbers.append({"flaw": flaw, "note": outcome})
        else:
            numbers += _summarise(flaw, [outcome])
    if compared := [outcome for outcome in outcomes.values() if isinstance(outcome, Outcome)]:
        numbers += _summarise(MEAN, compared)
    return pd.DataFrame(numbers, columns=COLUMNS).astype({"tagged": "Int64", "untagged": "Int64"})


def standard_comparison(
    articles: str, comparison_folds: int, comparison_repeats: int, seed: int, workers: int, scale: float = 1.0
) -> pd.DataFrame:
    """The workflow's comparison, on an article table in a Parquet file."""
    share = min(max(scale, _LEAST_SHARE), 1.0)
    return compare_learners(
        pd.read_parquet(articles),
        standard_learners(),
        folds=comparison_folds,
        repeats=comparison_repeats,
        seed=seed,
        max_tagged=round(MAX_TAGGED * share),
        max_untagged=round(MAX_UNTAGGED * share),
        workers=workers,
    )
