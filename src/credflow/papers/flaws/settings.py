"""The flaw paper's settings."""

from typing import Annotated

from pydantic import Field, field_validator

from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.design import TRAINING_SETS
from credflow.papers.flaws.stages import CORPORA, METHODS
from credflow.papers.setting_types import Count, OneOrMore, SettingsBlock


class FlawSettings(SettingsBlock):
    articles: OneOrMore[str]
    tagged_per_flaw: Count
    untagged: Count
    training_positives: Annotated[Count, Field(ge=5)]
    outer_folds: Annotated[Count, Field(ge=3, le=20)]
    tuning_sets: OneOrMore[str]
    tuning_strategies: OneOrMore[Annotated[Count, Field(le=len(STRATEGIES))]]
    full_grid: bool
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
        if len(sources) > 1 and (whole := next(filter(CORPORA.find, sources), None)):
            raise ValueError(f"{whole} cannot be mixed with other sources")
        return sources

    @field_validator("learners")
    @classmethod
    def _known_learners(cls, learners: list[str]) -> list[str]:
        """The paper's comes first, since gains are measured from it."""
        if "two_stage" not in learners:
            raise ValueError("should include two_stage, which the others are compared with")
        return list(dict.fromkeys(["two_stage", *map(METHODS.checked, learners)]))

    @field_validator("tuning_sets")
    @classmethod
    def _known_sets(cls, names: list[str]) -> list[str]:
        if not set(names) <= set(TRAINING_SETS):
            raise ValueError("should be names from U1.0 to U10.3")
        return [name for name in TRAINING_SETS if name in names]

    @field_validator("tuning_strategies")
    @classmethod
    def _each_once(cls, strategies: list[int]) -> list[int]:
        return sorted(set(strategies))

    @property
    def dumps(self) -> list[str]:
        """What is scanned by a job each: a dump, an address, or a folder for whatever else it holds."""
        from credflow.articles.sources import list_dumps  # the other corpora need no XML parser

        found = (
            [source] if source.startswith(("http://", "https://")) else list_dumps(source)
            for source in self.articles
        )
        return list(dict.fromkeys(str(dump) for dumps in found for dump in dumps))

    @property
    def tested_sets(self) -> list[str]:
        return list(TRAINING_SETS)

    @property
    def tuned_sets(self) -> list[str]:
        return list(TRAINING_SETS) if self.full_grid else self.tuning_sets

    @property
    def tuned_strategies(self) -> list[int]:
        return list(STRATEGIES) if self.full_grid else self.tuning_strategies
