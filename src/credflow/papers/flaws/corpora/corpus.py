"""A corpus of articles."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Articles:
    table: pd.DataFrame  # as `read_articles` returns it
    summary: dict[str, Any]  # for record.json; `partial` says whether this is only part of a wiki
    files: list[Path] = field(default_factory=list)  # what it was read from
    scale: float = 1.0  # of a simulated corpus. The experiments shrink with it.
