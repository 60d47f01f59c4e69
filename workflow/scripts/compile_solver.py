from job import save

from credflow.papers.flaws.experiment.training_set import compile_solver

compile_solver()
save("compiled")
