"""Runs the steps of one job, and logs what each did."""

import logging
import runpy
import time
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, TypedDict

from credflow.papers import cache

log = logging.getLogger(__name__)


class Step(TypedDict):
    """One call. It is plain data, since it reaches the job through Snakemake's params."""

    module: str
    function: str
    values: dict[str, Any]  # the arguments that the plan knows
    inputs: list[str]  # those that are input files or earlier steps


def names_in(module: str) -> dict[str, Any]:
    """What a module of the package, or a user's file, defines."""
    return runpy.run_path(module) if Path(module).is_absolute() else vars(import_module(module))


def _described(result: Any) -> str:
    size = getattr(result, "shape", len(result) if isinstance(result, list) else "")
    return f"{type(result).__name__} {getattr(result, 'summary', size)}".strip()


def run_steps(
    steps: Mapping[str, Step], files: Mapping[str, str | Sequence[str]], output: Path, threads: int = 1
) -> None:
    """The last step either writes `output` or returns what is to be cached there."""
    results: dict[str, Any] = {"threads": threads, "output": output}
    for name, paths in files.items():
        log.info("Reading %s from %s", name, paths)
        single = isinstance(paths, str)
        results[name] = cache.load(Path(str(paths))) if single else [cache.load(Path(path)) for path in paths]
    for name, step in steps.items():
        log.info(
            "Calling %s of %s with %s", step["function"], step["module"], step["values"] or "no settings"
        )
        start = time.perf_counter()
        function = names_in(step["module"])[step["function"]]
        results[name] = function(**step["values"], **{key: results[key] for key in step["inputs"]})
        if results[name] is not None:
            log.info("Got %s in %.2f s: %s", name, time.perf_counter() - start, _described(results[name]))
    if "output" not in step["inputs"]:
        cache.save(results[name], output)
    log.info("Wrote %s", output)
