"""Gibbs sampling against numbskull: time per sweep and parameter point, on the same factor graph."""

import side_by_side  # isort: skip

import numpy as np
from numbskull import dataloading, factorgraph, inference
from numbskull import numbskulltypes as records

from credflow.claims.graph import build_graph
from credflow.kernels.gibbs import LANES
from credflow.papers.credibility.corpora import load_corpus
from credflow.papers.credibility.factor_graph import FIELD_SCALE, FactorGraph, penalties

STRENGTH = 2.0
BURN_IN = 4


def peer_graph(graph, model, penalty):
    """The same distribution in numbskull's terms. Its factors are +1 or -1, so each takes half the weight."""
    sizes = [len(graph.users), len(graph.post_features), len(graph.statements)]
    fields = [np.ones(size) for size in sizes]
    for group, charge in zip(model.groups, penalty, strict=True):
        fields[group.kind] -= charge * group.deficit
    field = np.concatenate([scale * values for scale, values in zip(FIELD_SCALE, fields, strict=True)])
    user, post, statement = graph.user, graph.post + sizes[0], graph.statement + sizes[0] + sizes[1]
    # C = 0.5 [u = s] + 0.5 [u = p = s]
    members = [np.arange(len(field))[:, None], np.c_[user, statement], np.c_[user, post, statement]]
    coupling = STRENGTH * model.mention_weight / 4

    weight = np.zeros(len(field) + len(coupling), records.Weight)
    weight["isFixed"], weight["initialValue"] = True, np.concatenate([field / 2, coupling])
    variable = np.zeros(len(field), records.Variable)
    variable["cardinality"], variable["vtf_offset"] = 2, np.arange(len(field))
    variable["initialValue"] = field > 0
    factor = np.zeros(len(field) + 2 * len(coupling), records.Factor)
    factor["arity"] = np.repeat([1, 2, 3], [len(rows) for rows in members])
    factor["factorFunction"] = np.where(factor["arity"] == 1, inference.FUNC_ISTRUE, inference.FUNC_EQUAL)
    factor["weightId"] = np.concatenate([np.arange(len(weight)), np.arange(len(field), len(weight))])
    factor["ftv_offset"], factor["featureValue"] = np.cumsum(factor["arity"]) - factor["arity"], 1
    fmap = np.zeros(factor["arity"].sum(), records.FactorToVar)
    fmap["vid"] = np.concatenate([rows.ravel() for rows in members])
    vmap, index = np.zeros(len(field), records.VarToFactor), np.zeros(len(fmap), np.int64)
    dataloading.compute_var_map(
        variable, factor, fmap, vmap, index, np.zeros(len(field), bool), np.empty(0, int)
    )
    return factorgraph.FactorGraph(weight, variable, factor, fmap, vmap, index, 1, 1, 0, 1)


def compare(name, corpus, sweeps):
    graph = build_graph(corpus.mentions, corpus.users, corpus.posts)
    model = FactorGraph(graph)
    penalty = penalties(np.random.default_rng(0).uniform(0.3, 0.8, (LANES, len(model.groups))))
    peer = peer_graph(graph, model, penalty[0])
    peer.burnIn(BURN_IN, False)
    _, theirs = side_by_side.timed(lambda: peer.inference(0, sweeps))
    chains = np.array(
        [model.marginals(penalty[:1], STRENGTH, BURN_IN, sweeps, seed)[:, 0] for seed in range(8)]
    )
    marginals = chains.mean(axis=0, dtype=float)
    _, ours = side_by_side.timed(lambda: model.marginals(penalty, STRENGTH, 0, sweeps, seed=0), repeats=3)

    # numbskull counts samples, so its error is binomial, plus what statements share through their users.
    error = peer.marginals[-len(marginals) :] - marginals
    variance = marginals * (1 - marginals) / sweeps
    z = error.sum() / np.sqrt(
        variance.sum() + chains.sum(axis=1, dtype=float).var(ddof=1) * (1 + 1 / len(chains))
    )
    excess = (error**2).sum() / variance.sum()
    if abs(z) > 4 or abs(excess - 1) > 0.1:
        raise SystemExit(f"{name}: marginals disagree (z = {z:.1f}, variance ratio {excess:.2f})")
    ratio = theirs / (ours / LANES)
    print(
        f"{name}: {len(graph.user):,} mentions; per sweep and point, numbskull {1e3 * theirs / sweeps:.1f} ms, ours "
        f"{1e3 * ours / sweeps / LANES:.3f} ms ({ratio:,.0f}x; {theirs / ours:.0f}x for a lone point); "
        f"z = {z:.1f}, variance ratio {excess:.2f}"
    )
    return ratio


if __name__ == "__main__":
    options = side_by_side.parser(__doc__).parse_args()
    ratios = {"small forum": compare("small forum", load_corpus("simulated", scale=0.02), sweeps=200)}
    for name, sweeps in [("book", 200), ("weather", 50)]:
        if (options.data_dir / "claims" / name).is_dir():
            ratios[name] = compare(name, load_corpus(name, options.data_dir), sweeps)
    ratio = compare("the paper's size", load_corpus("simulated", scale=1), sweeps=16)
    side_by_side.finish(ratio, **{name: round(value) for name, value in ratios.items()})
