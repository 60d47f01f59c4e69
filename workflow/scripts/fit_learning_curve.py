from job import read, save, settings

from credflow.papers.flaws.experiment.curve import fit_smaller

splits, points = read("splits"), []
for flaw in splits.studied(settings.flaws):
    for kernel in settings.kernels:
        points += fit_smaller(splits, flaw, kernel, settings.gammas, settings.costs[-1], settings.gamma_by)
save(points)
