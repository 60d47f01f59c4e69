"""What a user would write with scikit-learn to find the true items among unscored texts."""

import numpy as np
from bargain_peer import quick_bargain
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

BATCH = 10
THRESHOLDS = (20, 100)  # These are the two settings of BARGAIN that are tried.


def tfidf(texts):
    return TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(texts)


def actively_learned(features, truth, budget, seed, top):
    """Return the labelled positions and the model's chances, after training in batches of ten.

    Batches are random until both classes are seen. They then hold the most uncertain items or, with `top`, the
    likeliest ones.
    """
    rng = np.random.default_rng(seed)
    labelled, chances = np.empty(0, dtype=int), None
    while len(labelled) < budget:
        merit = rng.random(len(truth)) if chances is None else chances if top else -np.abs(chances - 0.5)
        order = np.argsort(-merit, kind="stable")
        labelled = np.append(labelled, order[~np.isin(order, labelled)][: min(BATCH, budget - len(labelled))])
        if 0 < truth[labelled].sum() < len(labelled):
            model = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0)
            chances = model.fit(features[labelled], truth[labelled]).predict_proba(features)[:, 1]
    return labelled, rng.random(len(truth)) if chances is None else chances


def learn_then_bargain(features, truth, budget, seed):
    """Return the true items for each setting of BARGAIN, counting those that training found."""
    labelled, chances = actively_learned(features, truth, budget // 2, seed, top=False)
    rest = np.setdiff1d(np.arange(len(truth)), labelled)
    selections = (
        quick_bargain(chances[rest], truth[rest], budget - len(labelled), count, seed) for count in THRESHOLDS
    )
    return [truth[labelled].sum() + truth[rest[selected]].sum() for selected in selections]


def label_the_top(features, truth, budget, seed):
    """Return the true items found by spending the whole budget on the top of an actively learned ranking."""
    return truth[actively_learned(features, truth, budget, seed, top=True)[0]].sum()
