"""What a folder remembers: every label, and every attempt at an audit.

This is a stored format. Later releases must keep reading every earlier version of it.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from credflow.errors import InputError
from credflow.tables.writing import write_json

STATE_VERSION = 1


@dataclass
class Attempt:
    """One audit of one input with one set of settings.

    Attributes:
        inputs: per input, its file's name and checksum, and a checksum of its content as read.
        reason: why the attempt before it was given up.
        earlier_labels: how many of the folder's labels, oldest first, predate it and so count as known.
        batches: the ids it asked for, each batch recorded before its labels were sought.
        training_batches: how many of them shaped the ranking; None until the ranking is on disk.
    """

    settings: dict[str, Any]
    inputs: dict[str, dict[str, str]]
    draw_seed: int
    started: str
    reason: str | None
    earlier_labels: int
    batches: list[list[str]] = field(default_factory=list)
    training_batches: int | None = None
    finished: bool = False


@dataclass
class State:
    """`labels` maps ids to 1, 0 or ?, oldest first. `corrections` keeps each label that was replaced."""

    labels: dict[str, str] = field(default_factory=dict)
    corrections: list[dict[str, Any]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def asked(self) -> set[str]:
        """Every id that any attempt asked for."""
        return {item for attempt in self.attempts for batch in attempt.batches for item in batch}

    def save(self, path: Path) -> None:
        """Replace the file in one step."""
        write_json({"version": STATE_VERSION, **asdict(self)}, path)

    @classmethod
    def load(cls, path: Path) -> "State":
        """The stored state, which is left as it is if it cannot be read."""
        try:
            stored = json.loads(path.read_bytes())
            newer = stored["version"] > STATE_VERSION
            if not newer:
                attempts = [Attempt(**attempt) for attempt in stored["attempts"]]
                return cls(stored["labels"], stored["corrections"], attempts)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} is damaged; start a new --out folder, with this one's labels_so_far.csv as --known"
            ) from error
        raise InputError(f"{path} was written by a newer credflow; upgrade to open it")
