"""Short hashes of code and data. Snakemake reruns a job when one changes, since it is among the job's params."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import grimp

from credflow.papers.registry import source_file


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


@cache
def _imports() -> grimp.ImportGraph:
    return grimp.build_graph("credflow", exclude_type_checking_imports=True, cache_dir=None)


@cache
def _content(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@cache
def _data_files(folder: Path) -> list[str]:
    files = sorted([*folder.glob("[!.]*.*[!~]"), *folder.glob("data/[!.]*")])
    return [_content(file) for file in files if file.suffix != ".py" and file.is_file()]


@cache
def _module_hash(name: str) -> str:
    file = source_file(name)
    return digest(_content(file), _data_files(file.parent))


@cache
def code_hash(name: str) -> str:
    """Of a module, all of the package that it imports, and the data files beside those."""
    if name in _imports().modules:
        return digest(
            [_module_hash(used) for used in sorted({name, *_imports().find_upstream_modules(name)})]
        )
    # A user's file may import any part of the package.
    return digest(_content(Path(name)), [_module_hash(used) for used in sorted(_imports().modules)])


def files_hash(sources: Iterable[str], pattern: str) -> str:
    """Of a user's files. As inputs of a rule, a file swapped for an older one would go unnoticed."""
    paths = [Path(source) for source in sources if Path(source).is_absolute()]
    files = [file for path in paths for file in [path, *sorted(path.glob(pattern))] if file.is_file()]
    return digest([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
