"""Do the flaw paper's 95% intervals cover? Each trial draws a new corpus, and so new training articles too.

The truth is the mean estimate over the trials. python benchmarks/flaw_intervals.py [--trials 30] [--positives 60]
"""

import argparse

import numpy as np
import pandas as pd

from credflow.flaws.protocol import LOG2_GAMMAS, RBF_COST, TEST_POSITIVES
from credflow.papers.flaws.corpora.simulate import simulate_articles
from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES, BLOCK_RATIO, TRAINING_POSITIVES
from credflow.papers.flaws.experiment.evidence import balanced_mean, gather
from credflow.papers.flaws.experiment.fits import fit_linear, fit_rbf
from credflow.papers.flaws.experiment.resampling import interval
from credflow.papers.flaws.experiment.splits import Sizes, split_articles
from credflow.papers.flaws.experiment.tuning import tune

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--trials", type=int, default=30)
parser.add_argument("--positives", type=int, default=60, help="to train on")
parser.add_argument(
    "--tagged", type=int, help="keep this many per flaw, so that the test rotates through folds"
)
parser.add_argument("--flaws", nargs="+", default=["advert", "orphan", "refimprove", "wikify"])
arguments = parser.parse_args()


def quantities(evidence, flaws):
    def of(rate, kernel, **sets):
        return {one: rows.mean(axis=0) for one, rows in evidence.draws(rate, kernel, flaws, **sets).items()}

    rbf, linear = of("recall", "rbf"), of("recall", "linear")
    large, small = (
        sum(balanced_mean(of("recall", kernel, js=js)) for kernel in evidence.kernels) / 2
        for js in ([2, 3], [0, 1])
    )
    return {
        "recall, strategy 1": rbf[1],
        "recall, strategy 2": rbf[2],
        "recall, strategy 3": rbf[3],
        "recall, linear strategy 2": linear[2],
        "flagged, strategies 2 to 4": balanced_mean(of("flagged", "rbf")),
        "recall, strategy 3 less 1": rbf[3] - rbf[1],
        "recall, strategy 2 less 3": rbf[2] - rbf[3],
        "recall, RBF less linear": balanced_mean(rbf) - balanced_mean(linear),
        "recall, large sets less small": large - small,
    }


rows = []
for seed in range(arguments.trials):
    table = simulate_articles(arguments.positives / TRAINING_POSITIVES, seed)
    for flaw in arguments.flaws if arguments.tagged else []:
        table[flaw] &= table[flaw].cumsum() <= arguments.tagged
    splits = split_articles(table, Sizes(arguments.positives, BLOCK_RATIO, TEST_POSITIVES, 5), seed)
    search = (BALANCED_STRATEGIES, ["U1.1", "U5.2"], np.exp2(LOG2_GAMMAS), [RBF_COST])
    rbf_fits = [fit_rbf(splits, flaw, tune(splits, flaw, *search), "recall") for flaw in arguments.flaws]
    evidence = gather(
        splits, arguments.flaws, rbf_fits, [fit_linear(splits, flaw) for flaw in arguments.flaws]
    )
    for flaws in [*([flaw] for flaw in arguments.flaws), arguments.flaws]:
        for name, draws in quantities(evidence, flaws).items():
            rows.append(("one flaw" if len(flaws) == 1 else "pooled", str(flaws), name, *interval(draws)))

trials = pd.DataFrame(rows, columns=["over", "flaws", "quantity", "value", "low", "high"])
values = trials.groupby(["flaws", "quantity"])["value"]
trials["covered"] = values.transform("mean").between(trials["low"], trials["high"])
trials["width over the width needed"] = (trials["high"] - trials["low"]) / (3.92 * values.transform("std"))
summary = trials.groupby(["quantity", "over"], sort=False)[["covered", "width over the width needed"]].mean()
print(summary.unstack().round(2).to_string())
print(f"Covered: {trials['covered'].mean():.1%} of {len(trials):,} intervals")
