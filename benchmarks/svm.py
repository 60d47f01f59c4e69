"""The SVM solver against scikit-learn's SVC and scikit-learn-intelex's, on real articles."""

import side_by_side  # isort: skip

from functools import partial

import numpy as np
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearnex.svm import SVC as IntelSVC

from credflow.articles.corpus import read_articles
from credflow.articles.schema import COUNT_FEATURES, FEATURES
from credflow.flaws.protocol import LINEAR_COST, LOG2_COSTS, LOG2_GAMMAS, RBF_COST
from credflow.flaws.scaling import log_counts
from credflow.flaws.svm import linear_decisions, rbf_decisions, svm_grid
from credflow.flaws.two_stage import labelled_against, reliable_negatives
from credflow.papers.flaws.corpora.public import dang_ignat_sources
from credflow.papers.flaws.design import BALANCED_STRATEGIES

GAMMAS, COSTS = np.exp2(LOG2_GAMMAS), np.exp2(LOG2_COSTS)
COMMONEST_PUBLISHED_GAMMA = 2.0**-9
POSITIVES = 1000
TEST_ROWS = 110  # of each class
LEAST_AGREEMENT = 0.998
PEERS = {"scikit-learn": SVC, "intelex": IntelSVC}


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


def peer_fit(svc, X, y, test, **parameters):
    # A cache that holds the whole kernel matrix: the peers' best case.
    return svc(cache_size=2000, **parameters).fit(X, y).decision_function(test)


def peer_grid(svc, X, y, test):
    return np.array([[peer_fit(svc, X, y, test, gamma=gamma, C=cost) for cost in COSTS] for gamma in GAMMAS])


def compare(name, problems, ours, theirs, peers=("scikit-learn",), repeats=1):
    """Print and return each peer's time over ours, summed over `problems`, and how far predictions agree."""

    def run(solve):
        return side_by_side.timed(lambda: np.array([solve(*one) for one in problems]), repeats)

    values, seconds = run(ours)
    result = {"rows": len(problems[0][0]), "seconds": round(seconds, 4)}
    line = f"{name} ({result['rows']:,} rows): credflow {seconds:.3f} s"
    for peer in peers:
        expected, peer_seconds = run(partial(theirs, PEERS[peer]))
        equal = (values > 0) == (expected > 0)
        agreement = equal.mean()
        result[peer] = {"ratio": round(peer_seconds / seconds, 1), "agreement": round(agreement, 5)}
        line += f"; {peer} {peer_seconds:.3f} s, {peer_seconds / seconds:.1f}x, {agreement:.2%} equal"
    print(line, flush=True)
    return result


def main():
    tagged, untagged = real_rows(side_by_side.parser(__doc__).parse_args().data_dir)
    make = partial(problem, tagged, untagged)
    balanced = [make(POSITIVES, strategy) for strategy in BALANCED_STRATEGIES]
    small = [make(100, strategy) for strategy in BALANCED_STRATEGIES]
    standardised = [make(POSITIVES, 2, StandardScaler)]
    large = [make(POSITIVES, 1)]

    grid = partial(svm_grid, gammas=GAMMAS, costs=COSTS)
    rbf = partial(rbf_decisions, gamma=COMMONEST_PUBLISHED_GAMMA, cost=RBF_COST)
    peer_rbf = partial(peer_fit, gamma=COMMONEST_PUBLISHED_GAMMA, C=RBF_COST)
    linear = partial(linear_decisions, cost=LINEAR_COST)
    peer_linear = partial(peer_fit, kernel="linear", C=LINEAR_COST)
    grid(*balanced[0])  # compiles
    peer_fit(IntelSVC, *small[0])  # loads its libraries

    results = {
        "grid": compare("grid, strategies 2 to 4", balanced, grid, peer_grid, PEERS),
        "small_grid": compare("grid, strategies 2 to 4", small, grid, peer_grid, PEERS, repeats=3),
        "standardised_grid": compare("grid, standardised, strategy 2", standardised, grid, peer_grid),
        "strategy_1": compare("one RBF fit, strategy 1", large, rbf, peer_rbf),
        "linear_strategy_1": compare("one linear fit, strategy 1", large, linear, peer_linear, repeats=3),
        "linear": compare("linear fits, strategies 2 to 4", balanced, linear, peer_linear, repeats=5),
    }
    for name, result in results.items():
        if result["scikit-learn"]["agreement"] < LEAST_AGREEMENT:
            raise SystemExit(f"{name}: under {LEAST_AGREEMENT:.1%} of predictions equal scikit-learn's")
    side_by_side.finish(results["grid"]["scikit-learn"]["ratio"], **results)


if __name__ == "__main__":
    main()
