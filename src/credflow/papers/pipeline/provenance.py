"""What a run was made from: the commit, input checksums and package versions."""

import json
import logging
import platform
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).parents[4]


def write_about(
    path: Path | str,
    paper: str,
    name: str,
    reader: Mapping[str, Any],
    summary: Mapping[str, Any],
    sources: Iterable[Path],
) -> None:
    """Describe a corpus for captions and record.json, with the SHA-256 of every file that it was read from.

    `reader` is what the module that read it defines.
    """
    from credflow.downloads import checksum  # slow to import, and the Snakefile does not need it

    files = [file for source in sources for file in [source, *sorted(source.rglob("*"))] if file.is_file()]
    about = {
        "paper": paper,
        "name": name,
        "input": f"claims: {name}" if paper == "credibility" else "articles",
        "simulated": bool(reader.get("SIMULATED")),
        "description": reader.get("DESCRIPTION") or " ".join((reader.get("__doc__") or "").split()),
        "credit": reader.get("CREDIT", ""),
        "summary": {**summary, "sha256": {str(file): checksum(file) for file in files}},
    }
    Path(path).write_text(json.dumps(about, indent=2) + "\n")


def commit() -> dict[str, Any]:
    """Return the commit of the checkout, or of the git URL that pip installed from. It is None if unknown."""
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
    corpora: Sequence[Mapping[str, Any]],
    path: Path,
) -> None:
    """Write record.json. `corpora` are as `write_about` describes them."""
    # Earlier entries of the import path win.
    versions = {package.name: package.version for package in reversed(list(distributions()))}
    record = {
        **code,
        "settings": settings,
        "changed_settings": changed_settings,
        "corpora": [{name: value for name, value in one.items() if name != "summary"} for one in corpora],
        "inputs": {one["input"]: one["summary"] for one in corpora},
        "python": platform.python_version(),
        "packages": dict(sorted(versions.items())),
    }
    path.write_text(json.dumps(record, indent=2) + "\n")
    logging.getLogger(__name__).info(
        "Recorded %s, %d packages and the inputs %s", code, len(versions), [*record["inputs"]]
    )
