from itertools import product

import numpy as np
import pytest

from credflow.kernels.audit_forecast import route_costs, sample_paths, simulate_chain


def test_paths_follow_the_posterior_found_by_enumeration():
    rng = np.random.default_rng(0)
    initial, moves, likelihood = rng.dirichlet(np.ones(3)), rng.dirichlet(np.ones(3), 3), rng.random((3, 3))
    weights = np.array(
        [
            initial[a] * moves[a, b] * moves[b, c] * likelihood[[0, 1, 2], [a, b, c]].prod()
            for a, b, c in product(range(3), repeat=3)
        ]
    )
    paths = sample_paths(initial, moves.T.copy(), likelihood, rng.random((200_000, 3)))
    shares = np.bincount(paths @ [9, 3, 1], minlength=27) / len(paths)
    assert shares == pytest.approx(weights / weights.sum(), abs=0.004)


def test_simulated_chains_cost_the_new_labels_that_their_tests_read():
    rng, budget = np.random.default_rng(0), 100
    sequences = np.array([rng.permutation(30)[:12] for _ in range(4)], dtype=np.int32)
    passing = np.tile(np.arange(12, dtype=np.int32) // 3 - 1, (4, 1))
    labels, simulated = rng.choice([-1, -1, 0, 1, 1], 30).astype(np.int8), rng.random((50, 30)) < 0.15
    cost, needed_by = simulate_chain(sequences, passing, labels, simulated, budget)
    for false, costs, needs in zip(
        np.where(labels < 0, simulated, labels == 0), cost, needed_by, strict=True
    ):
        first_test, expected = {}, [budget + 1] * 4
        for test, sequence in enumerate(sequences):
            passes = np.flatnonzero(false[sequence].cumsum() <= passing[test])
            read = sequence[: passes[0] + 1] if len(passes) else sequence
            first_test = dict.fromkeys(read[labels[read] < 0], test) | first_test
            if not len(passes):
                break
            expected[test] = len(first_test)
        assert costs.tolist() == expected
        assert needs.tolist() == [first_test.get(item, 4) for item in range(30)]
    assert 0 < (cost[:, -1] <= budget).mean() < 1


def test_a_route_costs_each_stretch_at_the_densest_test_that_covers_it():
    rng = np.random.default_rng(0)
    pools = np.cumsum(rng.integers(0, 50, 12)) + 1.0
    need = rng.uniform(1, 100, (20, 12))
    widths = np.diff(pools, prepend=0)
    expected = [
        [sum(widths[at] * (row / pools)[at : end + 1].max() for at in range(end + 1)) for end in range(12)]
        for row in need
    ]
    assert route_costs(need, pools) == pytest.approx(np.array(expected))
