"""From the value of the `articles` setting to an article table."""

import hashlib
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from credflow.downloads import fetch
from credflow.papers.flaws.corpora.simulate import simulate_articles


def _local(source: str, data_dir: Path) -> Path:
    if Path(source).is_absolute():
        return Path(source)
    # Two addresses can end in one file name.
    folder = hashlib.sha256(source.encode()).hexdigest()[:12]
    return fetch(source, data_dir / "wikipedia" / "dumps" / folder / Path(urlsplit(source).path).name)


def load_articles(
    articles: list[str], seed: int, workers: int, scale: float = 1.0, data_dir: str = "data", **limits: int
) -> tuple[pd.DataFrame, dict[str, Any], list[Path]]:
    """The table, a summary of the corpus, and the files read. Sources are absolute paths or addresses."""
    if articles == ["simulated"]:
        table = simulate_articles(scale, seed)
        return table, {"articles": len(table), "partial": False}, []
    # The simulator needs none of the parser's imports.
    from credflow.articles.corpus import read_articles
    from credflow.papers.flaws.corpora.public import dang_ignat_sources

    if articles == ["dang-ignat"]:
        sources = list(dang_ignat_sources(Path(data_dir)))
    else:
        sources = [_local(source, Path(data_dir)) for source in articles]
    return *read_articles(sources, **limits, seed=seed, workers=workers), sources
