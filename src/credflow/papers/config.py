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
from credflow.papers.credibility.stages import CREDIBILITY
from credflow.papers.flaws.settings import FlawSettings
from credflow.papers.flaws.stages import FLAWS
from credflow.papers.setting_types import Count, Number, OneOrMore, Whole

PAPERS = (CREDIBILITY, FLAWS)
MAX_COMBINATIONS = 1000


class Settings(CredibilitySettings, FlawSettings):
    run: str
    seed: Whole
    scale: Annotated[Number, Field(ge=0.001, le=4)]
    control_draws: Annotated[Count, Field(ge=10, le=10_000)]
    data_dir: str
    sweep: dict[str, OneOrMore[Any]]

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
