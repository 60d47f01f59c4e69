"""What the Python calls return."""

from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, Self

import numpy as np
import pandas as pd

from credflow.api.call import Call, Oracle
from credflow.api.naming import Label
from credflow.certification.oracle import check_budget
from credflow.labelling.finished import Finished, forecast


class Result:
    """A result never changes. `extend` returns a new one."""

    def __init__(self, call: Call, finished: Finished) -> None:
        self._call, self._finished, self.certificate = call, finished, finished.certificate

    @property
    def labels_used(self) -> int:
        """The number of labels that were bought from the oracle, for any purpose."""
        return self.certificate.labels_used

    @cached_property
    def labels(self) -> dict[Any, Label]:
        """Every label, bought or known, in the form that `known` takes."""
        pairs = (
            (int(run.at[row]), label) for run in self._finished.runs for row, label in run.labels.items()
        )
        return self._call.naming.labels(
            {at: label for at, label in sorted(pairs, key=itemgetter(0)) if at >= 0}
        )

    @property
    def advice(self) -> str:
        """What further labels would probably bring, in a line."""
        return self._finished.advice

    def plan(self, more_labels: Sequence[int] | None = None) -> pd.DataFrame:
        """Return a forecast for each number of further labels."""
        return forecast(self._finished.runs, None if more_labels is None else np.asarray(more_labels))

    def extend(self, oracle: Oracle, budget: int, batches: int | None = None) -> Self:
        """Carry the audit on from its latest result until it has `budget` labels in all.

        The one confidence covers every result of the audit.
        """
        call = self._call.extended(check_budget(budget), batches)
        return type(self)(call, call.run(oracle))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.certificate}>"

    def __str__(self) -> str:
        return f"{self.certificate}\n{self.advice}"


class Certified(Result):
    """`selected` holds positions in ascending order; `verified` says which of them were labelled true."""

    def __init__(self, call: Call, finished: Finished) -> None:
        super().__init__(call, finished)
        outcome, at = finished.result, finished.at[finished.result.selected]
        order = np.argsort(at, kind="stable")
        self.selected, self.verified, self.curve = at[order], outcome.verified[order], outcome.curve

    @cached_property
    def scores(self) -> np.ndarray:
        """Each item's score, which is the learned one if `learn` was given."""
        return self._finished.by_position(len(self._call.task.ids))[0]


class Estimated(Result):
    """With the stated confidence, the precision lies from `low` to `high`."""

    def __init__(self, call: Call, finished: Finished) -> None:
        super().__init__(call, finished)
        interval = finished.result
        self.low, self.high, self.estimate = interval.low, interval.high, interval.estimate


class Thresholded(Result):
    """`cutoff` is the score from which future items meet the target, itself included. It is None if none is proved."""

    def __init__(self, call: Call, finished: Finished) -> None:
        super().__init__(call, finished)
        self.cutoff: float | None = finished.result.cutoff
