import numpy as np
import pandas as pd
import pytest

from credflow.articles.schema import FEATURES, FLAWS
from credflow.papers.flaws.experiment.splits import Sizes, split_articles


@pytest.fixture(scope="session")
def articles():
    """Makes a table with these numbers of untagged articles, and of tagged ones by flaw."""

    def articles(untagged, groups=None, **tagged):
        rng = np.random.default_rng(0)
        classes = rng.permutation(np.repeat(["untagged", *tagged], [untagged, *tagged.values()]))
        shift = 0.15 * (classes != "untagged")[:, None]
        return pd.DataFrame(
            rng.exponential(size=(len(classes), len(FEATURES))) + shift, columns=FEATURES
        ).assign(
            group=rng.integers(groups, size=len(classes)) if groups else np.arange(len(classes)),
            **{name: classes == name for name in ("untagged", *FLAWS)},
        )

    return articles


@pytest.fixture(scope="session")
def split():
    def split(table, positives=1000, ratio=5, test=110, folds=3):
        return split_articles(table, Sizes(positives, ratio, test, folds), seed=0)

    return split
