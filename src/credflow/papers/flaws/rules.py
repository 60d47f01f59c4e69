"""What the rules of several claims share."""

from collections.abc import Callable, Sequence

import numpy as np

from credflow.papers.flaws.design import (
    TRAINING_POSITIVES,
)
from credflow.papers.flaws.evidence import Evidence, interval
from credflow.papers.flaws.splits import Splits
from credflow.papers.verdicts import Claim, Estimate, UntestableError

CLOSE = 0.05  # how near a published recall ours must be
ALIKE = 0.02  # the largest difference that counts as "about equal"
BETTER = 0.001  # the smallest that counts as "better", so that a tie does not
FEWEST_TEST_POSITIVES = 30
# The paper's measure, and one that flagging everything cannot win.
MEASURES = {"recall": "recall", "f1": "balanced F1"}


def recall_claim(source: str, claim: str, recall: float, measure: Callable[..., Estimate]) -> Claim:
    at_least, at_most = round(recall - CLOSE, 2), min(round(recall + CLOSE, 2), 1)
    return Claim(source, claim, f"{recall:.2f}", "mean recall", measure, at_least, at_most)


def size_note(splits: Splits, flaws: Sequence[str]) -> str:
    """A recall that falls short may only reflect a smaller training set."""
    sizes = sorted({len(fold.positives) for fold in splits.folds if fold.flaw in flaws})
    shown = f"{sizes[0]}" if len(sizes) == 1 else f"{sizes[0]} to {sizes[-1]}"
    fewer = sizes[0] < TRAINING_POSITIVES
    return f"Trained on {shown} positives, not {TRAINING_POSITIVES:,}." if fewer else ""


def pooled(splits: Splits, evidence: Evidence, draws: np.ndarray) -> Estimate:
    """The estimate from the bootstrap `draws` of a quantity over all flaws."""
    tested = sum(map(evidence.test_positives, evidence.flaws))
    if tested < FEWEST_TEST_POSITIVES:
        raise UntestableError(f"Only {tested} test positives.")
    coverage = f"Over {len(evidence.flaws)} of the ten flaws. " if splits.skipped else ""
    return Estimate(*interval(draws), (coverage + size_note(splits, evidence.flaws)).strip())
