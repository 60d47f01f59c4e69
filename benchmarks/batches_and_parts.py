"""What `certify` loses with fewer batches, and what a later part returns beside a fresh audit.

The first table gives the true items returned with a limit on batches, over those returned with the default ten, as a
geometric mean over the rankings. In the second, an audit has 200 labels, a tenth more rows arrive, 30 are edited, and
the new part gets 50 labels. The closing ratio is that of three batches.
"""

import side_by_side  # isort: skip

from dataclasses import replace

import numpy as np
from score_cases import every_case
from side_by_side import geometric_mean

from credflow.certification.audit import Audit
from credflow.certification.items import Earlier, Items
from credflow.certification.oracle import UNLABELLED, CountedOracle
from credflow.certification.report import conclude
from credflow.certification.target import Target

BUDGETS, LIMITS = (200, 1000), (1, 2, 3, 5)
NEW_SHARE, EDITED = 720 / 7447, 30


def run_audit(scores, truth, budget, seed, batches=10, earlier=None):
    oracle = CountedOracle(truth.__getitem__, len(truth), budget, most_batches=batches)
    return Audit(Items(scores, earlier=earlier), oracle, Target(), seed).run()


def mean_found(scores, truth, budget, seeds, batches=10):
    audits = (run_audit(scores, truth, budget, seed, batches) for seed in seeds)
    return np.mean([truth[conclude(audit).selected].sum() for audit in audits])


def found_in_two_parts(scores, truth, seed):
    order = np.random.default_rng(seed).permutation(len(truth))
    added, old = np.split(order, [round(NEW_SHARE * len(truth))])
    first = run_audit(scores[old], truth[old], 200, 2 * seed)
    first.items = replace(first.items, removed=np.arange(len(old)) < EDITED)
    first.refresh()
    new, labelled = np.append(added, old[:EDITED]), old[first.oracle.labels != UNLABELLED]
    earlier = Earlier(scores[labelled], truth[labelled])
    second = run_audit(scores[new], truth[new], 50, 2 * seed + 1, earlier=earlier)
    return truth[old[conclude(first).selected]].sum() + truth[new[conclude(second).selected]].sum()


def main():
    options = side_by_side.parser(__doc__)
    options.add_argument(
        "--runs", type=int, default=20, help="per ranking with 200 labels, and a fifth with 1,000"
    )
    arguments = options.parse_args()
    cases, of_three = every_case(arguments.data_dir), []
    print("budget", *(f"{limit:5}" for limit in LIMITS), "batches")
    for budget in BUDGETS:
        seeds = range(max(arguments.runs * BUDGETS[0] // budget, 1))
        found = np.array(
            [[mean_found(*case, budget, seeds, limit) for limit in (*LIMITS, 10)] for case in cases.values()]
        )
        ratios = [geometric_mean(column / found[:, -1]) for column in found.T[:-1]]
        of_three.append(ratios[LIMITS.index(3)])
        print(f"{budget:6}", *(f"{ratio:5.2f}" for ratio in ratios), flush=True)

    seeds, in_parts = range(arguments.runs), []
    print("ranking               two parts over a fresh audit with 200 labels")
    for name, case in cases.items():
        in_parts.append(
            np.mean([found_in_two_parts(*case, seed) for seed in seeds]) / mean_found(*case, 200, seeds)
        )
        print(f"{name:20} {in_parts[-1]:6.2f}", flush=True)
    side_by_side.finish(geometric_mean(of_three), two_parts=geometric_mean(in_parts))


if __name__ == "__main__":
    main()
