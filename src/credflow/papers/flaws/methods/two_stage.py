"""The paper's learner: Naive Bayes, then an RBF SVM."""

from credflow.articles.schema import FEATURES
from credflow.papers.flaws.comparison import Learner, credflow_learner


def learners() -> dict[str, Learner]:
    return {"paper, 2012": credflow_learner("two_stage", FEATURES)}
