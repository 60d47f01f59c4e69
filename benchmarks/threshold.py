"""A threshold for future items: what it keeps, beside MAPIE and one test placed with hindsight, and how often it errs.

Each ranking stands for a source. A run draws a sample from it with replacement, finds a cut-off on the sample, and is
judged on the source. A cut-off that misses its target counts as keeping nothing, for every method.

MAPIE's BinaryClassificationController gets the same number of labels on uniformly drawn items. It runs in several
configurations, and the one with the highest sum is reported, as is the sum of the best one for each ranking. The test
with hindsight is an exact binomial test that spends every label above the cut-off with the best expected result.
"""

import side_by_side  # isort: skip

import warnings

import numpy as np
from mapie.risk_control import BinaryClassificationController, FWERFixedSequenceTesting
from scipy.stats import binom, rankdata
from score_cases import adversarial_cases, every_case

from credflow import threshold

TARGET, RISK, BUDGETS, LARGEST_SAMPLE = 0.9, 0.1, (100, 300), 60_000
# MAPIE sees each score as its quantile in the source. A configuration is a method and its cut-offs, in testing order.
CONFIGURATIONS = {
    "default": ("bonferroni_holm", np.linspace(0, 0.99, 100)),
    "Holm, 5 cut-offs": ("bonferroni_holm", np.linspace(0.4, 0.8, 5)),
    "three starts": (FWERFixedSequenceTesting(3), np.linspace(0.85, 0.25, 30)),
    **{f"sequence from {top}": ("fixed_sequence", np.linspace(top, 0.1, 30)) for top in (0.6, 0.7, 0.8, 0.9)},
}
# The target, the ranking and the size of the sample. In a small sample, its own precision is far from the source's.
VALIDITY = [
    ("precision", "just under everywhere", 300),
    ("precision", "pure, then just under", 3_000),
    ("precision", "book", 3_000),
    ("recall", "random scores", 300),
    ("recall", "book", 3_000),
]


class Source:
    """A ranking from which items are drawn with replacement."""

    def __init__(self, scores, truth):
        self.scores, self.truth = scores, truth

    def sample(self, size, seed):
        rows = np.random.default_rng([seed, 1]).integers(len(self.scores), size=size)
        return self.scores[rows], self.truth[rows]

    def misses(self, name, cutoff):
        if cutoff is None:
            return False
        admitted = self.scores >= cutoff
        return self.truth[admitted].sum() < TARGET * (admitted if name == "precision" else self.truth).sum()

    def kept(self, cutoff):
        """Return the true items that a cut-off for the precision keeps."""
        wrong = cutoff is None or self.misses("precision", cutoff)
        return 0 if wrong else self.truth[self.scores >= cutoff].sum()


def ours(source, name, size, budget, seed):
    scores, truth = source.sample(size, seed)
    return threshold(scores, truth.__getitem__, budget=budget, seed=seed, **{name: TARGET}).cutoff


def mapie(source, configuration, budget, seed):
    method, cutoffs = configuration
    scores, truth = source.sample(budget, seed)
    controller = BinaryClassificationController(
        lambda x: np.column_stack((1 - x, x)), "precision", TARGET, 1 - RISK, "recall", cutoffs, method
    )
    with warnings.catch_warnings(action="ignore"):
        return controller.calibrate(scores, truth).best_predict_param


def with_hindsight(source, budget):
    order = np.argsort(-source.scores)
    ends = np.flatnonzero(np.diff(source.scores[order], append=-np.inf))
    true = np.cumsum(source.truth[order])[ends]
    precision = true / (ends + 1)
    most_false = np.count_nonzero(binom.cdf(np.arange(budget), budget, 1 - TARGET) <= RISK) - 1
    return (true * (precision >= TARGET) * binom.cdf(most_false, budget, 1 - precision)).max()


def compare(cases, budget, runs):
    """Print the true items kept on each ranking, and return our sum over each peer's."""
    rows = []
    print(f"{f'{budget} labels':20}    ours hindsight  MAPIE's best")
    for name, (scores, truth) in cases.items():
        source, quantiles = Source(scores, truth), Source(rankdata(scores) / len(scores), truth)
        size = min(len(scores), LARGEST_SAMPLE)
        kept = np.mean([source.kept(ours(source, "precision", size, budget, seed)) for seed in range(runs)])
        peers = [
            np.mean([quantiles.kept(mapie(quantiles, configuration, budget, seed)) for seed in range(runs)])
            for configuration in CONFIGURATIONS.values()
        ]
        rows.append([kept, with_hindsight(source, budget), *peers])
        print(f"{name:20} {kept:7.0f} {rows[-1][1]:9.0f} {max(peers):13.0f}", flush=True)
    kept, hindsight, *peers = np.sum(rows, axis=0)
    return {
        "over_mapie": round(kept / max(peers), 3),
        "mapie_configuration": list(CONFIGURATIONS)[np.argmax(peers)],
        "over_mapie_tuned_per_ranking": round(kept / np.array(rows)[:, 2:].max(axis=1).sum(), 3),
        "over_hindsight": round(kept / hindsight, 3),
    }


def main():
    options = side_by_side.parser(__doc__)
    options.add_argument("--runs", type=int, default=40, help="runs for each ranking and budget")
    options.add_argument("--validity-runs", type=int, default=1000)
    arguments = options.parse_args()
    cases = every_case(arguments.data_dir)
    ratios = {budget: compare(cases, budget, arguments.runs) for budget in BUDGETS}
    sources, rates = cases | adversarial_cases(), []
    for name, case, size in VALIDITY if arguments.validity_runs else ():
        source, seeds = Source(*sources[case]), range(arguments.validity_runs)
        rates.append(np.mean([source.misses(name, ours(source, name, size, 100, seed)) for seed in seeds]))
        print(f"{name}, {case}, {size:,} items: missed in {rates[-1]:.1%}", flush=True)
    side_by_side.finish(
        min(ratio["over_mapie"] for ratio in ratios.values()),
        by_budget=ratios,
        most_missed=max(rates, default=None),
    )


if __name__ == "__main__":
    main()
