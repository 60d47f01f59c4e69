"""The credibility paper's settings."""

from typing import Annotated, Literal

from pydantic import Field

from credflow.papers.setting_types import Count, Number, OneOrMore, SettingsBlock, Share, Whole


class CredibilitySettings(SettingsBlock):
    taus: OneOrMore[Share]
    curve_taus: OneOrMore[Share]
    focus_tau: Share
    draws: Annotated[Count, Field(ge=2, le=10_000)]
    consistency: Literal["prose", "first_case"]
    strengths: OneOrMore[Annotated[Number, Field(ge=0, le=1000)]]
    grid_points: Annotated[Count, Field(ge=16)]
    burn_in: Whole
    sweeps: Count
    sample_size: Count
    max_estimates: Count
    mira_labels: Count
    budget: Count
    other_budgets: OneOrMore[Count]
    confidence: Share

    @property
    def thresholds(self) -> list[float]:
        return sorted({*self.taus, *self.curve_taus, self.focus_tau})
