"""An audit's folder: its layout, its lock, and the rule that no label is ever lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from credflow.errors import InputError
from credflow.labelling.state import State
from credflow.tables import write_sheet

SHEET = "to_label.csv"
LABELS = "labels_so_far.csv"
SELECTED, CERTIFICATE, TRUST, PLOT = RESULTS = (
    "selected.csv",
    "certificate.json",
    "trust.csv",
    "precision_by_size.png",
)


class Folder:
    """A locked folder and its state. Get one from `open_folder`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._corrected_by: dict[str, Path] = {}
        self._state_file = path / "state" / "audit.json"
        if self._state_file.exists():
            self.state = State.load(self._state_file)
            return
        for name in (SHEET, LABELS, *RESULTS):
            if (path / name).exists():
                raise InputError(f"{path / name} is not from an audit in this folder; choose another --out")
        self.state = State()

    def save(self) -> None:
        """Put the state on disk."""
        self.state.save(self._state_file)

    def export_labels(self) -> None:
        """Copy the labels to a table that --known and --answers can read."""
        if self.state.labels:
            write_sheet(pd.DataFrame(self.state.labels.items(), columns=["id", "label"]), self.path / LABELS)

    def attempt_file(self, name: str) -> Path:
        """Where the current attempt keeps a file of its own."""
        return self.path / "state" / f"attempt-{len(self.state.attempts)}-{name}"

    def set_aside(self, file: Path) -> None:
        """Move a used sheet or an outdated result to `earlier/`, where nothing is overwritten."""
        earlier = self.path / "earlier"
        try:
            earlier.mkdir(exist_ok=True)
            numbers = [int(kept.name[:4]) for kept in earlier.glob("[0-9][0-9][0-9][0-9]-*")]
            file.rename(earlier / f"{max(numbers, default=0) + 1:04}-{file.name}")
        except OSError as error:
            raise InputError(f"cannot move {file} ({error.strerror}); close it and run again") from error

    def take_labels(self, labels: pd.DataFrame, source: Path, correct: bool, add: bool = True) -> None:
        """Check rows of `id` and `label` against the stored labels and, if `add`, store the new ones.

        A label that differs from the stored one is refused unless `correct`, and then both are kept.
        """
        stored = self.state.labels
        before = labels["id"].map(stored)
        differing = labels[before.notna() & (before != labels["label"])]
        fresh = labels[before.isna() & add]
        if len(fresh):
            stored.update(zip(fresh["id"], fresh["label"], strict=True))
            self.save()
        for row, item, label in differing[["id", "label"]].itertuples():
            conflict = f"{source}, row {row}: {item!r} is labelled {label} here but {stored[item]}"
            if item in self._corrected_by:
                raise InputError(f"{conflict} in {self._corrected_by[item]}; make the two agree")
            if not correct:
                raise InputError(
                    f"{conflict} before; change it back, or add --correct to replace the earlier label"
                )
            self._corrected_by[item] = source
            change = {"id": item, "was": stored[item], "now": label, "attempt": len(self.state.attempts)}
            self.state.corrections.append(change | {"used": self._has_been_used(item)})
            stored[item] = label
        if len(differing):
            self.save()

    def _has_been_used(self, item: str) -> bool:
        """Whether a later batch, the ranking or a result rests on the item's label."""
        attempt = self.state.attempts[-1]
        return (
            not attempt.batches
            or item not in attempt.batches[-1]
            or attempt.training_batches == len(attempt.batches)
            or attempt.finished
            or (self.path / SELECTED).exists()
        )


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
