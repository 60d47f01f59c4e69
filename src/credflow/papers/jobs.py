"""From the signatures of stages and artifacts to jobs: what each calls, reads and depends on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from credflow.errors import InputError
from credflow.papers.config import Settings
from credflow.papers.fingerprints import code_hash, digest, files_hash
from credflow.papers.registry import Module, read_module, source_file
from credflow.papers.stage import CorpusSource, Paper, Stage
from credflow.papers.steps import Step


@dataclass(frozen=True)
class Rule:
    """What Snakemake is told of a kind of job. Paths have wildcards, and no suffix."""

    name: str
    path: str
    suffixes: tuple[str, ...]
    log: str
    mem_mb: int = 2000
    runtime: int = 10
    caption: str = ""
    report: dict[str, Any] = field(default_factory=dict)  # its place in Snakemake's report


FIGURE, TABLE = ("csv", "png", "pdf", "json"), ("csv", "html", "md", "tex", "json")


def stage_rule(name: str, stage: Stage) -> Rule:
    path = f"results/cache/{name}/{{key}}/{'{part}' if stage.each else name}"
    return Rule(stage.rule, path, (stage.format,), path, stage.mem_mb, stage.runtime)


def result_rule(paper: Paper, stem: str) -> Rule:
    """The rule of an artifact, or of "verdicts"."""
    place = f"{paper.name}/{{corpus}}/{stem}" if paper.folder_per_corpus else f"{paper.name}/{stem}"
    path, log = f"results/{{run}}/{place}", f"results/{{run}}/logs/{place}"
    if stem == "verdicts":
        return Rule(f"{paper.name}_verdicts", path, ("csv", "controls.csv"), log, mem_mb=4000, runtime=30)
    artifact = paper.artifacts.members[stem]
    labels = {"corpus": "{corpus}"} if paper.folder_per_corpus else {}
    report = {"category": paper.title, "subcategory": artifact.constants.get("TITLE", stem), "labels": labels}
    suffixes = FIGURE if "draw" in artifact.parameters else TABLE
    return Rule(f"make_{stem}", path, suffixes, log, caption=artifact.docstring, report=report)


@dataclass(eq=False)
class Job:
    rule: Rule
    path: str = ""  # of its outputs, without their suffixes
    steps: dict[str, Step] = field(default_factory=dict)
    needs: "dict[str, Job | list[Job]]" = field(default_factory=dict)
    affected_by: set[str] = field(default_factory=set)  # the settings that it or any job before it reads
    fingerprints: set[str] = field(default_factory=set)  # of its code and of the user's files
    threads: int = 1

    @property
    def outputs(self) -> list[str]:
        return [f"{self.path}.{suffix}" for suffix in self.rule.suffixes]

    @property
    def inputs(self) -> dict[str, str | list[str]]:
        return {
            name: need.outputs[0] if isinstance(need, Job) else [job.outputs[0] for job in need]
            for name, need in self.needs.items()
        }

    @property
    def settings(self) -> dict[str, Any]:
        """The values that it and the jobs before it are given, for the report."""
        steps = [step for job in self.lineage.values() for step in job.steps.values()]
        return {
            name: value
            for step in steps
            for name, value in step["values"].items()
            if name in Settings.model_fields
        }

    def parents(self) -> Iterator["Job"]:
        for need in self.needs.values():
            yield from [need] if isinstance(need, Job) else need

    @cached_property
    def lineage(self) -> dict[str, "Job"]:
        """By path: the jobs before it, in an order that they can run in, and itself."""
        return {path: job for parent in self.parents() for path, job in parent.lineage.items()} | {
            self.path: self
        }

    @cached_property
    def version(self) -> str:
        """Covers the jobs before it too. Snakemake sees no change in a job whose output is missing."""
        return digest(sorted(self.fingerprints), [parent.version for parent in self.parents()])


class _Reads:
    """The settings, noting in `names` each one that is read, directly or through a property."""

    def __init__(self, settings: Settings, names: set[str]) -> None:
        self._settings, self._names = settings, names

    def __getattr__(self, name: str) -> Any:
        if name not in Settings.model_fields:
            return getattr(Settings, name).fget(self)
        self._names.add(name)
        return getattr(self._settings, name)


class Experiment:
    """The jobs of one paper on one corpus, under one run's settings."""

    def __init__(self, paper: Paper, corpus: CorpusSource, settings: Settings, run: str) -> None:
        self.paper, self.corpus, self.settings, self.run = paper, corpus, settings, run
        self._stages: dict[str, Job | list[Job]] = {}
        self._facts = {
            "paper": paper.name,
            "corpus_name": corpus.name,
            "simulated": corpus.simulated,
            "sources": corpus.sources,
        }

    def stage(self, name: str) -> Job | list[Job]:
        if name not in self._stages:
            if each := self.paper.stages[name].each:
                listed_by: set[str] = set()
                parts = getattr(_Reads(self.settings, listed_by), each[1])
                whole = self.paper.stages[name].part_of or name
                self._stages[name] = [self._stage_job(whole, {each[0]: part}, listed_by) for part in parts]
            else:
                self._stages[name] = self._stage_job(name, {}, set())
        return self._stages[name]

    def result(self, stem: str) -> Job:
        """The job that writes an artifact, or "verdicts"."""
        rule = result_rule(self.paper, stem)
        job = Job(rule, rule.path.format(run=self.run, corpus=self.corpus.name))
        if stem == "verdicts":
            self._call(job, stem, read_module("credflow.papers.replication"), "write_verdicts")
        else:
            artifact = self.paper.artifacts.members[stem]
            self._call(job, "table", artifact, "numbers")
            self._call(job, "notes", artifact, "notes")
            self._call(
                job, "files", read_module("credflow.papers.output"), "write_artifact", module=artifact.name
            )
        return job

    def _stage_job(self, name: str, part: dict[str, Any], listed_by: set[str]) -> Job:
        stage = self.paper.stages[name]
        job = Job(stage_rule(name, stage), affected_by=set(listed_by))
        for earlier in stage.after:
            self._provide(job, earlier)
        label = "".join(self.paper.methods.short_name(str(value)) for value in part.values())
        if "dump" in part:
            job.fingerprints.add(files_hash([part["dump"]], self.paper.own_files))
        if "method" in part:
            method = self.paper.methods.find(part.pop("method"))
            assert method  # the settings are checked
            self._call(job, "method", method, self.paper.methods.function)
        self._call(job, name, *self._function(stage), **part)
        job.path = job.rule.path.format(key=digest(job.steps, job.inputs), part=label)
        if any("threads" in step["inputs"] for step in job.steps.values()):
            job.threads = stage.threads
        return job

    def _function(self, stage: Stage) -> tuple[Module, str]:
        module, function = stage.function.split(":")
        return read_module(f"{self.paper.package}.{module}"), function

    def _call(self, job: Job, name: str, source: Module, function: str, /, **given: Any) -> None:
        """Add a step to `job`, after the steps and inputs that it needs."""
        if function not in source.parameters:
            raise InputError(f"{source_file(source.name)} defines no function {function}")
        step = Step(module=source.name, function=function, values=given, inputs=[])
        self._bind(job, step, source, function)
        job.fingerprints |= {code_hash(source.name), code_hash("credflow.papers.steps")}
        job.steps[name] = step

    def _bind(self, job: Job, step: Step, source: Module, function: str) -> None:
        """Give `step` the parameters of `function` that it still lacks."""
        for name in source.parameters[function]:
            if name in step["values"] or name in step["inputs"]:
                continue
            if self._provide(job, name):
                step["inputs"].append(name)
            elif name in self._facts:
                step["values"][name] = self._facts[name]
            elif name in Settings.model_fields or isinstance(getattr(Settings, name, None), property):
                step["values"][name] = getattr(_Reads(self.settings, job.affected_by), name)
            else:
                raise InputError(
                    f"{function} in {source_file(source.name)} asks for {name}, which is neither a "
                    f"setting nor a stage ({', '.join(self.paper.stages)})"
                )

    def _provide(self, job: Job, name: str) -> bool:
        """Make `name` available to the next step of `job`. False if it is nothing that a job computes."""
        if name in job.steps or name in job.needs or name in ("threads", "output"):
            return True
        stage = self.paper.stages.get(name)
        if stage and (stage.rule or stage.part_of):
            job.needs[name] = self.stage(name)
            job.affected_by.update(*(parent.affected_by for parent in job.parents()))
        elif stage:
            self._call(job, name, *self._function(stage))
        elif name == "corpus":
            self._call(job, name, self.corpus.reader, self.corpus.function)
            job.affected_by.add(self.paper.corpus_setting)
            job.fingerprints.add(files_hash(self.corpus.sources, self.paper.own_files))
        elif name == "paper_claims":
            modules = [module.name for module in self.paper.claim_modules]
            self._call(job, name, read_module("credflow.papers.verdicts"), "claims_in", modules=modules)
            job.fingerprints.update(map(code_hash, modules))
        elif name == "measured":
            step = Step(module="builtins", function="dict", values={}, inputs=[])
            for module, function in self.paper.measures:
                self._bind(job, step, module, function)
            job.steps[name] = step
        else:
            return False
        return True
