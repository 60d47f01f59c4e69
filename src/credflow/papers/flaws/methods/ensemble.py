"""credflow's ensemble, once on the paper's 73 features and once with our extra features too."""

from credflow.articles.schema import EXTRA_FEATURES, FEATURES
from credflow.papers.flaws.comparison import Learner, credflow_learner


def learners() -> dict[str, Learner]:
    return {
        "ensemble, 73 features": credflow_learner("ensemble", FEATURES),
        "ensemble, all features": credflow_learner("ensemble", FEATURES + EXTRA_FEATURES),
    }
