"""Figures and tables from stored numbers, with no corpus and no experiment."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from credflow.errors import InputError
from credflow.papers.article.page import write_article
from credflow.papers.article.run import Run
from credflow.papers.writing.artifacts import render


def redraw(path: Path) -> None:
    """Render an artifact again from its CSV and caption or, given a run's folder, all of them and the article."""
    if not path.is_dir():
        return _redraw_artifact(path)
    for csv in Run(path).artifacts:
        _redraw_artifact(csv)
    write_article(path)


def _redraw_artifact(csv: Path) -> None:
    packages = ["credflow.papers.credibility.artifacts", "credflow.papers.flaws.artifacts", "credflow.papers"]
    modules = [
        name for package in packages if csv.stem.isidentifier() and find_spec(name := f"{package}.{csv.stem}")
    ]
    if not (modules and csv.is_file() and csv.with_suffix(".json").is_file()):
        raise InputError(f"{csv} is not the CSV of an artifact, with its .json beside it")
    render(import_module(modules[0]), csv)
