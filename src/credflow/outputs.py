"""The one way in which a command puts files into a user's folder.

An input is never replaced or moved. Any other file that credflow did not write, or that has been edited since, is
moved to `earlier/` before its name is used again.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from credflow.errors import InputError
from credflow.tables.writing import replacing, write_json

# Holds the checksum of each file as credflow wrote it, by its path within the folder.
MANIFEST = ".credflow-outputs.json"

Written = TypeVar("Written")


def checksum(path: Path) -> str:
    """Return the SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Outputs:
    """The files of one output folder. A `name` is a path within it, with forward slashes.

    Args:
        inputs: the files that the command reads.
        earlier: the subfolder that keeps whatever is moved out of the way.
    """

    def __init__(self, folder: Path, inputs: Iterable[Path] = (), earlier: str = "earlier") -> None:
        self.folder, self.inputs, self.earlier = folder, list(inputs), folder / earlier
        try:
            self.written: dict[str, str] = dict(json.loads((folder / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError):
            self.written = {}  # Without a record, every file counts as the user's and is kept.

    def check(self, names: Iterable[str]) -> None:
        """Refuse if any of these files is an input. A command calls this before it changes anything."""
        for path in (self.folder / name for name in names):
            if path.exists() and any(given.exists() and path.samefile(given) for given in self.inputs):
                raise InputError(f"{path} is an input, and credflow uses that name; choose another --out")

    def edited(self, name: str) -> bool:
        """Return whether the file exists and is not as credflow wrote it."""
        path = self.folder / name
        return path.exists() and not (path.is_file() and checksum(path) == self.written.get(name))

    def write(self, name: str, writer: Callable[[Path], Written]) -> Written:
        """Have `writer` write a draft, put that in place in one step, and return what `writer` returned."""
        self.check([name])
        path = self.folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use the folder {path.parent}: {error.strerror}") from error
        with replacing(path) as draft:
            written = writer(draft)
            digest = checksum(draft)
            if self.edited(name):
                self.set_aside(name)
        if self.written.get(name) != digest:
            self.written[name] = digest
            write_json(self.written, self.folder / MANIFEST)
        return written

    def set_aside(self, name: str) -> None:
        """Move a file, if it exists, to the subfolder of earlier files, under a number of its own."""
        self.check([name])
        path = self.folder / name
        if not path.exists():
            return
        try:
            self.earlier.mkdir(exist_ok=True)
            numbers = [kept.name.partition("-")[0] for kept in self.earlier.iterdir()]
            number = 1 + max((int(number) for number in numbers if number.isdecimal()), default=0)
            path.rename(self.earlier / f"{number:04}-{name.replace('/', '-')}")
        except OSError as error:
            raise InputError(f"cannot move {path} ({error.strerror}); close it and run again") from error
