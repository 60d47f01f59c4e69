"""Gibbs sampling against a plain one-chain Numba sampler on the same graph, with numbskull for context."""

import side_by_side  # isort: skip

import time
import timeit

import numpy as np
from gibbs_peers import numbskull_graph, one_chain

from credflow.claims.graph import build_graph
from credflow.kernels.gibbs import LANES
from credflow.papers.credibility.corpora import load_corpus
from credflow.papers.credibility.experiment.factor_graph import FactorGraph, penalties

STRENGTH = 2.0
BURN_IN, SWEEPS = 4, 16  # as in the workflow
CHAINS = 8


def cpu_seconds(work, repeats=3):
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats))


def check(name, error, variance, chains):
    """Stop unless `error` is as large as its `variance` says, and has no drift beyond that of our chains."""
    drift = error.sum() / np.sqrt(variance.sum() + chains.sum(axis=1).var(ddof=1) * (1 + 1 / CHAINS))
    excess = (error**2).sum() / variance.sum()
    if abs(drift) > 6 or excess > 4:
        raise SystemExit(f"{name}: marginals disagree (z = {drift:.1f}, variance ratio {excess:.2f})")


def compare(name, corpus, with_numbskull=True):
    graph = build_graph(corpus.mentions, corpus.users, corpus.posts)
    model = FactorGraph(graph)
    penalty = penalties(np.random.default_rng(0).uniform(0.3, 0.8, (LANES, len(model.groups))))

    def ours(points, seed=0):
        return model.marginals(penalty[:points], STRENGTH, BURN_IN, SWEEPS, seed)

    chains = np.array([ours(1, seed)[:, 0] for seed in range(CHAINS)], float)
    marginals = chains.mean(axis=0)
    peer = one_chain(graph, model, penalty[0], STRENGTH)
    # The floor is the accuracy of our logistic function.
    check(name, peer(BURN_IN, SWEEPS, 0) - marginals, chains.var(axis=0, ddof=1) + 3e-5**2, chains)

    theirs = cpu_seconds(lambda: peer(BURN_IN, SWEEPS, 0))
    a_point, alone = cpu_seconds(lambda: ours(LANES)) / LANES, cpu_seconds(lambda: ours(1))
    result = {"a_point": round(theirs / a_point), "lone_point": round(theirs / alone, 1)}
    milliseconds = 1e3 / (BURN_IN + SWEEPS)
    line = (
        f"{name}: {len(graph.user):,} mentions; per sweep and point, ours {a_point * milliseconds:.4f} ms, "
        f"one chain {theirs * milliseconds:.2f} ms ({result['a_point']}x; {result['lone_point']}x on a lone point)"
    )
    if with_numbskull:
        sampler = numbskull_graph(graph, model, penalty[0], STRENGTH)
        sampler.burnIn(BURN_IN, False)
        seconds = cpu_seconds(lambda: sampler.inference(0, SWEEPS), 1) * (BURN_IN + SWEEPS) / SWEEPS
        # numbskull counts samples, so its error is binomial.
        error = sampler.marginals[-len(marginals) :] - marginals
        check(f"{name}, numbskull", error, marginals * (1 - marginals) / SWEEPS, chains)
        result["numbskull"] = round(seconds / a_point)
        line += f", numbskull {seconds * milliseconds:.0f} ms ({result['numbskull']:,}x)"
    print(line, flush=True)
    return result


if __name__ == "__main__":
    options = side_by_side.parser(__doc__).parse_args()
    results = {"small forum": compare("small forum", load_corpus("simulated", scale=0.02))}
    for name in ("book", "weather"):
        if (options.data_dir / "claims" / name).is_dir():
            results[name] = compare(name, load_corpus(name, options.data_dir))
    results["paper"] = compare("the paper's size", load_corpus("simulated", scale=1), with_numbskull=False)
    side_by_side.finish(results["paper"]["a_point"], **results)
