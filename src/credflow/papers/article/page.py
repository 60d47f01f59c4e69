"""Writes article.html, which makes the argument, and supplement.html, which holds every verdict and artifact."""

import base64
import io
import json
import logging
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from PIL import Image

from credflow.papers import controls, replication, verdicts
from credflow.papers.article.conclusions import listed, summary_table
from credflow.papers.article.run import PAPERS, Run
from credflow.papers.writing.artifacts import artifact_module, read_numbers
from credflow.papers.writing.table_formats import as_tables

TEMPLATES = Path(__file__).with_name("data")
PAGES = ("article.html", "supplement.html")


def _picture(png: Path) -> str:
    """Embed a figure with a palette of colours, which makes it a third of the size."""
    packed = io.BytesIO()
    with Image.open(png) as image:
        image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(packed, "PNG")
    return "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()


def _exhibit(csv: Path) -> dict[str, Any]:
    """Return an artifact's caption, with its picture or its tables."""
    caption = json.loads(csv.with_suffix(".json").read_text(encoding="utf-8"))
    artifact = artifact_module(csv.stem)
    if show := getattr(artifact, "show", None):
        return caption | {"tables": as_tables(show(read_numbers(csv)))}
    return caption | {"picture": _picture(csv.with_suffix(".png"))}


def _departures(paper: str) -> Markup:
    return Markup(
        MarkdownIt("js-default").render((TEMPLATES / f"{paper}_departures.md").read_text(encoding="utf-8"))
    )


def _powers(text: object) -> Markup:
    """Escape a cell's text, and raise the exponent of each power of two."""
    return Markup(re.sub(r"\b2\^(-?\d+)", r"2<sup>\1</sup>", str(escape(text))))


def _span(values: Sequence[float], form: str) -> str:
    """Write the range of some numbers, or the one number that they all round to."""
    return " to ".join(dict.fromkeys(format(end, form) for end in (min(values), max(values))))


def _control_summary(table: pd.DataFrame) -> pd.DataFrame:
    """Count the corpora on which each control passes, among those on which it could be run."""
    passed = table[table["untestable"] < 1].groupby(["claim", "planted"], sort=False)["passed"]
    counts = passed.sum().astype(str) + " of " + passed.size().astype(str)
    return counts.unstack(sort=False).fillna("\u2013").add_prefix("planted as ").reset_index()


def rerun_command(record: dict[str, Any]) -> str:
    changed = [
        f"{name}={value if isinstance(value, str) else json.dumps(value)}"
        for name, value in record["changed_settings"].items()
    ]
    return shlex.join(["snakemake", "--cores", "2", *["--config"] * bool(changed), *changed])


def write_article(folder: Path) -> None:
    """Write both pages into the folder of a finished run."""
    run = Run(folder)
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
    )
    environment.filters.update(listed=listed, span=_span, powers=_powers, number=format)
    environment.globals.update(
        {name: value for name, value in vars(verdicts).items() if name.isupper()},
        PAPERS=PAPERS,
        run=run,
        exhibit=_exhibit,
        numbers=lambda path: read_numbers(folder / path),
        departures=_departures,
        summary_table=summary_table,
        judging=replication.METHOD,
        control_notes=controls.notes(run.controls),
        control_summary=_control_summary(run.controls),
        command=rerun_command(run.record),
    )
    for page in PAGES:
        text = re.sub(r"\n\s+", "\n", environment.get_template(f"{page}.jinja").render().lstrip())
        (folder / page).write_text(text, encoding="utf-8")
        logging.getLogger(__name__).info("Wrote %s", folder / page)
