"""Table 1: the output shrinks as τ rises, meets τ, and takes few labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from credflow.papers.credibility.claims.calibration import MISSES
from credflow.papers.credibility.claims.planting import (
    STRICTLY,
    distance,
    resample,
    sides,
    standard_error,
    with_noise_of,
)
from credflow.papers.credibility.claims.precision import RISK, measure_misses, plant_misses
from credflow.papers.credibility.experiment.outputs import ByMethod
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.credibility.published import (
    LABEL_SHARE,
    LABELLED_STATEMENTS,
    NEGLIGIBLE,
    PRECISION,
    SIZE,
)
from credflow.papers.intervals import largest_mean_interval
from credflow.papers.verdicts import (
    AS_PRINTED,
    ERROR,
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    OWN_NUMBERS,
    Claim,
    Estimate,
    UntestableError,
    exactly,
)

TAUS = tuple(SIZE)
MOST_LABELS = max(LABEL_SHARE.values())
NOTHING = "The search returns next to nothing."


def measure_growth(outputs: ByMethod) -> Estimate:
    runs = outputs[PAPER_SEARCH].at(*TAUS)
    steps = runs.works[:-1]
    if not steps.any():
        raise UntestableError(NOTHING)
    if runs.labelled_true >= TAUS[1] * runs.labelled:
        raise UntestableError("The corpus as a whole already reaches τ.")
    means = runs.size.mean(axis=0)
    growth = np.diff(runs.size)[:, steps] / means[:-1][steps]
    return Estimate(*largest_mean_interval(growth), facts={"loosest": means[0], "strictest": means[-1]})


def plant_growth(
    outputs: ByMethod, sample_size: int, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    runs = with_noise_of(outputs[PAPER_SEARCH].at(*TAUS), sample_size, rng)
    runs = replace(runs, labelled_true=min(runs.labelled_true, runs.labelled // 2))
    relative = runs.size / runs.size.mean(axis=0)
    margin = distance(standard_error(np.diff(relative)), 0.01, 0.3)
    while True:
        means = runs.size.mean() * np.cumprod([1, *(1 - STRICTLY - margin * sides(rng, len(margin), true))])
        yield {"outputs": {PAPER_SEARCH: replace(runs, size=means * resample(rng, relative))}}


def measure_label_share(outputs: ByMethod, sample_size: int) -> Estimate:
    runs = outputs[PAPER_SEARCH].at(*TAUS)
    if not runs.works.any():
        raise UntestableError(NOTHING)
    if sample_size > MOST_LABELS * runs.labelled:
        raise UntestableError(
            f"One sample is already {min(sample_size / runs.labelled, 1):.0%} of the corpus."
        )
    labels = runs.labels[:, runs.works]
    facts = {"labels": labels.mean(axis=0).max(), "labelled": runs.labelled}
    return Estimate(*largest_mean_interval(labels / runs.labelled), facts=facts)


def plant_label_share(
    outputs: ByMethod, sample_size: int, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    runs = with_noise_of(outputs[PAPER_SEARCH].at(*TAUS), sample_size, rng)
    relative = (runs.labels + 1) / (runs.labels + 1).mean(axis=0)
    margin = distance(MOST_LABELS * standard_error(relative), 0.005, 0.05)
    while True:
        shares = (MOST_LABELS - margin * sides(rng, len(margin), true)) * resample(rng, relative)
        yield {"outputs": {PAPER_SEARCH: replace(runs, labels=shares * runs.labelled)}}


def measure_published_excess(published_sizes: Sequence[float]) -> Estimate:
    return exactly(max(published_sizes) / LABELLED_STATEMENTS, OWN_NUMBERS)


def plant_published_excess(*, true: bool, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    while True:
        shares = 1 - rng.uniform(0.01, 0.3, len(TAUS)) * sides(rng, len(TAUS), true)
        yield {"published_sizes": shares * LABELLED_STATEMENTS}


_VERDICTS = (HOLDS, FAILS, INCONCLUSIVE)
_SHORTFALL: dict[str, Any] = {"method": PAPER_SEARCH, "span": (TAUS[0], TAUS[-1]), "by": NEGLIGIBLE}
CLAIMS = [
    Claim(
        "Table 1",
        "Output shrinks as τ rises",
        ", ".join(f"{size:,}" for size in SIZE.values()),
        "the largest relative change in size from one threshold to the next",
        measure_growth,
        at_most=-STRICTLY,
        id="output_shrinks",
        control=plant_growth,
        says="As the threshold increases, the output size decreases.",
        why=dict.fromkeys(
            _VERDICTS, "The mean output goes from {loosest:,.0f} statements to {strictest:,.0f}."
        ),
    ),
    Claim(
        "Table 1",
        "Precision satisfies the threshold, or falls negligibly short",
        ", ".join(map(str, PRECISION.values())),
        f"from τ = {TAUS[0]} to {TAUS[-1]}, the share of outputs more than {NEGLIGIBLE} below τ",
        partial(measure_misses, **_SHORTFALL),
        at_most=RISK,
        id="precision_satisfies_tau",
        control=partial(plant_misses, **_SHORTFALL),
        says="The actual precision always satisfies the threshold, but for one negligible difference.",
        why=MISSES,
    ),
    Claim(
        "Table 1",
        "Few labels are needed",
        ", ".join(f"{share:.0%}" for share in LABEL_SHARE.values()),
        "the largest mean share labelled at any of the three thresholds",
        measure_label_share,
        at_most=MOST_LABELS,
        id="few_labels",
        control=plant_label_share,
        says=f"The search does not need too many labels: {min(LABEL_SHARE.values()):.0%} to {MOST_LABELS:.0%}.",
        why=dict.fromkeys(
            _VERDICTS,
            "That is {labels:,.0f} labels of {labelled:,}, where the paper used up to "
            f"{MOST_LABELS * LABELLED_STATEMENTS:,.0f} of {LABELLED_STATEMENTS:,}. A sample has a fixed size, so "
            "the share is higher on a smaller corpus. Each coupling strength that we try adds to it.",
        ),
    ),
    Claim(
        AS_PRINTED,
        "Table 1 returns no more statements than it selects from",
        f"{min(SIZE.values()):,} to {max(SIZE.values()):,} of {LABELLED_STATEMENTS:,}",
        "the largest published size over the statements available",
        measure_published_excess,
        at_most=1,
        id="table1_sizes_possible",
        kind=ERROR,
        control=plant_published_excess,
        says=f"Table 1 is measured on the {LABELLED_STATEMENTS:,} labelled statements.",
        why={FAILS: "The sizes may count unlabelled statements too, whose precision is unknown."},
    ),
]
