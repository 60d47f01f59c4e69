"""A user's own corpus: dumps by path or address, or folders."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

from credflow.articles.corpus import read_articles
from credflow.downloads import fetch
from credflow.papers.flaws.corpora.corpus import Articles


def _local(source: str, data_dir: Path) -> Path:
    if Path(source).is_absolute():
        return Path(source)
    # Two addresses can end in one file name.
    folder = hashlib.sha256(source.encode()).hexdigest()[:12]
    return fetch(source, data_dir / "wikipedia" / "dumps" / folder / Path(urlsplit(source).path).name)


def read(
    sources: list[str], data_dir: str, tagged_per_flaw: int, untagged: int, seed: int, threads: int
) -> Articles:
    files = [_local(source, Path(data_dir)) for source in sources]
    table, summary = read_articles(
        files, tagged_per_flaw=tagged_per_flaw, untagged=untagged, seed=seed, workers=threads
    )
    return Articles(table, summary, files)
