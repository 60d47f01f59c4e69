"""The constants of the flaw paper's method and experiments. Reading them imports no library."""

STRATEGIES = {1: "all", 2: "random", 3: "most confident", 4: "least confident"}
"""The paper's four ways to choose the reliable negatives that the SVM is trained against."""

LOG2_GAMMAS = range(-15, 4, 2)
LOG2_COSTS = range(-5, 16, 2)
RBF_COST = 2.0 ** LOG2_COSTS[-1]
LINEAR_COST = 1.0
TEST_POSITIVES = 110
