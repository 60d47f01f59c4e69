from job import read, save, settings

from credflow.papers.credibility.experiment.grid import compute_grid
from credflow.papers.credibility.task import hide_labels

save(compute_grid(hide_labels(read("labelled")), **vars(settings), threads=snakemake.threads))
