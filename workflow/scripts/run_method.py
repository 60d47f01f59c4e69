from job import read, save, settings

from credflow.papers.credibility.experiment.estimator import Searcher
from credflow.papers.credibility.experiment.trials import score
from credflow.papers.credibility.methods import METHODS
from credflow.papers.credibility.task import hide_labels

labelled = read("labelled")
task = hide_labels(labelled, read("grid"))
searcher = Searcher(
    task,
    settings.thresholds,
    settings.focus_tau,
    settings.budgets,
    settings.sample_size,
    settings.max_estimates,
    settings.sampling,
)
method = METHODS.load(settings.part)
selections = METHODS.call(method, task=task, searcher=searcher, draws=settings.draws, seed=settings.seed)
save(score(labelled, selections, settings.thresholds, settings.draws))
