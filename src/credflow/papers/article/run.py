"""A finished run's outputs, arranged as the article presents them."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd
import yaml

from credflow.errors import InputError
from credflow.papers.verdicts import ERROR, FAILS, HOLDS, INCONCLUSIVE, PAPER
from credflow.papers.writing.artifacts import read_numbers

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True)
class Section:
    """An artifact, and the verdicts that are discussed with it."""

    stem: str
    module: ModuleType
    title: str
    files: dict[str, Path]  # its CSV, by corpus
    verdicts: pd.DataFrame

    @property
    def in_paper(self) -> bool:
        return bool((self.verdicts["kind"] == PAPER).any() or re.match(r"(Figure|Table) \d", self.title))

    @property
    def first_shown(self) -> str:
        """The corpus that decides most of its claims, whichever way."""
        worth = self.verdicts["verdict"].map({HOLDS: 2, FAILS: 2, INCONCLUSIVE: 1})
        return max(self.files, key=lambda corpus: worth[self.verdicts["corpus"] == corpus].sum())


@dataclass(frozen=True)
class PaperRun:
    name: str
    about: dict[str, str]
    corpora: list[dict[str, Any]]
    verdicts: pd.DataFrame
    folder: Path

    @property
    def stems(self) -> list[str]:
        return sorted({file.stem for file in self.folder.rglob("*.json")})

    @cached_property
    def sections(self) -> list[Section]:
        """Numbered figures and tables first, in order."""
        sections = []
        for stem in self.stems:
            module = import_module(f"credflow.papers.{self.name}.artifacts.{stem}")
            files = {
                corpus["name"]: self.folder / (corpus["name"] * (self.name == "credibility")) / f"{stem}.csv"
                for corpus in self.corpora
            }
            verdicts = self.verdicts[(self.verdicts["artifact"] == stem) & (self.verdicts["kind"] != ERROR)]
            sections.append(Section(stem, module, module.TITLE, files, verdicts))
        return sorted(sections, key=lambda one: (not re.match(r"(Figure|Table) \d", one.title), one.title))

    @property
    def without_section(self) -> pd.DataFrame:
        """Verdicts that name no artifact of the paper."""
        elsewhere = self.verdicts["artifact"].isin(self.stems)
        return self.verdicts[~elsewhere & (self.verdicts["kind"] != ERROR)]


class Run:
    def __init__(self, folder: Path) -> None:
        for name in ("record.json", "replication.csv", "controls.csv"):
            if not (folder / name).is_file():
                raise InputError(f"{folder} is not a finished run: it has no {name}")
        self.folder = folder
        self.record = json.loads((folder / "record.json").read_text(encoding="utf-8"))
        self.verdicts = read_numbers(folder / "replication.csv").fillna("")
        self.controls = read_numbers(folder / "controls.csv")
        about = yaml.safe_load((DATA / "papers.yaml").read_text(encoding="utf-8"))
        self.papers = [
            PaperRun(
                paper,
                about[paper],
                [corpus for corpus in self.record["corpora"] if corpus["paper"] == paper],
                self.verdicts[self.verdicts["paper"] == paper],
                folder / paper,
            )
            for paper in about
        ]

    @property
    def artifacts(self) -> list[Path]:
        """The CSV of every figure and table."""
        own = [csv for paper in self.papers for section in paper.sections for csv in section.files.values()]
        return [*own, self.folder / "replication.csv", self.folder / "controls.csv"]
