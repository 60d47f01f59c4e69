"""The claims of the flaw paper that are judged, each with its rule and its control."""

from collections.abc import Callable
from functools import partial
from typing import Any

from credflow.papers.flaws.claims import measures
from credflow.papers.flaws.claims.worlds import BASE_RATE, Model, gamma_worlds, rate_worlds
from credflow.papers.flaws.published import BEST_J
from credflow.papers.verdicts import EXTRA, FAILS, HOLDS, INCONCLUSIVE, Claim, Control

CLOSE = 0.05  # A mean over the ten flaws must be this near to the published one.
CLOSE_PER_FLAW = 0.1  # On 110 test articles, a published recall is itself uncertain by up to 0.09.
BETTER = 0.001  # This is the least lead that counts as better, so that a tie does not.
ROUNDING = 0.01  # The slides round recall to this, so a gamma that is no further behind ties for the best.


def _claim(*wording_and_measure: Any, why: str, **rest: Any) -> Claim:
    """Make a claim whose explanation quotes the same measurements whatever its verdict."""
    return Claim(*wording_and_measure, why=dict.fromkeys([HOLDS, FAILS, INCONCLUSIVE], why), **rest)


def _leading(favoured: Callable[[Model], bool], lead: float) -> Control:
    """Plant the favoured models ahead of the others by `lead` in recall, and behind them by as much."""
    return Control(partial(rate_worlds, rate=lambda gap, one: BASE_RATE + gap * favoured(one)), lead, -lead)


def _published_recalls(table: int, stem: str, kernel: str, reported: str) -> Claim:
    per_flaw = table == 3
    tolerance = CLOSE_PER_FLAW if per_flaw else CLOSE

    def rate(gap: float, one: Model) -> float:
        return measures.published_recall(one.kernel, one.strategy, one.flaw if per_flaw else None) - gap

    return _claim(
        f"Table {table}",
        f"The recalls of Table {table} carry over",
        reported,
        "the mean distance of our recalls from the published ones",
        partial(measures.distance_from_published, kernel=kernel, per_flaw=per_flaw),
        at_most=tolerance,
        id=f"table{table}_recalls",
        artifact=f"table{table}_{stem}",
        control=Control(partial(rate_worlds, rate=rate), 0, 2 * tolerance),
        says=f"Table {table} reports recalls of {reported}.",
        why="Our recalls differ from them by {value:.3f} on average. Another corpus shows whether a result carries "
        "over, not that the slides' numbers were wrong.",
    )


CLAIMS = [
    _published_recalls(2, "strategies_rbf", "rbf", "0.80 to 0.96"),
    _published_recalls(3, "recall_per_flaw", "rbf", "0.30 to 1.00"),
    _published_recalls(4, "strategies_linear", "linear", "0.81 to 0.94"),
    _claim(
        "Table 5",
        "No gamma beats those from 2^-11 to 2^-5",
        "2^-11 to 2^-5",
        "the test recall (F1, if gamma is chosen by it) of the best such gamma, less that of the best other,",
        measures.lead_of_published_gammas,
        at_least=-ROUNDING,
        id="best_gamma",
        artifact="table5_best_gamma",
        control=Control(gamma_worlds, 0.05, -0.05 - ROUNDING),
        says="The best gamma of every flaw is very low, from 2^-11 to 2^-5. The slides say neither how they choose "
        "it, nor how they scale the features, on which it depends.",
        why="The best gamma in that range finds {recall:.0%} of the tagged articles and flags {flagged:.0%} of the "
        "untagged ones. The best outside it finds {other_recall:.0%} and flags {other_flagged:.0%}.",
    ),
    # No column of Table 2 gives the whole ranking, so each step is judged by the column that supports it there.
    _claim(
        "Conclusions",
        "Strategies 2 and 4 beat strategy 3",
        "0.99 against 0.96",
        "the median recall over flaws of the worse of strategies 2 and 4, less that of 3,",
        partial(measures.strategy_lead, of=(2, 4), over=3, median=True),
        at_least=BETTER,
        id="strategies_2_and_4_beat_3",
        artifact="table2_strategies_rbf",
        control=_leading(lambda one: one.strategy != 3, 0.1),
        says="Random negatives (2) and the least confident ones (4) are better than the most confident ones (3). "
        "Table 2 shows that in its medians, and not in its means.",
        why="The median flaw has a recall of {recall_2:.2f} with strategy 2, {recall_4:.2f} with 4 and {recall_3:.2f} "
        "with 3. They flag {flagged_2:.0%}, {flagged_4:.0%} and {flagged_3:.0%} of the untagged articles.",
    ),
    _claim(
        "Conclusions",
        "Strategy 3 beats strategy 1",
        "0.96 against 0.80",
        "the mean recall of strategy 3 less that of 1",
        partial(measures.strategy_lead, of=(3,), over=1),
        at_least=BETTER,
        id="strategy_3_beats_1",
        artifact="table2_strategies_rbf",
        control=_leading(lambda one: one.strategy == 3, 0.1),
        says="The most confident negatives (3) are better than all reliable negatives (1). Table 2 shows that in its "
        "means, and not in its medians.",
        why="Strategy 3 finds {recall_3:.0%} of the tagged articles and flags {flagged_3:.0%} of the untagged ones. "
        "Strategy 1 finds {recall_1:.0%} and flags {flagged_1:.0%}.",
    ),
    _claim(
        "Conclusions",
        "The RBF kernel beats the linear one",
        "0.96 against 0.86",
        "the mean recall of strategies 2 to 4 with RBF, less that with the linear kernel,",
        measures.rbf_lead,
        at_least=BETTER,
        id="rbf_beats_linear",
        artifact="table4_strategies_linear",
        control=_leading(lambda one: one.kernel == "rbf", 0.05),
        says="The RBF kernel is better than the linear one, by the mean recall of strategies 2 to 4 in Tables 2 and 4.",
        why="RBF finds {rbf_recall:.1%} of the tagged articles and flags {rbf_flagged:.1%} of the untagged ones. The "
        "linear kernel finds {linear_recall:.1%} and flags {linear_flagged:.1%}. Their balanced F1 is "
        "{rbf_f1:.2f} and {linear_f1:.2f}.",
    ),
    _claim(
        "Conclusions",
        "Larger untagged sets are better",
        "j = 2 or 3",
        "the mean recall of strategies 2 to 4 with j = 2 or 3, less that with j = 0 or 1,",
        measures.lead_of_larger_sets,
        at_least=BETTER,
        id="larger_sets_better",
        artifact="training_sets",
        control=_leading(lambda one: one.j in BEST_J, 0.02),
        says="In general, the training sets of three or four blocks (j = 2 or 3) give the best results.",
        why="Recall is {more:.3f} with the larger sets, and {fewer:.3f} with the smaller ones.",
    ),
    _claim(
        "Table 2",
        "The recall comes without flagging most articles",
        "not measured",
        "the share of untagged test articles that strategies 2 to 4 flag with the RBF kernel",
        measures.share_flagged,
        at_most=0.5,
        id="flags_a_minority",
        kind=EXTRA,
        artifact="table2_strategies_rbf",
        control=Control(partial(rate_worlds, rate=lambda share, one: share, side="untagged"), 0.4, 0.6),
        says="The slides test on tagged articles only, where a model that flags everything has a recall of 1.",
        why="They find {recall:.0%} of the tagged articles, and flag {value:.0%} of the untagged.",
    ),
]
