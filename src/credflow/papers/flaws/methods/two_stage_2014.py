"""The variant that the paper's authors published in 2014."""

from credflow.articles.schema import FEATURES
from credflow.papers.flaws.comparison import Learner, credflow_learner


def learners() -> dict[str, Learner]:
    return {"authors' variant, 2014": credflow_learner("two_stage_2014", FEATURES)}
