"""A former import path, which goes once papers/ uses the new one."""

# ruff: noqa: F401
from credflow.flaws.metrics import influences, margin, placements
from credflow.flaws.sampling import deal_folds, shortage
