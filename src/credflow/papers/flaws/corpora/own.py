"""A user's own corpus: dumps by path or address, or folders.

Each file is scanned by a job of its own, so that a cluster spreads them and a killed run loses only the files
under way. The steps are those of `credflow.articles.corpus.read_articles`, and so is the table.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from credflow.articles.corpus import Sample, plan_second_scan, sample_table, scan_again
from credflow.articles.dumps.batches import PART_SHIFT
from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.scan import scan
from credflow.articles.dumps.sources import Part, find_parts
from credflow.articles.templates import Templates
from credflow.downloads import fetch
from credflow.papers.flaws.corpora.corpus import Articles
from credflow.papers.pipeline import cache

DESCRIPTION = "The user's own articles."


@dataclass(frozen=True)
class ScanPlan:
    templates: Templates
    positions: dict[str, np.ndarray]  # For each dump, these are the pages to measure.


def _local(source: str, data_dir: str) -> Path:
    if Path(source).is_absolute():
        return Path(source)
    # Two addresses can end in one file name.
    folder = hashlib.sha256(source.encode()).hexdigest()[:12]
    return fetch(source, Path(data_dir) / "wikipedia" / "dumps" / folder / Path(urlsplit(source).path).name)


def _as_only_part(dump: str, data_dir: str) -> dict[int, Part]:
    """Return the source as part 0, so that its scan does not depend on the other sources.

    Of a folder, only the last part (its wikitext files) is taken, since its dumps have jobs of their own.
    """
    return {0: find_parts(_local(dump, data_dir))[-1]}


def scan_dump(dump: str, data_dir: str, threads: int, output: Path) -> None:
    scan(_as_only_part(dump, data_dir), output, Templates(), measure=False, workers=threads)
    cache.seal(output)


def plan_rescans(
    scans: list[Path], dumps: list[str], tagged_per_flaw: int, untagged: int, seed: int
) -> ScanPlan:
    catalogue = Catalogue(scans, range(len(scans)))
    templates, positions = plan_second_scan(catalogue, sample=Sample(tagged_per_flaw, untagged, seed))
    numbers, places = np.divmod(positions, 1 << PART_SHIFT)
    return ScanPlan(templates, {dump: places[numbers == number] for number, dump in enumerate(dumps)})


def rescan_dump(dump: str, scan_plan: ScanPlan, data_dir: str, threads: int, output: Path) -> None:
    scan_again(
        _as_only_part(dump, data_dir), output, scan_plan.templates, scan_plan.positions[dump], workers=threads
    )
    cache.seal(output)


def read(
    sources: list[str],
    scans: list[Path],
    rescans: list[Path],
    data_dir: str,
    tagged_per_flaw: int,
    untagged: int,
    seed: int,
) -> Articles:
    catalogue = Catalogue([*scans, *rescans], 2 * list(range(len(scans))))
    table, summary = sample_table(catalogue, Sample(tagged_per_flaw, untagged, seed))
    return Articles(table, summary, [_local(source, data_dir) for source in sources])
