from job import read, save, settings

from credflow.papers.flaws.experiment.fits import fit_linear

splits = read("splits")
save([fit_linear(splits, flaw) for flaw in splits.studied(settings.linear_flaws)])
