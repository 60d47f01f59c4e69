import os
from contextlib import contextmanager
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from credflow import InputError
from credflow.papers.jobs import FIGURE, TABLE
from credflow.papers.plan import Plan
from credflow.papers.provenance import commit
from credflow.papers.registry import PACKAGE, read_module

# Jobs in a conda environment find the package through this. A cluster node sets it anew.
os.environ.update(CREDFLOW_LIBRARY=str(PACKAGE.parent))


@contextmanager
def one_line_errors():
    try:
        yield
    except InputError as error:
        raise SystemExit(str(error))


# Read from beside the Snakefile: `configfile:` would lose the defaults under --directory or as a module.
DEFAULTS = yaml.safe_load(Path(workflow.source_path("../../config.yaml")).read_text())
with one_line_errors():
    PLAN = Plan(DEFAULTS | config)
config.update(PLAN.settings.model_dump())  # the report shows the resolved settings
RESULTS = f"results/{PLAN.settings.run}"
LOCK = FileLock("results/.lock")


wildcard_constraints:
    run=r"(?!cache/)[^/]+(/sweep/\d+)?",
    key=r"[0-9a-f]{12}",
    corpus=r"[^/]+",
    part=r"[^/]+",


def planned(rule, attribute):
    """A function from a rule's wildcards to an attribute of its job in the plan."""
    return one_line_errors()(lambda wildcards: getattr(PLAN.job(rule, wildcards), attribute))


@one_line_errors()
def sweep_inputs(wildcards):
    return PLAN.files(list(PLAN.sweep()))


def outputs(path, suffixes, labels={}, **place):
    """A job's files by suffix. With a `place` in the report, those that a browser can show are entered there."""
    files = {suffix.replace(".", "_"): f"{path}.{suffix}" for suffix in suffixes}
    shown = {"png": ("figure", "artifact"), "html": ("table", "artifact"), "csv": ("values (CSV)", "numbers")}
    for suffix, (shows, caption) in shown.items():
        if place and suffix in files:
            files[suffix] = report(
                files[suffix], f"../report/{caption}.rst", labels=labels | {"shows": shows}, **place
            )
    return files


def hold_lock():
    """Snakemake's own lock would outlive a killed run. This one ends with the process, however it ends."""
    try:
        LOCK.acquire(blocking=False)
    except Timeout:
        raise SystemExit("another run is writing to results/; wait for it, or use --directory")
