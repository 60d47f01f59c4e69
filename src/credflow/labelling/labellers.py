"""Labellers that answer while a run waits: what they are given, and the one that runs a program."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.errors import InputError, quoted
from credflow.labelling.state import Name
from credflow.tables.labels import spelling, spellings

# A program is stopped after this many lines that bring no new label, or at a line of this many bytes.
MOST_USELESS_LINES, LONGEST_LINE = 1000, 1 << 22
# Once a program has answered everything, it has this many seconds to end by itself.
SECONDS_TO_END = 2


@dataclass(frozen=True)
class Request:
    """The open batch. Labels are "1", "0" or "?".

    Attributes:
        ids: its items, in the order in which to show them. Some may have labels already.
        labels: every label so far, by id. It reflects each `answer` at once.
        earlier: how many labels of the `budget` went to earlier batches.
        context: returns what to show of the items, indexed by id.
        answer: stores or changes labels of this batch, which are on disk when it returns.
    """

    ids: list[Name]
    question: str | None
    labels: Mapping[Name, str]
    earlier: int
    budget: int
    context: Callable[[], pd.DataFrame]
    answer: Callable[[dict[Name, str]], None]

    @property
    def pending(self) -> list[Name]:
        """The items that have no label yet."""
        return [item for item in self.ids if item not in self.labels]

    @property
    def done(self) -> int:
        """How many labels of the budget have been given."""
        return self.earlier + len(self.ids) - len(self.pending)


# A labeller answers what it can of a request. The rest goes to the next labeller, and in the end to a sheet.
Labeller = Callable[[Request], None]


@dataclass
class _Replies:
    """A program's replies so far. Only the first fault is kept."""

    asked: set[str]
    marks: Mapping[str, str]
    given: dict[str, str] = field(default_factory=dict)
    useless_lines: int = 0
    fault: str | None = None

    def _parsed(self, line: bytes) -> tuple[str, str]:
        try:
            reply = json.loads(line, parse_int=str)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict) or "label" not in reply:
            raise ValueError("is not a JSON object with an id and a label")
        item, label = reply.get("id", reply.get("statement")), reply["label"]
        if not isinstance(item, str) or item not in self.asked:
            raise ValueError("names an id that was not asked for")
        mark = "?" if label is None else self.marks.get(spelling(label))
        if mark is None:
            raise ValueError("has a label that is not 1/0, yes/no, true/false, ?, null or in --label-values")
        if self.given.get(item, mark) != mark:
            raise ValueError("contradicts its earlier reply")
        return item, mark

    def take(self, lines: list[bytes]) -> dict[str, str]:
        """Return the new labels in these lines."""
        labels = {}
        for line in filter(bytes.strip, lines):
            try:
                item, mark = self._parsed(line)
                if item not in self.given:
                    labels[item] = self.given[item] = mark
            except ValueError as fault:
                self.fault = (
                    self.fault or f"replied {quoted(line[:200].decode(errors='replace'))}, which {fault}"
                )
        self.useless_lines += len(lines) - len(labels)
        return labels


def from_program(command: str, label_values: Sequence[str] | None = None) -> Labeller:
    """Return a labeller that runs `command` once for each batch, without a shell, and talks JSON Lines with it."""
    if not command.strip():
        raise InputError("--labeller needs a command")
    marks = spellings(label_values)
    try:
        # Windows programs split their own command line, in which a backslash is no escape.
        return partial(_ask_program, command if os.name == "nt" else shlex.split(command), marks)
    except ValueError as error:
        raise InputError(f"--labeller {command}: {error}") from error


def _ask_program(arguments: str | list[str], marks: Mapping[str, str], request: Request) -> None:
    """Files stand in for pipes, so that neither side can block the other, and nor can a process left behind."""
    replies = _Replies(set(request.pending), marks)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        questions, answers = Path(scratch, "items"), Path(scratch, "replies")
        with questions.open("w") as file:
            for item, context in request.context().loc[request.pending].to_dict("index").items():
                record: dict[str, Any] = {"id": item, **context}
                record["labelling_question" if "question" in record else "question"] = request.question
                print(json.dumps(record), file=file)
        with questions.open("rb") as stdin, answers.open("ab") as stdout:
            try:
                program = subprocess.Popen(arguments, stdin=stdin, stdout=stdout)
            except OSError as error:
                raise InputError(
                    f"cannot run the labeller {error.filename or arguments}: {error.strerror}"
                ) from error
        try:
            _follow(program, answers, replies, request)
            fault = f"ended with status {program.returncode}" if program.returncode else replies.fault
        finally:
            program.kill()
            program.wait()
    if fault:
        raise InputError(
            f"the labeller {fault}; its {len(replies.given):,} good labels are stored, and the same command goes on"
        )


def _follow(program: subprocess.Popen[bytes], answers: Path, replies: _Replies, request: Request) -> None:
    """Store the replies as they come, until the program has ended, has answered everything or writes only junk."""
    rest, deadline = b"", float("inf")
    with answers.open("rb") as file:
        while time.monotonic() < deadline:
            ended = program.poll() is not None
            chunk = file.read(1 << 16)
            *lines, rest = (rest + chunk if chunk or not ended else rest + b"\n").split(b"\n")
            if labels := replies.take(lines):
                request.answer(labels)
                if len(replies.given) == len(replies.asked):
                    deadline = time.monotonic() + SECONDS_TO_END
            if replies.useless_lines > MOST_USELESS_LINES + len(replies.asked) or len(rest) > LONGEST_LINE:
                replies.fault = replies.fault or "kept writing without giving labels"
                return
            if not chunk:
                if ended:
                    return
                time.sleep(0.02)
