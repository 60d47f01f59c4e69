"""Write the folder of `credflow flaws`: one flaw's files at the top, or a subfolder for each of several."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from credflow.errors import InputError
from credflow.flaws.names import slug
from credflow.flaws.report.render import as_html, as_wikitext
from credflow.flaws.saved import FILE_NAME, save_model
from credflow.flaws.worklist import Worklists
from credflow.outputs import Outputs
from credflow.tables.writing import write_json, write_sheet

EARLIER = "earlier-runs"
"""The subfolder for files that are moved out of the way. No flaw's folder has a hyphen in its name."""
FILES = ("report.json", "worklist.csv", "worklist.html", "worklist.wiki")


def _earlier_prefixes(out: Path) -> dict[str, str]:
    """Return the prefix of each flaw's file names in the last run into `out`, according to its report."""
    try:
        report = json.loads((out / "report.json").read_bytes())
        if "flaw" in report:
            return {slug(report["flaw"]): ""}
        return {name: f"{name}/" for name in map(slug, report["flaws"]) if name}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def write_worklists(worklists: Worklists, out: Path, inputs: Iterable[Path] = ()) -> dict[str, Path]:
    """Write the lists, reports and model without touching `inputs`, and return each flaw's folder.

    Files that the user made or edited, and the last run's files for other flaws, are moved to EARLIER.
    """
    is_single = len(worklists.lists) + len(worklists.skipped) == 1
    prefixes = {slug(flaw): "" if is_single else f"{slug(flaw)}/" for flaw in worklists.lists}
    if len(prefixes) < len(worklists.lists):
        raise InputError(f"two of the flaws would share a folder in {out}; run them one at a time")
    earlier, outputs = _earlier_prefixes(out), Outputs(out, inputs, EARLIER)
    outputs.check(
        [FILE_NAME, *(at + file for at in ["", *prefixes.values(), *earlier.values()] for file in FILES)]
    )
    if earlier.keys() - prefixes.keys():
        outputs.set_aside(FILE_NAME)
    for _, prefix in sorted(earlier.items() - prefixes.items()):
        for file in FILES:
            outputs.set_aside(prefix + file)
        with suppress(OSError):  # A folder that still holds something, such as an audit, stays.
            (out / prefix).rmdir()
    # The reports come first, so that a later run knows of every file that an interrupted one has left.
    if not is_single:
        reports = {flaw: worklist.report.copy() for flaw, worklist in worklists.lists.items()}
        corpus, *_ = [report.pop("corpus") for report in reports.values()]
        summary = {"flaws": reports, "skipped": worklists.skipped, "corpus": corpus}
        outputs.write("report.json", partial(write_json, summary))
    for worklist, prefix in zip(worklists.lists.values(), prefixes.values(), strict=True):
        outputs.write(f"{prefix}report.json", partial(write_json, worklist.report))
        outputs.write(f"{prefix}worklist.csv", partial(write_sheet, worklist.articles))
        for file, render in (("worklist.html", as_html), ("worklist.wiki", as_wikitext)):
            text = render(worklist.articles, worklist.report)
            outputs.write(prefix + file, partial(Path.write_text, data=text, encoding="utf-8"))
    outputs.write(FILE_NAME, partial(save_model, worklists.model))
    return {flaw: out / prefixes[slug(flaw)] for flaw in worklists.lists}
