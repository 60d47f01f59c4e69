"""How a paper declares its experiment. docs/extending.md shows each part in use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from credflow.papers.registry import Module, Registry, read_module, source_file
from credflow.papers.steps import names_in


@dataclass(frozen=True)
class Stage:
    """A function whose parameters name what it needs: other stages of its paper, and settings.

    With a `rule` it is a Snakemake job, and its result is cached. Without, each job that needs it computes it.
    """

    function: str  # "module:function", from the paper's package
    rule: str = ""
    format: Literal["pickle", "parquet", "npz", "scan"] = "pickle"
    # A parameter, and the setting that lists its values. Each value is a job, and the result is their list.
    each: tuple[str, str] | None = None
    part_of: str = ""  # a stage with `each`, some of whose jobs are this one's
    after: Sequence[str] = ()  # stages to wait for, though no parameter names them
    threads: int = 1  # the most that a parameter `threads` is given
    mem_mb: int = 2000
    runtime: int = 10  # minutes


@dataclass(frozen=True)
class CorpusSource:
    """A corpus of a run. Its reader is a member of the registry, a user's module, or `own` for a user's data."""

    name: str
    reader: Module
    sources: list[str]

    @property
    def simulated(self) -> bool:
        return bool(self.reader.constants.get("SIMULATED"))

    @property
    def function(self) -> str:
        return "load" if "load" in self.reader.parameters else "read"

    def load(self, **settings: Any) -> Any:
        """Read it outside the workflow, with those of `settings` that its reader asks for."""
        known = settings | {"sources": self.sources}
        return names_in(self.reader.name)[self.function](
            *map(known.get, self.reader.parameters[self.function])
        )


@dataclass(frozen=True, eq=False)
class Paper:
    name: str  # of its package, its target and its output folder
    title: str
    stages: Mapping[str, Stage]
    methods: Registry  # a parameter `method` gets the result of one of these
    corpora: Registry  # a parameter `corpus` gets the result of one of these
    corpus_setting: str
    corpus_stage: str  # its result has the `summary` for record.json
    own_files: str  # the pattern of the files that count in a user's folder
    folder_per_corpus: bool  # otherwise all the sources of a run form one corpus

    @property
    def package(self) -> str:
        return f"credflow.papers.{self.name}"

    @cached_property
    def artifacts(self) -> Registry:
        return Registry(f"{self.package}.artifacts", "numbers")

    @cached_property
    def claim_modules(self) -> list[Module]:
        """Those that may list `CLAIMS`: the artifacts, and a folder `claims` if the paper has one."""
        apart = Registry(f"{self.package}.claims", "")
        return self.artifacts.modules + (apart.modules if source_file(apart.package).exists() else [])

    @cached_property
    def measures(self) -> list[tuple[Module, str]]:
        """The functions `measure_*` and `plant_*` that claims can use, from anywhere in the paper's package."""
        folders = sorted(source_file(self.package).parent.glob("*/__init__.py"))
        packages = [self.package, *(f"{self.package}.{file.parent.name}" for file in folders)]
        return [
            (module, name)
            for package in packages
            for module in Registry(package, "").modules
            for name in module.parameters
            if name.startswith(("measure_", "plant_"))
        ]

    def corpora_of(self, sources: list[str]) -> list[CorpusSource]:
        """The corpora that a checked value of `corpus_setting` stands for."""
        return [
            CorpusSource(
                self.corpora.short_name(group[0]) + (f"_and_{len(group) - 1}_more" if group[1:] else ""),
                self.corpora.find(group[0]) or read_module(f"{self.corpora.package}.own"),
                group,
            )
            for group in ([[source] for source in sources] if self.folder_per_corpus else [sources])
        ]
