"""The SVM solver against the fastest ways to the same answers with scikit-learn and intelex, on real articles."""

import side_by_side  # isort: skip

import time
import timeit
import warnings
from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC

from credflow.articles.corpus import read_articles
from credflow.articles.schema import COUNT_FEATURES, FEATURES
from credflow.flaws.protocol import LINEAR_COST, LOG2_COSTS, LOG2_GAMMAS, RBF_COST
from credflow.flaws.pu.first_stage import labelled_against, log_counts, reliable_negatives
from credflow.flaws.svm import fit_svm, svm_grid
from credflow.papers.flaws.corpora.public import dang_ignat_sources
from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES

GAMMAS, COSTS = np.exp2(LOG2_GAMMAS), np.exp2(LOG2_COSTS)
COMMONEST_PUBLISHED_GAMMA = 2.0**-9
POSITIVES = 1000
TEST_ROWS = 110  # of each class
LEAST_AGREEMENT = 0.998
SAME_OBJECTIVE = 1.001  # the largest ratio of two primal objective values that count as equal
TOLERANCES = (1.0, 0.3, 0.1, 0.03, 0.01, 0.001)
SVCS = {"SVC": partial(SVC, cache_size=2000)}  # a cache that holds the whole kernel matrix
if find_spec("sklearnex"):  # it is built for x86 only
    from sklearnex.svm import SVC as IntelSVC

    SVCS["intelex"] = partial(IntelSVC, cache_size=2000)


def real_rows(data_dir):
    """Shuffled tagged and untagged feature rows. No one flaw has 1,000 articles, so any flaw counts."""
    table, _ = read_articles(dang_ignat_sources(data_dir), tagged_per_flaw=10**6, untagged=10**6)
    table = table.sample(frac=1, random_state=0)
    features = log_counts(table[FEATURES].to_numpy(), np.isin(FEATURES, COUNT_FEATURES))
    return features[~table["untagged"]], features[table["untagged"]]


def problem(tagged, untagged, positives, strategy, scaler=MinMaxScaler):
    """The second stage's training rows, labels and test rows, from 12 untagged articles per positive."""
    test = np.vstack([tagged[:TEST_ROWS], untagged[:TEST_ROWS]])
    P, U = tagged[TEST_ROWS:][:positives], untagged[TEST_ROWS:][: 12 * positives]
    P, U, test = map(scaler().fit(np.vstack([P, U])).transform, (P, U, test))
    negatives = U[reliable_negatives(P, U, strategy, np.random.default_rng(0))]
    return *labelled_against(P, negatives), test


def cpu_timed(work):
    """The result of `work()` and its CPU seconds: the best of up to 20 runs within about half a second."""
    start = time.process_time()
    result = work()
    first = time.process_time() - start
    repeats = min(int(0.5 / max(first, 1e-6)), 20)
    return result, min([first, *timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats)])


def precomputed_grid(X, y, test, gammas, costs):
    """One kernel matrix for each gamma, from distances that are computed once."""
    distances = [euclidean_distances(rows, X, squared=True) for rows in (X, test)]
    decisions = []
    for gamma in gammas:
        gram, test_gram = (np.exp(-gamma * squared) for squared in distances)
        fits = (SVC(kernel="precomputed", C=cost, cache_size=2000).fit(gram, y) for cost in costs)
        decisions.append([fit.decision_function(test_gram) for fit in fits])
    return np.array(decisions)


def plain_grid(svc, X, y, test, gammas, costs):
    return np.array([[svc(gamma=g, C=c).fit(X, y).decision_function(test) for c in costs] for g in gammas])


def compare_grids(name, problems, peers, gammas=GAMMAS, costs=COSTS):
    """Each peer's time over ours, summed over `problems`. The ratio is against the fastest."""
    values, expected, seconds = [], {peer: [] for peer in peers}, dict.fromkeys(["credflow", *peers], 0.0)
    for one in problems:
        for solver, grid in {"credflow": svm_grid, **peers}.items():
            decisions, taken = cpu_timed(partial(grid, *one, gammas, costs))
            expected.get(solver, values).append(decisions > 0)
            seconds[solver] += taken
    agreement = {peer: float(np.equal(values, signs).mean()) for peer, signs in expected.items()}
    result = report(name, problems, seconds, {peer: f"{same:.2%} equal" for peer, same in agreement.items()})
    # intelex stops by a rule of its own, so it is no reference.
    if min(same for peer, same in agreement.items() if peer != "intelex") < LEAST_AGREEMENT:
        raise SystemExit(f"{name}: under {LEAST_AGREEMENT:.1%} of predictions equal scikit-learn's")
    return result


def objective(X, y, weights, bias):
    return weights @ weights / 2 + LINEAR_COST * np.maximum(1 - y * (X @ weights + bias), 0).sum()


def linear_peers():
    """Each peer's variants, as functions of the tolerance. LIBLINEAR penalises the bias, less if it is scaled."""
    liblinear = partial(LinearSVC, loss="hinge", max_iter=10**4, random_state=0)
    peers = {name: [partial(svc, kernel="linear")] for name, svc in SVCS.items()}
    return peers | {"LinearSVC": [partial(liblinear, intercept_scaling=scale) for scale in (1, 3)]}


def quickest_fit(variants, X, y, goal):
    """The least time in which any variant reaches `goal`, at the loosest tolerance that does, or infinity."""
    times = [np.inf]
    for variant in variants:
        for tolerance in TOLERANCES:
            fit = partial(variant(C=LINEAR_COST, tol=tolerance).fit, X, y)
            model = fit()
            if objective(X, y, model.coef_[0], model.intercept_[0]) <= goal:
                times.append(cpu_timed(fit)[1])
                break
    return min(times)


def compare_linear(name, problems):
    """Peers get centred rows, which suit LIBLINEAR, and a tolerance chosen in hindsight. Ours stays 0.001."""
    peers = linear_peers()
    seconds = dict.fromkeys(["credflow", *peers], 0.0)
    for rows, y, _ in problems:
        X = rows - rows.mean(axis=0)
        model, taken = cpu_timed(partial(fit_svm, X, y, LINEAR_COST))
        seconds["credflow"] += taken
        ours = objective(X - model.centre, y, model.coef @ model.support, model.bias)
        reference = SVCS["SVC"](kernel="linear", C=LINEAR_COST).fit(X, y)
        if ours > SAME_OBJECTIVE * objective(X, y, reference.coef_[0], reference.intercept_[0]):
            raise SystemExit(f"{name}: our objective value is above scikit-learn's")
        for peer, variants in peers.items():
            seconds[peer] += quickest_fit(variants, X, y, SAME_OBJECTIVE * ours)
    return report(name, problems, seconds, {})


def report(name, problems, seconds, notes):
    ours, rows = seconds.pop("credflow"), len(problems[0][0])
    ratios = {peer: round(taken / ours, 1) for peer, taken in seconds.items() if np.isfinite(taken)}
    parts = [f"{name} ({rows:,} rows): credflow {ours:.4f} s"]
    for peer, taken in seconds.items():
        outcome = (
            f"{taken:.4f} s, {ratios[peer]}x" if peer in ratios else "does not reach the objective value"
        )
        parts.append(f"{peer} {outcome}" + (f", {notes[peer]}" if peer in notes else ""))
    print("; ".join(parts), flush=True)
    return {"rows": rows, "seconds": round(ours, 4), "ratio": min(ratios.values(), default=None), **ratios}


def main():
    parser = side_by_side.parser(__doc__)
    parser.add_argument("--all", action="store_true", help="add slower peers and inputs (about 10 minutes)")
    options = parser.parse_args()
    make = partial(problem, *real_rows(options.data_dir))
    small, medium, balanced = ([make(size, s) for s in BALANCED_STRATEGIES] for size in (100, 300, POSITIVES))
    large = [make(POSITIVES, 1)]
    plain = {name: partial(plain_grid, svc) for name, svc in SVCS.items()}
    peers = {"precomputed": precomputed_grid} | (plain if options.all else {})
    svm_grid(*balanced[0], GAMMAS, COSTS)  # compiles
    for svc in SVCS.values():
        svc().fit(*small[0][:2])  # loads its libraries

    results = {}
    for size, problems in {"small_": small, "medium_": medium, "": balanced}.items():
        results[f"{size}linear"] = compare_linear("linear fits, strategies 2 to 4", problems)
        results[f"{size}grid"] = compare_grids("grid, strategies 2 to 4", problems, peers)
    if options.all:
        results["linear_strategy_1"] = compare_linear("one linear fit, strategy 1", large)
        standardised, cell = [make(POSITIVES, 2, StandardScaler)], ([COMMONEST_PUBLISHED_GAMMA], [RBF_COST])
        results["standardised_grid"] = compare_grids("grid, standardised, strategy 2", standardised, peers)
        results["strategy_1"] = compare_grids("one RBF fit, strategy 1", large, peers, *cell)
    side_by_side.finish(results["grid"]["ratio"], **results)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the objective value is the judge
    with config_context(assume_finite=True, skip_parameter_validation=True):  # the peers' best case
        main()
