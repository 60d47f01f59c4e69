"""The peers of our Gibbs sampler: a plain one-chain sampler in Numba, and numbskull."""

import numpy as np
from numba import njit
from numbskull import dataloading, factorgraph, inference
from numbskull import numbskulltypes as records

from credflow.papers.credibility.experiment.factor_graph import FIELD_SCALE


def node_fields(graph, model, penalty):
    """Each node's own log-odds: users, then posts, then statements."""
    fields = [np.ones(len(nodes)) for nodes in (graph.users, graph.post_features, graph.statements)]
    for group, charge in zip(model.groups, penalty, strict=True):
        fields[group.kind] -= charge * group.deficit
    return [scale * values for scale, values in zip(FIELD_SCALE, fields, strict=True)]


def one_chain(graph, model, penalty, strength):
    """`sample(burn_in, sweeps, seed)`, which gives the statements' marginals. Laying out is not timed."""
    fields, ends = node_fields(graph, model, penalty), [graph.user, graph.post, graph.statement]
    kinds = []
    for kind, field in enumerate(fields):
        order = np.argsort(ends[kind], kind="stable")
        start = np.append(0, np.cumsum(np.bincount(ends[kind]))).astype(np.uint32)
        first, second = (ends[other][order].astype(np.uint32) for other in range(3) if other != kind)
        gain = np.diff(model.consistency, axis=kind).ravel().astype(np.float32)
        weight = np.float32(strength) * model.mention_weight[order]
        kinds.append((field.astype(np.float32), start, first, second, weight, gain))
    return lambda burn_in, sweeps, seed: _sample(*kinds, burn_in, sweeps, seed)


@njit(fastmath=True, error_model="numpy")
def _resample(kind, state, first_state, second_state, chance):
    field, start, first, second, weight, gain = kind
    for node in range(len(field)):
        log_odds = field[node]
        for mention in range(start[node], start[node + 1]):
            log_odds += (
                weight[mention] * gain[2 * first_state[first[mention]] + second_state[second[mention]]]
            )
        probability = np.float32(1) / (np.float32(1) + np.exp(-log_odds))
        state[node] = np.random.random() < probability
        if chance is not None:
            chance[node] += probability


@njit
def _sample(users, posts, statements, burn_in, sweeps, seed):
    np.random.seed(seed)
    user, post = (users[0] > 0).astype(np.uint8), (posts[0] > 0).astype(np.uint8)
    statement, chance = (statements[0] > 0).astype(np.uint8), np.zeros(len(statements[0]))
    for sweep in range(burn_in + sweeps):
        if sweep == burn_in:
            chance[:] = 0
        _resample(posts, post, user, statement, None)
        _resample(users, user, post, statement, None)
        _resample(statements, statement, user, post, chance)
    return chance / sweeps


def numbskull_graph(graph, model, penalty, strength):
    """The same distribution in numbskull's terms. Its factors are +1 or -1, so each takes half the weight."""
    fields = node_fields(graph, model, penalty)
    sizes, field = [len(values) for values in fields], np.concatenate(fields)
    user, post, statement = graph.user, graph.post + sizes[0], graph.statement + sizes[0] + sizes[1]
    # C = 0.5 [u = s] + 0.5 [u = p = s]
    members = [np.arange(len(field))[:, None], np.c_[user, statement], np.c_[user, post, statement]]
    coupling = strength * model.mention_weight / 4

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
