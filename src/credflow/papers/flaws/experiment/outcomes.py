"""What the fits hand on."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from credflow.papers.flaws.experiment.design import Model

NO_NEGATIVES = "had no reliable negatives, and so flag every article"
CAPPED = "reached the solver's iteration cap"


@dataclass(frozen=True)
class ClassOutcome:
    """One model on a flaw's tagged, or untagged, test articles, in the order of the folds."""

    flags: np.ndarray
    """A row per training set and a column per article."""
    placements: np.ndarray
    """By article: the share of the other class that it is ranked correctly against, over all sets."""
    retuned: np.ndarray
    """By draw: the change in the share flagged when resampled validation articles choose gamma again."""

    @cached_property
    def by_set(self) -> np.ndarray:
        return self.flags.mean(axis=1)


@dataclass(frozen=True)
class Tested:
    sets: tuple[str, ...]
    tagged: ClassOutcome
    untagged: ClassOutcome
    retuned_auc: np.ndarray


@dataclass(frozen=True)
class Cells:
    """The share of the tuning fits that flag articles. The first axes are gamma and C."""

    tagged: np.ndarray
    """By article."""
    flagged: np.ndarray
    """The mean over untagged articles."""
    deviations: np.ndarray
    """By recall or share flagged, and fit: its distance from its strategy's mean. They sum to an error."""

    @property
    def recall(self) -> np.ndarray:
        return self.tagged.mean(axis=-1)


@dataclass(frozen=True)
class Grid:
    """One fold's grid. Only `validation` chooses; `test` says what a choice is worth."""

    validation: Cells
    test: Cells


@dataclass
class Fits:
    """One kernel on one flaw."""

    flaw: str
    tested: dict[Model, Tested] = field(default_factory=dict)
    grids: list[Grid] = field(default_factory=list)  # by fold
    gammas: dict[Model, list[float]] = field(default_factory=dict)  # by fold
    incidents: Counter[str] = field(default_factory=Counter)
