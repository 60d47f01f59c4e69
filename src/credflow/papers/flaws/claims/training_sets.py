"""The conclusions on training sets: larger ones are better, and one block is best."""

from functools import partial

import numpy as np

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.claims.planting import (
    plant_best_block,
    plant_rankings_by_f1,
    plant_rankings_by_recall,
)
from credflow.papers.flaws.claims.rules import BETTER, estimate, require_kernels, whatever_the_verdict
from credflow.papers.flaws.experiment.design import KERNELS, TRAINING_SETS, balanced_models
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import BEST_BLOCK, BEST_BLOCK_SHARE, BEST_J
from credflow.papers.verdicts import EXTRA, Claim, Estimate, UntestableError

_LARGE = tuple(name for name, (_, j) in TRAINING_SETS.items() if j in BEST_J)
_SMALL = tuple(name for name in TRAINING_SETS if name not in _LARGE)


def measure_gain_of_larger_sets(evidence: Evidence, *, metric: str) -> Estimate:
    """Without strategy 1, whose classes grow less balanced with j, and over each kernel that was run."""
    models = [model for kernel in evidence.kernels for model in balanced_models(kernel, metric)]
    more, fewer = (evidence.draws(metric, models, sets=sets) for sets in (_LARGE, _SMALL))
    return estimate(evidence, more - fewer, more=more[0], fewer=fewer[0])


def measure_shared_best_block(evidence: Evidence, *, kernel: str) -> Estimate:
    """Any block may be the one, since they are drawn at random. Blocks that tie for a flaw share it."""
    require_kernels(evidence, kernel)
    if len(evidence.flaws) < len(FLAWS) / 2:
        raise UntestableError(
            f"Only {len(evidence.flaws)} of the ten flaws, which may share a best block by chance."
        )
    recall = evidence.recall_by_block(balanced_models(kernel))
    best = recall >= recall.max(axis=1, keepdims=True) - 1e-9
    shares = (best / best.sum(axis=1, keepdims=True)).mean(axis=0).round(9)
    spread = np.ptp(recall[..., 0].mean(axis=0))
    return estimate(evidence, shares.max(axis=0), block=1 + shares[:, 0].argmax(), spread=spread)


_BY_SIZE = whatever_the_verdict("The larger sets average {more:.3f}, and the smaller ones {fewer:.3f}.")

CLAIMS = [
    Claim(
        "Conclusions",
        "Larger untagged sets are better",
        "j = 2 or 3",
        "the mean recall of strategies 2 to 4 with j = 2 or 3, less that with j = 0 or 1,",
        partial(measure_gain_of_larger_sets, metric="recall"),
        at_least=BETTER,
        id="larger_sets_better",
        control=plant_rankings_by_recall,
        says="In general the sets of three or four blocks (j = 2 or 3) give the best results.",
        why=_BY_SIZE,
    ),
    *(
        Claim(
            "Conclusions",
            f"One untagged block is best for {BEST_BLOCK_SHARE:.0%} of the flaws with the {name} kernel",
            f"U{BEST_BLOCK[kernel]} for {BEST_BLOCK_SHARE:.0%}",
            "the largest share of flaws whose best block by recall is the same",
            partial(measure_shared_best_block, kernel=kernel),
            at_least=BEST_BLOCK_SHARE,
            id=f"{kernel}_best_block",
            control=plant_best_block,
            says=f"Some untagged sets are more promising: with the {name} kernel, those that start at block "
            f"{BEST_BLOCK[kernel]} are the best for {BEST_BLOCK_SHARE:.0%} of the flaws.",
            why=whatever_the_verdict(
                "Block {block} is the best most often here. Averaged over the flaws, the best and the worst block "
                "differ by {spread:.3f} in recall. Our blocks are random samples of one pool; the slides do not "
                "say how theirs were drawn.",
            ),
        )
        for kernel, name in KERNELS.items()
    ),
    Claim(
        "Conclusions",
        "Larger untagged sets are better in balanced F1 too",
        "not measured",
        "the mean F1 of strategies 2 to 4 with j = 2 or 3, less that with j = 0 or 1,",
        partial(measure_gain_of_larger_sets, metric="f1"),
        at_least=BETTER,
        id="larger_sets_better_in_f1",
        kind=EXTRA,
        control=plant_rankings_by_f1,
        says="The slides compare the sets by recall alone.",
        why=_BY_SIZE,
    ),
]
