"""A former import path, which goes once papers/ uses the new one."""

# ruff: noqa: F401
from credflow.flaws.pu.first_stage import (
    NoReliableNegativesError,
    labelled_against,
    naive_bayes_log_odds,
    select_negatives,
)
