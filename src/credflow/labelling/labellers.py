"""Labellers that answer while a run waits: a table of answers, and a program."""

import json
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from credflow.errors import InputError
from credflow.tables.labels import SPELLINGS


@dataclass(frozen=True)
class Request:
    """Items that need labels. `context` gives what to show of them, indexed by id."""

    ids: list[str]
    question: str | None
    context: Callable[[], pd.DataFrame]


# Yields labels (1, 0 or ?) by id as soon as it has them. Each yield is on disk before it goes on.
Labeller = Callable[[Request], Iterator[dict[str, str]]]


def from_table(answers: pd.DataFrame) -> Labeller:
    """Looks up rows of `id` and `label`, and leaves the items that it lacks."""

    def label(request: Request) -> Iterator[dict[str, str]]:
        rows = answers[answers["id"].isin(request.ids)]
        yield dict(zip(rows["id"], rows["label"], strict=True))

    return label


def _reply(line: bytes, asked: set[str]) -> tuple[str, str]:
    try:
        reply = json.loads(line, parse_int=str)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict) or "label" not in reply:
        raise ValueError("is not a JSON object with an id and a label")
    item, label = reply.get("id", reply.get("statement")), reply["label"]
    if not isinstance(item, str) or item not in asked:
        raise ValueError("names an id that was not asked for")
    mark = "?" if label is None else SPELLINGS.get(str(label).strip().lower().removesuffix(".0"))
    if mark is None:
        raise ValueError("has a label that is not 1/0, yes/no, true/false, ? or null")
    return item, mark


def from_program(command: str) -> Labeller:
    """Runs `command` once for each batch, without a shell, and talks JSON Lines with it."""
    try:
        arguments = shlex.split(command)
    except ValueError as error:
        raise InputError(f"--labeller {command}: {error}") from error
    if not arguments:
        raise InputError("--labeller needs a command")

    def label(request: Request) -> Iterator[dict[str, str]]:
        faults: list[str] = []
        asked, given = set(request.ids), dict[str, str]()
        # From a file, the program can read at its own pace, and neither side waits for the other.
        with tempfile.TemporaryFile() as items:
            for item, context in request.context().to_dict("index").items():
                record: dict[str, Any] = {"id": item, **context}
                record["labelling_question" if "question" in record else "question"] = request.question
                items.write(json.dumps(record).encode() + b"\n")
            items.seek(0)
            try:
                program = subprocess.Popen(arguments, stdin=items, stdout=subprocess.PIPE, bufsize=0)
            except OSError as error:
                raise InputError(f"cannot run the labeller {arguments[0]}: {error.strerror}") from error
        with program:
            try:
                for lines in _lines_as_they_come(program):
                    labels = {}
                    for line in lines:
                        try:
                            item, mark = _reply(line, asked)
                            if given.setdefault(item, mark) != mark:
                                raise ValueError("contradicts its earlier reply")
                            labels[item] = mark
                        except ValueError as fault:
                            faults.append(f"replied {line[:80].decode(errors='replace')!r}, which {fault}")
                    yield labels
            except BaseException:
                program.kill()
                raise
        if program.returncode:
            faults.insert(0, f"ended with status {program.returncode}")
        if faults:
            raise InputError(
                f"the labeller {faults[0]}; its {len(given):,} good labels are stored, and the same command goes on"
            )

    return label


def _lines_as_they_come(program: subprocess.Popen[bytes]) -> Iterator[list[bytes]]:
    """Whatever whole lines have arrived, so that a fast program's answers are stored in few writes."""
    assert program.stdout
    rest = b""
    while chunk := program.stdout.read(1 << 16):
        *lines, rest = (rest + chunk).split(b"\n")
        yield [line for line in lines if line.strip()]
    yield [rest] if rest.strip() else []
