"""From a command's options, and those that its folder remembers, to a task."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from credflow.errors import InputError
from credflow.labelling.file_tasks import Reading, read_items_task
from credflow.labelling.task import Input, Task
from credflow.learning.task import LEARNED, check_embeddings, learning, named_columns
from credflow.outputs import checksum
from credflow.tables import MissingColumnError, read_table

Options = dict[str, Any]
FEATURES = {"user": "users", "post": "posts", "statement": "statements"}
FILES = ("table", "vocabulary", *FEATURES.values())
# Never where labels come from: a folder must not be able to name a program to run.
REMEMBERED = (*FILES, "group", "learn", "embeddings", "exclusive", "column", "show", "encoding", "abstain")
KEYS = ("id", "statement")
COLUMNS = {
    "certify": ["id", "score", "label"],
    "threshold": ["id", "score", "label"],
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


def with_remembered(command: str, given: Options, stored: Options, out: Path) -> Options:
    """Return `given`, with each option that was left out as it was in the folder's last run of the command."""
    forgotten = [name.lstrip("-").replace("-", "_") for name in given.get("forget") or ()]
    if unknown := set(forgotten) - set(REMEMBERED[1:]):
        raise InputError(f"--forget {min(unknown)}: a folder remembers only {', '.join(REMEMBERED[1:])}")
    if stored.get("command") != command:
        return given
    earlier = {name: stored[name] for name in REMEMBERED if name in stored and name not in forgotten}
    earlier |= {
        name: Path(os.path.normpath(out.resolve() / earlier[name])) for name in FILES if name in earlier
    }
    table = given["table"] or earlier["table"]
    # A file that was saved again may have another encoding, and another file may hold no raw posts.
    if "encoding" in earlier and not (table.is_file() and checksum(table) == stored["sha256"]):
        del earlier["encoding"]
    if table.name != earlier["table"].name:
        earlier.pop("vocabulary", None)
    earlier = {name: value for name, value in earlier.items() if given.get(name) is None}
    for name in FILES[1:]:
        if name in earlier and not earlier[name].exists():
            raise InputError(
                f"{out} remembers --{name} {earlier[name]}, which is gone; give it again, or --forget {name}"
            )
    return given | earlier | {"forget": forgotten}


def to_remember(task: Task, options: Options, out: Path) -> Options:
    """Return the options to store. Paths are relative to the folder, so that it can move together with its inputs."""
    kept = {name: options[name] for name in REMEMBERED if options.get(name) is not None}
    kept |= {name: os.path.relpath(kept[name].resolve(), out.resolve()) for name in FILES if name in kept}
    return kept | {
        "command": task.command,
        "sha256": next(iter(task.inputs.values())).sha256,
        "read_as": task.read_as,
        "input_question": task.question,
    }


def files_read(options: Options) -> list[Path]:
    """Return every file that the options name as an input."""
    return [options[name] for name in (*FILES, "answers", "known") if options.get(name)]


def _parse_columns(pairs: Sequence[str], ours: Sequence[str]) -> dict[str, str | list[str]]:
    """Return the user's names for our columns. The id may have several, since each file may have its own."""
    rename: dict[str, Any] = {}
    for pair in pairs:
        name, _, theirs = (part.strip() for part in pair.partition("="))
        if name not in ours or not theirs:
            raise InputError(f"--column {pair}: write OURS=YOURS, where OURS is one of {', '.join(ours)}")
        rename[name] = [*rename.get(name, []), theirs] if name in KEYS else theirs
    return rename


def reading_of(command: str, options: Options) -> Reading:
    rename = _parse_columns(options["column"] or (), COLUMNS[command])
    return Reading(
        rename,
        options["encoding"],
        options.get("show") or (),
        options.get("group") or None,
        options.get("abstain"),
        options.get("learn") or (),
        options.get("embeddings"),
    )


def input_columns(options: Options) -> list[str] | None:
    """Return the --column options, less any that name the id column of a file of labels and not of the input."""

    def has(file: str, name: str) -> bool:
        with suppress(MissingColumnError):
            if options[file]:
                read_table(options[file], [name], may_be_blank=[name], encoding=options["encoding"])
                return True
        return False

    def is_for_labels(pair: str) -> bool:
        ours, _, theirs = (part.strip() for part in pair.partition("="))
        return ours in KEYS and (has("known", theirs) or has("answers", theirs)) and not has("table", theirs)

    return options["column"] and [pair for pair in options["column"] if not is_for_labels(pair)]


@contextmanager
def advising_columns(is_ours: Sequence[Path | None]) -> Iterator[None]:
    """Names --column where a table that it applies to lacks a column."""
    try:
        yield
    except MissingColumnError as error:
        if error.path not in is_ours or not error.found:
            raise
        each = ", once for each name that your files use" if error.column in KEYS else ""
        learn = "; with no score, --learn COLUMN learns one" if error.column == "score" else ""
        raise InputError(f"{error} or give --column {error.column}=NAME{each}{learn}") from error


def read_task(command: str, options: Options) -> Task:
    reading = reading_of(command, options)
    with advising_columns([options.get(name) for name in FILES]):
        if command == "extract":
            from credflow.claims.task import read_mentions_task

            features = {key: options[name] for key, name in FEATURES.items() if options[name]}
            mentions = read_mentions_task(
                options["table"], reading, options["vocabulary"], features, bool(options["exclusive"])
            )
            mentions.learn_from(reading.learn, reading.embeddings)
            task: Task = mentions
        else:
            task = read_items_task(command, options["table"], reading)
            check_embeddings(reading.learn or None, reading.embeddings)
            if reading.learn:
                columns = named_columns(task.content.rows, reading.learn, options["table"])
                task = learning(task, columns, reading.embeddings)
    # An input that is merely left out counts as unchanged, so a dropped one is named as empty.
    for key, name in FEATURES.items():
        if name in (options.get("forget") or ()):
            task.inputs.setdefault(f"{key} features", Input(None))
    if "learn" in (options.get("forget") or ()):
        task.inputs.setdefault(LEARNED, Input(None))
    task.read_as = {name: options[name] for name in REMEMBERED if name not in FILES and options.get(name)}
    return task
