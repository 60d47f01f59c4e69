"""A former import path, which goes once papers/ uses the new one."""

# ruff: noqa: F401
from credflow.flaws.sampling import at_most
