"""A corpus of articles."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Articles:
    table: pd.DataFrame  # It has the columns that `read_articles` returns.
    summary: dict[
        str, Any
    ]  # This goes into record.json. Its `partial` says whether this is only part of a wiki.
    files: list[Path] = field(default_factory=list)  # The corpus was read from these.
    scale: float = 1.0  # The experiments shrink with the scale of a simulated corpus.
