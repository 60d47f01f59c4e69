"""What a run was made from: input checksums and package versions."""

import json
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from credflow.downloads import checksum
from credflow.tables.writing import write_json


def write_summary(summary: Mapping[str, Any], sources: Iterable[Path], path: Path | str) -> None:
    """Describe a corpus, with the SHA-256 of every file that it was read from."""
    files = [
        file for source in sources for file in (sorted(source.rglob("*")) if source.is_dir() else [source])
    ]
    write_json({**summary, "sha256": {str(file): checksum(file) for file in files if file.is_file()}}, path)


def write_record(settings: Mapping[str, Any], summaries: Mapping[str, str], path: Path | str) -> None:
    # Earlier entries of the import path win.
    versions = {package.name: package.version for package in reversed(list(distributions()))}
    record = {
        "settings": settings,
        "inputs": {name: json.loads(Path(summary).read_text()) for name, summary in summaries.items()},
        "python": platform.python_version(),
        "packages": dict(sorted(versions.items())),
    }
    write_json(record, path)
