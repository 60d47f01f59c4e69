import job  # noqa: F401

from credflow.papers.flaws.experiment import compile_solver

compile_solver()
