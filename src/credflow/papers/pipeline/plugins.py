"""Methods, learners and corpora. Each is a module with one function, named in the settings or given by its path."""

import re
import runpy
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any

from credflow.errors import InputError

LIBRARY = Path(__file__).parents[3]  # the folder that holds the package


@dataclass(frozen=True)
class Plugins:
    """The modules of one kind. Any other file that is put in `package` is known by its own name."""

    package: str
    function: str  # that each module defines
    shipped: Mapping[str, str]  # the module behind each name

    def file(self, source: str) -> Path | None:
        """Return the Python file that a name or an absolute path stands for, or None if it stands for data."""
        file = Path(source)
        if re.fullmatch(r"[\w-]+", source):
            file = LIBRARY.joinpath(*self.package.split("."), f"{self.shipped.get(source, source)}.py")
        return file if file.is_absolute() and file.suffix == ".py" and file.is_file() else None

    def checked(self, source: str, *, data: bool = False) -> str:
        """Return a setting's value as a name or an absolute path, which must be a Python file's unless `data`."""
        if source in self.shipped:
            return source
        path = Path(source).expanduser().resolve()
        if source and (self.file(str(path)) or (data and path.exists())):
            return str(path)
        if self.file(source):
            return source
        kind = "a path" if data else "a Python file"
        raise ValueError(f"{source!r} is neither one of {', '.join(self.shipped)} nor {kind} that exists")

    def short_name(self, source: str) -> str:
        """Return a name that is safe in a path, a spreadsheet and a command, and is no shipped module's."""
        if source in self.shipped:
            return source
        name = re.sub(r"[^A-Za-z0-9.-]+", "_", Path(source).name.removesuffix(".py")).strip("._-") or "own"
        return f"own_{name}" if name in self.shipped else name

    def load(self, source: str) -> dict[str, Any]:
        """Return what the module defines. A user's file can import the files beside it."""
        if not Path(source).is_absolute():
            return vars(import_module(f"{self.package}.{self.shipped.get(source, source)}"))
        sys.path.append(str(Path(source).parent))
        return runpy.run_path(source)

    def call(self, module: Mapping[str, Any], **arguments: Any) -> Any:
        """Call the function of a loaded module. All modules of one kind get the same arguments."""
        try:
            signature(module[self.function]).bind(**arguments)
        except (KeyError, TypeError):
            expected = f"{self.function}({', '.join(arguments)})"
            raise InputError(f"{module['__file__']} must define the function {expected}") from None
        return module[self.function](**arguments)
