from job import read, save, settings

from credflow.papers.flaws.experiment.tuning import tune

splits = read("splits")
search = settings.tuned_strategies, settings.tuned_sets, settings.gammas, settings.costs
save({flaw: tune(splits, flaw, *search) for flaw in splits.studied(settings.part)})
