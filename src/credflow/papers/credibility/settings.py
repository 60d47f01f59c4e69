"""The credibility paper's settings."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from credflow.papers.credibility.corpora import CORPORA
from credflow.papers.credibility.methods import METHODS
from credflow.papers.pipeline.setting_types import Count, Number, OneOrMore, SettingsBlock, Share, Whole


class CredibilitySettings(SettingsBlock):
    claims: OneOrMore[str]
    methods: OneOrMore[str]
    taus: OneOrMore[Share]
    curve_taus: OneOrMore[Share]
    focus_tau: Share
    draws: Annotated[Count, Field(ge=2, le=10_000)]
    consistency: Literal["prose", "first_case"]
    votes: Literal["both", "neither"]
    strengths: OneOrMore[Annotated[Number, Field(ge=0, le=1000)]]
    grid_points: Annotated[Count, Field(ge=16)]
    burn_in: Whole
    sweeps: Count
    sample_size: Count
    sampling: Literal["random", "guided", "importance"]
    max_estimates: Count
    mira_labels: Count
    budget: Count
    other_budgets: OneOrMore[Count]
    other_draws: Count
    confidence: Share

    @field_validator("claims")
    @classmethod
    def _known_corpora(cls, claims: list[str]) -> list[str]:
        sources = [CORPORA.checked(source, data=True) for source in claims]
        if not all(CORPORA.file(source) or Path(source).is_dir() for source in sources):
            raise ValueError("a path should be a folder that holds a mentions table and a labels table")
        if len(set(map(CORPORA.short_name, sources))) < len(sources):
            raise ValueError("two corpora have one name, and would share an output folder")
        return sources

    @field_validator("methods")
    @classmethod
    def _known_methods(cls, methods: list[str]) -> list[str]:
        if not {"paper_search", "mira"} <= set(methods):
            raise ValueError("should include paper_search and mira, which the paper's claims are about")
        return list(dict.fromkeys(map(METHODS.checked, methods)))

    @field_validator("strengths")
    @classmethod
    def _rising(cls, strengths: list[float]) -> list[float]:
        return sorted(set(strengths))

    @property
    def thresholds(self) -> list[float]:
        return sorted({*self.taus, *self.curve_taus, self.focus_tau})

    @property
    def budgets(self) -> list[int]:
        return sorted({self.budget, *self.other_budgets})

    @property
    def baseline_sampling(self) -> str:
        """How MIRA samples. It has no marginals to guide it, so its random samples serve for both."""
        return "random" if self.sampling == "guided" else self.sampling

    @property
    def grid_methods(self) -> list[str]:
        """The methods that have no rule of their own: the paper's search, and any of the user's."""
        return [method for method in self.methods if method not in ("mira", "certified")]

    @property
    def our_methods(self) -> list[str]:
        return [method for method in self.methods if method == "certified"]
