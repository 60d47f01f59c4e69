from job import read, save, settings

from credflow.papers.flaws.experiment.fits import fit_rbf

splits, grids = read("splits"), {flaw: of_flaw for job in read("grids") for flaw, of_flaw in job.items()}
save([fit_rbf(splits, flaw, grids[flaw], settings.gamma_by) for flaw in splits.studied(settings.part)])
