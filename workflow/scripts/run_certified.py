from job import read, save, settings

from credflow.papers.credibility.experiment.trials import score
from credflow.papers.credibility.methods import certified
from credflow.papers.credibility.task import hide_labels

labelled = read("labelled")
selections = certified.select(
    hide_labels(labelled),
    settings.thresholds,
    settings.focus_tau,
    settings.draws,
    settings.budget,
    settings.budgets,
    settings.other_draws,
    settings.confidence,
    settings.seed,
)
save(score(labelled, selections, settings.thresholds, settings.draws))
