import job  # noqa: F401

from credflow.flaws.experiment import compile_solver

compile_solver()
