# The settings, and the helpers that all rules use: `stage` and `cached` for paths in results/cache/,
# `settings` for a rule's parameters, and `code` for the hash that reruns it when its code changes.

import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from credflow.errors import InputError
from credflow.papers.pipeline.cache_paths import CachePaths, Stage
from credflow.papers.pipeline.code_hash import code_hash, data_hash
from credflow.papers.pipeline.experiments import Experiments
from credflow.papers.pipeline.plugins import LIBRARY

# Jobs in a conda environment find the package through this. A cluster node sets it anew.
os.environ.update(CREDFLOW_LIBRARY=str(LIBRARY))

# Snakemake puts the interpreter's path into a shell command unquoted, so a space in it breaks every script.
if Path(sys.executable).exists():
    sys.executable = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([sys.executable])


@contextmanager
def one_line_errors():
    try:
        yield
    except InputError as error:
        raise SystemExit(str(error))


# Read from beside the Snakefile: `configfile:` would lose the defaults under --directory or as a module.
DEFAULTS = yaml.safe_load(Path(workflow.source_path("../../config.yaml")).read_text(encoding="utf-8"))
with one_line_errors():
    EXPERIMENTS = Experiments(DEFAULTS | config)
config.update(EXPERIMENTS.settings.model_dump())  # the report shows the resolved settings
CACHE = CachePaths([*EXPERIMENTS.main, *EXPERIMENTS.sweep, *EXPERIMENTS.sensitivity])
CLAIM_CORPORA = [one.corpus for one in EXPERIMENTS.main if one.paper == "credibility"]
RESULTS = f"results/{EXPERIMENTS.settings.run}"
SCRIPTS = Path(str(workflow.current_basedir)).parent / "scripts"
LOCK = FileLock("results/.lock")
LIGHT = {"mem_mb": 2000, "runtime": 10}  # the resources of a job that takes seconds


wildcard_constraints:
    run=r"(?!cache/)[^/]+(/sweep/\d+)?",
    key=r"[0-9a-f]{12}",
    corpus=r"[^/]+",


def stage(name, paper, script, **dependencies):
    """Declare what the key in results/cache/<name>/{key}/ is a hash of. See `Stage` for the arguments."""
    CACHE.stages[name] = Stage(paper, SCRIPTS / f"{script}.py", **dependencies)


def cached(*files):
    """An input from the cache, named as "<stage>/<file>". Several files, or a stage with `each`, give a list."""
    stages = [file.partition("/")[0] for file in files]

    @one_line_errors()
    def paths(wildcards):
        if "key" in wildcards.keys():
            job = CACHE.job(wildcards.key)
            if not set(stages) <= set(CACHE.stages[job.stage].after):
                raise InputError(f"the stage {job.stage} reads {stages}, so it must list them in `after`")
            experiment = job.experiment
        else:
            experiment = EXPERIMENTS.find(wildcards.run, wildcards.get("corpus"))
        found = [path for file in files for path in CACHE.paths(file, experiment)]
        return found if len(files) > 1 or CACHE.stages[stages[0]].each else found[0]

    return paths


@one_line_errors()
def stage_settings(wildcards):
    """The settings that a cached rule's `stage` lists."""
    return CACHE.values(CACHE.job(wildcards.key))


def settings(*names):
    """These settings, for a rule that writes into a run's folder."""

    @one_line_errors()
    def values(wildcards):
        experiment = EXPERIMENTS.find(wildcards.run, wildcards.get("corpus"))
        return {name: getattr(experiment.settings, name) for name in names}

    return values


def code(script):
    """A hash of a script and all that it imports. As a parameter, it reruns the rule when they change."""
    return one_line_errors()(lambda wildcards: code_hash(SCRIPTS / f"{script}.py"))


def plugin_hash(plugins, source, pattern="*"):
    """A hash of the method or corpus that a setting names: of its code, or of the user's data and its reader."""
    file = plugins.file(source)
    return code_hash(file) if file else [data_hash(source, pattern), code_hash(plugins.file("own"))]


def of_this_run(files):
    """A rule's outputs in this run, on each of its corpora."""
    return expand(files, run=EXPERIMENTS.settings.run, corpus=CLAIM_CORPORA)


def per_corpus(file):
    """A file of the credibility paper on each corpus of the run."""
    return [f"{RESULTS}/credibility/{corpus}/{file}" for corpus in CLAIM_CORPORA]


@one_line_errors()
def about_each_corpus(wildcards):
    """The description of each corpus of claims, for a figure that shows them side by side."""
    experiments = [one for one in EXPERIMENTS.main if one.paper == "credibility"]
    return [CACHE.paths("labelled/about.json", one)[0] for one in experiments]


def artifact(path, suffixes, title):
    """An artifact's files by suffix. Those that a browser can show are entered in Snakemake's report."""
    files = {suffix: f"{path}.{suffix}" for suffix in suffixes}
    papers = {"credibility": "1. Credibility guarantee", "flaws": "2. Wikipedia flaws"}
    category = next((papers[name] for name in papers if name in Path(path).parts), "0. Verdict")
    labels = {"corpus": "{corpus}"} if "{corpus}" in path else {}
    shown = {"png": ("figure", "figure"), "html": ("table", "table"), "csv": ("values (CSV)", "numbers")}
    for suffix, (shows, caption) in shown.items():
        if suffix in files:
            place = {"category": category, "subcategory": title, "labels": labels | {"shows": shows}}
            files[suffix] = report(files[suffix], f"../report/{caption}.rst", **place)
    return files


def figure(path, title):
    return artifact(path, ["csv", "json", "png", "pdf", "md"], title)


def table(path, title):
    return artifact(path, ["csv", "json", "html", "md", "tex"], title)


def hold_lock():
    """Snakemake's own lock would outlive a killed run. This one ends with the process, however it ends."""
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        raise SystemExit("another run is writing to results/; wait for it, or use --directory")
