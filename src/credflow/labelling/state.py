"""What an audit remembers: every label, what it was a label of, and every attempt.

A folder stores this as JSON. `migrations` brings earlier versions of the format up to date.
"""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from credflow.labelling.settings import AuditSettings

STATE_VERSION = 3

# A folder names an item by its id as text. An audit in memory names it by its position.
Name = Any


@dataclass
class Subject:
    """What a label is a label of: an item as it looked, and a question.

    Attributes:
        seen: hashes of what the labeller saw, and the stamp of the last input in which the item was recognised.
        drawn_by: the last attempt whose tests asked for it, counted from 1.
    """

    id: str
    question: str | None
    seen: str
    drawn_by: int | None = None

    @property
    def row_key(self) -> str:
        """A name that no spreadsheet alters, as they alter 007, 1e5, 3-4 and foreign letters."""
        return "k" + hashlib.sha256(json.dumps([self.id, self.question, self.seen]).encode()).hexdigest()[:12]


@dataclass
class Part:
    """Items that are audited together. The first part has the first input, and each later one has new rows.

    Attributes:
        known: the items that had a label when it began.
        budget: its share of the attempt's budget.
        snapshot: the stored table that says what its items were like, of which `shown` are the shown columns.
        ranking: the stored table of its items and their order, once that is fixed.
        batches: the items that it asked for, by purpose. Each batch is recorded before its labels are sought.
        training_batches: how many of them shaped the ranking.
        first_budget: its budget when the ranking was fixed.
        tests: fixed before the batch numbered `tests_from`, with a checksum of the draws.
        kept, passed_over: what earlier results selected, which later results keep. See `Procedure`.
        budget_from: the first batch under the present budget.
        removed: the rows of its ranking that have since been deleted or edited.
        removed_labels: the labels that those had by then.
    """

    draw_seed: int
    known: list[Name]
    budget: int = 0
    snapshot: str | None = None
    shown: list[str] = field(default_factory=list)
    ranking: str | None = None
    batches: list[dict[str, list[Name]]] = field(default_factory=list)
    training_batches: int = 0
    first_budget: int = 0
    tests: Any = None
    tests_from: int | None = None
    draws_checksum: str | None = None
    kept: list[int] | None = None
    passed_over: list[int] | None = None
    budget_from: int = 0
    removed: list[int] = field(default_factory=list)
    removed_labels: dict[str, str] = field(default_factory=dict)

    def asked(self, start: int = 0) -> list[Name]:
        """Return the items in its batches from number `start` on."""
        return [item for batch in self.batches[start:] for items in batch.values() for item in items]

    def withdraw(self, items: set[Name]) -> None:
        """Take these items, which have no label, out of its last batch."""
        for batch in self.batches[-1:]:
            for purpose, asked in batch.items():
                batch[purpose] = [item for item in asked if item not in items]


@dataclass
class Attempt:
    """One audit with one target and one seed. Its budget may change, and new rows may join it.

    Attributes:
        inputs: for each input, its file's name, a checksum of its bytes and one of its content.
        reason: why the attempt before it was given up.
        results: the budget and the size of each result so far.
        certified: what the result files in the folder rest on, or None if they are not about its present items.
        charged: whether a label has been given for one of its tests, which spends its risk.
        extendable: false if it spent all its risk on one result.
        same_rows: whether today's input has any of its items. If not, today's audit is no second try.
    """

    settings: AuditSettings
    inputs: dict[str, dict[str, Any]]
    started: str | None
    reason: str | None
    parts: list[Part]
    results: list[dict[str, Any]] = field(default_factory=list)
    certified: dict[str, Any] | None = None
    finished: bool = False
    charged: bool = False
    extendable: bool = True
    same_rows: bool = True

    def asked(self) -> list[Name]:
        """Return the items that any of its parts asked for."""
        return [item for part in self.parts for item in part.asked()]

    def is_open(self, item: Name) -> bool:
        """Return whether the item is in a batch on which no later batch, ranking or result rests yet."""
        return not self.finished and any(
            max(part.budget_from, part.training_batches) < len(part.batches) and item in part.asked(-1)
            for part in self.parts
        )


@dataclass
class State:
    """Labels are 1, 0 or ?. An audit in memory uses only `labels` and `attempts`.

    Attributes:
        labels: by item, those in use.
        unused: by row key, those whose item or question has changed since.
        subjects: by row key, everything that was asked or labelled.
        row_keys: by id, the row key of the item as it is now.
        votes: by row key and sheet, the answers that it has held, oldest first.
        disputed: the row keys on which sheets differ, until somebody decides.
        last_said: by file and id, the label that the file last gave. Only a change to that is an edit.
        corrections: each label that was replaced.
        options: those of the last command, which apply when they are left out.
        snapshot: the stored table of the last input's values.
        stamp: a checksum that names that input in the record of what a labeller saw.
        saves: how often the state has been saved, which numbers the file of the answers since.
    """

    labels: dict[Name, str] = field(default_factory=dict)
    unused: dict[str, str] = field(default_factory=dict)
    subjects: dict[str, Subject] = field(default_factory=dict)
    row_keys: dict[str, str] = field(default_factory=dict)
    votes: dict[str, dict[str, str]] = field(default_factory=dict)
    disputed: list[str] = field(default_factory=list)
    last_said: dict[str, dict[str, str]] = field(default_factory=dict)
    corrections: list[dict[str, Any]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    snapshot: str = ""
    stamp: str = ""
    saves: int = 0

    @property
    def settings(self) -> AuditSettings | None:
        """The settings of the current attempt, if there is one."""
        return self.attempts[-1].settings if self.attempts else None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "State":
        """Rebuild a state of the present version. Values of the wrong shape raise TypeError or KeyError."""
        state = cls(**stored)
        if any(
            type(value) is not type(empty)
            for value, empty in zip(vars(state).values(), vars(cls()).values(), strict=True)
        ):
            raise TypeError("a field has the wrong type")
        state.subjects = {key: Subject(**subject) for key, subject in stored["subjects"].items()}
        state.attempts = [
            Attempt(
                **attempt
                | {
                    "settings": AuditSettings(**attempt["settings"]),
                    "parts": [Part(**part) for part in attempt["parts"]],
                }
            )
            for attempt in stored["attempts"]
        ]
        if not ({*state.labels.values()} <= {"1", "0", "?"} and state.labels.keys() <= state.row_keys.keys()):
            raise KeyError("a label is not valid")
        return state
