from job import read, save, settings

from credflow.papers.flaws.experiment.curve import fit_smaller

save(fit_smaller(read("splits"), **vars(settings)))
