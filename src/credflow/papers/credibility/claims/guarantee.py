"""The title's guarantee, and the same rule for the search with credit for its labels and for our method."""

from functools import partial
from typing import Any

from credflow.papers.credibility.claims.calibration import COUNTED, MISSES, SPAN
from credflow.papers.credibility.claims.precision import RISK, measure_misses, plant_misses
from credflow.papers.credibility.experiment.outputs import credited
from credflow.papers.credibility.methods import CERTIFIED, PAPER_SEARCH
from credflow.papers.credibility.published import CONFIDENCE
from credflow.papers.verdicts import EXTRA, FAILS, HOLDS, INCONCLUSIVE, Claim


def _guarantee(source: str, claim: str, reported: str, method: str, **rest: Any) -> Claim:
    fixed: dict[str, Any] = {"method": method, "span": SPAN, "by": 0}
    quantity = f"from τ = {SPAN[0]} to {SPAN[1]}, the share of outputs below τ"
    measure, control = partial(measure_misses, **fixed), partial(plant_misses, **fixed)
    return Claim(source, claim, reported, quantity, measure, at_most=RISK, control=control, **rest)


_COUNTED = dict.fromkeys([HOLDS, FAILS, INCONCLUSIVE], COUNTED)
CLAIMS = [
    _guarantee(
        "Title",
        "The search guarantees its precision",
        f"at {CONFIDENCE:.0%} confidence",
        PAPER_SEARCH,
        id="guarantee",
        says=f"The output has a precision of at least τ. Estimates are made at {CONFIDENCE:.0%} confidence.",
        why=MISSES,
    ),
    _guarantee(
        "Ours",
        "With credit for its labels, the search meets τ",
        "not measured",
        credited(PAPER_SEARCH),
        id="guarantee_with_credit",
        kind=EXTRA,
        says="The paper does not use its labels to correct the output.",
        why=_COUNTED,
    ),
    _guarantee(
        "Ours",
        "Our certified method meets τ",
        "not measured",
        credited(CERTIFIED),
        id="certified_guarantee",
        kind=EXTRA,
        says="This method is not in the paper. It is judged by the same rule.",
        why=_COUNTED
        | {INCONCLUSIVE: f"{COUNTED} It may miss as often as the rule allows, so these draws leave it open."},
    ),
]
