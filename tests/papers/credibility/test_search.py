from itertools import product

import numpy as np
import pytest

from credflow.certification.oracle import CountedOracle
from credflow.kernels.bitsets import as_bits
from credflow.papers.credibility.estimator import EstimatedSearch, Sampler
from credflow.papers.credibility.methods.mira import train_mira, with_intercept
from credflow.papers.credibility.methods.paper_search import search_grid
from credflow.papers.credibility.search import lowest_passing, minimal_points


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
    assert sorted(minimal_points(passing.__getitem__, dimensions, steps)) == brute_force


def searched(truth, tau, sample_size=1000, max_estimates=1000):
    """A grid whose outputs are prefixes of the statements, shrinking with both weights."""
    size = (len(truth) // np.multiply.outer(np.arange(1, 7), np.arange(1, 7)))[None]
    bits = as_bits(np.arange(len(truth)) < size[..., None])
    sampler = Sampler(np.random.default_rng(0).permutation(len(truth)), sample_size, bits.__getitem__)
    search = EstimatedSearch(sampler, CountedOracle(truth.__getitem__, len(truth)), tau, max_estimates)
    search_grid(size, search)
    return search


def test_the_largest_passing_set_wins_and_equality_passes():
    assert searched(np.arange(1000) < 200, tau=0.8).best_size == 250


def test_nothing_is_returned_where_nothing_passes():
    assert searched(np.arange(1000) % 2 == 0, tau=0.9).improvements == []


def test_the_cap_on_estimates_is_kept_and_reported():
    search = searched(np.arange(1000) < 200, tau=0.8, max_estimates=3)
    assert search.capped and len(search.estimates) == 3
    assert not searched(np.arange(1000) < 200, tau=0.8).capped


def test_overlapping_sets_reuse_labels():
    search = searched(np.arange(100_000) < 20_000, tau=0.8, sample_size=50)
    assert search.oracle.labels_used < 0.6 * 50 * len(search.estimates)


def test_mira_learns_a_separating_direction():
    rng = np.random.default_rng(0)
    features = with_intercept(rng.normal(5, 3, (1200, 4)))
    labels = features @ [1, -2, 0, 0, 0.5] > 0
    weights = train_mira(features[:200], labels[:200], rng)
    assert np.mean((features[200:] @ weights > 0) == labels[200:]) > 0.95
