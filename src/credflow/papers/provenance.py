"""What a run was made from: the commit, input checksums and package versions."""

import json
import logging
import platform
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from credflow.papers import cache

CHECKOUT = Path(__file__).parents[3]


def checksums(sources: Iterable[Path]) -> dict[str, dict[str, str]]:
    """For a corpus's summary: the SHA-256 of every file that it was read from."""
    from credflow.downloads import checksum  # the plan needs no downloader

    files = [file for source in sources for file in [source, *sorted(source.rglob("*"))] if file.is_file()]
    return {"sha256": {str(file): checksum(file) for file in files}}


def commit() -> dict[str, Any]:
    """Of the checkout, or of the git URL that pip installed from. None where it is not known."""
    # Without this check, git would describe any repository that the environment happens to lie in.
    if (CHECKOUT / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            git = [
                "git",
                "--no-optional-locks",
                "status",
                "--porcelain=v2",
                "--branch",
                "--untracked-files=no",
            ]
            lines = subprocess.check_output(git, cwd=CHECKOUT, text=True).splitlines()
            return {"commit": lines[0].split()[-1], "modified": any(line[0] != "#" for line in lines)}
    origins = (package.read_text("direct_url.json") for package in distributions(name="credflow"))
    origin = json.loads(next(origins, None) or "{}")
    return {"commit": origin.get("vcs_info", {}).get("commit_id"), "modified": None}


def write_record(
    settings: Mapping[str, Any],
    changed_settings: Mapping[str, Any],
    code: Mapping[str, Any],
    corpora: Mapping[str, Mapping[str, Any]],
    path: Path,
) -> None:
    """`corpora` maps the cached file of each to its description."""
    # Earlier entries of the import path win.
    versions = {package.name: package.version for package in reversed(list(distributions()))}
    record = {
        **code,
        "settings": settings,
        "changed_settings": changed_settings,
        "corpora": list(corpora.values()),
        "inputs": {corpus["input"]: cache.load(Path(file)).summary for file, corpus in corpora.items()},
        "python": platform.python_version(),
        "packages": dict(sorted(versions.items())),
    }
    path.write_text(json.dumps(record, indent=2) + "\n")
    logging.getLogger(__name__).info(
        "Recorded %s, %d packages and the inputs %s", code, len(versions), [*record["inputs"]]
    )
