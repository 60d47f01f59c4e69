from job import read, save, settings

from credflow.papers.credibility.experiment.diagnosis import diagnose, returned_as_printed
from credflow.papers.credibility.experiment.factor_graph import FactorGraph
from credflow.papers.credibility.experiment.grid import check_convergence
from credflow.papers.credibility.task import hide_labels

labelled, seed, strengths = read("labelled"), settings.seed, settings.strengths
model = FactorGraph(labelled.graph, settings.consistency)
convergence = check_convergence(
    model, strengths, settings.grid_points, settings.burn_in, settings.sweeps, seed
)
printed = returned_as_printed(model, seed)
task, grid = hide_labels(labelled), read("grid")
save(
    diagnose(
        labelled, task, grid, convergence, printed, strengths, settings.sample_size, settings.draws, seed
    )
)
