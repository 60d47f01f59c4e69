"""The kinds of value that settings take. Snakemake passes many as strings, which pydantic coerces."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


OneOrMore = Annotated[list[T], BeforeValidator(_as_list), Field(min_length=1)]
Whole = Annotated[int, BeforeValidator(_not_boolean), Field(ge=0)]
Count = Annotated[Whole, Field(ge=1)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Share = Annotated[Number, Field(gt=0, lt=1)]


class SettingsBlock(BaseModel):
    """Fields have no defaults here: config.yaml holds each one, once."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
