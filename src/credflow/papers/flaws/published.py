"""The values in Ferretti et al.'s slides, for comparison only."""

from credflow.articles.schema import FLAWS


def _by_flaw(*values: float) -> dict[str, float]:
    return dict(zip(FLAWS, values, strict=True))


TRAINING_POSITIVES = 1000
MEAN_RECALL = {"rbf": {1: 0.80, 2: 0.96, 3: 0.96, 4: 0.96}, "linear": {2: 0.81, 3: 0.94, 4: 0.82}}
MEAN_FALSE_NEGATIVES = {"rbf": {1: 22.17, 2: 4.48, 3: 4.00, 4: 4.17}, "linear": {2: 21.0, 3: 6.20, 4: 20.0}}
RECALL_PER_FLAW = {
    1: _by_flaw(0.58, 0.98, 0.57, 0.99, 0.30, 1.00, 0.74, 0.61, 0.99, 0.97),
    2: _by_flaw(0.90, 0.99, 0.86, 0.99, 1.00, 1.00, 0.90, 0.99, 0.99, 0.98),
    3: _by_flaw(0.95, 0.98, 0.94, 0.99, 0.97, 0.99, 0.95, 0.96, 0.97, 0.95),
    4: _by_flaw(0.90, 0.99, 0.89, 0.99, 1.00, 1.00, 0.89, 0.99, 0.99, 0.99),
}
LOG2_GAMMA = _by_flaw(-7, -7, -5, -11, -9, -9, -5, -9, -9, -9)
LOG2_COST = 15
BEST_BLOCK = {"rbf": 6, "linear": 4}
BEST_BLOCK_SHARE = 0.6
BEST_J = (2, 3)
