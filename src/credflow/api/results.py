"""What the Python calls return."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from credflow.api.call import Call, Oracle, labels_of
from credflow.api.naming import Label
from credflow.certification.outlook import plan
from credflow.labelling.results import Finished


class Result:
    """A result never changes. `extend` returns a new one."""

    def __init__(self, call: Call, finished: Finished) -> None:
        self._call, self._finished = call, finished

    @property
    def labels_used(self) -> int:
        """Labels bought from the oracle, for any purpose."""
        return self._finished.procedure.oracle.labels_used

    @cached_property
    def labels(self) -> dict[Any, Label]:
        """Every label, bought or known, in the form that `known` takes."""
        return self._call.naming.labels(labels_of(self._finished.procedure.oracle))

    @property
    def advice(self) -> str:
        """What further labels would probably bring, in a line."""
        return self._finished.advice

    def plan(self, more_labels: Sequence[int] | None = None) -> pd.DataFrame:
        """A forecast for each number of further labels."""
        return plan(self._finished.procedure, None if more_labels is None else np.asarray(more_labels))

    def extend(self, oracle: Oracle, budget: int) -> Self:
        """Carry on until `budget` labels in all. The one confidence covers this result and every later one."""
        call = self._call.extended(budget, self._finished.procedure.seed)
        return type(self)(call, call.run(oracle, self._finished))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._finished.summary}>"

    def __str__(self) -> str:
        return f"{self._finished.summary}\n{self.advice}"


class Certified(Result):
    """`selected` holds positions in ascending order; `verified` says which of them were labelled true."""

    def __init__(self, call: Call, finished: Finished) -> None:
        super().__init__(call, finished)
        outcome = finished.outcome
        self.selected, self.verified = outcome.selected, outcome.verified
        self.certificate, self.curve = outcome.certificate, outcome.curve


class Estimated(Result):
    """With the stated confidence, the precision lies from `low` to `high`."""

    def __init__(self, call: Call, finished: Finished) -> None:
        super().__init__(call, finished)
        self.certificate = interval = finished.interval
        self.low, self.high, self.estimate = interval.low, interval.high, interval.estimate
