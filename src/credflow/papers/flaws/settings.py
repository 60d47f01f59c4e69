"""The flaw paper's settings."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.corpora import CORPORA
from credflow.papers.flaws.experiment.design import KERNELS, TRAINING_SETS
from credflow.papers.flaws.methods import METHODS
from credflow.papers.pipeline.setting_types import Count, Number, OneOrMore, SettingsBlock

LONGEST_GRID_AXIS = 40
_KNOWN: dict[str, dict] = {"kernels": KERNELS, "tuning_sets": TRAINING_SETS, "tuning_strategies": STRATEGIES}


def _power_of_two(value: Any) -> Any:
    """Read a power of two that is written as on the slides, such as 2^-15."""
    power = re.fullmatch(r"\s*2\s*(?:\^|\*\*)\s*([-+]?\d{1,3}(?:\.\d+)?)\s*", str(value))
    return 2.0 ** float(power[1]) if power else value


def _slug(name: Any) -> Any:
    return re.sub(r"[\s-]+", "_", name.strip().lower()) if isinstance(name, str) else name


GridValue = Annotated[Number, Field(ge=1e-9, le=1e9), BeforeValidator(_power_of_two)]
Name = Annotated[str, BeforeValidator(_slug)]


class FlawSettings(SettingsBlock):
    articles: OneOrMore[str]
    tagged_per_flaw: Count
    untagged: Count
    flaws: OneOrMore[Name]
    training_positives: Annotated[Count, Field(ge=5)]
    untagged_ratio: Annotated[Count, Field(le=20)]
    test_positives: Annotated[Count, Field(ge=5, le=5000)]
    outer_folds: Annotated[Count, Field(ge=3, le=20)]
    kernels: OneOrMore[Name]
    scaling: Literal["log_minmax", "minmax", "log_standard"]
    gamma_by: Literal["recall", "f1", "slides"]
    gammas: OneOrMore[GridValue]
    costs: OneOrMore[GridValue]
    tuning_sets: OneOrMore[str]
    tuning_strategies: OneOrMore[Count]
    full_grid: bool
    flaws_per_job: Count
    learners: OneOrMore[str]
    comparison_folds: Annotated[Count, Field(ge=2)]
    comparison_repeats: Count

    @field_validator("articles")
    @classmethod
    def _known_sources(cls, articles: list[str]) -> list[str]:
        sources = [
            source if source.startswith(("http://", "https://")) else CORPORA.checked(source, data=True)
            for source in articles
        ]
        if len(sources) > 1 and (whole := next(filter(CORPORA.file, sources), None)):
            raise ValueError(f"{whole} cannot be mixed with other sources")
        return sources

    @field_validator("learners")
    @classmethod
    def _known_learners(cls, learners: list[str]) -> list[str]:
        """Put the paper's learner first, since the others' gains are measured against it."""
        if "two_stage" not in learners:
            raise ValueError("should include two_stage, which the others are compared with")
        return list(dict.fromkeys(["two_stage", *map(METHODS.checked, learners)]))

    @field_validator("flaws")
    @classmethod
    def _known_flaws(cls, names: list[str]) -> list[str]:
        if not set(names) <= {*FLAWS, "all"}:
            raise ValueError(f"should be all, or some of {', '.join(FLAWS)}")
        return [flaw for flaw in FLAWS if flaw in names or "all" in names]

    @field_validator("kernels", "tuning_sets", "tuning_strategies")
    @classmethod
    def _known_and_in_order(cls, values: list[Any], field: ValidationInfo) -> list[Any]:
        known = _KNOWN[str(field.field_name)]
        if not set(values) <= set(known):
            raise ValueError(f"should be some of {', '.join(map(str, known))}")
        return [value for value in known if value in values]

    @field_validator("gammas", "costs")
    @classmethod
    def _rising_grid_axis(cls, values: list[float]) -> list[float]:
        if len(set(values)) > LONGEST_GRID_AXIS:
            raise ValueError(f"should have at most {LONGEST_GRID_AXIS} values")
        return sorted(set(values))

    @property
    def dumps(self) -> list[str]:
        """List the sources that get a scanning job each: dumps, addresses, and folders for their other files."""
        if CORPORA.file(self.articles[0]):
            return []
        from credflow.articles.dumps.sources import list_dumps  # The other corpora need no XML parser.

        found = (
            [source] if source.startswith(("http://", "https://")) else list_dumps(source)
            for source in self.articles
        )
        return list(dict.fromkeys(str(dump) for dumps in found for dump in dumps))

    @property
    def rbf_jobs(self) -> list[list[str]]:
        """List the flaws of each job that tunes or fits RBF models."""
        starts = range(0, len(self.flaws), self.flaws_per_job) if "rbf" in self.kernels else []
        return [self.flaws[start : start + self.flaws_per_job] for start in starts]

    @property
    def linear_flaws(self) -> list[str]:
        return self.flaws if "linear" in self.kernels else []

    @property
    def tuned_sets(self) -> list[str]:
        return list(TRAINING_SETS) if self.full_grid else self.tuning_sets

    @property
    def tuned_strategies(self) -> list[int]:
        return list(STRATEGIES) if self.full_grid else self.tuning_strategies
