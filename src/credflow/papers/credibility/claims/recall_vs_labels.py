"""Figure 3: the output levels off."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from credflow.papers.credibility.claims.planting import distance, resample, standard_error
from credflow.papers.credibility.experiment.outputs import (
    FEWEST_STATEMENTS,
    Progress,
    percentile_interval,
    resampled_ratios,
)
from credflow.papers.credibility.published import LABELLED_STATEMENTS, LEVELS_OFF_AT, MAIN_TAU
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Claim, Estimate, UntestableError

STABLE = 0.95  # of the final output


def _recorded(progress: Progress | None) -> Progress:
    if progress is None:
        raise UntestableError(f"focus_tau is not {MAIN_TAU}.")
    return progress


def measure_early_output(progress: Progress | None) -> Estimate:
    progress = _recorded(progress)
    early, final = progress.size_within(LEVELS_OFF_AT), progress.size_within(1)
    ends_at = np.median(progress.ends_at)
    if np.median(final) < FEWEST_STATEMENTS:
        raise UntestableError("The search returns next to nothing.")
    if ends_at <= LEVELS_OFF_AT:
        raise UntestableError(
            f"The search ends at {ends_at:.0%} of the labels, so its output cannot grow later."
        )
    if (first := progress.label_share.min()) > LEVELS_OFF_AT:
        raise UntestableError(
            f"The corpus is so small that no output is found before {first:.0%} of the labels."
        )
    low, high = percentile_interval(resampled_ratios(early, final))
    return Estimate(early.sum() / final.sum(), low, high, facts={"ends_at": ends_at})


def plant_late_gains(
    progress: Progress | None, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """A search that goes on past the mark. Its late gains vary as the corpus's do in the search's second half."""
    progress = _recorded(progress)
    final = np.maximum(progress.size_within(1), FEWEST_STATEMENTS)
    gains = progress.size_within(1) - progress.size_within(progress.ends_at[:, None] / 2)
    if np.count_nonzero(gains) < len(gains) / 4:
        gains = final * rng.exponential(size=len(final))
    gains = gains / gains.sum() * final.sum()
    margin = distance((1 - STABLE) * standard_error(gains) / gains.mean(), 0.02, 0.04)
    sizes = np.column_stack([final - gains * (1 - STABLE + (-margin if true else 1.5 * margin)), final])
    shares = np.broadcast_to([LEVELS_OFF_AT, 2 * LEVELS_OFF_AT], sizes.shape)
    while True:
        yield {"progress": Progress(shares, resample(rng, sizes), shares[:, 1])}


_ENDS = "The search goes on to {ends_at:.0%} of the labels."
CLAIMS = [
    Claim(
        "Figure 3",
        f"Output levels off by {LEVELS_OFF_AT:.0%} of the labels",
        f"{LEVELS_OFF_AT:.0%}",
        f"at τ = {MAIN_TAU}, the output at {LEVELS_OFF_AT:.0%} of the labels over the final output",
        measure_early_output,
        at_least=STABLE,
        id="output_levels_off",
        control=plant_late_gains,
        says=f"At {LEVELS_OFF_AT:.0%} of the labels the output is stable, and more labels do not increase it much.",
        why={
            HOLDS: _ENDS,
            INCONCLUSIVE: _ENDS,
            FAILS: f"{_ENDS} A sample has a fixed size, so what a share buys depends on the size of the corpus; "
            f"the paper's has {LABELLED_STATEMENTS:,} labels.",
        },
    )
]
