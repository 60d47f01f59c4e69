"""How often a user who extends an audit five times is shown a false claim, at targets of 0.9 and confidence 0.9.

A run counts as misled if any of its six results is wrong, which covers every rule for when to stop. A case fails if a
one-sided exact binomial test shows a rate above 10%, at a family-wise 1%. The closing ratio is the highest rate over
the 10% allowed.

In the "can't tell" cases, the labeller cannot judge any true item in the worse half of the ranking. In the monthly
cases, twelve exports each add a part, and each month removes some of the true items that were selected. A run follows
one part and counts as misled if that part's claim is wrong in any month.
"""

import side_by_side  # isort: skip

import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
from scipy.stats import binomtest
from score_cases import adversarial_cases, real_cases, synthetic_cases

from credflow import certify, estimate
from credflow.certification.audit import Audit
from credflow.certification.items import Earlier, Items
from credflow.certification.oracle import TRUE, UNLABELLED, CountedOracle
from credflow.certification.report import conclude
from credflow.certification.target import Target

BUDGETS = (50, 100, 150, 250, 400, 600)
MONTHS, FIRST_BUDGET, MONTHLY_BUDGET, MONTHLY_REMOVALS = 12, 200, 50, 0.002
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


def is_misled_by_extending(kind, scores, truth, answers, seed):
    # Long stripes, so that each group keeps the ranking's shape.
    groups = np.arange(len(truth)) // 200 % (2 if kind == "groups" else 1)
    if kind == "estimate":
        result = estimate(np.arange(len(truth)), answers.__getitem__, budget=BUDGETS[0], seed=seed)
    else:
        target = TARGETS.get(kind, {"groups": groups})
        result = certify(scores, answers.__getitem__, budget=BUDGETS[0], seed=seed, **target)
    for budget in BUDGETS[1:]:
        if not is_wrong(result, truth, groups):
            result = result.extend(answers.__getitem__, budget)
    return is_wrong(result, truth, groups)


def is_misled_by_months(kind, scores, truth, seed):
    """The first export has half of the items, and the later ones share the rest."""
    rng, target = np.random.default_rng(seed), Target(**{"precision": None} | TARGETS[kind])
    ends = np.linspace(len(truth) // 2, len(truth), MONTHS).astype(int)
    parts = np.split(rng.permutation(len(truth)), ends[:-1])
    earlier = Earlier(np.empty(0), np.empty(0, dtype=bool))
    for month, rows in enumerate(parts[: seed % MONTHS + 1]):
        oracle = CountedOracle(truth[rows].__getitem__, len(rows), MONTHLY_BUDGET if month else FIRST_BUDGET)
        audit = Audit(Items(scores[rows], earlier=earlier), oracle, target, MONTHS * seed + month).run()
        labelled = oracle.labels != UNLABELLED
        earlier = Earlier(
            np.append(earlier.scores, scores[rows][labelled]),
            np.append(earlier.labels, oracle.labels[labelled] == TRUE),
        )
    removed = np.zeros(len(rows), dtype=bool)
    for _ in range(seed % MONTHS, MONTHS):
        result = conclude(audit)
        if is_wrong(result, truth[rows] & ~removed, np.zeros(len(rows))):
            return True
        true = rng.permutation(result.selected[truth[rows][result.selected]])
        removed[true[: int(np.ceil(MONTHLY_REMOVALS * len(true)))]] = True
        audit.items = replace(audit.items, removed=removed)
        audit.refresh()
    return False


def count_misled(kind, scores, truth, seeds):
    kind, _, variant = kind.partition(", ")
    if variant == "monthly":
        return sum(is_misled_by_months(kind, scores, truth, seed) for seed in seeds)
    answers = np.where(truth & (scores <= np.median(scores)), None, truth) if variant else truth
    return sum(is_misled_by_extending(kind, scores, truth, answers, seed) for seed in seeds)


def main():
    options = side_by_side.parser(__doc__)
    options.add_argument("--runs", type=int, default=1000, help="per case")
    options.add_argument("--first", type=int, default=0, help="the first run's seed")
    options.add_argument("--jobs", type=int, help="processes; by default one per core")
    options.add_argument(
        "--cases", default="", help="a pattern for their names; all take about 100 CPU minutes"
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
        "recall, can't tell": ["calibrated", *hidden],
        "estimate, can't tell": ["calibrated"],
        "precision, monthly": ["just under everywhere", "pure, then just under", "book"],
        "recall, monthly": ["calibrated", *hidden],
    }
    with ProcessPoolExecutor(arguments.jobs) as pool:
        pending = {
            f"{kind}: {name}": pool.submit(count_misled, kind, *cases[name], seeds)
            for kind in names
            for name in names[kind]
            if re.search(arguments.cases, f"{kind}: {name}")
        }
        rates, failed = [], []
        print(f"{'case':52}  misled  p-value")
        for name, future in pending.items():
            test = binomtest(future.result(), arguments.runs, 0.1, alternative="greater")
            rates.append(test.statistic)
            failed += [name] * (test.pvalue < 0.01 / len(pending)).item()
            print(f"{name:52} {test.statistic:7.1%} {test.pvalue:8.3f}", flush=True)
    side_by_side.finish(
        max(rates) / 0.1, highest_rate=max(rates), cases=len(rates), runs=arguments.runs, failed=failed
    )
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
