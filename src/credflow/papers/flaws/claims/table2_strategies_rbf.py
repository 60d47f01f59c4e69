"""Table 2: the ranking of the strategies for choosing negatives."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.claims.mean_recalls import recall_claims
from credflow.papers.flaws.claims.planting import (
    plant_rankings_by_f1,
    plant_rankings_by_recall,
    plant_share_flagged,
    plant_slides,
)
from credflow.papers.flaws.claims.rules import ALIKE, BETTER, estimate, require_kernels, whatever_the_verdict
from credflow.papers.flaws.experiment.design import model
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import STRATEGY_TABLES, Slides
from credflow.papers.verdicts import (
    ERROR,
    EXTRA,
    FAILS,
    OWN_NUMBERS,
    Claim,
    Estimate,
    UntestableError,
    exactly,
)

RANKING = "2 ≈ 4 > 3 > 1"
_PUBLISHED = STRATEGY_TABLES["rbf"]


def _facts(evidence: Evidence, tuned_by: str) -> dict[str, float]:
    return {
        f"{rate}_{strategy}": evidence.mean(rate, [model("rbf", strategy, tuned_by)])
        for rate in ("recall", "flagged")
        for strategy in STRATEGIES
    }


def measure_lead(
    evidence: Evidence, *, metric: str, of: tuple[int, ...], over: int, median: bool = False
) -> Estimate:
    """The worst of the strategies `of`, less the strategy `over`. Gamma is chosen by the metric that is judged."""
    require_kernels(evidence, "rbf")
    by_flaw = np.array([evidence.by_flaw(metric, [model("rbf", one, metric)]) for one in (*of, over)])
    *ahead, behind = np.median(by_flaw, axis=1) if median else by_flaw.mean(axis=1)
    return estimate(evidence, np.min(ahead, axis=0) - behind, **_facts(evidence, metric))


def measure_difference(evidence: Evidence) -> Estimate:
    """Of strategies 2 and 4. An interval that is wider than the rule cannot meet it, though it can miss it."""
    found = measure_lead(evidence, metric="recall", of=(2,), over=4)
    if found.high - found.low > 2 * ALIKE and found.low <= ALIKE and found.high >= -ALIKE:
        raise UntestableError(
            f"Strategy 2 less strategy 4 is {found.value:z.3f} in recall, with a 95% interval of {found.low:z.3f} to "
            f"{found.high:z.3f}. Wherever it lay, an interval that wide could not fit within the ±{ALIKE} that "
            "counts as alike."
        )
    return found


def measure_flagged(evidence: Evidence) -> Estimate:
    require_kernels(evidence, "rbf")
    models = [model("rbf", 3)]
    return estimate(evidence, evidence.draws("flagged", models), recall=evidence.mean("recall", models))


def _gives_ranking(value: Mapping[int, float]) -> bool:
    return min(value[2], value[4]) > value[3] > value[1]


def measure_columns_with_ranking(slides: Slides) -> Estimate:
    rows = slides.strategy_tables["rbf"]
    signs = {"fn_mean": -1, "fn_median": -1, "recall": 1, "recall_median": 1}
    columns = [{strategy: sign * row[name] for strategy, row in rows.items()} for name, sign in signs.items()]
    return exactly(sum(map(_gives_ranking, columns)) / len(columns), OWN_NUMBERS)


def _rates(*strategies: int) -> dict[str, str]:
    """Whatever the verdict, what each strategy finds and what that costs."""
    parts = (
        f"strategy {one} finds {{recall_{one}:.0%}} and flags {{flagged_{one}:.0%}}" for one in strategies[1:]
    )
    first = strategies[0]
    return whatever_the_verdict(
        f"On average strategy {first} finds {{recall_{first}:.0%}} of the tagged articles and flags "
        f"{{flagged_{first}:.0%}} of the untagged; {'; '.join(parts)}."
    )


def _published(column: str, *strategies: int) -> str:
    return " and ".join(f"{_PUBLISHED[one][column]:.2f}" for one in strategies)


def _in_f1(claim: str, quantity: str, *rule: Any, **prose: Any) -> Claim:
    return Claim(
        "Conclusions",
        f"{claim} in balanced F1 too",
        "not measured",
        f"with gamma chosen by F1, the mean F1 of {quantity}",
        *rule,
        kind=EXTRA,
        control=plant_rankings_by_f1,
        says="The slides test on tagged articles only, so they rank by recall alone.",
        **prose,
    )


CLAIMS = [
    *recall_claims("Table 2", "rbf"),
    # No column of Table 2 gives the whole ranking, so each step is judged by the one that supports it there.
    Claim(
        "Conclusions",
        "Strategies 2 and 4 are alike",
        RANKING,
        "the mean recall of strategy 2 less that of 4",
        measure_difference,
        at_least=-ALIKE,
        at_most=ALIKE,
        id="strategies_2_and_4_alike",
        control=plant_rankings_by_recall,
        says=f"Random negatives (2) and the least confident ones (4) do about equally well: mean recall "
        f"{_published('recall', 2, 4)}. The smallest gap that the slides call better is {ALIKE}.",
        why=_rates(2, 4),
    ),
    Claim(
        "Conclusions",
        "Strategies 2 and 4 beat 3",
        RANKING,
        "the median recall over flaws of the worse of strategies 2 and 4, less that of 3,",
        partial(measure_lead, metric="recall", of=(2, 4), over=3, median=True),
        at_least=BETTER,
        id="strategies_2_and_4_beat_3",
        control=plant_rankings_by_recall,
        says=f"Both are better than the most confident negatives (3). Table 2 shows that in its medians, "
        f"{_published('recall_median', 2, 4)} against {_published('recall_median', 3)}, and not in its means.",
        why=_rates(2, 3, 4),
    ),
    Claim(
        "Conclusions",
        "Strategy 3 beats 1",
        RANKING,
        "the mean recall of strategy 3 less that of 1",
        partial(measure_lead, metric="recall", of=(3,), over=1),
        at_least=BETTER,
        id="strategy_3_beats_1",
        control=plant_rankings_by_recall,
        says=f"The most confident negatives (3) are better than all of them (1). Table 2 shows that in its means, "
        f"{_published('recall', 3)} against {_published('recall', 1)}, and not in its medians.",
        why=_rates(3, 1),
    ),
    _in_f1(
        "Strategies 2 and 4 are alike",
        "strategy 2 less that of 4",
        partial(measure_lead, metric="f1", of=(2,), over=4),
        -ALIKE,
        ALIKE,
        id="strategies_2_and_4_alike_in_f1",
        why=_rates(2, 4),
    ),
    _in_f1(
        "Strategies 2 and 4 beat 3",
        "the worse of strategies 2 and 4, less that of 3,",
        partial(measure_lead, metric="f1", of=(2, 4), over=3),
        BETTER,
        id="strategies_2_and_4_beat_3_in_f1",
        why=_rates(2, 3, 4),
    ),
    _in_f1(
        "Strategy 3 beats 1",
        "strategy 3 less that of 1",
        partial(measure_lead, metric="f1", of=(3,), over=1),
        BETTER,
        id="strategy_3_beats_1_in_f1",
        why=_rates(3, 1),
    ),
    Claim(
        "Table 2",
        "Strategy 3 reaches its recall without flagging most articles",
        "not measured",
        "the share of untagged test articles that it flags",
        measure_flagged,
        at_most=0.5,
        id="strategy_3_flags_a_minority",
        kind=EXTRA,
        control=plant_share_flagged,
        says="The slides test on tagged articles only, where a model that flags everything has recall 1.",
        why=whatever_the_verdict(
            "It has recall {recall:.2f}; flagging as many at random would give {value:.2f}."
        ),
    ),
    Claim(
        "Table 2",
        "Some column of Table 2 gives the ranking of the conclusions",
        RANKING,
        "the share of its four averages and medians that put 2 and 4 above 3, and 3 above 1,",
        measure_columns_with_ranking,
        at_least=0.25,
        id="table2_gives_the_ranking",
        kind=ERROR,
        control=plant_slides,
        says=f"The conclusions rank the strategies {RANKING}.",
        why={FAILS: "By average misses strategy 3 is the best, and by the medians it is the worst."},
    ),
]
