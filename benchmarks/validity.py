"""How often a user who extends an audit five times is shown a false claim, at targets of 0.9 and confidence 0.9.

A run counts as misled if any of its six results is wrong, which covers every rule for when to stop. A case fails if a
one-sided exact binomial test shows a rate above 10%, at a family-wise 1%. The closing ratio is the highest rate over
the 10% allowed.
"""

import side_by_side  # isort: skip

import re
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.stats import binomtest
from score_cases import adversarial_cases, real_cases, synthetic_cases

from credflow import certify, estimate

BUDGETS = (50, 100, 150, 250, 400, 600)
TARGETS = {
    "precision": {"precision": 0.9},
    "recall": {"recall": 0.9},
    "both": {"precision": 0.9, "recall": 0.9},
}


def is_wrong(result, truth, groups):
    if not hasattr(result, "selected"):
        return not result.low <= truth.mean() <= result.high
    for group in np.unique(groups):
        true = truth[result.selected[groups[result.selected] == group]]
        if "precision" in result.certificate.proved and len(true) and true.mean() < 0.9:
            return True
        if "recall" in result.certificate.proved and true.sum() < 0.9 * truth[groups == group].sum():
            return True
    return False


def count_misled(kind, scores, truth, seeds):
    # Long stripes, so that each group keeps the ranking's shape.
    groups = np.arange(len(truth)) // 200 % (2 if kind == "groups" else 1)
    misled = 0
    for seed in seeds:
        if kind == "estimate":
            result = estimate(np.arange(len(truth)), truth.__getitem__, budget=BUDGETS[0], seed=seed)
        else:
            target = TARGETS.get(kind, {"groups": groups})
            result = certify(scores, truth.__getitem__, budget=BUDGETS[0], seed=seed, **target)
        for budget in BUDGETS[1:]:
            if not is_wrong(result, truth, groups):
                result = result.extend(truth.__getitem__, budget)
        misled += is_wrong(result, truth, groups)
    return misled


def main():
    options = side_by_side.parser(__doc__)
    options.add_argument("--runs", type=int, default=1000, help="per case")
    options.add_argument("--first", type=int, default=0, help="the first run's seed")
    options.add_argument("--jobs", type=int, help="processes; by default one per core")
    options.add_argument(
        "--cases", default="", help="a pattern for their names; all take about 80 CPU minutes"
    )
    arguments = options.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.runs)
    hard, real = adversarial_cases(), real_cases(arguments.data_dir)
    rank = np.arange(20_000)
    hidden = {"a tenth hidden at the bottom": (-rank / 1.0, (rank < 9000) | (rank >= 18_999))}
    cases = hard | real | hidden | synthetic_cases()
    names = {
        "precision": [*hard, *real],
        "recall": ["random scores", "inverted scores", "book", "calibrated", "rare positives", *hidden],
        "both": ["just under, small", "book", *hidden],
        "estimate": ["just under everywhere", "just under, small", "book"],
        "groups": ["just under everywhere", "pure, then just under", "book"],
    }
    with ProcessPoolExecutor(arguments.jobs) as pool:
        pending = {
            f"{kind}: {name}": pool.submit(count_misled, kind, *cases[name], seeds)
            for kind in names
            for name in names[kind]
            if re.search(arguments.cases, f"{kind}: {name}")
        }
        rates, failed = [], []
        print(f"{'case':42}  misled  p-value")
        for name, future in pending.items():
            test = binomtest(future.result(), arguments.runs, 0.1, alternative="greater")
            rates.append(test.statistic)
            failed += [name] * (test.pvalue < 0.01 / len(pending)).item()
            print(f"{name:42} {test.statistic:7.1%} {test.pvalue:8.3f}", flush=True)
    side_by_side.finish(
        max(rates) / 0.1, highest_rate=max(rates), cases=len(rates), runs=arguments.runs, failed=failed
    )
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
