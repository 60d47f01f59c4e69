"""How often the 10 to 90% bands hold the outcome, on random rankings that the planner was not tuned on."""

import side_by_side  # isort: skip

from collections import defaultdict

import numpy as np
from random_rankings import random_ranking

from credflow import certify


def main():
    options = side_by_side.parser(__doc__)
    options.add_argument("--rankings", type=int, default=300)
    options.add_argument("--first", type=int, default=0, help="the first ranking's seed")
    arguments = options.parse_args()
    rows = defaultdict(list)
    for seed in range(arguments.first, arguments.first + arguments.rankings):
        scores, truth = random_ranking(seed)
        groups = np.random.default_rng(seed).integers(2, size=len(truth))
        for name, target in {
            "precision": {},
            "recall": {"recall": 0.9},
            "groups": {"groups": groups},
        }.items():
            result = certify(scores, truth.__getitem__, budget=0, seed=seed, **target)
            for budget in (100, 300, 800):
                forecast = result.plan([budget - result.labels_used]).iloc[0]
                step = f"{name}, {result.certificate.budget} to {budget} labels"
                result = result.extend(truth.__getitem__, budget)
                rows[step].append((len(result.selected), *forecast[["low", "median", "high"]]))
                if name == "precision":
                    band, left_out = (
                        result.certificate.true_left_out,
                        truth.sum() - truth[result.selected].sum(),
                    )
                    rows[f"true items left out, {budget} labels"].append(
                        (left_out, band.low, band.estimate, band.high)
                    )
    covered = []
    print(f"{'forecast':36} below inside above   median error  high over low")
    for step, values in rows.items():
        actual, low, median, high = np.transpose(values) + 1
        covered.append(np.mean((low <= actual) & (actual <= high)))
        error, width = np.median(np.abs(np.log(median / actual))), np.median(high / low)
        shares = f"{np.mean(actual < low):5.0%} {covered[-1]:6.0%} {np.mean(actual > high):5.0%}"
        print(f"{step:36} {shares} {np.exp(error):14.2f} {width:14.2f}")
    side_by_side.finish(np.mean(covered), least=round(min(covered), 3), most=round(max(covered), 3))


if __name__ == "__main__":
    main()
