"""What extending an audit returns, at precision 0.9 and confidence 0.9.

Per ranking: 100 labels and then 200 more, beside 300 at once; and the labels that it takes
to reach 80% of the ranking's best possible, raising the budget by half each time. The last stands beside the
budget with which BARGAIN gets there in nine runs of ten, and beside an anytime-valid chain of ALPHA tests.
"""

import side_by_side  # isort: skip

import numpy as np
from bargain_peer import quick_bargain
from random_rankings import best_possible
from score_cases import every_case
from side_by_side import geometric_mean

from credflow import certify

SEEDS = 60
STEPS = np.round(100 * 1.5 ** np.arange(11), -1).astype(int).tolist()
RUNS = 20


def found(truth, results):
    return np.mean([truth[result.selected].sum() for result in results])


def labels_to_reach(goal, scores, truth, seed):
    result = certify(scores, truth.__getitem__, budget=STEPS[0], seed=seed)
    for budget in STEPS[1:]:
        if truth[result.selected].sum() < goal:
            result = result.extend(truth.__getitem__, budget)
    return result.labels_used


def bargain_budget(goal, scores, truth):
    """The least budget that reaches the goal in nine runs of ten, with the better number of thresholds."""

    def reaches(budget, thresholds):
        short = 0
        for seed in range(RUNS):
            short += truth[quick_bargain(scores, truth, budget, thresholds, seed)].sum() < goal
            if short > RUNS // 10:
                return False
        return True

    return next((min(b, len(truth)) for b in STEPS if reaches(b, 20) or reaches(b, 100)), STEPS[-1])


def alpha_labels(goal, scores, truth, seed):
    """Labels until a fixed sequence of 20 cuts reaches the goal, each tested by ALPHA (Stark 2023) on one shuffle."""
    rng = np.random.default_rng(seed)
    ranked, turns = truth[np.argsort(-scores, kind="stable")], rng.permutation(len(truth))
    labelled = np.zeros(len(truth), dtype=bool)
    for cut in np.linspace(0, len(truth), 21)[1:].astype(int):
        drawn = np.argsort(turns[:cut])
        seen, step = ranked[drawn].astype(float), np.arange(cut)
        before = np.cumsum(seen) - seen
        null = np.clip((0.9 * cut - before) / (cut - step), 1e-12, 1 - 1e-9)
        bet = np.clip((20 * 0.96 + before) / (20 + step), null + 0.02 / np.sqrt(20 + step), 1 - 1e-12)
        passes = np.flatnonzero(
            np.cumsum(np.log(np.where(seen, bet / null, (1 - bet) / (1 - null)))) >= np.log(10)
        )
        if not len(passes):
            break
        labelled[drawn[: passes[0] + 1]] = True
        if ranked[:cut].sum() >= goal:
            return min(labelled.sum(), STEPS[-1])
    return min(len(truth), STEPS[-1])


def main():
    cases = every_case(side_by_side.parser(__doc__).parse_args().data_dir)
    extended, over_bargain, over_alpha = [], [], []
    print(f"{'case':31} 100+200 over 300   labels to 80%: ours BARGAIN ALPHA")
    for name, (scores, truth) in cases.items():
        first, at_once = (
            [certify(scores, truth.__getitem__, budget=budget, seed=seed) for seed in range(SEEDS)]
            for budget in (100, 300)
        )
        later = (result.extend(truth.__getitem__, 300) for result in first)
        extended.append(found(truth, later) / found(truth, at_once))
        goal, labels = 0.8 * best_possible(scores, truth), ""
        if goal > STEPS[0]:
            ours, alpha = (
                np.mean([f(goal, scores, truth, s) for s in range(RUNS)])
                for f in (labels_to_reach, alpha_labels)
            )
            theirs = bargain_budget(goal, scores, truth)
            over_bargain.append(ours / theirs)
            over_alpha.append(ours / alpha)
            labels = f"{ours:24.0f} {theirs:7} {alpha:5.0f}"
        print(
            f"{name:31}",
            f"{extended[-1]:15.2f}",
            labels,
            flush=True,
        )
    side_by_side.finish(
        geometric_mean(extended),
        least_extended=round(min(extended), 3),
        labels_over_bargain=geometric_mean(over_bargain),
        labels_over_alpha=geometric_mean(over_alpha),
    )


if __name__ == "__main__":
    main()
