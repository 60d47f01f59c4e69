from job import read, save, settings

from credflow.papers.credibility.experiment.estimator import Searcher
from credflow.papers.credibility.experiment.trials import score
from credflow.papers.credibility.methods import mira
from credflow.papers.credibility.task import hide_labels

labelled = read("labelled")
task = hide_labels(labelled)
searcher = Searcher(
    task,
    settings.thresholds,
    settings.focus_tau,
    settings.budgets,
    settings.sample_size,
    settings.max_estimates,
    settings.baseline_sampling,
)
selections = mira.select(task, searcher, settings.draws, settings.seed, mira_labels=settings.mira_labels)
save(score(labelled, selections, settings.thresholds, settings.draws))
