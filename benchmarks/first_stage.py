"""Our scaler and Naive Bayes against scikit-learn's, in one of the 40 jobs that score a training set."""

import side_by_side  # isort: skip

import numpy as np

from credflow.flaws.scaling import Scaler
from credflow.flaws.two_stage import naive_bayes_log_odds

FLAWS = 10


def ours(X, positives):
    return naive_bayes_log_odds(*np.split(Scaler.fit(X).transform(X), [positives]))


def peer(X, positives):
    from sklearn.naive_bayes import GaussianNB
    from sklearn.preprocessing import MinMaxScaler

    X = MinMaxScaler().fit_transform(X)
    joint = GaussianNB().fit(X, np.arange(len(X)) < positives).predict_joint_log_proba(X[positives:])
    return joint[:, 1] - joint[:, 0]


def compare(positives):
    X = np.random.default_rng(0).exponential(size=(11 * positives, 73))
    (mine, our_time), (theirs, their_time) = (
        side_by_side.timed(lambda method=method: method(X, positives), repeats=5) for method in (ours, peer)
    )
    if not np.allclose(mine, theirs):
        raise SystemExit("the log-odds disagree")
    print(
        f"{positives} positives, per job: scikit-learn {FLAWS * their_time:.2f} s, ours {FLAWS * our_time:.2f} s"
    )
    return their_time / our_time


if __name__ == "__main__":
    side_by_side.parser(__doc__).parse_args()
    _, start_up = side_by_side.timed(lambda: peer(np.eye(4), 2))
    print(f"importing scikit-learn, per job: {start_up:.2f} s")
    compare(200)
    side_by_side.finish(compare(1000), import_seconds=round(start_up, 2))
