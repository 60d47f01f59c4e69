"""Choose the audit planner's constants by an evolution strategy, on random synthetic rankings alone.

Each step compares two mirrored perturbations of the constants on a fresh ranking. The merit is the relative gain
in true items returned from a first budget, from extending it threefold, and from that larger budget at once.
It starts from the present constants and prints new ones for `certification/planning/constants.py`.
"""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np

from credflow.certification.audit import Audit
from credflow.certification.items import Items
from credflow.certification.oracle import CountedOracle
from credflow.certification.planning.constants import PLANNER, Planner
from credflow.certification.report import conclude
from credflow.certification.target import MOST_BATCHES, Target

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from random_rankings import random_plateau, random_ranking

# Rescue routes pay only in long extensions, so these stay as set.
FIXED = ("early_rescue_share", "late_rescue_share", "least_claim_density")
NAMES = [name for name in asdict(PLANNER) if getattr(PLANNER, name) and name not in FIXED]
SPREAD, RATE, AUDITS = 0.35, 0.025, 3
WEIGHTS = [0.55, 0.2, 0.25]  # of the first budget, the extension and the larger budget


def planner_at(logs):
    return Planner(**asdict(PLANNER) | dict(zip(NAMES, np.exp(logs).tolist(), strict=True)))


def found_by(planner, scores, truth, budget):
    found = np.ones(3)
    for seed in range(AUDITS):
        stepwise, at_once = (
            Audit(
                Items(scores), CountedOracle(truth.__getitem__, len(truth), labels), Target(), seed, planner
            )
            for labels in (budget, 3 * budget)
        )
        first = conclude(stepwise.run())
        stepwise.oracle.budget *= 3
        stepwise.oracle.most_batches = stepwise.oracle.batches + MOST_BATCHES
        found += [
            truth[end.selected].sum() for end in (first, conclude(stepwise.run()), conclude(at_once.run()))
        ]
    return found


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--steps", type=int, default=5000)
    steps = options.parse_args().steps
    rng, path = np.random.default_rng(0), [np.log([getattr(PLANNER, name) for name in NAMES])]
    for step in range(1, steps + 1):
        ranking = random_ranking if step % 10 else random_plateau
        case = (*ranking(1_000_000 + step), int(rng.choice([70, 100, 100, 100, 200])))
        change = SPREAD * rng.choice([-1, 1], len(NAMES))
        up, down = (found_by(planner_at(path[-1] + sign * change), *case) for sign in (1, -1))
        gain = 2 * (up - down) / (up + down) @ WEIGHTS
        path.append(path[-1] + RATE * gain * change / SPREAD)
        if step % 250 == 0:
            averaged = np.exp(np.mean(path[step // 2 :], axis=0))
            print(step, ", ".join(f"{n}={v:.3g}" for n, v in zip(NAMES, averaged, strict=True)), flush=True)
