"""The training sets and models of the paper's experiment."""

from typing import NamedTuple

TRAINING_POSITIVES = 1000
BLOCKS = 10
BLOCK_RATIO = 5  # untagged articles in a block, per training positive
TRAINING_SETS = {f"U{i}.{j}": (i, j) for i in range(1, BLOCKS + 1) for j in range(4)}
"""U_i.j is blocks i to i + j, wrapping after the last."""

# Strategy 1 takes most of the time. Its second gamma is tested on a set of each size, which use each block once.
ONE_OF_EACH_SIZE = ("U1.0", "U2.1", "U4.2", "U7.3")
# Where a strategy that is left out of the tuning chooses its gamma. One block can have fewer reliable negatives than
# positives, and a gamma that wins there by flagging everything flags nothing on the larger sets.
OWN_GAMMA_SET = "U1.1"

KERNELS = {"rbf": "RBF", "linear": "linear"}
BALANCED_STRATEGIES = (2, 3, 4)
CRITERIA = {"recall": "recall", "f1": "balanced F1"}
"""What gamma is chosen by: the paper's only measure, and one that flagging everything cannot win."""


class Model(NamedTuple):
    kernel: str
    strategy: int
    tuned_by: str  # one of `CRITERIA`; empty for the linear kernel, which has nothing to tune


def model(kernel: str, strategy: int, tuned_by: str = "recall") -> Model:
    return Model(kernel, strategy, tuned_by if kernel == "rbf" else "")


def balanced_models(kernel: str, tuned_by: str = "recall") -> list[Model]:
    """The strategies that the slides report for both kernels."""
    return [model(kernel, strategy, tuned_by) for strategy in BALANCED_STRATEGIES]
