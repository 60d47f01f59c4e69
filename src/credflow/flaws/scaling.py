"""A former import path, which goes once papers/ uses the new one."""

# ruff: noqa: F401
from typing import Any

from credflow.flaws.pu.first_stage import log_counts


class Scaler:
    @staticmethod
    def fit(X: Any) -> Any:
        from sklearn.preprocessing import MinMaxScaler

        return MinMaxScaler().fit(X)
