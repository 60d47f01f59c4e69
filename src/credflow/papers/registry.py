"""Finds artifacts, methods and corpora: a module each.

Modules are parsed here, not imported, since their imports would add seconds to every start of Snakemake.
"""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from credflow.errors import InputError

PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, eq=False)
class Module:
    name: str  # the dotted name, or the absolute path of a user's file
    docstring: str
    constants: dict[str, Any]  # those that are plain literals
    parameters: dict[str, list[str]]  # by function, without the keyword-only ones


def source_file(name: str) -> Path:
    if Path(name).is_absolute():
        return Path(name)
    path = PACKAGE.parent.joinpath(*name.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def read_module(name: str) -> Module:
    try:
        tree = ast.parse(source_file(name).read_bytes())
    except SyntaxError as error:
        raise InputError(f"{source_file(name)}, line {error.lineno}: {error.msg}") from None
    constants, parameters = {}, {}
    for node in tree.body:
        match node:
            case ast.FunctionDef():
                parameters[node.name] = [argument.arg for argument in node.args.args]
            case ast.Assign(targets=[ast.Name(id=constant)]) | ast.AnnAssign(target=ast.Name(id=constant)):
                with suppress(ValueError):
                    constants[constant] = ast.literal_eval(node.value or "None")
    return Module(name, " ".join((ast.get_docstring(tree) or "").split()), constants, parameters)


@dataclass(frozen=True)
class Registry:
    """The modules of `package` that define `function`, by their `NAME` or else their file's."""

    package: str
    function: str

    @cached_property
    def modules(self) -> list[Module]:
        files = sorted(source_file(self.package).parent.glob("[!_.]*.py"))
        return [read_module(f"{self.package}.{file.stem}") for file in files]

    @cached_property
    def members(self) -> dict[str, Module]:
        return {
            module.constants.get("NAME", module.name.rpartition(".")[2]): module
            for module in self.modules
            if self.function in module.parameters
        }

    def find(self, source: str) -> Module | None:
        """A member by its name, or a user's module by its path."""
        if source.endswith(".py") and Path(source).is_file():
            return read_module(source)
        return self.members.get(source)

    def checked(self, source: str, *, data: bool = False) -> str:
        """A setting's value as a member's name or an absolute path, which is a module's unless `data`."""
        if source in self.members:
            return source
        path = Path(source).expanduser().resolve()
        module = self.find(str(path))
        if not source or not (module or (data and path.exists())):
            kind = "a path" if data else "a Python file"
            raise ValueError(f"{source!r} is neither one of {', '.join(self.members)} nor {kind} that exists")
        if module and self.function not in module.parameters:
            raise ValueError(f"{source} defines no function {self.function}")
        return str(path)

    def short_name(self, source: str) -> str:
        """A name that is safe in a path, a spreadsheet and a command, and cannot pose as a member's."""
        if source in self.members:
            return source
        name = re.sub(r"[^A-Za-z0-9.-]+", "_", Path(source).name.removesuffix(".py")).strip("._-") or "own"
        return f"own_{name}" if name in self.members else name
