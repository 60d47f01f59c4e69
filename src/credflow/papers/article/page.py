"""The reproduction written up: conclusions, every claim beside its figure or table, and how to run it again."""

import base64
import io
import json
import logging
import shlex
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from PIL import Image

from credflow.papers import controls, replication, verdicts
from credflow.papers.article.conclusions import overall_conclusions, paper_conclusions
from credflow.papers.article.run import DATA, PaperRun, Run
from credflow.papers.verdicts import MARKS, SHORT
from credflow.papers.writing.artifacts import read_numbers
from credflow.papers.writing.table_formats import as_tables

STYLES = dict(zip(SHORT, ["holds", "fails", "inconclusive", "untestable"], strict=True))


def _picture(png: Path) -> str:
    """A palette makes a figure a third of the size."""
    packed = io.BytesIO()
    with Image.open(png) as image:
        image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(packed, "PNG")
    return "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()


def _artifact(artifact: ModuleType, csv: Path) -> dict[str, Any]:
    caption = json.loads(csv.with_suffix(".json").read_text(encoding="utf-8"))
    if hasattr(artifact, "draw"):
        return caption | {"picture": _picture(csv.with_suffix(".png"))}
    return caption | {"tables": as_tables(artifact.show(read_numbers(csv)))}


def _departures(run: PaperRun) -> Markup:
    text = (DATA / f"{run.name}_departures.md").read_text(encoding="utf-8")
    return Markup(MarkdownIt("js-default").render(text))


def _control_summary(table: pd.DataFrame) -> pd.DataFrame:
    """Per claim, over the corpora on which it could be planted."""
    tried = table[table["untestable"] < 1]
    true = tried["planted"] == "true"
    claims = tried.assign(held=tried["holds"].where(true), failed=tried["fails"].where(~true)).groupby(
        ["paper", "id", "claim"], sort=False
    )
    shares = pd.DataFrame(
        {
            "planted true: holds": claims["held"].mean(),
            "planted false: does not hold": claims["failed"].mean(),
            "wrong, at worst": claims["wrong"].max(),
        }
    )
    shown = shares.map("{:.0%}".format, na_action="ignore").fillna("\u2013")
    return shown.reset_index().drop(columns="id")


def rerun_command(record: dict[str, Any]) -> str:
    changed = [
        f"{name}={value if isinstance(value, str) else json.dumps(value)}"
        for name, value in record["changed_settings"].items()
    ]
    return shlex.join(["snakemake", "--cores", "2", *["--config"] * bool(changed), *changed])


def write_article(folder: Path) -> None:
    """Write article.html into the folder of a finished run."""
    run = Run(folder)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        PAPER=verdicts.PAPER,
        EXTRA=verdicts.EXTRA,
        ERROR=verdicts.ERROR,
        FAILS=verdicts.FAILS,
        UNTESTABLE=verdicts.UNTESTABLE,
        SHORT=SHORT,
        MARKS=MARKS,
        STYLES=STYLES,
        artifact=_artifact,
    )
    page = environment.get_template("article.html.jinja").render(
        run=run,
        conclusions=[paper_conclusions(paper.about["name"], paper.verdicts) for paper in run.papers],
        overall=overall_conclusions(run.verdicts, run.controls),
        judging=replication.METHOD,
        controlling=controls.METHOD,
        control_summary=_control_summary(run.controls),
        departures=_departures,
        command=rerun_command(run.record),
    )
    (folder / "article.html").write_text(page, encoding="utf-8")
    logging.getLogger(__name__).info(
        "Wrote up %d verdicts and %d figures and tables", len(run.verdicts), len(run.artifacts)
    )
