"""Figure 5: true precision follows the threshold."""

from functools import partial

from credflow.papers.credibility.claims.precision import (
    RISK,
    measure_distance,
    measure_misses,
    measure_precision,
    plant_distance,
    plant_misses,
    plant_precision,
)
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.credibility.published import CURVE_PRECISION, HIGH_TAU, LOWEST_TAU, MAIN_TAU, NEGLIGIBLE
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Claim

SPAN = (LOWEST_TAU, HIGH_TAU)
NEAR = 0.05  # the margin of one estimate
EXAMPLE = CURVE_PRECISION[MAIN_TAU]
# Table 1 prints 0.91 for the same setting, so the paper's own runs differ by this much.
EXAMPLE_LIMITS = (round(EXAMPLE - 0.01, 2), round(EXAMPLE + 0.01, 2))

COUNTED = "{misses} of {outputs} outputs fall that short, and the largest shortfall below τ is {worst:.3f}."
LUCK = (
    "The search keeps the largest set whose sample of {sample_size} reaches τ, and leaves no margin for the "
    "sample's error. The paper reports one value per threshold, which cannot show how often this happens."
)
MISSES = {HOLDS: COUNTED, INCONCLUSIVE: COUNTED, FAILS: f"{COUNTED} {LUCK}"}

CLAIMS = [
    Claim(
        "Figure 5",
        "Precision is near the identity line",
        "near",
        "at the worst threshold, the mean distance of an output's precision from τ",
        partial(measure_distance, span=SPAN),
        at_most=NEAR,
        id="precision_near_tau",
        control=partial(plant_distance, span=SPAN, boundary=NEAR),
        says=f"From τ = {LOWEST_TAU} to {HIGH_TAU}, the precision of the output is near the identity line.",
        why=dict.fromkeys([HOLDS, FAILS, INCONCLUSIVE], "The distance is largest at τ = {tau:g}."),
    ),
    Claim(
        "Figure 5",
        f"Precision is {EXAMPLE} at τ = {MAIN_TAU}",
        f"{EXAMPLE}",
        "mean true precision",
        partial(measure_precision, method=PAPER_SEARCH, tau=MAIN_TAU),
        *EXAMPLE_LIMITS,
        id="precision_at_main_tau",
        control=partial(plant_precision, method=PAPER_SEARCH, tau=MAIN_TAU, limits=EXAMPLE_LIMITS),
        says=f"At τ = {MAIN_TAU} the output has a precision of {EXAMPLE}.",
        why=dict.fromkeys(
            [HOLDS, FAILS, INCONCLUSIVE],
            "Nothing in the search aims for a margin above τ. Single draws range from {least:.3f} to {most:.3f}, "
            "and the paper gives no spread.",
        ),
    ),
    Claim(
        "Figure 5",
        "Any shortfall is negligible",
        f"under {NEGLIGIBLE}",
        f"the share of outputs more than {NEGLIGIBLE} below τ",
        partial(measure_misses, method=PAPER_SEARCH, span=SPAN, by=NEGLIGIBLE),
        at_most=RISK,
        id="shortfall_negligible",
        control=partial(plant_misses, method=PAPER_SEARCH, span=SPAN, by=NEGLIGIBLE),
        says=f"Where precision is below the threshold, the difference is negligible: under {NEGLIGIBLE}.",
        why=MISSES,
    ),
]
