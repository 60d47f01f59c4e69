"""Do the flaw paper's 95% intervals cover? Each trial draws a new corpus, and so new training articles too.

The truth is the mean estimate over the trials. python benchmarks/flaw_intervals.py [--trials 30] [--positives 60]
"""

import argparse

import numpy as np
import pandas as pd

from credflow.flaws.protocol import LOG2_GAMMAS, RBF_COST, TEST_POSITIVES
from credflow.papers.flaws.corpora.simulate import simulate_articles
from credflow.papers.flaws.experiment.design import (
    BALANCED_STRATEGIES,
    BLOCK_RATIO,
    TRAINING_POSITIVES,
    TRAINING_SETS,
    balanced_models,
    model,
)
from credflow.papers.flaws.experiment.evidence import gather_both
from credflow.papers.flaws.experiment.fits import fit_linear, fit_rbf
from credflow.papers.flaws.experiment.resampling import interval
from credflow.papers.flaws.experiment.splits import Sizes, split_articles

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--trials", type=int, default=30)
parser.add_argument("--positives", type=int, default=60, help="to train on")
parser.add_argument(
    "--tagged", type=int, help="keep this many per flaw, so that the test rotates through folds"
)
parser.add_argument("--flaws", nargs="+", default=["advert", "orphan", "refimprove", "wikify"])
arguments = parser.parse_args()
LARGE, SMALL = (tuple(name for name, (_, j) in TRAINING_SETS.items() if (j > 1) == large) for large in (1, 0))


def quantities(evidence, flaws):
    def of(metric, models, sets=None):
        return evidence.draws(metric, models, flaws, sets)

    rbf, linear, by_f1 = balanced_models("rbf"), balanced_models("linear"), balanced_models("rbf", "f1")
    return {
        "recall, strategy 1": of("recall", [model("rbf", 1)]),
        "recall, strategy 2": of("recall", rbf[:1]),
        "recall, strategy 3": of("recall", rbf[1:2]),
        "recall, linear strategy 2": of("recall", linear[:1]),
        "flagged, strategy 2": of("flagged", rbf[:1]),
        "F1, strategy 2 tuned by F1": of("f1", by_f1[:1]),
        "recall, strategy 2 less 4": of("recall", rbf[:1]) - of("recall", rbf[2:]),
        "recall, RBF less linear": of("recall", rbf) - of("recall", linear),
        "recall, large sets less small": of("recall", rbf + linear, LARGE)
        - of("recall", rbf + linear, SMALL),
    }


rows = []
for seed in range(arguments.trials):
    table = simulate_articles(arguments.positives / TRAINING_POSITIVES, seed)
    for flaw in arguments.flaws if arguments.tagged else []:
        table[flaw] &= table[flaw].cumsum() <= arguments.tagged
    splits = split_articles(table, Sizes(arguments.positives, BLOCK_RATIO, TEST_POSITIVES, 5), seed)
    grid = (np.exp2(LOG2_GAMMAS), [RBF_COST], ["U1.1", "U5.2"], BALANCED_STRATEGIES)
    rbf_fits = [fit_rbf(splits, flaw, *grid) for flaw in arguments.flaws]
    evidence = gather_both(splits, arguments.flaws, rbf_fits, fit_linear(splits, arguments.flaws))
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
