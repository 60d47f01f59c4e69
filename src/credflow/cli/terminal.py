"""What the audit commands say and ask in the terminal."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from credflow.errors import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def working(doing: str, wanted: bool = True) -> AbstractContextManager[Any]:
    """A spinner, where a person is watching."""
    if not (wanted and sys.stderr.isatty()):
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(doing)


def summary(certificate: dict[str, Any], out: Path) -> str:
    """A stored certificate, of any version, in a few lines."""
    labels, estimate = certificate["labels"], certificate.get("unverified_precision_estimate")
    lines = [certificate["claim"], certificate.get("note")]
    for name, group in (certificate.get("groups") or {}).items():
        lines.append(
            f"  {printable(name) or '(blank)'}: {group['selected']:,} of {group['items']:,} selected"
        )
    if estimate is not None:
        lines.append(f"An estimated {estimate:.0%} of the unverified items are true.")
    if (left := certificate.get("true_left_out")) and left["high"]:
        lines.append(
            f"An estimated {left['estimate']:,} true items are left out ({left['low']:,} to {left['high']:,})."
        )
    lines.append(
        f"Labels: {certificate['labels_used']:,} asked and {labels['known']:,} known; "
        f"{labels['true']:,} true, {labels['false']:,} false, {labels['cant_tell']:,} can't tell."
    )
    if agreement := certificate.get("agreement"):
        lines.append(
            f"The labellers agreed on {agreement['agreed']:,} of the {agreement['items']:,} items that they shared."
        )
    lines.append(
        f"Results in {out}: {', '.join(certificate.get('files', ['selected.csv', 'certificate.json']))}."
    )
    return "\n".join(map(printable, filter(None, [*lines, certificate.get("advice")])))
