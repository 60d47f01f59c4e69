"""The choices of the flaw paper that its learner is built on."""

STRATEGIES = {1: "all", 2: "random", 3: "most confident", 4: "least confident"}
"""Which reliable negatives the SVM is trained against."""

LOG2_GAMMAS = range(-15, 4, 2)
LOG2_COSTS = range(-5, 16, 2)
RBF_COST = 2.0 ** LOG2_COSTS[-1]
LINEAR_COST = 1.0
TEST_POSITIVES = 110
