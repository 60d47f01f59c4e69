"""True items returned by `certify` and by BARGAIN, on the same scores and budgets (`pip install bargain`).

BARGAIN runs with 20 and with 100 thresholds, and each case counts the better of the two.
"""

import side_by_side  # isort: skip

import numpy as np
from bargain_peer import bargain, quick_bargain
from score_cases import every_case
from side_by_side import geometric_mean

from credflow import certify

# Budget: draws. Small budgets vary most from draw to draw.
DRAWS = {125: 80, 250: 60, 500: 30, 1000: 15, 2000: 8}
THRESHOLDS = (20, 100)


def ours(scores, truth, budget, seed):
    return certify(scores, truth.__getitem__, budget=budget, seed=seed).selected


def outcomes(selections, truth):
    """Per draw, the true items returned and whether precision 0.9 was missed."""
    found = np.array([truth[selected].sum() for selected in selections])
    return found, np.array([len(selected) > 0 and truth[selected].mean() < 0.9 for selected in selections])


def time_ratio(scores, truth):
    """BARGAIN's time, as published, over ours, with a check that its quick stand-in selects the same."""
    seconds = []
    for thresholds in THRESHOLDS:
        selected, took = side_by_side.timed(lambda m=thresholds: bargain(scores, truth, 500, m, seed=0))
        if not np.array_equal(selected, quick_bargain(scores, truth, 500, thresholds, seed=0)):
            raise SystemExit("the vectorised tests no longer match BARGAIN's own")
        seconds.append(took)
    return min(seconds) / side_by_side.timed(lambda: ours(scores, truth, 500, seed=0))[1]


def main():
    options = side_by_side.parser(__doc__)
    options.add_argument("--effort", type=float, default=1, help="multiplies the number of draws")
    arguments = options.parse_args()
    rng = np.random.default_rng(0)
    ratios, halved, speedups, our_misses, their_misses = {}, [], [], [], []
    print(f"{'case':20} budget    ours BARGAIN  ratio (s.e.)  half labels  misses: ours BARGAIN")
    for name, (scores, truth) in every_case(arguments.data_dir).items():
        with_half, _ = outcomes([ours(scores, truth, min(DRAWS) // 2, seed) for seed in range(40)], truth)
        for budget, draws in DRAWS.items():
            seeds = range(max(2, round(draws * arguments.effort)))
            found, missed = outcomes([ours(scores, truth, budget, seed) for seed in seeds], truth)
            peers = [
                outcomes([quick_bargain(scores, truth, budget, thresholds, seed) for seed in seeds], truth)
                for thresholds in THRESHOLDS
            ]
            their_found, their_missed = max(peers, key=lambda peer: peer[0].mean())
            ratio = ratios[f"{name}, {budget}"] = found.mean() / their_found.mean()
            error = ratio * np.sqrt(
                sum(x.var(ddof=1) / x.mean() ** 2 for x in (found, their_found)) / len(seeds)
            )
            halved.append(with_half.mean() / their_found.mean())
            our_misses.append(missed.mean())
            their_misses.append(their_missed.mean())
            print(
                f"{name:20} {budget:6} {found.mean():7.0f} {their_found.mean():7.0f} {ratio:6.2f} ({error:.2f})"
                f" {halved[-1]:12.2f} {missed.mean():13.1%} {their_missed.mean():7.1%}",
                flush=True,
            )
            with_half = found
        speedups.append(time_ratio(scores, truth))

    scores = rng.random(10_000_000)
    truth = rng.random(len(scores)) < scores**0.3
    worst = min(ratios, key=ratios.get)
    side_by_side.finish(
        geometric_mean(list(ratios.values())),
        worst_case=worst,
        worst_ratio=round(ratios[worst], 3),
        ratio_with_half_the_labels=geometric_mean(halved),
        miss_rate=round(np.mean(our_misses), 4),
        bargain_miss_rate=round(np.mean(their_misses), 4),
        time_ratio=geometric_mean(speedups),
        seconds_for_ten_million=round(side_by_side.timed(lambda: ours(scores, truth, 1000, seed=0))[1], 2),
    )


if __name__ == "__main__":
    main()
