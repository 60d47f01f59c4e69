from job import read, save, settings

from credflow.papers.flaws.experiment.fits import fit_linear

save(fit_linear(read("splits"), settings.linear_flaws))
