"""Figures and tables from stored numbers, with no corpus and no experiment."""

from pathlib import Path

from credflow.errors import InputError
from credflow.papers.article.page import write_article
from credflow.papers.article.run import Run
from credflow.papers.writing.artifacts import artifact_module, render


def redraw(path: Path) -> None:
    """Render an artifact again from its CSV and caption or, given a run's folder, all of them and the article."""
    if not path.is_dir():
        return _redraw_artifact(path)
    for csv in Run(path).artifacts:
        _redraw_artifact(csv)
    write_article(path)


def _redraw_artifact(csv: Path) -> None:
    artifact = artifact_module(csv.stem)
    if not (artifact and csv.is_file() and csv.with_suffix(".json").is_file()):
        raise InputError(f"{csv} is not the CSV of an artifact, with its .json beside it")
    render(artifact, csv)
