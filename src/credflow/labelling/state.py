"""What a folder remembers: every label, what it was a label of, and every attempt at an audit.

This is a stored format. Later releases must keep reading every earlier version of it.
"""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from credflow.errors import InputError
from credflow.labelling.version_1 import migrated
from credflow.tables.writing import replacing

STATE_VERSION = 2


@dataclass
class Subject:
    """What a label is a label of: an item as it looked, and a question.

    Attributes:
        seen: see `Content`. None until a folder of version 1 has been checked against its input.
        source: the file of known labels that gave it, if one did.
        drawn_by: the last attempt whose tests asked for it, counted from 1.
    """

    id: str
    question: str | None
    seen: str | None
    source: str | None = None
    drawn_by: int | None = None

    @property
    def row_key(self) -> str:
        """A name that no spreadsheet alters, as they alter 007, 1e5, 3-4 and foreign letters."""
        return "k" + hashlib.sha256(json.dumps([self.id, self.question, self.seen]).encode()).hexdigest()[:12]


@dataclass
class Attempt:
    """One audit of one input with one target. Its budget may change.

    Attributes:
        inputs: per input, its file's name and checksum, and a checksum of its content as read.
        columns: a checksum of each column that the labeller saw, and of the groups.
        reason: why the attempt before it was given up.
        known: the ids that had a label when it began.
        batches: the ids that it asked for, by purpose, each batch recorded before its labels were sought.
        prepaid_batches: how many of them are bought before the ranking is learned, not by learning it.
        training_batches: how many of them shaped the ranking; None until the ranking is on disk.
        first_budget: the budget at that time.
        tests: fixed before the batch numbered `tests_from`, with a checksum of the draws.
        budget_from: the first batch under the present budget.
        results: the budget and the size of each result so far.
        charged: whether a label has been given for one of its tests, which spends its risk.
        extendable: false if it spent all its risk on one result.
    """

    settings: dict[str, Any]
    inputs: dict[str, dict[str, Any]]
    columns: dict[str, str]
    draw_seed: int
    started: str
    reason: str | None
    known: list[str]
    batches: list[dict[str, list[str]]] = field(default_factory=list)
    prepaid_batches: int = 0
    training_batches: int | None = None
    first_budget: int | None = None
    tests: Any = None
    tests_from: int | None = None
    draws_checksum: str | None = None
    kept: list[int] | None = None
    budget_from: int = 0
    results: list[dict[str, Any]] = field(default_factory=list)
    finished: bool = False
    charged: bool = False
    extendable: bool = True

    def asked(self, start: int = 0) -> list[str]:
        """The ids in its batches from `start` on."""
        return [item for batch in self.batches[start:] for items in batch.values() for item in items]


@dataclass
class State:
    """Labels are 1, 0 or ?.

    Attributes:
        labels: by id, those in use.
        unused: by row key, those whose item or question has changed since.
        subjects: by row key, everything that was asked or labelled.
        row_keys: by id, the row key of the item as it is now.
        votes: by row key and sheet, the answers that it has held, oldest first.
        settled: the row keys whose disagreement has been decided.
        corrections: each label that was replaced.
        options: those of the last command, which apply when they are left out.
        ranking_name: stands for the ranking where ids are mere row numbers.
        written: checksums of the files that credflow wrote, which show whether a person has edited them.
    """

    labels: dict[str, str] = field(default_factory=dict)
    unused: dict[str, str] = field(default_factory=dict)
    subjects: dict[str, Subject] = field(default_factory=dict)
    row_keys: dict[str, str] = field(default_factory=dict)
    votes: dict[str, dict[str, str]] = field(default_factory=dict)
    settled: list[str] = field(default_factory=list)
    corrections: list[dict[str, Any]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    ranking_name: str | None = None
    written: dict[str, str] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        """Replace the file in one step."""
        with replacing(path) as draft:
            draft.write_text(
                json.dumps({"version": STATE_VERSION, **vars(self)}, default=vars), encoding="utf-8"
            )

    @classmethod
    def load(cls, path: Path) -> "State":
        """The stored state, which is left as it is if it cannot be read."""
        try:
            stored = json.loads(path.read_bytes())
            version = stored.pop("version")
            if version <= STATE_VERSION:
                stored = migrated(stored) if version == 1 else stored
                stored["attempts"] = [Attempt(**attempt) for attempt in stored["attempts"]]
                stored["subjects"] = {key: Subject(**fields) for key, fields in stored["subjects"].items()}
                return cls(**stored)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} is damaged; start a new --out folder, with this one's labels_so_far.csv as --known"
            ) from error
        raise InputError(f"{path} was written by a newer credflow; upgrade to open it")
