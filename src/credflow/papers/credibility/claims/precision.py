"""The measures and controls of the claims on true precision."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from credflow.papers.credibility.claims.planting import (
    distance,
    resample,
    sides,
    standard_error,
    with_noise_of,
)
from credflow.papers.credibility.experiment.outputs import ByMethod, Outputs, credited
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.credibility.published import CONFIDENCE
from credflow.papers.intervals import clustered_share_interval, largest_mean_interval, mean_interval
from credflow.papers.verdicts import Estimate, UntestableError

RISK = round(1 - CONFIDENCE, 6)
Span = tuple[float, float]  # of thresholds


def _of(outputs: ByMethod, method: str, span: Span) -> Outputs:
    if method not in outputs:
        raise UntestableError("The run lacks this method.")
    return outputs[method].between(*span)


def _estimated(outputs: ByMethod, method: str, span: Span, sample_size: int) -> Outputs:
    """The thresholds at which outputs are mostly larger than a sample. A smaller one is labelled in full."""
    runs, name = _of(outputs, method, span), method.removesuffix(credited(""))
    # Labels alone can make a credited output large, and cannot make it miss.
    plain = outputs.get(name, outputs[method]).between(*span)
    if not plain.works.any():
        raise UntestableError(f"Without credit for labels, the output of {name} is next to empty.")
    sampled = 2 * np.count_nonzero(runs.size > sample_size, axis=0) >= len(runs.size)
    sampled &= plain.works & (runs.labels.mean(axis=0) < runs.labelled)
    if not sampled.any():
        raise UntestableError("Its outputs are small enough to be labelled in full, so they cannot miss τ.")
    reachable = sampled & (runs.labelled_true < runs.taus * runs.labelled)
    if not reachable.any():
        raise UntestableError("The corpus as a whole already reaches τ.")
    return runs.where(reachable)


def _planted(runs: Outputs, precision: np.ndarray, sample_size: int) -> Outputs:
    """Outputs with this precision, from a corpus on which it has to be estimated."""
    size, labels = np.maximum(runs.size, sample_size + 1), np.minimum(runs.labels, runs.labelled - 1)
    most_true = int(runs.taus.min() * runs.labelled) - 1
    return replace(
        runs, size=size, precision=precision, labels=labels, labelled_true=min(runs.labelled_true, most_true)
    )


def measure_misses(outputs: ByMethod, sample_size: int, *, method: str, span: Span, by: float) -> Estimate:
    """The share of outputs more than `by` below their threshold. One draw's outputs share their labels."""
    runs = _estimated(outputs, method, span, sample_size)
    shortfall = runs.taus - runs.precision
    misses, returned = (shortfall > by + 1e-12).sum(axis=1), (runs.size > 0).sum(axis=1)
    facts = {
        "misses": misses.sum(),
        "outputs": returned.sum(),
        "worst": max(np.nanmax(shortfall), 0),
        "sample_size": sample_size,
    }
    return Estimate(*clustered_share_interval(misses, returned), facts=facts)


def plant_misses(
    outputs: ByMethod,
    sample_size: int,
    *,
    method: str,
    span: Span,
    by: float,
    true: bool,
    rng: np.random.Generator,
) -> Iterator[dict[str, Any]]:
    """Precision with the corpus's spread, and its correlation between thresholds, moved to a chosen miss rate."""
    runs = with_noise_of(_of(outputs, method, span), sample_size, rng)
    spread = np.maximum(runs.precision.std(axis=0), 1e-3)
    standard = (runs.precision - runs.precision.mean(axis=0)) / spread
    draws, thresholds = standard.shape
    # The variance of a draw's mean, from which follows the part of the noise that its outputs share.
    together = np.clip(standard.mean(axis=1).var(), 1 / thresholds, 1)
    shared = (together * thresholds - 1) / max(thresholds - 1, 1)
    margin = distance(np.sqrt(RISK * (1 - RISK) * together / draws), 0.05, 0.2)
    rate = max(RISK - margin, 0.002) if true else RISK + margin
    while True:
        noise = np.sqrt(shared) * rng.normal(size=(draws, 1)) + np.sqrt(1 - shared) * rng.normal(
            size=standard.shape
        )
        precision = np.minimum(runs.taus - by + spread * (noise - ndtri(rate)), 1)
        yield {"outputs": {method: _planted(runs, precision, sample_size)}}


def measure_distance(outputs: ByMethod, sample_size: int, *, span: Span) -> Estimate:
    runs = _estimated(outputs, PAPER_SEARCH, span, sample_size)
    apart = np.abs(runs.precision - runs.taus)
    return Estimate(
        *largest_mean_interval(apart), facts={"tau": runs.taus[np.nanmean(apart, axis=0).argmax()]}
    )


def plant_distance(
    outputs: ByMethod, sample_size: int, *, span: Span, boundary: float, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    runs = with_noise_of(_of(outputs, PAPER_SEARCH, span), sample_size, rng)
    apart = np.abs(runs.precision - runs.taus)
    noise = apart - apart.mean(axis=0)
    margin = distance(standard_error(apart), 0.005, 0.02)
    while True:
        precision = runs.taus - np.abs(
            boundary - margin * sides(rng, len(margin), true) + resample(rng, noise)
        )
        yield {"outputs": {PAPER_SEARCH: _planted(runs, precision, sample_size)}}


def measure_precision(outputs: ByMethod, *, method: str, tau: float) -> Estimate:
    runs = outputs[method].at(tau)
    if not runs.works.all():
        raise UntestableError(f"The output of {method} is next to empty at τ = {tau:g}.")
    if runs.labelled_true >= tau * runs.labelled:
        raise UntestableError("The corpus as a whole already reaches τ.")
    precision = runs.precision[runs.size > 0]
    facts = {"size": runs.size.mean(), "least": precision.min(), "most": precision.max()}
    return Estimate(*mean_interval(precision), facts=facts)


def plant_precision(
    outputs: ByMethod,
    sample_size: int,
    *,
    method: str,
    tau: float,
    limits: Span,
    true: bool,
    rng: np.random.Generator,
) -> Iterator[dict[str, Any]]:
    """Planted false, the mean is beyond either of `limits` that is below 1."""
    runs = with_noise_of(outputs[method].at(tau), sample_size, rng)
    noise, (least, most) = runs.precision - runs.precision.mean(), limits
    margin = distance(standard_error(noise).item(), 0.005, 0.03)
    inside, outside = min(least + margin, (least + most) / 2), [least - margin] + [most + margin] * (most < 1)
    while True:
        mean = inside if true else rng.choice(outside)
        yield {"outputs": {method: _planted(runs, mean + resample(rng, noise), sample_size)}}
