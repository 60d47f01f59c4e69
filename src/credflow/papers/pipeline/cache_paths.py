"""Paths in results/cache/<stage>/<key>/. A key is a hash of the settings, code and data that a job depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from credflow.errors import InputError
from credflow.papers.pipeline.code_hash import code_hash, digest
from credflow.papers.pipeline.config import Settings
from credflow.papers.pipeline.experiments import Experiment


@dataclass(frozen=True)
class Stage:
    """What the key of a cached rule is made from. Its jobs are given nothing else."""

    paper: str
    script: Path  # the key covers it and all that it imports
    settings: Sequence[str] = ()
    after: Sequence[str] = ()  # the stages whose files it reads
    each: str = ""  # a setting that lists values, of which each gets a job of its own
    watch: Callable[[Settings, Any], object] | None = None  # hashes the files that a job's settings name


class Job(NamedTuple):
    stage: str
    experiment: Experiment
    part: Any  # its value of the stage's `each`


class CachePaths:
    """Experiments that agree on all that a stage depends on get the same key, and so share its job."""

    def __init__(self, experiments: Sequence[Experiment]) -> None:
        self.stages: dict[str, Stage] = {}
        self._experiments = experiments
        self._keys: dict[tuple[str, Experiment], dict[str, Job]] = {}

    def keys(self, name: str, experiment: Experiment) -> dict[str, Job]:
        """Return the jobs of a stage in one experiment, by their keys."""
        if (name, experiment) not in self._keys:
            stage = self.stages[name]
            parts = getattr(experiment.settings, stage.each) if stage.each else [None]
            jobs = [Job(name, experiment, part) for part in parts]
            self._keys[name, experiment] = {self._key(job): job for job in jobs}
        return self._keys[name, experiment]

    def _key(self, job: Job) -> str:
        stage = self.stages[job.stage]
        earlier = [list(self.keys(name, job.experiment)) for name in stage.after]
        watched = stage.watch and stage.watch(job.experiment.settings, job.part)
        return digest(job.stage, self.values(job), earlier, code_hash(stage.script), watched)

    def values(self, job: Job) -> dict[str, Any]:
        """Return the settings that a job is given. Its value of `each` is called `part`."""
        stage = self.stages[job.stage]
        values = {name: getattr(job.experiment.settings, name) for name in stage.settings}
        return values | {"part": job.part} if stage.each else values

    def paths(self, file: str, experiment: Experiment) -> list[str]:
        """Turn "<stage>/<file name>" into a path for each job of that stage."""
        stage, name = file.split("/")
        return [f"results/cache/{stage}/{key}/{name}" for key in self.keys(stage, experiment)]

    @cached_property
    def _jobs(self) -> dict[str, Job]:
        return {
            key: job
            for experiment in self._experiments
            for name, stage in self.stages.items()
            if stage.paper == experiment.paper
            for key, job in self.keys(name, experiment).items()
        }

    def job(self, key: str) -> Job:
        """Find a job from the key in its path, which is all that Snakemake or a cluster node knows of it."""
        if key not in self._jobs:
            raise InputError(f"no job of this configuration and code has the key {key}; ask for an artifact")
        return self._jobs[key]
