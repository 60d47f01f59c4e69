"""`full_grid: true` at the paper's size: a sample of its grids beside the first release, or all of it for real."""

import side_by_side  # isort: skip

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import first_release
import numpy as np
from first_release import PROJECT
from sklearn.preprocessing import MinMaxScaler

from credflow import svm_grid
from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import LOG2_COSTS, LOG2_GAMMAS, STRATEGIES, TEST_POSITIVES
from credflow.flaws.pu.first_stage import labelled_against, reliable_negatives
from credflow.papers.flaws.corpora.simulate import simulate_articles
from credflow.papers.flaws.experiment.design import (
    BLOCK_RATIO,
    ONE_OF_EACH_SIZE,
    TRAINING_POSITIVES,
    TRAINING_SETS,
)
from credflow.papers.flaws.experiment.splits import Sizes, split_articles

GRID = np.exp2(LOG2_GAMMAS), np.exp2(LOG2_COSTS)
LEAST_AGREEMENT = 0.998


def sampled_problems():
    """Each strategy on one training set of each size, from four simulated flaws."""
    sizes = Sizes(TRAINING_POSITIVES, BLOCK_RATIO, TEST_POSITIVES, 5)
    splits = split_articles(simulate_articles(1, 0), sizes, 0)
    for flaw, name in zip(list(FLAWS)[::3], ONE_OF_EACH_SIZE, strict=True):
        fold = splits.folds[flaw][0]
        parts = [
            splits.features[rows] for rows in (fold.positives, fold.unlabelled(name), fold.validation.rows)
        ]
        P, U, held_out = map(MinMaxScaler().fit(np.vstack(parts[:2])).transform, parts)
        for strategy in STRATEGIES:
            negatives = U[reliable_negatives(P, U, strategy, np.random.default_rng(0))]
            yield *labelled_against(P, negatives), held_out, *GRID


def sample(scratch):
    problems = list(sampled_problems())
    # The two smallest come first as well, untimed, to compile.
    problems = problems[:2] + problems
    ours = [(svm_grid(*one) > 0, time.process_time()) for one in problems]
    theirs = first_release.evaluate(
        scratch, "[(credflow.svm_grid(*one) > 0, time.process_time()) for one in data]", problems
    )
    agreement = np.mean([np.mean(new[0] == old[0]) for new, old in zip(ours, theirs, strict=True)])
    if agreement < LEAST_AGREEMENT:
        raise SystemExit(f"only {agreement:.1%} of predictions equal the first release's")
    old, new = (runs[-1][1] - runs[1][1] for runs in (theirs, ours))
    pairs = f"{len(ONE_OF_EACH_SIZE)} of {len(FLAWS) * len(TRAINING_SETS)} pairs of flaw and set"
    print(f"{pairs}: 0.1.0 {old:.1f} s, now {new:.1f} s; {agreement:.2%} equal")
    side_by_side.finish(old / new)


def whole(folder, cores):
    options = ["--snakefile", PROJECT / "Snakefile", "--directory", folder, "--cores", str(cores)]
    options += ["--configfile", PROJECT / "config/paper.yaml", "--config", "full_grid=true"]
    targets = ["table2_strategies_rbf", "table3_recall_per_flaw", "table5_best_gamma", "kernel_grid"]
    command = [sys.executable, "-m", "snakemake", *targets, *options]
    _, seconds = side_by_side.timed(lambda: subprocess.run(command, check=True))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    hours, gigabytes = (usage.ru_utime + usage.ru_stime) / 3600, usage.ru_maxrss / 2**20
    print(f"{seconds / 60:.0f} minutes, {hours:.2f} CPU-hours, {gigabytes:.1f} GB in the largest job")


if __name__ == "__main__":
    parser = side_by_side.parser(__doc__)
    parser.add_argument(
        "--whole", type=Path, metavar="FOLDER", help="run the workflow there (about a CPU-hour)"
    )
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    if options.whole:
        whole(options.whole, options.cores)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sample(Path(scratch))
