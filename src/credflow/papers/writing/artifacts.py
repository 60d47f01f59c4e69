"""Writes an artifact: its numbers (CSV) and caption (JSON), and from those two a figure or a table."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pandas as pd

from credflow.papers.writing.table_formats import as_html, as_latex, as_markdown, as_tables

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNDEFINED = "undefined"
SIMULATED = "SIMULATED data"


def cell(value: float, form: str) -> str:
    """Format a number for a table of text. A missing number becomes a dash."""
    return "\u2013" if pd.isna(value) else format(value, form)


def write_numbers(table: pd.DataFrame, path: Path | str) -> None:
    table.round(6).to_csv(path, index=False, na_rep=UNDEFINED, lineterminator="\n")


def read_numbers(path: Path | str) -> pd.DataFrame:
    text = dict.fromkeys(
        ["corpus", "method", "series", "reported", "ours", "planted", "choice", "facts"], str
    )
    return pd.read_csv(path, keep_default_na=False, na_values=[UNDEFINED], dtype=text)


def artifact_module(stem: str) -> ModuleType | None:
    """Find the module that draws or shows the artifact whose files have this stem."""
    for package in (
        "credflow.papers.credibility.artifacts",
        "credflow.papers.flaws.artifacts",
        "credflow.papers",
    ):
        if stem.isidentifier() and find_spec(f"{package}.{stem}"):
            module = import_module(f"{package}.{stem}")
            return module if hasattr(module, "TITLE") else None
    return None


def write_artifact(
    artifact: ModuleType,
    table: pd.DataFrame,
    notes: Sequence[str],
    corpora: Sequence[Mapping[str, Any]],
    output: Path,
) -> None:
    """Write the CSV `output`, and beside it its caption and its figure or table. `corpora` are their about.json."""
    corpus_name = ", ".join(dict.fromkeys(corpus["name"] for corpus in corpora))
    write_numbers(
        table if "corpus" in table else table.assign(corpus=corpus_name)[["corpus", *table]], output
    )
    caption = {
        "title": artifact.TITLE,
        "corpus": corpus_name,
        "simulated": all(corpus["simulated"] for corpus in corpora),
        "notes": notes,
    }
    output.with_suffix(".json").write_text(json.dumps(caption, indent=2) + "\n")
    render(artifact, output)


def render(artifact: ModuleType, csv: Path) -> None:
    """Write the figure (PNG, PDF, Markdown) or table (Markdown, LaTeX, HTML) beside an artifact's CSV and JSON."""
    table = read_numbers(csv)
    caption = json.loads(csv.with_suffix(".json").read_text())
    title = f"{caption['title']} ({SIMULATED if caption['simulated'] else caption['corpus']})"
    if hasattr(artifact, "draw"):
        _write_figure(artifact.draw, table, caption["simulated"], csv)
        text = as_markdown({}, title, caption["notes"]) + f"\n![]({csv.stem}.png)\n"
        csv.with_suffix(".md").write_text(text, encoding="utf-8")
    else:
        shown = as_tables(artifact.show(table))
        for suffix, as_text in {".md": as_markdown, ".tex": as_latex, ".html": as_html}.items():
            csv.with_suffix(suffix).write_text(as_text(shown, title, caption["notes"]), encoding="utf-8")
    logging.getLogger(__name__).info("Made %s from the %d rows of %s", title, len(table), csv)


def _write_figure(
    draw: Callable[[pd.DataFrame], "Figure"], table: pd.DataFrame, simulated: bool, csv: Path
) -> None:
    from credflow.plots.style import styled  # tables need no Matplotlib

    with styled():
        figure = draw(table)
        if simulated:  # a picture can be copied without its caption
            figure.suptitle(SIMULATED, x=0.99, horizontalalignment="right", fontsize=8, color="0.35")
        figure.savefig(csv.with_suffix(".png"))
        figure.savefig(csv.with_suffix(".pdf"), metadata={"CreationDate": None})
