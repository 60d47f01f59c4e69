"""From the settings to every job and path of a run. This is all that the Snakemake rules know."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from credflow.errors import InputError
from credflow.papers.cache import remove_if_damaged
from credflow.papers.config import PAPERS, Settings, check_settings, sweep_combinations
from credflow.papers.fingerprints import code_hash, digest
from credflow.papers.jobs import Experiment, Job, Rule, result_rule, stage_rule
from credflow.papers.stage import Paper


def _experiments(settings: Settings, run: str) -> Iterator[Experiment]:
    for paper in PAPERS:
        for corpus in paper.corpora_of(getattr(settings, paper.corpus_setting)):
            yield Experiment(paper, corpus, settings, run)


def _as_text(value: Any, paper: Paper) -> str:
    if isinstance(value, list):
        return " ".join(_as_text(item, paper) for item in value)
    return f"{value:g}" if isinstance(value, float) else paper.methods.short_name(str(value))


def _without_place(value: Any) -> Any:
    is_path = isinstance(value, str) and "/" in value
    return f".../{value.partition('?')[0].rpartition('/')[2]}" if is_path else value


class Plan:
    """Jobs are planned up front, since a cluster node has to find its own from a path alone."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.settings = check_settings(values)
        self.experiments = list(_experiments(self.settings, self.settings.run))
        self.jobs: dict[str, Job] = {}  # by path
        self.targets: dict[str, list[Job]] = {}  # each artifact, each paper and "verdicts"
        for experiment in self.experiments:
            for stem in [*experiment.paper.artifacts.members, "verdicts"]:
                job = self._add(experiment.result(stem))
                for target in [stem] if stem == "verdicts" else [stem, experiment.paper.name]:
                    self.targets.setdefault(target, []).append(job)
        self._sweep = dict(self._sweep_points(sweep_combinations(values)))

    def _add(self, job: Job) -> Job:
        self.jobs |= job.lineage
        return job

    @staticmethod
    def rules() -> Iterator[Rule]:
        for paper in PAPERS:
            yield from (stage_rule(name, stage) for name, stage in paper.stages.items() if stage.rule)
            yield from (result_rule(paper, stem) for stem in [*paper.artifacts.members, "verdicts"])

    def job(self, rule: Rule, wildcards: Mapping[str, str]) -> Job:
        path = rule.path.format(**wildcards)
        if path in self.jobs:
            return self.jobs[path]
        run = wildcards.get("run", self.settings.run)
        if run != self.settings.run:
            cause = f"the run is {self.settings.run}; add --config run={run.partition('/')[0]} or its --configfile"
        elif "corpus" in wildcards:
            cause = f"{wildcards['corpus']} is not among its corpora; add it to the setting claims"
        else:
            cause = "no job has that key; ask for an artifact instead"
        raise InputError(f"{path}.{rule.suffixes[0]} is not part of this configuration: {cause}")

    def stage(self, name: str) -> list[Job]:
        """The jobs of a cached stage, over every corpus of each paper that has it."""
        found = [one.stage(name) for one in self.experiments if name in one.paper.stages]
        return [self._add(job) for jobs in found for job in ([jobs] if isinstance(jobs, Job) else jobs)]

    def corpora(self) -> dict[Job, dict[str, Any]]:
        """The job that reads each corpus, and how record.json describes it."""
        papers = {paper: iter(self.stage(paper.corpus_stage)) for paper in PAPERS}
        return {
            next(papers[one.paper]): {
                "paper": one.paper.name,
                "name": one.corpus.name,
                "input": one.paper.corpus_setting + f": {one.corpus.name}" * one.paper.folder_per_corpus,
                "simulated": one.corpus.simulated,
                "description": one.corpus.reader.constants.get("DESCRIPTION", one.corpus.reader.docstring),
                "credit": one.corpus.reader.constants.get("CREDIT", ""),
            }
            for one in self.experiments
        }

    def changed_settings(self, defaults: Mapping[str, Any]) -> dict[str, Any]:
        """What a reader needs to repeat the run. The article is shared, so it names no folder or address."""
        values = self.settings.model_dump(mode="json")
        default = check_settings(
            {**values, **defaults, "data_dir": values["data_dir"], "sweep": values["sweep"]}
        )
        changed = [name for name in values if getattr(self.settings, name) != getattr(default, name)]
        return {
            name: list(map(_without_place, values[name])) if isinstance(values[name], list) else values[name]
            for name in [*defaults, *sorted(values.keys() - defaults.keys())]
            if name in changed or name not in defaults
        }

    @staticmethod
    def files(jobs: list[Job]) -> list[str]:
        """What to ask of Snakemake for these jobs: their outputs, and any damaged file behind them."""
        earlier = {job.outputs[0] for wanted in jobs for job in wanted.lineage.values()}
        return [file for job in jobs for file in job.outputs] + sorted(filter(remove_if_damaged, earlier))

    @staticmethod
    def version(module: str, jobs: Iterable[Job]) -> str:
        """For the params of a rule that is written by hand: changes with `module` and with `jobs`."""
        return digest(code_hash(module), [job.version for job in jobs])

    def _sweep_points(self, combinations: list[Settings]) -> Iterator[tuple[Job, dict[str, Any]]]:
        """Each distinct table with headlines that a swept setting affects, and the values behind it."""
        swept, sources = list(self.settings.sweep), dict[tuple[str, str], list[str]]()
        # By artifact and corpus, then by the swept settings that a job read: the values already planned.
        planned: dict[tuple[str, str], dict[tuple[str, ...], set[str]]] = {}
        for number, settings in enumerate(combinations, start=1):
            for one in _experiments(settings, f"{self.settings.run}/sweep/{number}"):
                paper, corpus = one.paper, one.corpus
                if sources.setdefault((paper.name, corpus.name), corpus.sources) != corpus.sources:
                    raise InputError(f"config: sweep: two corpora have the name {corpus.name}")
                values = settings.model_dump(include=set(swept)) | {paper.corpus_setting: corpus.name}
                for stem, artifact in paper.artifacts.members.items():
                    seen = planned.setdefault((stem, corpus.name), {})
                    if "headlines" not in artifact.parameters or any(
                        digest([values[name] for name in names]) in known for names, known in seen.items()
                    ):
                        continue
                    job = one.result(stem)
                    names = tuple(name for name in swept if name in job.affected_by)
                    seen.setdefault(names, set()).add(digest([values[name] for name in names]))
                    if names:
                        shown = {name: _as_text(values[name], paper) for name in names}
                        point = {"combination": number, "paper": paper.name, "artifact": artifact.name}
                        yield self._add(job), point | {"settings": shown, "simulated": corpus.simulated}

    def sweep(self) -> dict[Job, dict[str, Any]]:
        """The jobs of the `sweep` target, each with its place in the sweep."""
        if not self.settings.sweep:
            raise InputError("config: sweep: is empty; try --config 'sweep={seed: [0, 1, 2]}'")
        if not self._sweep:
            names = ", ".join(self.settings.sweep)
            raise InputError(
                f"config: sweep: none of Tables 1, 2 and 4 depends on {names} with these corpora"
            )
        return self._sweep
