"""The flaw paper's claims, each with the rule that decides it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import BALANCED_STRATEGIES, BLOCKS, STRATEGIES, TRAINING_SETS
from credflow.papers.flaws import published
from credflow.papers.flaws.evidence import Evidence, interval
from credflow.papers.flaws.results import SetValidation
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.summaries import best_gamma
from credflow.papers.intervals import mean_interval, share_interval
from credflow.papers.replication.verdicts import Claim, Verdict

CLOSE = 0.05  # how near a published recall ours must be
ALIKE = 0.02  # the largest difference that counts as "about equal"
BETTER = 0.001  # the smallest that counts as "better", so that a tie does not
FEWEST_TEST_POSITIVES = 30
_MEASURES = {"recall": "recall", "f1": "balanced F1"}
_KERNELS = {"rbf": ("Table 2", "RBF"), "linear": ("Table 4", "linear")}
_OVER_FLAWS = "The interval is over flaws."
_OWN_NUMBERS = "From the paper's own numbers; no corpus is involved."


def _near(source: str, claim: str, recall: float) -> Claim:
    return Claim(
        source,
        claim,
        f"{recall:.2f}",
        "mean recall",
        round(recall - CLOSE, 2),
        min(round(recall + CLOSE, 2), 1),
    )


def _mean_recalls(evidence: Evidence) -> Iterator[tuple[Claim, np.ndarray]]:
    for kernel, (table, name) in _KERNELS.items():
        for strategy, recall in published.MEAN_RECALL[kernel].items():
            claim = _near(
                table, f"Strategy {strategy} has recall {recall:.2f} with the {name} kernel", recall
            )
            yield claim, evidence.draws(kernel, [strategy])["recall"]


def _rankings(evidence: Evidence, metric: str) -> Iterator[tuple[Claim, np.ndarray]]:
    """The conclusions, by the paper's measure (recall) or by one that flagging everything cannot win."""
    name = _MEASURES[metric]
    rbf = {strategy: evidence.draws("rbf", [strategy])[metric] for strategy in STRATEGIES}
    order, source = "2 ≈ 4 > 3 > 1", "Conclusions"
    yield (
        Claim(source, f"Strategies 2 and 4 are alike in {name}", order, "2 less 4", -ALIKE, ALIKE),
        rbf[2] - rbf[4],
    )
    yield (
        Claim(source, f"Strategies 2 and 4 beat 3 in {name}", order, "the worse of 2 and 4, less 3", BETTER),
        np.minimum(rbf[2], rbf[4]) - rbf[3],
    )
    yield Claim(source, f"Strategy 3 beats 1 in {name}", order, "3 less 1", BETTER), rbf[3] - rbf[1]

    curved, linear = (evidence.draws(kernel, BALANCED_STRATEGIES)[metric] for kernel in _KERNELS)
    measure = "over strategies 2 to 4, RBF less linear"
    yield Claim(source, f"RBF beats the linear kernel in {name}", "better", measure, BETTER), curved - linear

    large = [name for name, (_, j) in TRAINING_SETS.items() if j in published.BEST_J]
    small = [name for name in TRAINING_SETS if name not in large]
    more, fewer = (evidence.draws("rbf", BALANCED_STRATEGIES, sets=sets)[metric] for sets in (large, small))
    measure = "with RBF and strategies 2 to 4, j = 2 or 3 less j = 0 or 1"
    yield (
        Claim(source, f"Larger untagged sets are better in {name}", "j = 2 or 3", measure, BETTER),
        more - fewer,
    )


def _best_blocks(evidence: Evidence) -> Iterator[tuple[Claim, np.ndarray]]:
    starting_at = [[name for name, (i, _) in TRAINING_SETS.items() if i == b + 1] for b in range(BLOCKS)]
    for kernel, (_, name) in _KERNELS.items():
        f1 = [
            [evidence.draws(kernel, BALANCED_STRATEGIES, [flaw], sets)["f1"] for sets in starting_at]
            for flaw in evidence.flaws
        ]
        best = np.argmax(f1, axis=1)
        claim = Claim(
            "Conclusions",
            f"One untagged block is best for most flaws with the {name} kernel",
            f"U{published.BEST_BLOCK[kernel]} for {published.BEST_BLOCK_SHARE:.0%}",
            "the largest share of flaws whose best block by balanced F1 is the same",
            published.BEST_BLOCK_SHARE,
        )
        yield claim, np.max([(best == block).mean(axis=0) for block in range(BLOCKS)], axis=0)


def _size_note(splits: Splits, flaws: Sequence[str]) -> str:
    """A recall that falls short may only reflect a smaller training set."""
    sizes = sorted({len(fold.positives) for fold in splits.folds if fold.flaw in flaws})
    shown = f"{sizes[0]}" if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
    fewer = sizes[0] < published.TRAINING_POSITIVES
    return f"Trained on {shown} positives, not {published.TRAINING_POSITIVES:,}." if fewer else ""


def _pooled(splits: Splits, evidence: Evidence) -> Iterator[Verdict]:
    flagging = Claim(
        "As printed",
        "Strategy 3 owes its recall to flagging most articles",
        "not measured",
        "the share of untagged test articles that it flags",
        0.5,
    )
    blocks = dict(_best_blocks(evidence))
    claims = [
        *_mean_recalls(evidence),
        *(claim for metric in _MEASURES for claim in _rankings(evidence, metric)),
        *blocks.items(),
        (flagging, evidence.draws("rbf", [3])["flagged"]),
    ]
    tested = sum(map(evidence.test_positives, evidence.flaws))
    note = _size_note(splits, evidence.flaws)
    if splits.skipped:
        note = f"Over {len(evidence.flaws)} of the ten flaws. {note}".strip()
    for claim, draws in claims:
        if tested < FEWEST_TEST_POSITIVES:
            yield claim.untestable(f"Only {tested} test positives.")
        elif claim in blocks and len(evidence.flaws) < len(FLAWS) / 2:
            yield claim.untestable(f"Only {len(evidence.flaws)} of the ten flaws can be compared.")
        else:
            yield claim.judge(*interval(draws), note)


def _table3(splits: Splits, evidence: Evidence, partial: bool) -> Iterator[Verdict]:
    for flaw, name in FLAWS.items():
        recall = float(np.mean([published.RECALL_PER_FLAW[s][flaw] for s in BALANCED_STRATEGIES]))
        claim = _near("Table 3", f"{name} has recall {recall:.2f} over strategies 2 to 4", recall)
        if flaw in splits.skipped:
            yield claim.untestable(f"Skipped: {splits.skipped[flaw]}.")
        elif evidence.test_positives(flaw) < FEWEST_TEST_POSITIVES:
            yield claim.untestable(f"Only {evidence.test_positives(flaw)} test positives.")
        elif flaw == "orphan" and partial:
            yield claim.untestable("In-link counts mean little on a partial dump.")
        else:
            draws = evidence.draws("rbf", BALANCED_STRATEGIES, [flaw])["recall"]
            yield claim.judge(*interval(draws), _size_note(splits, [flaw]))


def _judge_most(claim: str, reported: str, condition: str, met: pd.Series) -> Verdict:
    rule = Claim("Table 5", claim, reported, f"the share of flaws {condition}", 0.5)
    low, high = share_interval(met.sum(), len(met))
    return rule.judge(met.mean(), float(low), float(high), _OVER_FLAWS)


def _table5(choices: pd.DataFrame) -> Iterator[Verdict]:
    by_f1, at_highest, by_recall = (
        choices[choices["chosen_by"] == way] for way in ("f1", "at_highest_cost", "recall")
    )
    least, greatest = min(published.LOG2_GAMMA.values()), max(published.LOG2_GAMMA.values())
    span, cost = f"2^{least} to 2^{greatest}", f"2^{published.LOG2_COST}"
    in_span = at_highest["log2_gamma"].between(least, greatest)
    yield _judge_most(
        f"The best gamma is {span}", span, f"with such a gamma best by balanced F1 at C = {cost}", in_span
    )
    # Once no coefficient is at its bound, every larger C gives the same model, so a tie counts.
    highest = pd.Series(np.isclose(at_highest["f1"], by_f1["f1"]))
    yield _judge_most(f"The best C is {cost}", cost, "where no other C has a better balanced F1", highest)
    measure = "the share of untagged validation articles flagged by the cell with the best recall"
    claim = Claim("As printed", "Recall alone rewards flagging everything", "not measured", measure, 0.5)
    value, low, high = mean_interval(by_recall["flagged"])
    yield claim.judge(value, max(low, 0), min(high, 1), _OVER_FLAWS)


def _inconsistencies() -> Iterator[Verdict]:
    in_table2 = published.MEAN_RECALL["rbf"][1]
    in_table3 = float(np.mean(list(published.RECALL_PER_FLAW[1].values())))
    claim = Claim(
        "As printed",
        "Tables 2 and 3 disagree on strategy 1",
        f"{in_table2:.2f} and {in_table3:.2f}",
        "Table 2's mean recall less the mean of Table 3's row",
        0.01,  # rounding explains no more
    )
    difference = in_table2 - in_table3
    yield claim.judge(difference, difference, difference, _OWN_NUMBERS)
    linear = published.MEAN_RECALL["linear"]
    claim = Claim(
        "As printed",
        "Table 4 ranks strategy 3 first, against the conclusions",
        "2 ≈ 4 > 3",
        "Table 4's recall for 3 less the better of 2 and 4",
        0.01,
    )
    difference = linear[3] - max(linear[2], linear[4])
    yield claim.judge(difference, difference, difference, _OWN_NUMBERS)


def flaw_verdicts(
    splits: Splits, validation: SetValidation, evidence: Evidence, partial: bool
) -> list[Verdict]:
    verdicts = [
        *_pooled(splits, evidence),
        *_table3(splits, evidence, partial),
        *_table5(best_gamma(splits, validation)),
        *_inconsistencies(),
    ]
    return sorted(
        verdicts, key=lambda row: (row.source == "As printed", row.source == "Conclusions", row.source)
    )
