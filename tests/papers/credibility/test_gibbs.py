import os
import pickle
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest

from credflow import InputError
from credflow.claims.graph import build_graph
from credflow.kernels.bitsets import first_members
from credflow.kernels.gibbs import RUN, START_ONES, START_ZEROS
from credflow.papers.credibility.corpora.simulate import simulate_forum
from credflow.papers.credibility.experiment.factor_graph import CONSISTENCY, FactorGraph, penalties
from credflow.papers.credibility.experiment.gibbs_layout import FULL_SHARE, whole_shares
from credflow.papers.credibility.experiment.grid import compute_grid
from credflow.papers.credibility.task import Task

SCALE = np.array([1.5, 0.8, 0.6], dtype=np.float32)
GIBBS = {"strengths": [0, 2], "grid_points": 81, "burn_in": 2, "sweeps": 6, "seed": 3}


def tiny_graph(seed):
    rng = np.random.default_rng(seed)
    post = rng.integers(5, size=9)
    statement = rng.integers(4, size=9)
    mentions = pd.DataFrame(
        {"user": post % 3, "post": post, "statement": statement, "subject": statement // 2}
    )
    return build_graph(mentions, posts=pd.DataFrame({"post": range(5), "length": rng.random(5)}))


def enumerated_marginals(graph, model, penalty, strength):
    sizes = [len(graph.users), len(graph.post_features), len(graph.statements)]
    states = np.split(np.array(list(product([0, 1], repeat=sum(sizes)))), np.cumsum(sizes)[:2], axis=1)
    energy = sum(scale * nodes.sum(axis=1) for scale, nodes in zip(SCALE, states, strict=True))
    for group, charge in zip(model.groups, penalty, strict=True):
        energy = energy - SCALE[group.kind] * charge * states[group.kind] @ group.deficit
    for user, post, statement, weight in zip(
        graph.user, graph.post, graph.statement, model.mention_weight, strict=True
    ):
        energy += (
            strength
            * weight
            * model.consistency[states[0][:, user], states[1][:, post], states[2][:, statement]]
        )
    chance = np.exp(energy - energy.max())
    return chance @ states[2] / chance.sum()


@pytest.fixture(scope="module")
def forum():
    corpus = simulate_forum(0.002, seed=0)
    return build_graph(corpus.mentions, corpus.users, corpus.posts)


@pytest.mark.parametrize("consistency", CONSISTENCY)
@pytest.mark.parametrize("seed", range(4))
def test_marginals_match_exact_enumeration(consistency, seed):
    graph = tiny_graph(seed)
    model = FactorGraph(graph, consistency)
    penalty = np.random.default_rng(seed).uniform(0, 3, (5, len(model.groups)))
    coupled, independent = (
        np.transpose([enumerated_marginals(graph, model, row, strength) for row in penalty])
        for strength in (40, 0)
    )
    assert np.abs(coupled - independent).max() > 0.1
    assert model.marginals(penalty, 40, 50, 100_000, seed, scale=SCALE) == pytest.approx(coupled, abs=0.008)
    assert model.marginals(penalty, 0, 0, 1, seed, scale=SCALE) == pytest.approx(independent, abs=5e-5)


def test_whole_shares_are_close_to_the_weights_and_no_run_overflows():
    rng = np.random.default_rng(0)
    counts = rng.choice([1, 2, RUN - 1, RUN, RUN + 1, 1000], 200)
    weight = rng.lognormal(0, 2, counts.sum()).astype(np.float32)
    units, shares = whole_shares(counts, weight)
    for unit, own, exact in zip(
        units, *(np.split(a, np.cumsum(counts)[:-1]) for a in (shares, weight)), strict=True
    ):
        assert max(own[at : at + RUN].sum() for at in range(0, len(own), RUN)) == FULL_SHARE
        assert np.abs(own - exact / unit).max() <= 1.01


@pytest.mark.parametrize("consistency", CONSISTENCY)
def test_statements_with_many_mentions_get_their_exact_conditionals(forum, consistency):
    # Under such fields no user or post leaves its start. With powers of two, no penalty is rounded.
    model, scale = FactorGraph(forum, consistency), np.exp2([30, 30, -4])
    penalty = 2.0 ** np.random.default_rng(0).integers(0, 3, (100, 4))
    users, posts, *own = (
        np.outer(group.deficit, charge) for group, charge in zip(model.groups, penalty.T, strict=True)
    )
    gain = np.diff(model.consistency, axis=2)[(users < 1)[forum.user] * 1, (posts < 1)[forum.post] * 1, 0]
    log_odds = scale[2] * (1 - sum(own))
    np.add.at(log_odds, forum.statement, 8 * model.mention_weight[:, None] * gain)
    assert np.bincount(forum.statement).max() > 3 * RUN
    assert model.marginals(penalty, 8, 0, 1, 0, scale=scale) == pytest.approx(
        1 / (1 + np.exp(-log_odds)), abs=3e-4
    )


def test_the_two_readings_of_equation_4():
    assert CONSISTENCY["prose"].ravel().tolist() == [1, 0, 0.5, 0, 0, 0.5, 0, 1]
    assert CONSISTENCY["first_case"].ravel().tolist() == [1, 0, 0, 0.5, 0, 0.5, 0.5, 1]


@pytest.mark.parametrize("consistency", CONSISTENCY)
def test_outputs_are_nested_in_every_weight_and_span_all_to_nearly_none(forum, consistency):
    candidates = np.arange(len(forum.statements))
    grid = compute_grid(Task(forum, candidates, None), consistency, **GIBBS)
    returned = np.unpackbits(grid["bits"], axis=-1).astype(int)
    for axis in range(1, 5):
        assert (np.diff(returned, axis=axis) <= 0).all()
    assert (grid["size"][:, 0, 0, 0, 0] == len(candidates)).all()
    assert (grid["size"][:, -1, -1, -1, -1] < 0.02 * len(candidates)).all()


@pytest.mark.parametrize("consistency", CONSISTENCY)
def test_marginals_are_monotone_to_the_last_bit(forum, consistency):
    model, rng = FactorGraph(forum, consistency), np.random.default_rng(0)
    for step in (1e-7, 1e-4, 0.1):
        rising = 1 + np.cumsum(step * rng.random((64, 4)), axis=0)
        assert (np.diff(model.marginals(rising, 8, 2, 5, seed=0)) <= 0).all()


def test_marginals_are_the_same_on_a_cpu_without_vector_extensions(forum):
    arguments = (
        FactorGraph(forum, "first_case"),
        penalties(np.random.default_rng(0).random((64, 4))),
        8,
        2,
        5,
        0,
    )
    script = (
        "import pickle, sys; model, *arguments = pickle.load(sys.stdin.buffer);"
        "sys.stdout.buffer.write(model.marginals(*arguments).tobytes())"
    )
    generic = subprocess.check_output(
        [sys.executable, "-c", script],
        input=pickle.dumps(arguments),
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
    )
    assert generic == FactorGraph.marginals(*arguments).tobytes()


def test_a_point_depends_on_neither_its_neighbours_nor_the_threads(forum):
    model = FactorGraph(forum)
    penalty = penalties(np.random.default_rng(0).random((64, 4)))
    together = model.marginals(penalty, 2, 2, 5, seed=1)
    for some in ([37], [0], [5, 63]):
        assert np.array_equal(together[:, some], model.marginals(penalty[some], 2, 2, 5, seed=1))
    one, two = (
        compute_grid(Task(forum, np.arange(50), None), "prose", **GIBBS, threads=threads)
        for threads in (1, 2)
    )
    assert np.array_equal(one["bits"], two["bits"])


def test_extreme_starts_bracket_the_default_and_a_stuck_chain_is_left_out(forum):
    model = FactorGraph(forum)
    penalty = penalties(np.full((1, 4), 0.2))
    low, middle, high = (
        model.marginals(penalty, 200, 0, 3, 0, start) for start in (START_ZEROS, 0.0, START_ONES)
    )
    assert (low <= middle).all() and (middle <= high).all() and (low < high).any()
    task = Task(forum, np.arange(50), None)
    grid = compute_grid(task, "prose", **GIBBS | {"strengths": [2, 200]})
    assert grid["unmixed"][0, 1] < 0.001 < 0.1 < grid["unmixed"][1, 1]
    assert grid["strengths"].tolist() == [2] and len(grid["bits"]) == 1
    with pytest.raises(InputError, match="mix at none of the strengths"):
        compute_grid(task, "prose", **GIBBS | {"strengths": [200]})


@pytest.mark.parametrize("count", [0, 1, 10, 500])
def test_first_members_follow_the_order(count):
    rng = np.random.default_rng(count)
    members, order = rng.random(203) < 0.3, rng.permutation(203)
    found = first_members(np.packbits(members, bitorder="little"), order, count)
    assert found.tolist() == [item for item in order if members[item]][:count]
