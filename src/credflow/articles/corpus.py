"""Turn dumps into an article table.

The first scan reads every page's tags and links. The second reads only the articles that were then drawn, and
those that use one of the dump's own redirects to a tag.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from credflow.articles.dumps.batches import PART_SHIFT, OnPages
from credflow.articles.dumps.catalogue import Catalogue
from credflow.articles.dumps.scan import ScanFile, scan
from credflow.articles.dumps.sources import Part, Sources, find_parts
from credflow.articles.groups import find_groups
from credflow.articles.schema import ALL_FEATURES, FLAWS
from credflow.articles.templates import Templates
from credflow.errors import InputError

# In a whole wiki most links lead to an article. Below this share, most linking pages are missing too.
MIN_RESOLVED_LINK_SHARE = 0.5

OnPass = Callable[[str, int | None], OnPages | None]
"""A callback that gets each pass's name and number of pages, if known. It may return a callback for progress."""


def draw(catalogue: Catalogue, pools: Sequence[tuple[np.ndarray, int]], seed: int) -> np.ndarray:
    """Draw from each (mask, size) pool by a hash of the ids and the seed, and return a mask of all drawn."""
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
    """Return the wiki's templates, and the positions of the pages that must be scanned again with them."""
    templates = catalogue.templates(asked)
    needed = catalogue.misread(Templates(asked), templates)
    if sample:
        # The final sample lies among the misread articles and a sample of the rest, whatever their tags turn out to be.
        needed |= sample.draw(catalogue, ~needed)
    return templates, catalogue.positions[needed]


def scan_again(
    parts: dict[int, Part], file: ScanFile, templates: Templates, positions: np.ndarray, **options: Any
) -> None:
    """Measure the pages at these positions. A part that has none is not opened."""
    needed = set(np.unique(positions >> PART_SHIFT).tolist())
    parts = {number: part for number, part in parts.items() if number in needed}
    scan(parts, file, templates, measure=True, only=positions, **options)


@contextmanager
def scan_corpus(
    sources: Sources,
    scratch: str | Path | None = None,
    *,
    asked: Sequence[str] = (),
    sample: Sample | None = None,
    workers: int = 1,
    on_pass: OnPass = lambda name, pages: None,
) -> Iterator[tuple[Catalogue, Templates]]:
    """Scan the sources, and measure the sample or, without one, every article.

    The scans are nameless files in the folder `scratch`, which the system frees even if the process is killed.
    """
    parts = dict(enumerate(find_parts(sources)))
    with tempfile.TemporaryFile(dir=scratch) as first, tempfile.TemporaryFile(dir=scratch) as second:
        progress = on_pass("Reading articles", None)
        scan(parts, first, Templates(asked), measure=sample is None, workers=workers, on_pages=progress)
        catalogue = Catalogue([first])
        templates, positions = plan_second_scan(catalogue, asked, sample)
        if len(positions):
            progress = on_pass("Reading again with the wiki's own template names", catalogue.pages)
            del catalogue
            scan_again(parts, second, templates, positions, workers=workers, on_pages=progress)
            catalogue = Catalogue([first, second])
        yield catalogue, templates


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
    """Yield blocks of the chosen articles' numbers, with their "features" (ALL_FEATURES) and `columns`."""
    for numbers, block in catalogue.stream(["features", *columns], chosen):
        arrays = {name: _as_array(block[name]) for name in block.column_names}
        in_links = catalogue.links[0][numbers]
        arrays["features"] = np.insert(arrays["features"], ALL_FEATURES.index("in_links"), in_links, 1)
        yield numbers, arrays


def load_articles(catalogue: Catalogue, drawn: np.ndarray, columns: Sequence[str]) -> dict[str, np.ndarray]:
    """Return the "features", "title", "group" and `columns` of the drawn articles, in the corpus's order."""
    numbers, blocks = zip(*measured_blocks(catalogue, drawn, ["title", "signature", *columns]), strict=True)
    order = np.concatenate(numbers).argsort()
    arrays = {name: np.concatenate([block.pop(name) for block in blocks])[order] for name in list(blocks[0])}
    return arrays | {"group": find_groups(pd.Series(arrays["title"], dtype=str), arrays["signature"])}


def summarise(catalogue: Catalogue, measured: int, variants: Sequence[str] = ()) -> dict[str, Any]:
    flaws = {flaw: catalogue.tagged(flaw, variants) for flaw in FLAWS}
    resolved_share = catalogue.links[1]
    return {
        "pages": catalogue.pages,
        "skipped": catalogue.skipped,
        "other_files": catalogue.other_files(),
        "language": catalogue.language,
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
    features = pd.DataFrame(arrays["features"], columns=ALL_FEATURES)
    return table.join(features), summarise(catalogue, len(table))


def read_articles(
    sources: Sources, *, tagged_per_flaw: int, untagged: int, seed: int = 0, workers: int = 1
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return an article table (see `schema`) drawn from dumps or folders, and a summary of the whole corpus.

    An article drawn for one flaw keeps its other flaws, so a flaw can have more than `tagged_per_flaw` rows.
    The result does not depend on `workers`.
    """
    sample = Sample(tagged_per_flaw, untagged, seed)
    with scan_corpus(sources, sample=sample, workers=workers) as (catalogue, _):
        return sample_table(catalogue, sample)
