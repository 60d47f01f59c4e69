"""The training sets and models of the paper's experiment."""

from credflow.flaws.protocol import STRATEGIES

TRAINING_POSITIVES = 1000
BLOCKS = 10
BLOCK_RATIO = 5  # untagged articles in a block, per training positive
TRAINING_SETS = {f"U{i}.{j}": (i, j) for i in range(1, BLOCKS + 1) for j in range(4)}
"""U_i.j is blocks i to i + j, wrapping after the last."""

KERNELS = {"rbf": "RBF", "linear": "linear"}
BALANCED_STRATEGIES = (2, 3, 4)
MODELS = [*(("rbf", s) for s in STRATEGIES), *(("linear", s) for s in BALANCED_STRATEGIES)]
"""The kernel and strategy of each model that is tested on every training set."""
