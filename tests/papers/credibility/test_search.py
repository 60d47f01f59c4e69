from itertools import product

import numpy as np
import pytest

from credflow.certification.oracle import CountedOracle
from credflow.kernels.bitsets import as_bits
from credflow.papers.credibility.corpora.simulate import simulate_forum
from credflow.papers.credibility.experiment.estimator import EstimatedSearch
from credflow.papers.credibility.experiment.factor_graph import FactorGraph, penalties
from credflow.papers.credibility.experiment.grid import compute_grid
from credflow.papers.credibility.experiment.sampling import (
    BY_IMPORTANCE,
    GUIDED,
    RANDOM,
    SAMPLINGS,
    Sampler,
    grid_sampler,
)
from credflow.papers.credibility.experiment.search import lowest_passing, minimal_points
from credflow.papers.credibility.methods.mira import train_mira, with_intercept
from credflow.papers.credibility.methods.paper_search import search_grid
from credflow.papers.credibility.task import hide_labels, label_graph


@pytest.mark.parametrize("highest", range(7))
def test_binary_search_returns_the_lowest_passing_step(highest):
    for lowest in range(highest + 1):
        assert lowest_passing(lowest.__le__, highest) == lowest


@pytest.mark.parametrize("seed", range(150))
def test_search_finds_every_minimal_point_of_a_monotone_function(seed):
    rng = np.random.default_rng(seed)
    dimensions, steps = int(rng.integers(1, 5)), int(rng.integers(1, 5))
    precision = rng.exponential(size=(steps + 1,) * dimensions) ** 3
    for axis in range(dimensions):
        precision = precision.cumsum(axis)
    passing = precision >= np.quantile(precision, rng.random()) * rng.choice([1, 1, 1, 1e9])
    points = [point for point in product(range(steps + 1), repeat=dimensions) if passing[point]]
    brute_force = [point for point in points if passing[tuple(slice(step + 1) for step in point)].sum() == 1]
    found = sorted(minimal_points(passing.item, dimensions, steps))
    assert [np.unravel_index(point, passing.shape) for point in found] == brute_force


def searched(truth, tau, sample_size=1000, max_estimates=1000):
    """A grid whose outputs are prefixes of the statements, shrinking with both weights."""
    size = (len(truth) // np.multiply.outer(np.arange(1, 7), np.arange(1, 7)))[None]
    bits = as_bits(np.arange(len(truth)) < size.reshape(-1, 1))
    oracle, order = (
        CountedOracle(truth.__getitem__, len(truth)),
        np.random.default_rng(0).permutation(len(truth)),
    )
    sampler = Sampler(oracle, order, bits.__getitem__, sample_size)
    search = EstimatedSearch(sampler, size.ravel(), tau, np.zeros_like(truth), max_estimates)
    search_grid(size.shape, search.passes)
    return search


def test_the_largest_passing_set_wins_and_equality_passes():
    assert searched(np.arange(1000) < 200, tau=0.8).best_size == 250


def test_nothing_is_returned_where_nothing_passes():
    assert searched(np.arange(1000) % 2 == 0, tau=0.9).improvements == []


def test_the_cap_on_estimates_is_kept_and_reported():
    search = searched(np.arange(1000) < 200, tau=0.8, max_estimates=3)
    assert search.capped and search.estimates == 3
    assert not searched(np.arange(1000) < 200, tau=0.8).capped


def test_overlapping_sets_reuse_labels():
    search = searched(np.arange(100_000) < 20_000, tau=0.8, sample_size=50)
    assert search.sampler.oracle.labels_used == search.asked.sum() < 0.6 * 50 * search.estimates


def test_each_reading_of_section_4_3_samples_as_it_says():
    task = hide_labels(label_graph(simulate_forum(0.02, seed=0)))
    grid, model = compute_grid(task, "prose", [8], 16, 4, 16, 0), FactorGraph(task.graph)
    # The second point of this grid has its last weight at 1 and the others at 0.
    marginals = model.marginals(penalties(np.array([[0.0, 0, 0, 1]])), 8, 4, 16, 0)[task.candidates, 0]
    samplers = [
        {name: grid_sampler(task, grid, name, 10, 0, draw) for name in SAMPLINGS} for draw in range(400)
    ]
    members = samplers[0][RANDOM].members(1)
    assert (members == (marginals > 0.5)).all()
    samples = {name: np.array([each[name].estimate(1)[0] for each in samplers]) for name in samplers[0]}
    assert all(members[sample].all() for sample in samples.values())
    chances = marginals[members].astype(float)
    plain, weighted = chances.mean(), np.average(chances, weights=chances)
    assert marginals[samples[RANDOM]].mean() == pytest.approx(plain, abs=(weighted - plain) / 2)
    assert marginals[samples[GUIDED]].mean() == pytest.approx(weighted, abs=(weighted - plain) / 2)
    assert (task.importance[samples[BY_IMPORTANCE]] == np.sort(task.importance[members])[:-11:-1]).all()


def test_mira_learns_a_separating_direction():
    rng = np.random.default_rng(0)
    features = with_intercept(rng.normal(5, 3, (1200, 4)))
    labels = features @ [1, -2, 0, 0, 0.5] > 0
    weights = train_mira(features[:200], labels[:200], rng)
    assert np.mean((features[200:] @ weights > 0) == labels[200:]) > 0.95
