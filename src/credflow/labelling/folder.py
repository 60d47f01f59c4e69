"""An audit's store in a folder: its layout, its lock, and how it survives a kill."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from credflow.errors import InputError
from credflow.labelling.migrations.formats import upgraded
from credflow.labelling.state import STATE_VERSION, State, Subject
from credflow.labelling.store import Store
from credflow.labelling.task import Task
from credflow.outputs import Outputs
from credflow.tables.writing import replacing

SHEET, DISAGREEMENTS = "to_label.csv", "disagreements.csv"
LABELS, UNUSED_LABELS, SCORES = "labels_so_far.csv", "labels_not_used.csv", "scores.csv"
SELECTED, EXACT_SELECTED, CERTIFICATE, PLOT, TRUST, EVIDENCE = RESULTS = (
    "selected.csv",
    "selected.parquet",
    "certificate.json",
    "precision_by_size.png",
    "trust.csv",
    "evidence.csv",
)


class Folder(Store):
    """A folder and its state. Get one from `open_folder` before saving anything.

    `state/audit.json` is replaced in one step. Answers that arrive between two saves are appended to a file of their
    own, so that each costs the same however many came before.
    """

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        super().__init__()
        self.path, self.outputs = path, Outputs(path, inputs)
        self._state_file, self._unsaved = path / "state" / "audit.json", list[str]()
        if os.path.lexists(self._state_file):
            self._load()
            return
        for name in (SHEET, LABELS, *RESULTS):
            if os.path.lexists(path / name):
                raise InputError(f"{path / name} is not from an audit in this folder; choose another --out")

    @property
    def _answers_file(self) -> Path:
        return self.path / "state" / f"answers-{self.state.saves}.txt"

    def _load(self) -> None:
        try:
            stored = json.loads(self._state_file.read_bytes())
            version = stored.pop("version")
            if version <= STATE_VERSION:
                self.outputs.written = stored.pop("written", {}) | self.outputs.written
                self.state = State.from_json(upgraded(stored, version))
                with suppress(FileNotFoundError):
                    # A kill may have cut the last line short. Its answer had not been acknowledged.
                    for key, label in map(str.split, self._answers_file.read_text().split("\n")[:-1]):
                        self.use(key, label)
                return
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{self._state_file} is damaged; start a new --out folder, with this one's {LABELS} as --known"
            ) from error
        raise InputError(f"{self._state_file} was written by a newer credflow; upgrade to open it")

    def names(self, task: Task) -> pd.Index:
        return task.names

    def now(self) -> str:
        return datetime.now(UTC).isoformat(timespec="seconds")

    def table(self, name: str | None) -> pd.DataFrame | None:
        if name and name not in self.tables:
            with suppress(OSError, ValueError):
                self.tables[name] = pq.ParquetFile(self.path / "state" / name).read().to_pandas()
        return super().table(name)

    def add_table(self, kind: str, table: pd.DataFrame) -> str:
        self._unsaved.append(super().add_table(kind, table))
        return self._unsaved[-1]

    def register(self, task: Task, question: str | None, items: Sequence[str], drawn: bool = False) -> None:
        state = self.state
        new = [item for item in items if item not in state.row_keys]
        for item, seen in zip(new, task.content.seen(new), strict=True):
            subject = Subject(item, question, " ".join([*seen, state.stamp]))
            state.row_keys[item] = subject.row_key
            state.subjects.setdefault(subject.row_key, subject)
        for item in items if drawn else ():
            state.subjects[state.row_keys[item]].drawn_by = len(state.attempts)

    def use(self, key: str, label: str) -> None:
        """Give a row key its label, which is in use if the key stands for its item as it is now."""
        state, subject = self.state, self.state.subjects[key]
        if subject.drawn_by:
            state.attempts[subject.drawn_by - 1].charged = True
        if state.row_keys.get(subject.id) == key:
            state.labels[subject.id] = label
        else:
            state.unused[key] = label

    def answer(self, labels: dict[str, str]) -> None:
        by_key = {self.state.row_keys[item]: label for item, label in labels.items()}
        try:
            with self._answers_file.open("a") as file:
                file.writelines(f"{key} {label}\n" for key, label in by_key.items())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"cannot write {self._answers_file}: {error.strerror}") from error
        for key, label in by_key.items():
            self.use(key, label)

    def save(self) -> None:
        while self._unsaved:
            name = self._unsaved.pop()
            with replacing(self.path / "state" / name) as draft:
                self.tables[name].to_parquet(draft, index=False, use_dictionary=False)
        folded = self._answers_file
        self.state.saves += 1
        with replacing(self._state_file) as draft:
            draft.write_text(json.dumps({"version": STATE_VERSION, **vars(self.state)}, default=vars))
        folded.unlink(missing_ok=True)


@contextmanager
def open_folder(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Folder]:
    """Make the folder if need be, and lock it against other runs. The lock dies with the process."""
    lock = FileLock(path / "state" / "lock")
    try:
        (path / "state").mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout as error:
        raise InputError(
            f"another credflow is working in {path}; run this again when it has finished"
        ) from error
    except OSError as error:
        raise InputError(f"cannot use the folder {path}: {error.strerror}") from error
    try:
        yield Folder(path, inputs)
    finally:
        lock.release()
