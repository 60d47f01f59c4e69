"""Compare PU learners per flaw by repeated outer cross-validation, with paired intervals over articles."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from credflow.articles.schema import COUNT_FEATURES, FLAWS
from credflow.errors import InputError
from credflow.flaws.metrics import influences, margin, placements
from credflow.flaws.pu.first_stage import NoReliableNegativesError
from credflow.flaws.sampling import at_most, deal_folds, shortage

# At most this many articles are compared per flaw. A simulated corpus scales them, down to the least share.
MAX_TAGGED, MAX_UNTAGGED, _LEAST_SHARE = 1000, 10_000, 0.1
_ESTIMATES = ["auc", "low", "high", "gain", "gain_low", "gain_high"]
COLUMNS = ["flaw", "method", "tagged", "untagged", *_ESTIMATES, "note"]


@dataclass(frozen=True)
class Learner:
    features: list[str]
    make: Callable[[int], Any]
    """Takes a seed, and returns an unfitted estimator that has a `decision_function`."""


def credflow_learner(method: str, features: list[str], **settings: object) -> Learner:
    from credflow.flaws.classifier import PUClassifier  # Summarising needs no scikit-learn.

    counts = np.isin(features, COUNT_FEATURES)
    return Learner(
        features, lambda seed: PUClassifier(method, counts=counts, random_state=seed).set_params(**settings)
    )


@dataclass(frozen=True)
class Outcome:
    """One flaw's articles, and each learner's placement values for them, averaged over the repeats."""

    y: np.ndarray
    groups: np.ndarray
    shares: dict[str, np.ndarray]


Outcomes = dict[str, Outcome | str]  # The key is the flaw. A string says why it has no outcome.


def _cross_validate(
    rows: pd.DataFrame, flaw: str, learners: Mapping[str, Learner], folds: int, repeats: int, rng: Generator
) -> Outcome | str:
    """Return the outcome, or the reason that there is none."""
    y, groups = rows[flaw].to_numpy(), rows["group"].to_numpy()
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
                # Scores are ranked within the fold, because two folds' models need not share a scale.
                scores = model.decision_function(values[name][held])
                shares[name][held] += placements(y[held], scores) / repeats
    return Outcome(y, groups, shares)


def _summarise(flaw: str, outcomes: list[Outcome]) -> list[dict[str, object]]:
    """Return each learner's AUC and gain, averaged over flaws that may share articles."""
    groups = np.concatenate([outcome.groups for outcome in outcomes])
    estimates = {}
    for name in outcomes[0].shares:
        aucs, parts = zip(*(influences(outcome.y, outcome.shares[name]) for outcome in outcomes), strict=True)
        estimates[name] = np.mean(aucs), np.concatenate(parts) / len(outcomes)
    paper_auc, paper_influence = next(iter(estimates.values()))
    sizes = [round(np.mean([np.sum(outcome.y == kind) for outcome in outcomes])) for kind in (True, False)]
    rows = []
    for name, (auc, influence) in estimates.items():
        gain = auc - paper_auc
        half, paired_half = margin(influence, groups), margin(influence - paper_influence, groups)
        numbers = [auc, max(auc - half, 0), min(auc + half, 1), gain, gain - paired_half, gain + paired_half]
        rows.append(dict(zip(COLUMNS, [flaw, name, *sizes, *numbers, "compared"], strict=True)))
    return rows


def cross_validate(
    table: pd.DataFrame,
    learners: Mapping[str, Learner],
    flaws: Collection[str],
    folds: int,
    repeats: int,
    seed: int,
    scale: float = 1.0,
) -> Outcomes:
    """Cross-validate each flaw. Its folds depend on neither `learners` nor `flaws`, so separate calls are paired."""
    share, outcomes = min(max(scale, _LEAST_SHARE), 1.0), {}
    for flaw, rng in zip(FLAWS, np.random.default_rng(seed).spawn(len(FLAWS)), strict=True):
        if flaw not in flaws:
            continue
        tagged = at_most(np.flatnonzero(table[flaw]), round(share * MAX_TAGGED), rng)
        untagged = at_most(np.flatnonzero(table["untagged"]), round(share * MAX_UNTAGGED), rng)
        rows = table.iloc[np.concatenate([tagged, untagged])]
        outcomes[FLAWS[flaw]] = _cross_validate(rows, flaw, learners, folds, repeats, rng)
    return outcomes


def summarise(outcomes: Sequence[Outcomes]) -> pd.DataFrame:
    """Return a row per flaw and learner, then the mean over flaws. Gains are over the first learner.

    A flaw that cannot be compared has one row, whose `note` says why.
    """
    rows: list[dict[str, object]] = []
    compared = []
    for flaw in outcomes[0]:
        parts = [part for by_flaw in outcomes if isinstance(part := by_flaw[flaw], Outcome)]
        if reasons := [part for by_flaw in outcomes if isinstance(part := by_flaw[flaw], str)]:
            rows.append({"flaw": flaw, "note": reasons[0]})
            continue
        shares = {name: values for part in parts for name, values in part.shares.items()}
        if len(shares) < sum(len(part.shares) for part in parts):
            raise InputError(f"two learners share a name, among: {'; '.join(shares)}")
        compared.append(replace(parts[0], shares=shares))
        rows += _summarise(flaw, compared[-1:])
    if compared:
        rows += _summarise("Mean", compared)
    return pd.DataFrame(rows, columns=COLUMNS).astype({"tagged": "Int64", "untagged": "Int64"})
