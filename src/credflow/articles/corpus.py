"""Turn dumps into an article table.

A first scan reads every page's tags and links. A second reads only what the first could not know that it
needed: the articles drawn, and those that use one of the dump's own redirects to a tag.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from credflow.articles.dumps.batches import PART_SHIFT, OnPages
from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.scan import scan
from credflow.articles.dumps.sources import Part, Sources, find_parts
from credflow.articles.groups import find_groups
from credflow.articles.schema import ALL_FEATURES, FLAWS
from credflow.articles.templates import Templates
from credflow.errors import InputError

# In a whole wiki most links lead to an article. Below this share, most linking pages are missing too.
MIN_RESOLVED_LINK_SHARE = 0.5

OnPass = Callable[[str, int | None], OnPages | None]
"""Told each pass's name and its number of pages, if known. It may return a function to tell of progress."""


def draw(catalogue: Catalogue, pools: Sequence[tuple[np.ndarray, int]], seed: int) -> np.ndarray:
    """Mark up to so many articles of each marked pool, by a hash of their ids and the seed."""
    salt = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    order = pd.util.hash_array(catalogue.id_keys ^ salt).argsort()
    drawn = np.zeros(len(catalogue), bool)
    for members, size in pools:
        drawn[order[members[order]][:size]] = True
    return drawn


@dataclass(frozen=True)
class Sample:
    """The sizes and the seed of an article table."""

    tagged_per_flaw: int
    untagged: int
    seed: int

    def draw(self, catalogue: Catalogue, among: np.ndarray | bool = True) -> np.ndarray:
        pools = [(catalogue.tagged(flaw) & among, self.tagged_per_flaw) for flaw in FLAWS]
        return draw(catalogue, [*pools, (catalogue.untagged & among, self.untagged)], self.seed)


def plan_second_scan(
    catalogue: Catalogue, asked: Sequence[str] = (), sample: Sample | None = None
) -> tuple[Templates, np.ndarray]:
    """The wiki's templates, and the positions of the pages to scan with them."""
    templates = catalogue.templates(asked)
    needed = catalogue.misread(Templates(asked), templates)
    if sample:
        # Whatever tags the misread articles turn out to have, the sample lies among them and these.
        needed |= sample.draw(catalogue, ~needed)
    return templates, catalogue.positions[needed]


def scan_again(
    parts: dict[int, Part], path: Path, templates: Templates, positions: np.ndarray, **options: Any
) -> None:
    """Measure the pages at these positions. A part that has none is not opened."""
    needed = set(np.unique(positions >> PART_SHIFT).tolist())
    parts = {number: part for number, part in parts.items() if number in needed}
    scan(parts, path, templates, measure=True, only=positions, **options)


def scan_corpus(
    sources: Sources,
    folder: Path,
    *,
    asked: Sequence[str] = (),
    sample: Sample | None = None,
    workers: int = 1,
    on_pass: OnPass = lambda name, pages: None,
) -> tuple[Catalogue, Templates]:
    """Scan into `folder`, and measure the sample or, without one, every article."""
    parts, scans = dict(enumerate(find_parts(sources))), [folder / "1.parquet", folder / "2.parquet"]
    progress = on_pass("Reading articles", None)
    scan(parts, scans[0], Templates(asked), measure=sample is None, workers=workers, on_pages=progress)
    catalogue = Catalogue(scans[:1])
    templates, positions = plan_second_scan(catalogue, asked, sample)
    if len(positions):
        progress = on_pass("Reading again with the wiki's own template names", catalogue.pages)
        del catalogue
        scan_again(parts, scans[1], templates, positions, workers=workers, on_pages=progress)
        catalogue = Catalogue(scans)
    return catalogue, templates


def _as_array(column: pa.ChunkedArray) -> np.ndarray:
    values = column.combine_chunks()
    if pa.types.is_list(values.type):
        return values.flatten().to_numpy().reshape(len(values), -1)
    if pa.types.is_binary(values.type):
        return np.frombuffer(b"".join(values.to_pylist()), np.uint8).reshape(len(values), -1)
    return values.to_numpy(zero_copy_only=False)


def measured_blocks(
    catalogue: Catalogue, chosen: np.ndarray | None, columns: Sequence[str]
) -> Iterator[tuple[np.ndarray, dict[str, np.ndarray]]]:
    """Block by block: the numbers of the marked articles, and their "features" (ALL_FEATURES) and `columns`."""
    for numbers, block in catalogue.stream(["features", *columns], chosen):
        arrays = {name: _as_array(block[name]) for name in block.column_names}
        in_links = catalogue.links[0][numbers]
        arrays["features"] = np.insert(arrays["features"], ALL_FEATURES.index("in_links"), in_links, 1)
        yield numbers, arrays


def load_articles(catalogue: Catalogue, drawn: np.ndarray, columns: Sequence[str]) -> dict[str, np.ndarray]:
    """The "features", "title", "group" and `columns` of the marked articles, in their order."""
    numbers, blocks = zip(*measured_blocks(catalogue, drawn, ["title", "signature", *columns]), strict=True)
    order = np.concatenate(numbers).argsort()
    arrays = {name: np.concatenate([block.pop(name) for block in blocks])[order] for name in list(blocks[0])}
    return arrays | {"group": find_groups(pd.Series(arrays["title"], dtype=str), arrays["signature"])}


def summarise(catalogue: Catalogue, measured: int) -> dict[str, Any]:
    flaws = {flaw: catalogue.tagged(flaw) for flaw in FLAWS}
    resolved_share = catalogue.links[1]
    return {
        "pages": catalogue.pages,
        "skipped": catalogue.skipped,
        "other_files": catalogue.other_files(),
        "language": catalogue.languages[0],
        "articles": len(catalogue),
        "tagged": {flaw: int(members.sum()) for flaw, members in flaws.items()},
        "untagged": int(catalogue.untagged.sum()),
        "other_banner_only": int((~catalogue.untagged & ~np.any(list(flaws.values()), axis=0)).sum()),
        "measured": measured,
        "resolved_link_share": round(resolved_share, 4),
        "partial": resolved_share < MIN_RESOLVED_LINK_SHARE,
    }


def sample_table(catalogue: Catalogue, sample: Sample) -> tuple[pd.DataFrame, dict[str, Any]]:
    drawn = sample.draw(catalogue)
    if not drawn.any():
        raise InputError("no article was drawn: none is untagged or has one of the ten flaws' tags")
    arrays = load_articles(catalogue, drawn, ["id"])
    labels = {"untagged": catalogue.untagged[drawn]} | {flaw: catalogue.tagged(flaw)[drawn] for flaw in FLAWS}
    table = pd.DataFrame({name: arrays[name] for name in ("id", "title", "group")} | labels)
    return table.join(pd.DataFrame(arrays["features"], columns=ALL_FEATURES)), summarise(
        catalogue, len(table)
    )


def read_articles(
    sources: Sources, *, tagged_per_flaw: int, untagged: int, seed: int = 0, workers: int = 1
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """An article table (see `schema`) drawn from dumps or folders, and a summary of the whole corpus.

    An article drawn for one flaw keeps its other flaws, so a flaw can have more than `tagged_per_flaw` rows.
    The result does not depend on `workers`.
    """
    sample = Sample(tagged_per_flaw, untagged, seed)
    with tempfile.TemporaryDirectory(prefix="credflow-") as folder:
        return sample_table(scan_corpus(sources, Path(folder), sample=sample, workers=workers)[0], sample)
