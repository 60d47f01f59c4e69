from job import read, save, settings

from credflow.papers.flaws.experiment.fits import fit_rbf

grid = settings.gammas, settings.costs
save(fit_rbf(read("splits"), settings.part, *grid, settings.tuned_sets, settings.tuned_strategies))
