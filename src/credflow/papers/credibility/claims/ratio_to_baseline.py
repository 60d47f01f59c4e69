"""Figure 4: the search returns more than the baseline, and the paper's explanation of that."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from credflow.papers.credibility.claims.planting import (
    STRICTLY,
    distance,
    resample,
    sides,
    standard_error,
    with_noise_of,
)
from credflow.papers.credibility.claims.precision import measure_precision, plant_precision
from credflow.papers.credibility.experiment.outputs import (
    FEWEST_STATEMENTS,
    ByMethod,
    Outputs,
    percentile_interval,
    resampled_ratios,
    resampled_totals,
)
from credflow.papers.credibility.methods import MIRA, PAPER_SEARCH, STRONG_MIRA
from credflow.papers.credibility.published import HIGH_TAU, LOW_TAU, LOWEST_TAU, NEGLIGIBLE, RATIO
from credflow.papers.intervals import TAIL
from credflow.papers.verdicts import EXTRA, FAILS, HOLDS, INCONCLUSIVE, Claim, Estimate, UntestableError

NEARLY_SIX = 5
OVERSATISFIED = round(LOW_TAU + NEGLIGIBLE, 2)
NO_BASELINE = "The baseline returns next to nothing, so any output would beat it."


def lead(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """The difference as a share of the larger. Unlike a ratio, it is defined against an empty output."""
    return (ours - theirs) / np.maximum(np.maximum(ours, theirs), 1e-9)


def _leads(search: Outputs, baseline: Outputs) -> tuple[np.ndarray, np.ndarray]:
    """By threshold, and by bootstrap resample and threshold."""
    resampled = lead(resampled_totals(search.size), resampled_totals(baseline.size))
    return lead(search.size.sum(axis=0), baseline.size.sum(axis=0)), resampled


def measure_smallest_lead(outputs: ByMethod, *, method: str) -> Estimate:
    search, baseline = (outputs[name].between(LOWEST_TAU, HIGH_TAU) for name in (PAPER_SEARCH, method))
    if not baseline.works.any():
        raise UntestableError(NO_BASELINE)
    judged = (search.works | baseline.works) & (baseline.size.mean(axis=0) < baseline.most_possible)
    if not (judged & baseline.works).any():
        raise UntestableError("The baseline already returns as much as a perfect selector.")
    search, baseline = search.where(judged), baseline.where(judged)
    leads, resampled = _leads(search, baseline)
    low, high = percentile_interval(resampled)[0], percentile_interval(resampled, TAIL / len(leads))[1]
    worst = leads.argmin()
    facts = {"tau": search.taus[worst], "ahead": (leads > 0).sum(), "thresholds": len(leads)}
    facts |= {"search": search.size[:, worst].mean(), "baseline": baseline.size[:, worst].mean()}
    return Estimate(leads[worst], low.min(), high.min(), facts=facts)


def measure_ratio(outputs: ByMethod) -> Estimate:
    search, baseline = outputs[PAPER_SEARCH].at(LOW_TAU), outputs[MIRA].at(LOW_TAU)
    if not baseline.works.all():
        raise UntestableError(NO_BASELINE)
    theirs = baseline.size.mean()
    if (best := baseline.most_possible.item() / theirs) < NEARLY_SIX:
        raise UntestableError(
            f"Even a perfect selector would return only {best:.2f} times the baseline's output."
        )
    low, high = percentile_interval(resampled_ratios(search.size, baseline.size)).ravel()
    facts = {"search": search.size.mean(), "baseline": theirs, "best": best}
    return Estimate(search.size.mean() / theirs, low, high, facts=facts)


def measure_lead_lost(outputs: ByMethod) -> Estimate:
    search, baseline = (outputs[name].at(LOW_TAU, HIGH_TAU) for name in (PAPER_SEARCH, MIRA))
    if not baseline.works[0]:
        raise UntestableError(NO_BASELINE)
    if not (search.works | baseline.works).all():
        raise UntestableError(f"Both return next to nothing at τ = {HIGH_TAU}.")
    leads, resampled = _leads(search, baseline)
    facts = {"search": search.size.mean(axis=0), "baseline": baseline.size.mean(axis=0)}
    low, high = percentile_interval(resampled[:, 0] - resampled[:, 1])
    return Estimate(leads[0] - leads[1], low, high, facts=facts)


class _Pair:
    """The search and a baseline with the corpus's noise, to be planted at any ratio."""

    def __init__(self, outputs: ByMethod, method: str, sample_size: int, rng: np.random.Generator) -> None:
        self.names, self.rng = (PAPER_SEARCH, method), rng
        self.search, baseline = (with_noise_of(outputs[name], sample_size, rng) for name in self.names)
        self.relative = np.stack(
            [runs.size / runs.size.mean(axis=0) for runs in (self.search, baseline)], axis=1
        )
        self.error = standard_error(self.relative[:, 0] - self.relative[:, 1])  # of the ratio's logarithm

    def at_ratio(self, ratio: np.ndarray | float) -> dict[str, Any]:
        # Both stay well above nothing and well below a perfect selector, so that the claim can be tested.
        baseline = np.maximum(self.search.most_possible / (2 * NEARLY_SIX), 5 * FEWEST_STATEMENTS)
        corpus = max(self.search.labelled, int(2 * NEARLY_SIX * baseline.max()))
        ours, theirs = resample(self.rng, self.relative).swapaxes(0, 1) * baseline
        return {
            "outputs": {
                name: replace(self.search, size=size, labelled=corpus, labelled_true=corpus)
                for name, size in zip(self.names, [ours * ratio, theirs], strict=True)
            }
        }


def plant_lead(
    outputs: ByMethod, sample_size: int, *, method: str, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    pair = _Pair(
        {name: runs.between(LOWEST_TAU, HIGH_TAU) for name, runs in outputs.items()}, method, sample_size, rng
    )
    margin = distance(pair.error, 0.02, np.log(2))
    while True:
        yield pair.at_ratio(np.exp(margin * sides(rng, len(margin), true)))


def plant_ratio(
    outputs: ByMethod, sample_size: int, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    pair = _Pair({name: runs.at(LOW_TAU) for name, runs in outputs.items()}, MIRA, sample_size, rng)
    margin = distance(pair.error, 0.02, np.log(2))
    while True:
        yield pair.at_ratio(NEARLY_SIX * np.exp(margin if true else -margin))


def plant_lead_lost(
    outputs: ByMethod, sample_size: int, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    pair = _Pair({name: runs.at(LOW_TAU, HIGH_TAU) for name, runs in outputs.items()}, MIRA, sample_size, rng)
    margin = distance(np.hypot(*pair.error), 0.02, np.log(2))
    while True:
        yield pair.at_ratio(np.exp(np.array([1, -1]) * (margin if true else -margin) / 2))


_VERDICTS = (HOLDS, FAILS, INCONCLUSIVE)
_AHEAD = (
    "The search is ahead at {ahead} of {thresholds} thresholds. It does worst at τ = {tau:g}, with {search:,.0f} "
    "statements to the baseline's {baseline:,.0f}."
)
_VOTES = (
    "Our graph also counts votes, which the paper's baseline does not. An extra check gives it those too."
)
_TIMES = (
    "The search returns {search:,.0f} statements and the baseline {baseline:,.0f}. A perfect selector would reach "
    "{best:,.1f} times."
)
_POOLED = (
    "The baseline learns a weight for each feature. Our search weighs pooled groups of them, since its cost is "
    "exponential in their number."
)
_LEAD = "the search's smallest lead at any threshold, as a share of the larger output,"
CLAIMS = [
    Claim(
        "Figure 4",
        "The search returns more than the baseline at every τ",
        "above 1",
        _LEAD,
        partial(measure_smallest_lead, method=MIRA),
        at_least=STRICTLY,
        id="beats_baseline",
        control=partial(plant_lead, method=MIRA),
        says=f"From τ = {LOWEST_TAU} to {HIGH_TAU}, the search returns more statements than the baseline.",
        why={HOLDS: f"{_AHEAD} {_VOTES}", FAILS: f"{_AHEAD} {_POOLED}", INCONCLUSIVE: _AHEAD},
    ),
    Claim(
        "Figure 4",
        f"The search returns nearly {RATIO[LOW_TAU]:g} times as much as the baseline at τ = {LOW_TAU}",
        f"nearly {RATIO[LOW_TAU]:g}",
        "the ratio of mean outputs",
        measure_ratio,
        at_least=NEARLY_SIX,
        id="six_times_baseline",
        control=plant_ratio,
        says=f"At τ = {LOW_TAU} the search returns nearly {RATIO[LOW_TAU]:g} times as much as the baseline.",
        why={HOLDS: f"{_TIMES} {_VOTES}", FAILS: _TIMES, INCONCLUSIVE: _TIMES},
    ),
    Claim(
        "Figure 4",
        "The baseline over-satisfies a low threshold",
        "often",
        f"at τ = {LOW_TAU}, the baseline's mean true precision",
        partial(measure_precision, method=MIRA, tau=LOW_TAU),
        at_least=OVERSATISFIED,
        id="baseline_oversatisfies",
        control=partial(plant_precision, method=MIRA, tau=LOW_TAU, limits=(OVERSATISFIED, 1)),
        says="The paper explains its gain: at a low threshold the baseline often over-satisfies the requirement, "
        "and so returns far fewer statements.",
        why={
            HOLDS: "The baseline returns {size:,.0f} statements there.",
            INCONCLUSIVE: "The baseline returns {size:,.0f} statements there.",
            FAILS: "The baseline's binary search can put its cut between any two scores, so it stops where its "
            "estimate just reaches τ, with {size:,.0f} statements.",
        },
    ),
    Claim(
        "Figure 4",
        "The baseline catches up at a high threshold",
        "performs better",
        f"the search's lead at τ = {LOW_TAU} less its lead at {HIGH_TAU}, each as a share of the larger output,",
        measure_lead_lost,
        at_least=STRICTLY,
        id="baseline_catches_up",
        control=plant_lead_lost,
        says="At a high threshold the over-satisfying becomes negligible, and the baseline does better than before.",
        why=dict.fromkeys(
            _VERDICTS,
            "Between the two thresholds the baseline's output goes from {baseline[0]:,.0f} statements to "
            "{baseline[1]:,.0f}, and the search's from {search[0]:,.0f} to {search[1]:,.0f}.",
        ),
    ),
    Claim(
        "Ours",
        "The search returns more than a baseline that also counts votes",
        "not measured",
        _LEAD,
        partial(measure_smallest_lead, method=STRONG_MIRA),
        at_least=STRICTLY,
        id="beats_stronger_baseline",
        kind=EXTRA,
        control=partial(plant_lead, method=STRONG_MIRA),
        says="The paper's baseline has user and post features only. This one has every feature of our graph.",
        why=dict.fromkeys(_VERDICTS, _AHEAD),
    ),
]
