"""How often `certify` misses precision 0.9 at confidence 0.9, on real and adversarial rankings.

A case fails if a one-sided exact binomial test shows a miss rate above 10%, at a family-wise 1%. The
closing ratio is the highest miss rate over the 10% allowed.
"""

import side_by_side  # isort: skip

from concurrent.futures import ProcessPoolExecutor

from scipy.stats import binomtest
from score_cases import adversarial_cases, real_cases

from credflow import certify

BUDGETS = (20, 250)
ALSO_WITH_1000 = ("book", "just under everywhere", "pure, then just under", "false at the very top")


def count_misses(scores, truth, budget, draws):
    selections = (
        certify(scores, truth.__getitem__, budget=budget, seed=seed).selected for seed in range(draws)
    )
    return sum(bool(len(selected) and truth[selected].mean() < 0.9) for selected in selections)


def main():
    options = side_by_side.parser(__doc__)
    options.add_argument("--draws", type=int, default=1000, help="audits per case")
    options.add_argument("--jobs", type=int, help="processes; by default one per core")
    arguments = options.parse_args()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        pending = {
            (name, budget): pool.submit(count_misses, *case, budget, arguments.draws)
            for name, case in (real_cases(arguments.data_dir) | adversarial_cases()).items()
            for budget in BUDGETS + (1000,) * (name in ALSO_WITH_1000)
        }
        rates, failed = [], []
        print(f"{'case':24} budget  misses  p-value")
        for (name, budget), future in pending.items():
            test = binomtest(future.result(), arguments.draws, 0.1, alternative="greater")
            rates.append(test.statistic)
            if test.pvalue < 0.01 / len(pending):
                failed.append(f"{name}, {budget}")
            print(f"{name:24} {budget:6} {test.statistic:7.1%} {test.pvalue:8.3f}", flush=True)
    side_by_side.finish(
        max(rates) / 0.1, highest_miss_rate=max(rates), cases=len(rates), draws=arguments.draws, failed=failed
    )
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
