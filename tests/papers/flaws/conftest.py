import numpy as np
import pandas as pd
import pytest

from credflow.articles.schema import FEATURES, FLAWS
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.flaws.experiment.fits import fit_linear, fit_rbf
from credflow.papers.flaws.experiment.splits import Sizes, split_articles
from credflow.papers.flaws.experiment.tuning import tune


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
    def split(table, positives=1000, ratio=5, test=110, folds=3, scaling="log_minmax"):
        return split_articles(table, Sizes(positives, ratio, test, folds), 0, scaling)

    return split


@pytest.fixture(scope="session")
def experiment():
    """Tunes and fits as the workflow does, on a small grid, and returns the evidence."""

    def experiment(splits, kernels=("rbf", "linear"), gammas=(2.0**-7, 2.0**3), costs=(1.0, 2.0**15)):
        fits = []
        for flaw in splits.folds:
            if "rbf" in kernels:
                grids = tune(splits, flaw, [2, 3, 4], ["U1.1", "U5.2"], gammas, costs)
                fits.append(fit_rbf(splits, flaw, grids, "recall"))
            if "linear" in kernels:
                fits.append(fit_linear(splits, flaw))
        return gather(splits, list(FLAWS), fits)

    return experiment
