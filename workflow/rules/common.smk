import hashlib
import json
import os
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

import credflow
from credflow.papers.config import PUBLIC_CLAIMS, check_settings, corpus_name, sweep_combinations
from credflow.papers.credibility.settings import CredibilitySettings
from credflow.papers.flaws.settings import FlawSettings

PACKAGE = Path(credflow.__file__).parent
# Jobs in a conda environment find the package through this. A cluster node sets it anew.
os.environ.update(CREDFLOW_LIBRARY=str(PACKAGE.parent))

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
LOCK = FileLock("results/.lock")
config.update(SETTINGS.model_dump())  # the report shows the resolved settings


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
    key = digest(json.dumps([name, settings, upstream], sort_keys=True))
    STAGES[key] = {"settings": settings, "upstream": upstream}
    return f"results/cache/{name}/{key}"


def stage_settings(wildcards):
    return STAGES[wildcards.key]["settings"]


def upstream(name, file):
    """An input: `file` in the stage that was passed to `stage` as `name`."""
    return lambda wildcards: f"{STAGES[wildcards.key]['upstream'][name]}/{file}"


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def hash_files(files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:12]


@cache
def used_files(source):
    """The package's modules that a Python file imports, and the data files beside them."""
    used = set()
    for module, names in re.findall(
        r"from credflow\.([\w.]+) import (\([^)]*\)|.*)", source.read_text("utf-8")
    ):
        path = PACKAGE.joinpath(*module.split("."))
        used |= {
            path.with_suffix(".py"),
            *(path / f"{name}.py" for name in ["__init__", *re.findall(r"\w+", names)]),
        }
        used |= {file for pattern in ("*.txt", "*.tsv", "data/*") for file in path.parent.glob(pattern)}
    return {file for file in used if file.is_file()}


def code(script):
    """A hash of all the package's code that a script can reach, so that editing it reruns the rule."""
    reached, new = set(), used_files(Path(workflow.source_path(f"../scripts/{script}.py")))
    while new:
        reached |= new
        new = {used for file in new if file.suffix == ".py" for used in used_files(file)} - reached
    return hash_files(reached)


def own_files(setting, pattern):
    """A parameter that changes with the user's files. As inputs, a file swapped for an older one would not count."""

    def fingerprint(wildcards):
        paths = [Path(source) for source in stage_settings(wildcards)[setting] if Path(source).is_absolute()]
        files = [file for path in paths for file in [path, *sorted(path.glob(pattern))] if file.is_file()]
        return digest(str([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]))

    return fingerprint


def claim_sources(run):
    """A run's values of `claims`, by corpus name."""
    return {corpus_name(source): source for source in RUNS[run].claims}


def articles_name(run):
    first, *others = RUNS[run].articles
    return corpus_name(first) + (f"_and_{len(others)}_more" if others else "")


def reported(path, kind, caption, **place):
    """The files of a "figure" or "table", with those that a browser can show entered in the report."""
    main, *others = ["png", "pdf"] if kind == "figure" else ["html", "md", "tex"]
    labels = place.pop("labels", {})
    files = {suffix: f"{path}.{suffix}" for suffix in [main, *others, "csv"]}
    for suffix, shows, text in [(main, kind, caption), ("csv", "values (CSV)", "numbers")]:
        files[suffix] = report(
            files[suffix], f"../report/{text}.rst", labels={**labels, "shows": shows}, **place
        )
    return files


def artifact(paper, stem, kind, title):
    """The outputs of one of a paper's figures or tables, entered in the targets."""
    labels = {"corpus": "{corpus}"} if paper == "credibility" else {}
    path = Path("results", "{run}", paper, *labels.values(), stem)
    files = reported(path, kind, stem, category=PAPERS[paper], subcategory=title, labels=labels)
    for target in (stem, paper):
        TARGETS[target] += expand(
            [str(file) for file in files.values()], run=SETTINGS.run, corpus=claim_sources(SETTINGS.run)
        )
    return files


def hold_lock():
    """Keep other runs out of results/ until this process ends, however it ends."""
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        raise SystemExit("another run is writing to results/; wait for it, or use --directory")


def headline_tables(wildcards):
    """By combination of a sweep, its headline tables. Combinations that would repeat a table share it."""
    if not COMBINATIONS:
        raise SystemExit("config: sweep: is empty; try --config 'sweep={seed: [0, 1, 2]}'")
    first, tables = {}, defaultdict(list)
    for run in COMBINATIONS:
        made_from = {
            f"credibility/{name}/table1.csv": [CREDIBILITY[run, name], RUNS[run].taus]
            for name in claim_sources(run)
        }
        made_from["flaws/table2_strategies_rbf.csv"] = [
            ARTICLES[run],
            chosen(run, *FlawSettings.model_fields),
        ]
        for file, inputs in made_from.items():
            tables[run].append(first.setdefault(json.dumps([file, inputs]), f"results/{run}/{file}"))
    return tables


def sweep_inputs(wildcards):
    return sorted({file for files in headline_tables(wildcards).values() for file in files})


def sweep_rows(wildcards):
    return [(chosen(run, *SETTINGS.sweep), files) for run, files in headline_tables(wildcards).items()]


def credibility_inputs(needs):
    return lambda wildcards: {name: CREDIBILITY[wildcards.run, wildcards.corpus][name] for name in needs}


def credibility_settings(needs):
    """The settings behind a credibility artifact, for its script and for the report."""
    names = [*CredibilitySettings.model_fields, "seed"] if "trials" in needs else []
    return lambda wildcards: chosen(wildcards.run, *names)
