"""Short hashes of code and data files, which tell Snakemake when a job has to run again."""

import ast
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path

import grimp

from credflow.errors import InputError
from credflow.papers.pipeline.plugins import LIBRARY


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


@cache
def _content(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@cache
def _import_graph() -> grimp.ImportGraph:
    return grimp.build_graph("credflow", exclude_type_checking_imports=True, cache_dir=None)


@cache
def _data_files(folder: Path) -> list[str]:
    files = sorted([*folder.glob("[!.]*.*[!~]"), *folder.glob("data/[!.]*")])
    return [_content(file) for file in files if file.suffix != ".py" and file.is_file()]


def _files_of(module: str, folders: Iterable[Path]) -> list[Path]:
    places = [folder.joinpath(*module.split(".")) for folder in folders]
    return [
        file for place in places for file in (Path(f"{place}.py"), place / "__init__.py") if file.is_file()
    ]


@cache
def _module_hash(module: str) -> str:
    """Hash one module of the package, with the data files beside it."""
    file = _files_of(module, [LIBRARY])[0]
    return digest(_content(file), _data_files(file.parent))


def _imports(file: Path) -> Iterator[tuple[str, int]]:
    """Yield each dotted name that `file` imports, with the number of dots before it if it is relative."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((f"{node.module or ''}.{alias.name}".lstrip("."), node.level) for alias in node.names)


@cache
def code_hash(file: Path) -> str:
    """Hash a Python file and all that it imports, directly or not, from credflow, its folder or PYTHONPATH."""
    graph = _import_graph()
    search_path = [file.parent, *map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))]
    files, modules = [file], set[str]()
    for importer in files:  # the list grows as imports are found
        for name, level in _imports(importer):
            prefixes = list(accumulate(name.split("."), "{}.{}".format))
            if not level and prefixes[0] in graph.modules:
                module = max(graph.modules.intersection(prefixes), key=len)
                modules |= {module, *graph.find_upstream_modules(module)}
                continue
            folders = [importer.parents[level - 1]] if level else search_path
            files += [found for one in prefixes for found in _files_of(one, folders) if found not in files]
    return digest(list(map(_content, files)), list(map(_module_hash, sorted(modules))))


@cache
def data_hash(source: str, pattern: str) -> str:
    """Hash the size and time of a user's file, or of the files in a folder that match `pattern`.

    As inputs of a rule, a file that is swapped for an older one would go unnoticed. An address has no files.
    """
    path = Path(source)
    files = (
        [file for file in [path, *sorted(path.glob(pattern))] if file.is_file()] if path.is_absolute() else []
    )
    return digest([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
