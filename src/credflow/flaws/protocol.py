"""The fixed parts of the flaw paper's experiment."""

BLOCKS = 10
BLOCK_RATIO = 5  # untagged articles in a block, per training positive
TEST_POSITIVES = 110
TRAINING_SETS = {f"U{i}.{j}": (i, j) for i in range(1, BLOCKS + 1) for j in range(4)}
"""U_i.j is blocks i to i + j, wrapping after the last."""

STRATEGIES = {1: "all", 2: "random", 3: "most confident", 4: "least confident"}
"""Which reliable negatives the SVM is trained against."""
BALANCED_STRATEGIES = (2, 3, 4)

LOG2_GAMMAS = range(-15, 4, 2)
LOG2_COSTS = range(-5, 16, 2)
RBF_COST = 2.0 ** LOG2_COSTS[-1]
LINEAR_COST = 1.0

MODELS = [*(("rbf", s) for s in STRATEGIES), *(("linear", s) for s in BALANCED_STRATEGIES)]
"""The kernel and strategy of each model that is tested on every training set."""
