"""The precision of sets with a recall of 0.9, beside BARGAIN_R and QBCB, and the labels that both targets take.

Every method drops the items that it saw to be false and keeps those that it saw to be true.
"""

import side_by_side  # isort: skip

import numpy as np
from bargain_peer import bargain_both, bargain_recall
from scipy.stats import binom
from score_cases import every_case
from side_by_side import geometric_mean

from credflow import certify

BUDGETS, SEEDS = (100, 300, 1000), range(20)
MOST_FOR_BOTH = 8000  # BARGAIN_PR takes many minutes on larger sets


def qbcb(scores, truth, budget, seed):
    """Lewis, Yang and Frieder's rule: cut at an order statistic of the true items in a uniform sample."""
    order = np.argsort(-scores, kind="stable")
    sample = np.random.default_rng(seed).choice(len(order), min(budget, len(order)), replace=False)
    true = np.sort(sample[truth[order[sample]]])
    needed = int(binom.ppf(0.9, len(true), 0.9)) + 1
    kept = np.arange(len(order)) <= (true[needed - 1] if needed <= len(true) else len(order))
    kept[sample] = truth[order[sample]]
    return order[kept]


def ours(scores, truth, budget, seed):
    return certify(scores, truth.__getitem__, recall=0.9, budget=budget, seed=seed).selected


def main():
    cases = every_case(side_by_side.parser(__doc__).parse_args().data_dir)
    methods, precisions, misses, seconds, both = (ours, bargain_recall, qbcb), [], [], np.zeros(3), []
    print(
        f"{'case':20} precision at 100, 300, 1000 labels: ours BARGAIN_R QBCB | labels for both: ours BARGAIN_PR"
    )
    for name, (scores, truth) in cases.items():
        for budget in BUDGETS:
            timed = [
                side_by_side.timed(
                    lambda m=method, run=(scores, truth, budget): [m(*run, seed) for seed in SEEDS]
                )
                for method in methods
            ]
            seconds += [took for _, took in timed]
            precisions.append([np.mean([truth[s].mean() for s in sets]) for sets, _ in timed])
            misses.append([np.mean([truth[s].sum() < 0.9 * truth.sum() for s in sets]) for sets, _ in timed])
        labels = ""
        if len(truth) <= MOST_FOR_BOTH:
            results = [
                certify(scores, truth.__getitem__, 0.9, recall=0.9, budget=len(truth), seed=s)
                for s in range(6)
            ]
            both.append(
                [
                    np.mean([r.labels_used for r in results]),
                    np.mean([bargain_both(scores, truth, s) for s in range(6)]),
                ]
            )
            labels = f"{both[-1][0]:6.0f} {both[-1][1]:6.0f}"
        cells = " | ".join(" ".join(f"{share:.3f}" for share in row) for row in precisions[-len(BUDGETS) :])
        print(f"{name:20} {cells} | {labels}", flush=True)
    ratios = np.array(precisions)[:, :1] / precisions
    side_by_side.finish(
        geometric_mean(ratios[:, 1]),
        least=round(ratios[:, 1].min(), 3),
        over_qbcb=geometric_mean(ratios[:, 2]),
        miss_rates=np.mean(misses, axis=0).round(3).tolist(),
        bargain_time_ratio=round(seconds[1] / seconds[0], 2),
        labels_for_both_over_bargain=geometric_mean(np.divide(*np.transpose(both))),
    )


if __name__ == "__main__":
    main()
