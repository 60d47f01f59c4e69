"""Precision-guaranteed extraction and positive-unlabelled learning.

The public names load on first use, so that `import credflow` stays instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from credflow.api.extract import extract
    from credflow.api.scores import certify, estimate, threshold
    from credflow.errors import InputError
    from credflow.flaws.classifier import PUClassifier
    from credflow.flaws.svm import svm_grid

_HOMES = {
    "InputError": "credflow.errors",
    "PUClassifier": "credflow.flaws.classifier",
    "certify": "credflow.api.scores",
    "estimate": "credflow.api.scores",
    "extract": "credflow.api.extract",
    "svm_grid": "credflow.flaws.svm",
    "threshold": "credflow.api.scores",
}

__all__ = ["InputError", "PUClassifier", "certify", "estimate", "extract", "svm_grid", "threshold"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'credflow' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
