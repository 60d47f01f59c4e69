"""An audit's folder: its layout, its lock, and the rule that no file of the user's is overwritten."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from credflow.downloads import checksum
from credflow.errors import InputError
from credflow.labelling.state import State
from credflow.labelling.version_1 import with_priority

SHEET, DISAGREEMENTS = "to_label.csv", "disagreements.csv"
LABELS, UNUSED_LABELS = "labels_so_far.csv", "labels_not_used.csv"
SELECTED, EXACT_SELECTED, CERTIFICATE, PLOT, TRUST, EVIDENCE = RESULTS = (
    "selected.csv",
    "selected.parquet",
    "certificate.json",
    "precision_by_size.png",
    "trust.csv",
    "evidence.csv",
)

Written = TypeVar("Written")


def state_file(path: Path) -> Path:
    """Where a folder keeps its state."""
    return path / "state" / "audit.json"


class Folder:
    """A folder and its state. Get one from `open_folder` before changing anything."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if state_file(path).exists():
            self.state = State.load(state_file(path))
            return
        for name in (SHEET, LABELS, *RESULTS):
            if (path / name).exists():
                raise InputError(f"{path / name} is not from an audit in this folder; choose another --out")
        self.state = State()

    def save(self) -> None:
        """Put the state on disk."""
        self.state.save(state_file(self.path))

    @property
    def ranking_file(self) -> Path:
        """Where the current attempt keeps its ranking."""
        return self.path / "state" / f"attempt-{len(self.state.attempts)}-ranking.parquet"

    def ranking(self) -> pd.DataFrame | None:
        """The current attempt's `id`, `score` and `priority`, and any `group` and `subject`, once they are fixed."""
        attempts = self.state.attempts
        if not attempts or attempts[-1].training_batches is None or not self.ranking_file.exists():
            return None
        try:
            ranking = pq.ParquetFile(self.ranking_file).read().to_pandas()  # pandas would import more
        except (OSError, ValueError):
            return None
        return ranking if "priority" in ranking else with_priority(ranking, attempts[-1].settings)

    def edited(self, name: str) -> bool:
        """Whether the file is there and not as credflow left it."""
        return (self.path / name).exists() and checksum(self.path / name) != self.state.written.get(name)

    def write(self, name: str, writer: Callable[[Path], Written]) -> Written:
        """Write a file. One of that name that credflow did not leave so is kept in `earlier/`."""
        if self.edited(name):
            self.set_aside(self.path / name)
        written = writer(self.path / name)
        self.state.written[name] = checksum(self.path / name)
        return written

    def set_aside(self, file: Path) -> None:
        """Move a used sheet or an outdated result to `earlier/`, where nothing is overwritten."""
        if not file.exists():
            return
        earlier = self.path / "earlier"
        try:
            earlier.mkdir(exist_ok=True)
            numbers = [int(kept.name[:4]) for kept in earlier.glob("[0-9][0-9][0-9][0-9]-*")]
            file.rename(earlier / f"{max(numbers, default=0) + 1:04}-{file.name}")
        except OSError as error:
            raise InputError(f"cannot move {file} ({error.strerror}); close it and run again") from error


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    """The folder, made if need be and locked against other runs. The lock dies with the process."""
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
        yield Folder(path)
    finally:
        lock.release()
