"""Section 4.3: guidance by Eq. 5 makes an estimate more accurate, and the order of importance keeps it so."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from credflow.papers.credibility.claims.calibration import NEAR
from credflow.papers.credibility.claims.planting import STRICTLY, distance, resample, standard_error
from credflow.papers.credibility.experiment.diagnosis import Diagnosis
from credflow.papers.credibility.experiment.outputs import percentile_interval, resampled_ratios
from credflow.papers.credibility.experiment.sampling import BY_IMPORTANCE, GUIDED, RANDOM
from credflow.papers.intervals import mean_interval
from credflow.papers.verdicts import (
    AS_PRINTED,
    ERROR,
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    Claim,
    Estimate,
    UntestableError,
)


def _mean_errors(diagnosis: Diagnosis, sampling: str) -> np.ndarray:
    """By label draw."""
    if not diagnosis.errors[RANDOM].size:
        raise UntestableError(
            "No output is twice the size of a sample, so every way of sampling labels most of it."
        )
    if not diagnosis.errors[RANDOM].any():
        raise UntestableError("A random sample makes no error here.")
    return np.abs(diagnosis.errors[sampling]).mean(axis=1)


def measure_guided_error(diagnosis: Diagnosis) -> Estimate:
    guided, random = _mean_errors(diagnosis, GUIDED), _mean_errors(diagnosis, RANDOM)
    facts = {"guided": guided.mean(), "random": random.mean(), "bias": diagnosis.errors[GUIDED].mean()}
    low, high = percentile_interval(resampled_ratios(guided, random))
    return Estimate(guided.sum() / random.sum(), low, high, facts=facts)


def measure_importance_error(diagnosis: Diagnosis) -> Estimate:
    errors = _mean_errors(diagnosis, BY_IMPORTANCE)
    facts = {
        "random": _mean_errors(diagnosis, RANDOM).mean(),
        "worst": np.abs(diagnosis.errors[BY_IMPORTANCE]).max(),
    }
    return Estimate(*mean_interval(errors), facts=facts)


def _errors_to_plant(diagnosis: Diagnosis, sampling: str, rng: np.random.Generator) -> np.ndarray:
    """By draw: the mean errors of random order and of `sampling`, each relative to its own mean."""
    try:
        errors = np.column_stack([_mean_errors(diagnosis, name) for name in (RANDOM, sampling)]) + 1e-9
    except UntestableError:
        errors = rng.lognormal(0, 0.25, (len(diagnosis.errors[RANDOM]), 2))
    return errors / errors.mean(axis=0)


def plant_guided_error(
    diagnosis: Diagnosis, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    errors = _errors_to_plant(diagnosis, GUIDED, rng)
    margin = distance(standard_error(errors[:, 1] - errors[:, 0]), 0.02, 0.3)
    while True:
        random, guided = np.hsplit(resample(rng, errors) * [1, np.exp(-margin if true else margin)], 2)
        yield {"diagnosis": replace(diagnosis, errors={RANDOM: random, GUIDED: guided})}


def plant_importance_error(
    diagnosis: Diagnosis, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    errors = _errors_to_plant(diagnosis, BY_IMPORTANCE, rng)
    margin = distance(standard_error(errors[:, 1]), 0.05, 0.5)
    while True:
        random, ordered = np.hsplit(
            NEAR * resample(rng, errors) * [1, np.exp(-margin if true else margin)], 2
        )
        yield {"diagnosis": replace(diagnosis, errors={RANDOM: random, BY_IMPORTANCE: ordered})}


_ERRORS = "A guided estimate is off by {guided:.3f} on average and a random one by {random:.3f}."
_ORDER = "A random order is off by {random:.3f}. The order of importance is off by up to {worst:.2f}."
CLAIMS = [
    Claim(
        "Section 4.3",
        "Sampling guided by Eq. 5 estimates precision more accurately",
        "more accurate",
        "the mean error of a guided estimate over that of a random one",
        measure_guided_error,
        at_most=1 - STRICTLY,
        id="guidance_more_accurate",
        control=plant_guided_error,
        says="The sampler is guided by the distribution of Eq. 5, which makes the estimate more accurate.",
        why={
            HOLDS: _ERRORS,
            INCONCLUSIVE: _ERRORS,
            FAILS: f"{_ERRORS} Guidance favours the statements that the model is surest of, so it is no uniform "
            "sample of the output. Its bias is {bias:+.3f}.",
        },
    ),
    Claim(
        AS_PRINTED,
        "Sampling in order of importance estimates precision accurately",
        "preserves the distribution",
        "the mean error of such an estimate",
        measure_importance_error,
        at_most=NEAR,
        id="importance_order_accurate",
        kind=ERROR,
        control=plant_importance_error,
        says="To reuse labels, a set's sample is its statements with the most users and posts. The paper says that "
        "this preserves the distribution of the data.",
        why={
            HOLDS: _ORDER,
            INCONCLUSIVE: _ORDER,
            FAILS: f"{_ORDER} The best supported statements are no random sample.",
        },
    ),
]
