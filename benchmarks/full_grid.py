"""The CPU time of `full_grid: true` at the paper's size, from one training set of each size on four simulated flaws."""

import side_by_side  # isort: skip

import time
from collections import Counter

import numpy as np

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import LOG2_COSTS, LOG2_GAMMAS, STRATEGIES, TEST_POSITIVES
from credflow.papers.flaws.corpora.simulate import simulate_articles
from credflow.papers.flaws.design import BLOCK_RATIO, ONE_OF_EACH_SIZE, TRAINING_POSITIVES, TRAINING_SETS
from credflow.papers.flaws.splits import Sizes, split_articles
from credflow.papers.flaws.training import compile_solver
from credflow.papers.flaws.tuning import Search, Tuning

side_by_side.parser(__doc__).parse_args()
splits = split_articles(simulate_articles(1, 0), Sizes(TRAINING_POSITIVES, BLOCK_RATIO, TEST_POSITIVES, 5), 0)
compile_solver()
seconds = []
for flaw, name in zip(list(FLAWS)[::3], ONE_OF_EACH_SIZE, strict=True):
    search = Search(list(STRATEGIES), [name], np.exp2(LOG2_GAMMAS), np.exp2(LOG2_COSTS))
    start = time.process_time()
    Tuning(splits.features, splits.folds[flaw][0], search, Counter())
    seconds.append(time.process_time() - start)
    print(f"{FLAWS[flaw]} on {name}: {seconds[-1]:.1f} s", flush=True)
grids = len(FLAWS) * len(TRAINING_SETS)
print(
    f"From {len(seconds)} of {grids} pairs of flaw and set: {grids * np.mean(seconds) / 3600:.2f} CPU-hours"
)
