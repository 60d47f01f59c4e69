"""The folder of `credflow flaws`: one flaw's files at the top, or a subfolder for each of several."""

import json
from contextlib import suppress
from pathlib import Path

from credflow.errors import InputError
from credflow.flaws.names import slug
from credflow.flaws.report import pages
from credflow.flaws.saved import FILE_NAME, save_model
from credflow.flaws.worklist import Worklists
from credflow.tables.writing import replacing, write_json, write_sheet

SUPERSEDED = "earlier-runs"
"""No flaw's folder has a hyphen in its name."""
_REPORT = "report.json"
_FILES = ("worklist.csv", "worklist.html", "worklist.wiki", _REPORT)


def _earlier_folders(out: Path) -> dict[str, Path]:
    """Where the last run into `out` put each flaw, by its report."""
    try:
        report = json.loads((out / _REPORT).read_text(encoding="utf-8"))
        if "flaw" in report:
            return {slug(report["flaw"]): out}
        return {name: out / name for name in map(slug, report["flaws"]) if name}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def _set_aside(out: Path, folders: dict[str, Path]) -> list[str]:
    """Move away the last run's files that this run would not renew for the same flaw. Nothing else moves."""
    earlier = _earlier_folders(out)
    stale = {name: folder for name, folder in earlier.items() if folders.get(name) != folder}
    moves = {folder / file: f"{name}-{file}" for name, folder in stale.items() for file in _FILES}
    if earlier.keys() - folders.keys():
        moves[out / FILE_NAME] = f"{'-'.join(earlier)[:200]}-{FILE_NAME}"
    try:
        for path, name in moves.items():
            if path.is_file():
                (out / SUPERSEDED).mkdir(exist_ok=True)
                path.replace(out / SUPERSEDED / name)
    except OSError as error:
        raise InputError(f"cannot move the earlier {error.filename} aside: {error.strerror}") from error
    for folder in set(stale.values()) - {out}:
        with suppress(OSError):  # It may hold an audit.
            folder.rmdir()
    return list(stale)


def write_worklists(worklists: Worklists, out: Path) -> tuple[dict[str, Path], list[str]]:
    """Each flaw's folder, and the flaws of an earlier run whose files went into SUPERSEDED."""
    is_single = len(worklists.lists) + len(worklists.skipped) == 1
    folders = {flaw: out if is_single else out / slug(flaw) for flaw in worklists.lists}
    if len(set(folders.values())) < len(folders):
        raise InputError(f"two of the flaws would share a folder in {out}; run them one at a time")
    superseded = _set_aside(out, {slug(flaw): folder for flaw, folder in folders.items()})
    # The reports come first, so that a later run knows of every file that an interrupted one has left.
    if not is_single:
        reports = {flaw: worklist.report.copy() for flaw, worklist in worklists.lists.items()}
        corpus, *_ = [report.pop("corpus") for report in reports.values()]
        write_json({"flaws": reports, "skipped": worklists.skipped, "corpus": corpus}, out / _REPORT)
    for flaw, worklist in worklists.lists.items():
        try:
            folders[flaw].mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot create the folder {folders[flaw]}: {error.strerror}") from error
        write_json(worklist.report, folders[flaw] / _REPORT)
        write_sheet(worklist.articles, folders[flaw] / "worklist.csv")
        for name, render in (("worklist.html", pages.as_html), ("worklist.wiki", pages.as_wikitext)):
            with replacing(folders[flaw] / name) as draft:
                draft.write_text(render(worklist.articles, worklist.report), encoding="utf-8")
    save_model(worklists.model, out / FILE_NAME)
    return folders, superseded
