import hashlib
import json
import os
from collections import defaultdict
from pathlib import Path

import yaml

import credflow
from credflow.config import PUBLIC_CLAIMS, check_settings, corpus_name, is_address, sweep_combinations
from credflow.credibility.settings import CredibilitySettings

PACKAGE = Path(credflow.__file__).parent
# Jobs in a conda environment find the package through this.
os.environ["CREDFLOW_LIBRARY"] = str(PACKAGE.parent)

# Read from beside the Snakefile: `configfile:` would lose the defaults under --directory or as a module.
DEFAULTS = yaml.safe_load(Path(workflow.source_path("../../config.yaml")).read_text())
try:
    SETTINGS = check_settings({**DEFAULTS, **config})
    COMBINATIONS = {
        f"{SETTINGS.run}/sweep/{number}": settings
        for number, settings in enumerate(sweep_combinations({**DEFAULTS, **config}), start=1)
    }
except credflow.InputError as error:
    raise SystemExit(str(error))

RUNS = {SETTINGS.run: SETTINGS, **COMBINATIONS}  # settings by folder under results/
STAGES = {}  # by key: a cached step's settings and the folders that it reads
TARGETS = defaultdict(list)  # files by target name
PAPERS = {"credibility": "1. Credibility guarantee", "flaws": "2. Wikipedia flaws"}


wildcard_constraints:
    run=r"(?!cache/)[^/]+(/sweep/\d+)?",
    key=r"[0-9a-f]{12}",
    corpus=r"[^/]+",


def chosen(run, *names):
    """The named settings of a run."""
    return {name: getattr(RUNS[run], name) for name in names}


def stage(name, settings, **upstream):
    """The cache folder of a step, named by its settings and the stages that it reads.

    Call it while the rules are read, for every run: a cluster job knows only the folder's key.
    """
    key = hashlib.sha256(json.dumps([name, settings, upstream], sort_keys=True).encode()).hexdigest()[:12]
    STAGES[key] = {"settings": settings, "upstream": upstream}
    return f"results/cache/{name}/{key}"


def stage_settings(wildcards):
    return STAGES[wildcards.key]["settings"]


def upstream(name, file):
    """An input: `file` in the stage that was passed to `stage` as `name`."""
    return lambda wildcards: f"{STAGES[wildcards.key]['upstream'][name]}/{file}"


def code(*patterns):
    """A hash of the package files that a rule runs, so that editing them reruns it."""
    files = sorted(file for pattern in patterns for file in PACKAGE.glob(pattern) if file.is_file())
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def own_files(sources):
    """The user's files among `sources`, as inputs, so that editing one reruns what read it."""
    paths = [Path(source) for source in sources if Path(source).is_absolute()]
    return [str(file) for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]


def source_files(name):
    return lambda wildcards: own_files(stage_settings(wildcards)[name])


def claim_sources(run):
    """A run's values of `claims`, by corpus name."""
    return {corpus_name(source): source for source in RUNS[run].claims}


def articles_name(run):
    first, *others = RUNS[run].articles
    return corpus_name(first) + (f"_and_{len(others)}_more" if others else "")


def artifact(paper, stem, kind, title):
    """The outputs of a "figure" or "table", entered in the report and in the targets."""
    per_corpus = paper == "credibility"
    path = f"results/{{run}}/{paper}/{'{corpus}/' if per_corpus else ''}{stem}"
    suffixes = ["png", "pdf", "csv"] if kind == "figure" else ["md", "tex", "csv"]
    files = expand(f"{path}.{{suffix}}", run=SETTINGS.run, corpus=claim_sources(SETTINGS.run), suffix=suffixes)
    for target in (stem, paper):
        TARGETS[target] += files
    return {
        suffix: report(
            f"{path}.{suffix}",
            caption=f"../report/{stem}.rst",
            category=PAPERS[paper],
            subcategory=title,
            labels={**({"corpus": "{corpus}"} if per_corpus else {}), "format": suffix},
        )
        for suffix in suffixes
    }


def credibility_inputs(needs):
    return lambda wildcards: {name: CREDIBILITY[wildcards.run, wildcards.corpus][name] for name in needs}


def credibility_settings(needs):
    """The settings behind a credibility artifact, for its script and for the report."""
    names = [*CredibilitySettings.model_fields, "seed"] if "trials" in needs else []
    return lambda wildcards: chosen(wildcards.run, *names)
