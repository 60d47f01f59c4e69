"""The settings of an audit, with the defaults that the commands, the Python calls and a stored folder share."""

from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any

from credflow.certification.oracle import check_budget
from credflow.certification.target import (
    DEFAULT_BUDGET,
    DEFAULT_CONFIDENCE,
    DEFAULT_PRECISION,
    MOST_BATCHES,
    Target,
    chosen_seed,
)
from credflow.errors import InputError, quoted


@dataclass(frozen=True)
class AuditSettings:
    """What the user chooses about an audit. A folder that was stored before a setting existed gets its default.

    Attributes:
        command: the name of the command or Python call.
        budget: the most labels to ask for in all.
        batches: the most batches, and so sheets, in which to ask for each budget.
        seed: `settings_for` draws a fresh one unless it is given.
        exclusive: the user's word that at most one statement of a subject is true.
        low_is_best: whether low scores, such as ranks, mark the items that are likeliest to be true.
    """

    command: str
    precision: float | None = None
    recall: float | None = None
    confidence: float = DEFAULT_CONFIDENCE
    budget: int = DEFAULT_BUDGET
    batches: int = MOST_BATCHES
    seed: int = 0
    question: str | None = None
    exclusive: bool = False
    low_is_best: bool = False

    @property
    def target(self) -> Target:
        return Target(self.precision, self.recall, self.confidence)

    def changes_since(self, before: "AuditSettings") -> list[str]:
        """Describe each change that calls for a new attempt. The budget and the batches may change within one."""
        return [
            "the question changed"
            if name == "question"
            else f"{name} changed from {vars(before)[name]} to {value}"
            for name, value in vars(self).items()
            if name not in ("budget", "batches") and value != vars(before)[name]
        ]


def settings_for(command: str, options: dict[str, Any], before: AuditSettings | None = None) -> AuditSettings:
    """Return the checked settings. One that `options` leave out or give as None is as `before`, or its default."""
    names = {field.name for field in fields(AuditSettings)}
    given = {name: value for name, value in options.items() if name in names and value is not None}
    given["command"] = command
    settings = before or AuditSettings(command, seed=chosen_seed(None))
    # A target of a new kind takes the place of the earlier one.
    if command == "estimate" or any(
        vars(settings)[name] is None for name in given.keys() & {"precision", "recall"}
    ):
        settings = replace(settings, precision=None, recall=None)
    settings = replace(settings, **given)
    if command != "estimate" and not settings.target.shares:
        settings = replace(settings, precision=DEFAULT_PRECISION)
    if (
        isinstance(settings.batches, bool)
        or not isinstance(settings.batches, Integral)
        or settings.batches < 1
    ):
        raise InputError(f"batches must be a whole number, 1 or more, not {quoted(settings.batches)}")
    question = " ".join(str(settings.question or "").split())
    if any("\ud800" <= letter <= "\udfff" for letter in question):
        raise InputError("the question holds bytes that are not UTF-8; set your terminal or script to UTF-8")
    target = settings.target
    if command == "threshold" and len(target.shares) > 1:
        raise InputError("a threshold is for either a precision or a recall; give only one of them")
    return replace(
        settings,
        precision=target.precision and float(target.precision),
        recall=target.recall and float(target.recall),
        confidence=float(target.confidence),
        budget=check_budget(settings.budget),
        batches=int(settings.batches),
        seed=chosen_seed(settings.seed),
        question=question or None,
        low_is_best=bool(settings.low_is_best),
    )
