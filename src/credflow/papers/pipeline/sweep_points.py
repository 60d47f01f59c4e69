"""Which experiments of a sweep have to be run: those that its settings change."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from credflow.papers.pipeline.cache_paths import CachePaths
from credflow.papers.pipeline.config import Settings
from credflow.papers.pipeline.experiments import CORPUS_SETTINGS, Experiment


class Point(NamedTuple):
    experiment: Experiment
    shown: dict[str, str]  # the values of the swept settings that affect it


def as_text(value: Any) -> str:
    """Write a setting's value for a table. A path is cut to its file name, since results are shared."""
    if isinstance(value, list):
        return " ".join(map(as_text, value))
    if isinstance(value, str):
        return Path(value).name.removesuffix(".py").lstrip("=+-@")
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def sweep_points(experiments: Sequence[Experiment], main: Settings, cache: CachePaths) -> list[Point]:
    """Keep one experiment for each distinct set of verdicts, on the corpora that a swept setting affects."""

    def key(one: Experiment) -> str:
        return next(iter(cache.keys(f"{one.paper}_verdicts", one)))

    def affects(name: str, one: Experiment) -> bool:
        reset = one.settings.model_copy(update={name: getattr(main, name)})
        return name == CORPUS_SETTINGS[one.paper] or key(replace(one, settings=reset)) != key(one)

    affecting = {
        (one.paper, one.corpus, name) for one in experiments for name in one.varied if affects(name, one)
    }
    points: dict[str, Point] = {}
    for one in experiments:
        shown = {
            name: one.corpus if name == CORPUS_SETTINGS[one.paper] else as_text(getattr(one.settings, name))
            for name in one.varied
            if (one.paper, one.corpus, name) in affecting
        }
        if shown:
            points.setdefault(key(one), Point(one, shown))
    return list(points.values())
