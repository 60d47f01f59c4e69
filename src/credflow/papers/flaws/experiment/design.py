"""The training sets and models of the paper's experiment."""

TRAINING_POSITIVES = 1000
BLOCKS = 10
BLOCK_RATIO = 5  # A block has this many untagged articles for each training positive.
EVERY_J = (0, 1, 2, 3)
TRAINING_SETS = {f"U{i}.{j}": (i, j) for i in range(1, BLOCKS + 1) for j in EVERY_J}
"""The training set U_i.j consists of blocks i to i + j, wrapping after the last."""

KERNELS = {"rbf": "RBF", "linear": "linear"}
BALANCED_STRATEGIES = (2, 3, 4)
"""These strategies take as many negatives as there are positives."""
KERNEL_STRATEGIES = {"rbf": (1, *BALANCED_STRATEGIES), "linear": BALANCED_STRATEGIES}
"""The strategies that the slides report for each kernel."""

# A strategy that is left out of the shared tuning chooses its gamma on this set. A single block can have fewer
# reliable negatives than positives, and a gamma that wins there by flagging everything flags nothing on larger sets.
OWN_GAMMA_SET = "U1.1"
