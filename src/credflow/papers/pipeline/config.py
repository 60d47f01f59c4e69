"""The workflow's settings: one typed model, checked before any job."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError, field_validator

from credflow.errors import InputError
from credflow.papers.credibility.corpora import PUBLIC
from credflow.papers.credibility.settings import CredibilitySettings
from credflow.papers.flaws.corpora import CORPORA as ARTICLE_CORPORA
from credflow.papers.flaws.settings import FlawSettings
from credflow.papers.pipeline.setting_types import Count, Number, OneOrMore, Whole

MAX_COMBINATIONS = 1000


class Settings(CredibilitySettings, FlawSettings):
    run: str
    seed: Whole
    scale: Annotated[Number, Field(ge=0.001, le=4)]
    control_draws: Annotated[Count, Field(ge=10, le=10_000)]
    data_dir: str
    sweep: dict[str, OneOrMore[Any]]
    sensitivity: dict[str, OneOrMore[Any]]

    @field_validator("run", mode="before")
    @classmethod
    def _folder_name(cls, run: Any) -> str:
        if type(run) not in (str, int) or not re.fullmatch(r"[A-Za-z0-9][\w.-]*", str(run)) or run == "cache":
            raise ValueError("should be a name of letters, digits, '_', '.' and '-', other than 'cache'")
        return str(run)

    @field_validator("data_dir")
    @classmethod
    def _download_folder(cls, data_dir: str) -> str:
        path = Path(data_dir).expanduser().resolve()
        if path.is_file() or not path.parent.is_dir():
            raise ValueError(f"{data_dir!r} is not a folder, nor a new one in a folder that exists")
        return str(path)

    # A corpus is given None for each setting that it is known to ignore, so that changing one reruns nothing.

    @property
    def claims_source(self) -> dict[str, Any]:
        """The arguments with which an experiment's one corpus of claims is read."""
        (source,) = self.claims
        values = {"source": source, "data_dir": self.data_dir, "scale": self.scale, "seed": self.seed}
        if source == "simulated":
            return values | {"data_dir": None}
        return values | {"scale": None, "seed": None} if source in PUBLIC or Path(source).is_dir() else values

    @property
    def articles_source(self) -> dict[str, Any]:
        """The arguments with which the articles are read."""
        values = self.model_dump(include={"data_dir", "scale", "seed", "tagged_per_flaw", "untagged"})
        if self.articles == ["simulated"]:
            return values | dict.fromkeys(["data_dir", "tagged_per_flaw", "untagged"])
        is_data = self.articles == ["dang-ignat"] or not ARTICLE_CORPORA.file(self.articles[0])
        return values | {"scale": None} if is_data else values


def check_settings(values: Mapping[str, Any], where: str = "config") -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            guesses = get_close_matches(key, Settings.model_fields, n=1)
            cause = "unknown key" + "".join(f"; did you mean {guess}?" for guess in guesses)
        else:
            cause = f"{problem['msg'].removeprefix('Value error, ')} (got {problem['input']!r})"
        raise InputError(f"{where}: {key}: {cause}") from None


def _swept(values: Mapping[str, Any], name: str) -> dict[str, list[Any]]:
    swept = getattr(check_settings(values), name)
    for key in {"run", "sweep", "sensitivity"} & set(swept):
        raise InputError(f"config: {name}: {key} cannot be swept")
    return swept


def sweep_combinations(values: Mapping[str, Any]) -> list[Settings]:
    """Return the checked settings of every combination of the values in `sweep`."""
    swept = _swept(values, "sweep")
    count = prod(map(len, swept.values()))
    if count > MAX_COMBINATIONS:
        raise InputError(f"config: sweep: {count:,} combinations, where the limit is {MAX_COMBINATIONS:,}")
    choices = product(*swept.values()) if swept else []
    return [
        check_settings({**values, **dict(zip(swept, choice, strict=True))}, "config: sweep")
        for choice in choices
    ]


def sensitivity_choices(values: Mapping[str, Any]) -> list[tuple[str, Settings]]:
    """Return the checked settings with one value of `sensitivity` at a time, each with the name that it sets."""
    main = check_settings(values)
    choices = [
        (name, check_settings({**values, name: value}, "config: sensitivity"))
        for name, options in _swept(values, "sensitivity").items()
        for value in options
    ]
    return [(name, settings) for name, settings in choices if settings != main]


def changed_settings(settings: Settings, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Return what a reader needs to repeat the run. The article is shared, so this names no folder or address."""

    def without_place(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: without_place(item) for name, item in value.items()}
        if isinstance(value, list):
            return list(map(without_place, value))
        is_path = isinstance(value, str) and "/" in value
        return f".../{value.partition('?')[0].rpartition('/')[2]}" if is_path else value

    values = settings.model_dump(mode="json")
    default = check_settings({**defaults, "data_dir": settings.data_dir, "sweep": settings.sweep})
    return {
        name: without_place(values[name])
        for name in defaults
        if getattr(settings, name) != getattr(default, name)
    }
