"""The claims on how much the search returns and how many labels it uses: Figures 3 and 4, and Table 1."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from credflow.papers.credibility.claims.measured import Measured
from credflow.papers.credibility.claims.planting import draws_around, in_one_case, variation
from credflow.papers.credibility.claims.precision import NEAR
from credflow.papers.credibility.experiment.outputs import FEWEST_STATEMENTS, Outputs, size_ratios
from credflow.papers.credibility.methods import MIRA, PAPER_SEARCH
from credflow.papers.credibility.published import LABEL_SHARE, MAIN_TAU, RATIO_TAU, TAU_RANGE
from credflow.papers.intervals import TAIL, largest_mean_interval, mean_interval
from credflow.papers.verdicts import EXTRA, SHORT, Claim, Control, Estimate, UntestableError

MOST_LABELS = max(LABEL_SHARE.values())
FEW_LABELS = 0.2  # the share labelled in a world where the search needs few labels
MORE = 1.001  # the smallest ratio that counts as more, so that a tie does not
NEARLY_SIX = 5
AHEAD = 2  # the ratio in a world where the search beats the baseline


def _at_main_tau(measured: Measured) -> Outputs:
    runs = measured.of(PAPER_SEARCH, MAIN_TAU, MAIN_TAU)
    if not runs.labelled_true:
        raise UntestableError("No statement is true.")
    return runs


def measure_recall(measured: Measured) -> Estimate:
    """An output far below τ counts as finding nothing, or else returning every statement would meet the claim."""
    runs = _at_main_tau(measured)
    facts = {"size": runs.size.mean(), "true_statements": runs.labelled_true, "labelled": runs.labelled}
    found = np.where(runs.precision >= MAIN_TAU - NEAR, runs.true, 0)
    recall, low, high = mean_interval(found.ravel() / runs.labelled_true)
    return Estimate(recall, max(low, 0), min(high, 1), facts=facts)


def plant_recall(measured: Measured, recall: float, rng: np.random.Generator) -> Iterator[Measured]:
    runs = _at_main_tau(measured)
    noise = variation(runs.true, runs.returns_something)
    while True:
        true = draws_around(recall * runs.labelled_true, noise, len(runs.true), rng)
        yield replace(measured, outputs={PAPER_SEARCH: replace(runs, true=true, size=true / MAIN_TAU)})


def _in_table1(measured: Measured) -> Outputs:
    runs = measured.of(PAPER_SEARCH, min(LABEL_SHARE), max(LABEL_SHARE))
    if not runs.returns_something.any():
        raise UntestableError("The search returns almost nothing, so it stops after few labels.")
    return runs.where(runs.returns_something)


def measure_label_share(measured: Measured) -> Estimate:
    runs = _in_table1(measured)
    facts = {"labels": runs.labels.mean(axis=0).max(), "labelled": runs.labelled}
    return Estimate(*largest_mean_interval(runs.labels / runs.labelled), facts=facts)


def plant_label_share(measured: Measured, share: float, rng: np.random.Generator) -> Iterator[Measured]:
    runs = _in_table1(measured)
    noise = variation(runs.labels, runs.returns_something)
    while True:
        shares = draws_around(in_one_case(share, FEW_LABELS, len(noise), rng), noise, len(runs.size), rng)
        yield replace(measured, outputs={PAPER_SEARCH: replace(runs, labels=shares * runs.labelled)})


def _compared(measured: Measured, taus: tuple[float, float], method: str) -> tuple[Outputs, Outputs]:
    """Return the outputs of the search and of a baseline, at the thresholds where either returns something."""
    search, baseline = measured.of(PAPER_SEARCH, *taus), measured.of(method or measured.baseline, *taus)
    either = search.returns_something | baseline.returns_something
    if not either.any():
        raise UntestableError("Both the search and the baseline return almost nothing.")
    return search.where(either), baseline.where(either)


def measure_ratio(measured: Measured, taus: tuple[float, float], method: str = "") -> Estimate:
    """Estimate the smallest ratio of the search's mean size to a baseline's, over a range of thresholds.

    One threshold can be low by chance, so the upper end allows for their number (Bonferroni).
    """
    search, baseline = _compared(measured, taus, method)
    ratios, low, high = size_ratios(search, baseline, upper_tail=TAIL / len(search.taus))
    worst = ratios.argmin()
    facts = {"tau": search.taus[worst], "ahead": np.count_nonzero(ratios >= MORE), "thresholds": len(ratios)}
    facts |= {"search": search.size[:, worst].mean(), "baseline": baseline.size[:, worst].mean()}
    facts["possible"] = search.most_possible[worst]
    facts["best"] = facts["possible"] / max(facts["baseline"], 1)
    return Estimate(ratios[worst], low.min(), high.min(), facts=facts)


def plant_ratio(
    measured: Measured, ratio: float, rng: np.random.Generator, taus: tuple[float, float], method: str = ""
) -> Iterator[Measured]:
    search, baseline = _compared(measured, taus, method)
    search_noise, baseline_noise = (variation(one.size, one.returns_something) for one in (search, baseline))
    means, draws = np.maximum(baseline.size.mean(axis=0), 5 * FEWEST_STATEMENTS), len(search.size)
    while True:
        ratios = in_one_case(ratio, AHEAD, len(means), rng)
        ours = replace(search, size=draws_around(ratios * means, search_noise, draws, rng))
        theirs = replace(baseline, size=draws_around(means, baseline_noise, draws, rng))
        yield replace(measured, outputs={PAPER_SEARCH: ours, method or measured.baseline: theirs})


def _six_times(source: str, claim: str, baseline: str, method: str, **rest: Any) -> Claim:
    fixed: dict[str, Any] = {"taus": (RATIO_TAU, RATIO_TAU), "method": method}
    sizes = (
        "The search returns {search:,.0f} statements and the baseline {baseline:,.0f}. A perfect selector would "
        "return {possible:,.0f}."
    )
    return Claim(
        source,
        claim,
        "nearly 6",
        f"at τ = {RATIO_TAU}, the search's mean output over that of MIRA {baseline}",
        partial(measure_ratio, **fixed),
        at_least=NEARLY_SIX,
        artifact="ratio_to_baseline",
        control=Control(partial(plant_ratio, **fixed), true=2 * NEARLY_SIX, false=NEARLY_SIX / 2),
        why=dict.fromkeys(SHORT, sizes),
        **rest,
    )


CLAIMS = [
    Claim(
        "Figure 3",
        "The search finds most of the true statements",
        "most",
        f"the mean recall at τ = {MAIN_TAU}, taken as 0 for an output more than {NEAR} below τ,",
        measure_recall,
        at_least=0.5,
        id="most_true_found",
        artifact="recall_vs_labels",
        control=Control(plant_recall, true=0.75, false=0.25),
        says=f"At τ = {MAIN_TAU} the search returns most of the credible statements.",
        why=dict.fromkeys(
            SHORT, "It returns {size:,.0f} statements, where {true_statements:,} of {labelled:,} are true."
        ),
    ),
    Claim(
        "Table 1",
        "The search needs few labels",
        ", ".join(f"{share:.0%}" for share in LABEL_SHARE.values()),
        f"the largest mean share labelled, from τ = {min(LABEL_SHARE)} to {max(LABEL_SHARE)},",
        measure_label_share,
        at_most=MOST_LABELS,
        id="few_labels",
        artifact="table1",
        control=Control(plant_label_share, true=FEW_LABELS, false=0.4),
        says=f"The search does not need too many labels: {min(LABEL_SHARE.values()):.0%} to {MOST_LABELS:.0%}.",
        why=dict.fromkeys(
            SHORT,
            "It labels {labels:,.0f} of {labelled:,} statements. A sample has a fixed size, so the share is "
            "higher on a smaller corpus.",
        ),
    ),
    Claim(
        "Figure 4",
        "The search beats the baseline at every threshold",
        "above 1",
        "the search's mean output over that of MIRA with the same features, at the worst threshold,",
        partial(measure_ratio, taus=TAU_RANGE),
        at_least=MORE,
        id="beats_baseline",
        artifact="ratio_to_baseline",
        control=Control(partial(plant_ratio, taus=TAU_RANGE), true=AHEAD, false=1 / AHEAD),
        says=f"From τ = {TAU_RANGE[0]} to {TAU_RANGE[1]}, the search returns more statements than the baseline.",
        why=dict.fromkeys(
            SHORT,
            "The search is ahead at {ahead} of {thresholds} thresholds. It does worst at τ = {tau:g}, with "
            "{search:,.0f} statements to the baseline's {baseline:,.0f}.",
        ),
    ),
    _six_times(
        "Figure 4",
        "The search returns nearly 6 times the baseline",
        "with the same features",
        method="",
        id="six_times_baseline",
        says=f"At τ = {RATIO_TAU} the search returns nearly 6 times as many statements as the baseline.",
    ),
    _six_times(
        "Ours",
        "Nearly 6 times a baseline without vote counts",
        "without votes",
        method=MIRA,
        id="votes_explain_lead",
        kind=EXTRA,
        says="Our repair gives the graph vote counts, which the paper's baseline lacks. A lead that appears only "
        "against this baseline is due to the votes, and not to the paper's model.",
    ),
]
