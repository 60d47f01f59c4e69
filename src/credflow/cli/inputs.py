"""From a command's options, and those that its folder remembers, to a task."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from credflow.downloads import checksum
from credflow.errors import InputError
from credflow.labelling.attempts import Choices
from credflow.labelling.file_tasks import Reading, read_items_task
from credflow.labelling.task import Task
from credflow.tables import MissingColumnError

Options = dict[str, Any]
FEATURES = {"user": "users", "post": "posts", "statement": "statements"}
FILES = ("table", "vocabulary", *FEATURES.values())
# Never where labels come from: a folder must not be able to name a program to run.
REMEMBERED = (*FILES, "group", "exclusive", "column", "show", "encoding")
COLUMNS = {
    "certify": ["id", "score", "label"],
    "estimate": ["id", "label"],
    "extract": [
        "user",
        "statement",
        "post",
        "subject",
        "value",
        "stance",
        "text",
        "label",
        "kind",
        "name",
        "synonym",
    ],
}


def choices_of(options: Options) -> Choices:
    return Choices(**{field.name: options.get(field.name) for field in fields(Choices)})


def with_remembered(command: str, given: Options, stored: Options, out: Path) -> Options:
    """`given`, with each option that was left out as it was in the folder's last run of the command."""
    if stored.get("command") != command:
        return given
    earlier = {name: stored[name] for name in REMEMBERED if stored.get(name) is not None}
    earlier |= {
        name: Path(os.path.normpath(out.resolve() / earlier[name])) for name in FILES if name in earlier
    }
    table = given["table"] or earlier["table"]
    # A file that was saved again may have another encoding, and another file may hold no raw posts.
    if "encoding" in earlier and not (table.is_file() and checksum(table) == stored["sha256"]):
        del earlier["encoding"]
    if table.name != earlier["table"].name:
        earlier.pop("vocabulary", None)
    return given | {name: value for name, value in earlier.items() if given.get(name) is None}


def to_remember(task: Task, options: Options, out: Path) -> Options:
    """Paths are kept relative to the folder, so that it can move together with its inputs."""
    kept = {name: options[name] for name in REMEMBERED if options.get(name) is not None}
    kept |= {name: os.path.relpath(kept[name].resolve(), out.resolve()) for name in FILES if name in kept}
    return kept | {"command": task.command, "sha256": next(iter(task.inputs.values())).sha256}


def _parse_columns(pairs: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    rename = {}
    for pair in pairs:
        name, _, theirs = (part.strip() for part in pair.partition("="))
        if name not in ours or not theirs:
            raise InputError(f"--column {pair}: write OURS=YOURS, where OURS is one of {', '.join(ours)}")
        rename[name] = theirs
    return rename


def reading_of(command: str, options: Options) -> Reading:
    rename = _parse_columns(options["column"] or (), COLUMNS[command])
    return Reading(rename, options["encoding"], options.get("show") or (), options.get("group") or None)


@contextmanager
def advising_columns(is_ours: Sequence[Path | None]) -> Iterator[None]:
    """Names --column where a table that it applies to lacks a column."""
    try:
        yield
    except MissingColumnError as error:
        if error.path not in is_ours:
            raise
        raise InputError(f"{error} or give --column {error.column}=NAME") from error


def read_task(command: str, options: Options) -> Task:
    reading = reading_of(command, options)
    with advising_columns([options.get(name) for name in FILES]):
        if command != "extract":
            return read_items_task(command, options["table"], reading)
        from credflow.claims.task import read_mentions_task

        features = {key: options[name] for key, name in FEATURES.items() if options[name]}
        return read_mentions_task(
            options["table"], reading, options["vocabulary"], features, bool(options["exclusive"])
        )
