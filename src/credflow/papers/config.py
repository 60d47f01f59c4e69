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
from credflow.papers.credibility.settings import CredibilitySettings
from credflow.papers.flaws.settings import FlawSettings
from credflow.papers.setting_types import Count, Number, OneOrMore, Whole

PUBLIC_CLAIMS = ("book", "weather", "snopes", "healthboards")
MAX_COMBINATIONS = 1000


def _is_address(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def corpus_name(source: str) -> str:
    """A name that is safe in a path, a spreadsheet and a command."""
    named = source in ("simulated", "dang-ignat", *PUBLIC_CLAIMS)
    name = re.sub(r"[^A-Za-z0-9.-]+", "_", Path(source).name).strip("._-") or "own"
    return f"own_{name}" if not named and name in ("simulated", "dang-ignat", *PUBLIC_CLAIMS) else name


def _existing(source: str) -> str:
    path = Path(source).expanduser()
    if not source or not path.exists():
        raise ValueError(f"{source!r} is neither a known corpus nor a path that exists")
    return str(path.resolve())


class Settings(CredibilitySettings, FlawSettings):
    run: str
    seed: Whole
    scale: Annotated[Number, Field(ge=0.001, le=4)]
    claims: OneOrMore[str]
    articles: OneOrMore[str]
    data_dir: str
    comparison_folds: Annotated[Count, Field(ge=2)]
    comparison_repeats: Count
    sweep: dict[str, OneOrMore[Any]]

    @field_validator("run", mode="before")
    @classmethod
    def _folder_name(cls, run: Any) -> str:
        if type(run) not in (str, int) or not re.fullmatch(r"[A-Za-z0-9][\w.-]*", str(run)) or run == "cache":
            raise ValueError("should be a name of letters, digits, '_', '.' and '-', other than 'cache'")
        return str(run)

    @field_validator("claims")
    @classmethod
    def _claim_corpora(cls, claims: list[str]) -> list[str]:
        sources = [name if name in ("simulated", *PUBLIC_CLAIMS) else _existing(name) for name in claims]
        if any(Path(source).is_absolute() and not Path(source).is_dir() for source in sources):
            raise ValueError("a path should be a folder that holds a mentions table and a labels table")
        if len(set(map(corpus_name, sources))) < len(sources):
            raise ValueError("two corpora have one name, and would share an output folder")
        return sources

    @field_validator("articles")
    @classmethod
    def _article_sources(cls, articles: list[str]) -> list[str]:
        if {"simulated", "dang-ignat"} & set(articles):
            if len(articles) > 1:
                raise ValueError("simulated and dang-ignat cannot be mixed with other sources")
            return articles
        return [source if _is_address(source) else _existing(source) for source in articles]

    @field_validator("data_dir")
    @classmethod
    def _download_folder(cls, data_dir: str) -> str:
        path = Path(data_dir).expanduser().resolve()
        if path.is_file() or not path.parent.is_dir():
            raise ValueError(f"{data_dir!r} is not a folder, nor a new one in a folder that exists")
        return str(path)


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


def sweep_combinations(values: Mapping[str, Any]) -> list[Settings]:
    """The checked settings of every combination in `sweep`."""
    swept = check_settings(values).sweep
    for key in {"run", "sweep"} & set(swept):
        raise InputError(f"config: sweep: {key} cannot be swept")
    count = prod(map(len, swept.values()))
    if count > MAX_COMBINATIONS:
        raise InputError(f"config: sweep: {count:,} combinations, where the limit is {MAX_COMBINATIONS:,}")
    choices = product(*swept.values()) if swept else []
    return [
        check_settings({**values, **dict(zip(swept, choice, strict=True))}, "config: sweep")
        for choice in choices
    ]
