"""The result of an attempt: its parts joined, and the risk of the attempts before it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification import outlook
from credflow.certification.audit import Audit
from credflow.certification.estimation import Estimation
from credflow.certification.oracle import UNLABELLED
from credflow.certification.parts import join
from credflow.certification.report import Outcome, conclude
from credflow.certification.target import percent
from credflow.certification.threshold import Thresholding
from credflow.errors import quoted
from credflow.labelling.replay import Run
from credflow.labelling.state import State


def divide_labels(have: Sequence[int], sizes: Sequence[int], spare: int) -> np.ndarray:
    """Return each part's share of `spare` labels, given how many it has and how many items.

    As with groups, a part should have labels in proportion to the square root of its size. Each label goes to the
    part that is furthest behind, which is a new part at first. What no part can use goes to the first.
    """
    behind = [
        np.arange(got, min(size, got + spare)) / np.sqrt(max(size, 1))
        for got, size in zip(have, sizes, strict=True)
    ]
    owners = np.repeat(np.arange(len(have)), [len(turns) for turns in behind])
    shares = np.bincount(
        owners[np.argsort(np.concatenate(behind), kind="stable")[:spare]], minlength=len(have)
    )
    shares[0] += spare - shares.sum()
    return shares


def history(state: State) -> dict[str, Any]:
    """Return the attempts that saw a label, and a bound on the chance that any made a false claim on today's rows."""
    current, attempts = state.attempts[-1], list[dict[str, Any]]()
    for attempt, following in zip(state.attempts, [*state.attempts[1:], None], strict=True):
        labelled = attempt.charged or len(attempt.parts[0].batches) > 1
        if following is None or labelled or not set(following.parts[0].known).isdisjoint(attempt.asked()):
            counts = attempt is current or (
                attempt.charged
                and attempt.same_rows
                and attempt.settings.question == current.settings.question
            )
            attempts.append(
                {
                    "started": attempt.started,
                    "reason": attempt.reason,
                    "settings": asdict(attempt.settings),
                    "inputs": attempt.inputs,
                    "draw_seed": attempt.parts[0].draw_seed,
                    "results": list(attempt.results),
                    "labels_asked": len(attempt.asked()),
                    "finished": attempt.finished or attempt is current,
                    "error_probability": round(attempt.settings.target.risk, 12) if counts else 0,
                }
            )
    total = sum(attempt["error_probability"] for attempt in attempts)
    return {"attempts": attempts, "summed_error_probability": round(min(1.0, total), 12)}


@dataclass(frozen=True)
class FullCertificate:
    """The current attempt's certificate, with the risk of every attempt. Its fields read as attributes."""

    own: Any
    question: str | None
    attempts: list[dict[str, Any]] = field(repr=False, compare=False)
    summed_error_probability: float

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("own"), name)

    @property
    def claim(self) -> str:
        """The promise in words."""
        counted = sum(attempt["error_probability"] > 0 for attempt in self.attempts)
        if counted < 2 or not getattr(self.own, "selected", True):
            return self.own.claim
        return (
            f"{self.own.claim.removesuffix('.')}; counting all {counted} attempts, "
            f"the chance of a false claim is at most {percent(self.summed_error_probability)}."
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the certificate as JSON-ready values."""
        added = ("claim", "question", "attempts", "summed_error_probability")
        return self.own.to_dict() | {name: getattr(self, name) for name in added}

    def __str__(self) -> str:
        return " ".join(filter(None, [self.claim, self.own.note]))


def result_of(runs: Sequence[Run], first_risk: float, low_is_best: bool = False) -> Any:
    """Return the joined result of the parts. Its items are the rows of their rankings, one part after another."""
    procedures: list[Any] = [run.procedure for run in runs]
    if isinstance(procedures[0], Thresholding):  # A threshold has only one part.
        return procedures[0].threshold(low_is_best)
    results = [conclude(own) if isinstance(own, Audit) else own.interval() for own in procedures]
    starts = np.cumsum([0, *(len(run.at) for run in runs)])
    risks = [first_risk, *(0 if own.tests is None else own.target.risk for own in procedures[1:])]
    return join(results, list(map(np.arange, starts[:-1], starts[1:])), risks)


def forecast(runs: Sequence[Run], more: np.ndarray | None = None) -> pd.DataFrame:
    """Return `outlook.plan` for the parts together, by adding up what each would do with its share."""
    if len(runs) == 1:
        return outlook.plan(runs[0].procedure, more)
    have, sizes = (
        [run.procedure.oracle.labels_used for run in runs],
        [int((run.at >= 0).sum()) for run in runs],
    )
    rows = []
    for step in np.unique(outlook.usual_steps(sum(have)) if more is None else more).tolist():
        shares = divide_labels(have, sizes, step)
        parts = pd.concat([outlook.plan(run.procedure, shares[[at]]) for at, run in enumerate(runs)])
        row = {name: parts[name].prod() if name == "chance" else parts[name].sum() for name in parts}
        rows.append(
            row
            | ({"half_width": np.average(parts["half_width"], weights=sizes)} if "half_width" in row else {})
        )
    return pd.DataFrame(rows).drop_duplicates("budget")


def advice(runs: Sequence[Run], result: Any) -> str:
    """Say in a line what further labels would probably bring. `result` is from `result_of`."""
    for run in runs:
        if isinstance(run.procedure, Estimation) and len(
            blanks := run.names[run.procedure.blanks()].tolist()
        ):
            return f"The row of {quoted(blanks[0])} is blank, and widens the interval (blank rows: {len(blanks):,})."
    if isinstance(result, Outcome) and len(result.certificate.proved) == 2:
        return "Both targets are proved, so no more labels are needed."
    if len(runs) > 1:
        for number, run in enumerate(runs, start=1):
            if isinstance(run.procedure, Audit) and run.procedure.labels_to_repair():
                return f"Part {number}: {outlook.advice(run.procedure, result.certificate.parts[number - 1].selected)}"
        return "A larger budget goes first to the parts that have the fewest labels for their size."
    return outlook.advice(
        runs[0].procedure,
        len(result.selected) if isinstance(result, Outcome) else getattr(result, "selected", 0),
    )


@dataclass(frozen=True)
class Finished:
    """An attempt that has spent its budget. `result` is from `result_of`."""

    runs: list[Run]
    result: Any
    certificate: FullCertificate

    @cached_property
    def at(self) -> np.ndarray:
        """For each of the result's items, its position in today's input, or -1."""
        return np.concatenate([run.at for run in self.runs])

    def by_position(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the score and the label of each of the input's `size` items."""
        scores, labels = np.zeros(size), np.full(size, UNLABELLED, dtype=np.int8)
        for run in self.runs:
            there = run.at >= 0
            scores[run.at[there]] = run.ranking["score"].to_numpy()[there]
            labels[run.at[there]] = run.procedure.oracle.labels[there]
        return scores, labels

    @cached_property
    def advice(self) -> str:
        """What further labels would probably bring, in a line."""
        return advice(self.runs, self.result)
