"""The claims on the true precision of the output: the title's guarantee, and Figure 5."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from credflow.papers.credibility.claims.measured import Measured
from credflow.papers.credibility.claims.planting import draws_around, in_one_case, variation
from credflow.papers.credibility.experiment.outputs import Outputs
from credflow.papers.credibility.methods import CERTIFIED, PAPER_SEARCH
from credflow.papers.credibility.published import CONFIDENCE, NEGLIGIBLE, TAU_RANGE
from credflow.papers.intervals import clustered_share_interval, largest_mean_interval
from credflow.papers.verdicts import EXTRA, FAILS, SHORT, Claim, Control, Estimate, UntestableError

RISK = round(1 - CONFIDENCE, 6)
NEAR = 0.05  # the largest mean distance from τ that counts as near
CLOSE = 0.025  # the mean distance in a world where precision is near τ


def _returning(measured: Measured, method: str) -> Outputs:
    """Return a method's outputs at the thresholds where it returns something."""
    runs = measured.of(method, *TAU_RANGE)
    if not runs.returns_something.any():
        raise UntestableError("The method returns almost nothing at every threshold.")
    return runs.where(runs.returns_something)


def _estimated(measured: Measured, method: str) -> Outputs:
    """Return a method's outputs at the thresholds where most of them could miss τ."""
    runs = _returning(measured, method)
    if method == PAPER_SEARCH:  # It judges a set by one sample, even where it has labelled more of that set.
        at_risk = runs.size > measured.sample_size
    else:  # With credit for labels, only the unlabelled statements of an output can be false.
        at_risk = runs.unlabelled > (1 - runs.taus) * runs.size
    estimated = at_risk.mean(axis=0) >= 0.5
    if not estimated.any():
        raise UntestableError("So much of each output is labelled that it cannot miss τ.")
    return runs.where(estimated)


def _with_precision(measured: Measured, method: str, runs: Outputs, precision: np.ndarray) -> Measured:
    """Plant counts of true statements, so that the claim still has to compute the precision from them."""
    return replace(measured, outputs={method: replace(runs, true=np.minimum(precision, 1) * runs.size)})


def measure_misses(measured: Measured, method: str, by: float) -> Estimate:
    """Estimate the share of outputs more than `by` below τ. The outputs of one label draw form a cluster."""
    runs = _estimated(measured, method)
    shortfall = runs.taus - runs.precision
    misses, returned = (shortfall > by + 1e-12).sum(axis=1), (runs.size > 0).sum(axis=1)
    facts = {"misses": misses.sum(), "outputs": returned.sum(), "worst": max(np.nanmax(shortfall), 0)}
    facts["sample_size"] = measured.sample_size
    return Estimate(*clustered_share_interval(misses, returned), facts=facts)


def plant_misses(
    measured: Measured, rate: float, rng: np.random.Generator, method: str, by: float
) -> Iterator[Measured]:
    """Draw normal precisions that miss at `rate`, with the corpus's spread and correlation between thresholds."""
    runs = _estimated(measured, method)
    spread = np.maximum(np.nanstd(runs.precision, axis=0), 1e-3)
    standard = np.nan_to_num(runs.precision - np.nanmean(runs.precision, axis=0)) / spread
    draws, thresholds = standard.shape
    correlation = np.clip((standard.mean(axis=1).var() * thresholds - 1) / max(thresholds - 1, 1), 0, 1)
    while True:
        shared, own = rng.normal(size=(draws, 1)), rng.normal(size=(draws, thresholds))
        noise = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
        yield _with_precision(measured, method, runs, runs.taus - by + spread * (noise - ndtri(rate)))


def measure_distance(measured: Measured) -> Estimate:
    runs = _returning(measured, PAPER_SEARCH)
    distance = np.abs(runs.precision - runs.taus)
    worst = runs.taus[np.nanmean(distance, axis=0).argmax()]
    return Estimate(*largest_mean_interval(distance), facts={"tau": worst})


def plant_distance(measured: Measured, mean: float, rng: np.random.Generator) -> Iterator[Measured]:
    runs = _returning(measured, PAPER_SEARCH)
    noise = variation(np.nan_to_num(np.abs(runs.precision - runs.taus)), runs.returns_something)
    while True:
        distance = draws_around(in_one_case(mean, CLOSE, len(noise), rng), noise, len(runs.size), rng)
        yield _with_precision(measured, PAPER_SEARCH, runs, runs.taus - distance)


def _rarely_misses(source: str, claim: str, reported: str, method: str, by: float, **rest: Any) -> Claim:
    below = f"more than {by} below τ" if by else "below τ"
    counted = f"{{misses}} of {{outputs}} outputs are {below}, and the largest shortfall is {{worst:.3f}}."
    cause = " The search leaves no margin for the error of its samples of {sample_size:,}."
    return Claim(
        source,
        claim,
        reported,
        f"the share of outputs {below}",
        partial(measure_misses, method=method, by=by),
        at_most=RISK,
        control=Control(partial(plant_misses, method=method, by=by), true=0.005, false=0.3),
        why=dict.fromkeys(SHORT, counted) | ({FAILS: counted + cause} if method == PAPER_SEARCH else {}),
        **rest,
    )


CLAIMS = [
    _rarely_misses(
        "Title",
        "The search guarantees its precision",
        f"at {CONFIDENCE:.0%} confidence",
        PAPER_SEARCH,
        by=0,
        id="guarantee",
        artifact="guarantee",
        says=f"The output has a precision of at least τ. Estimates are made at {CONFIDENCE:.0%} confidence.",
    ),
    _rarely_misses(
        "Figure 5",
        "Any shortfall in precision is negligible",
        f"under {NEGLIGIBLE}",
        PAPER_SEARCH,
        by=NEGLIGIBLE,
        id="shortfall_negligible",
        artifact="calibration",
        says=f"Where precision is below the threshold, the difference is negligible: under {NEGLIGIBLE}.",
    ),
    Claim(
        "Figure 5",
        "Precision stays near the threshold",
        "near",
        "the mean distance of an output's precision from τ, at the worst threshold,",
        measure_distance,
        at_most=NEAR,
        id="precision_near_tau",
        artifact="calibration",
        control=Control(plant_distance, true=CLOSE, false=0.1),
        says=f"From τ = {TAU_RANGE[0]} to {TAU_RANGE[1]}, the precision of the output is near the identity line.",
        why=dict.fromkeys(SHORT, "The mean distance is largest at τ = {tau:g}, where it is {value:.3f}."),
    ),
    _rarely_misses(
        "Ours",
        "Our certified method guarantees its precision",
        "not measured",
        CERTIFIED,
        by=0,
        id="certified_guarantee",
        artifact="guarantee",
        kind=EXTRA,
        says="This method is not in the paper. It is judged by the same rule, with credit for its labels.",
    ),
]
