"""The flaw paper's settings."""

from credflow.setting_types import Count, SettingsBlock


class FlawSettings(SettingsBlock):
    tagged_per_flaw: Count
    untagged: Count
