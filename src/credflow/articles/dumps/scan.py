"""One pass over a corpus's parts, saved as a Parquet file with a row for each page.

Everything after it works on such files, so the parts can be scanned by separate jobs.
"""

import re
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from credflow.articles.dumps.batches import OnPages, map_bounded, read_batches
from credflow.articles.dumps.pages import Page
from credflow.articles.dumps.site import TEMPLATE
from credflow.articles.dumps.sources import MAX_PAGE_BYTES, Part
from credflow.articles.features.formulas import measure_pages
from credflow.articles.links import Target, text_keys, title_keys
from credflow.articles.tags import Tags, split_tags
from credflow.articles.templates import Templates
from credflow.articles.wikitext import Wikitext
from credflow.errors import InputError

# Within these limits and MAX_PAGE_BYTES, the work on a page is linear in its size.
MAX_SPANS = 100_000
MAX_NESTING = 100

SKIP_CAUSES = (
    *("other_namespace", "redirect", "disambiguation", "set_index", "not_wikitext", "empty", "too_large"),
    *("too_much_markup", "duplicate", "other_file"),
)
ARTICLE = -1
SCHEMA = pa.schema(
    {
        "position": pa.int64(),
        "skip": pa.int8(),  # An index into SKIP_CAUSES, or ARTICLE.
        "wiki": pa.uint32(),  # A hash of the host, or 0 if the source names none.
        "id_key": pa.uint64(),
        "title_key": pa.uint64(),
        "target_key": pa.uint64(),  # The key of a redirect's target.
        "saved": pa.int64(),
        "revision": pa.int64(),
        "id": pa.string(),
        "title": pa.string(),
        "template_target": pa.string(),  # The target, if the page is a redirect of a template.
        "site": pa.string(),
        "language": pa.string(),
        "has_banner": pa.bool_(),
        "banners": pa.string(),
        "tags": pa.list_(pa.string()),
        "templates": pa.list_(pa.binary()),
        "links": pa.list_(pa.uint64()),  # The keys of the linked titles.
        # The last three columns are the Measures. They are empty if the page was not measured.
        "features": pa.list_(pa.float64()),
        "signature": pa.list_(pa.int64()),
        "terms": pa.binary(),
    }
)
ScanFile = Path | IO[bytes]
_ROW_GROUP_BYTES = 16 << 20
_REDIRECT = re.compile(rb"\s*+#([^\s\[:]{4,40})\s*+:?\s*+\[\[([^\]|]{0,512})")


def _redirect_target(page: Page) -> bytes | None:
    if page.redirect:
        return page.redirect.encode()
    match = _REDIRECT.match(page.text)
    # Each language has a keyword of its own, which editors write in capitals.
    keyword = match[1].decode(errors="replace") if match else ""
    if match and (page.redirect is not None or keyword.isupper() or keyword.lower() == "redirect"):
        return match[2]
    return None if page.redirect is None else b""


def _read_article(page: Page, templates: Templates) -> tuple[Tags, set[bytes], Wikitext] | str:
    """Return the page's tags, its templates' names and its text without tags, or else the reason to skip it."""
    if len(page.text) > MAX_PAGE_BYTES:
        return "too_large"
    if not page.text or page.text.isspace():
        return "empty"
    parsed = Wikitext.parse(page.site.with_english_namespaces(page.text))
    if len(parsed.spans) > MAX_SPANS or (len(parsed.spans) > MAX_NESTING and parsed.nesting() > MAX_NESTING):
        return "too_much_markup"
    if page.title.endswith("(disambiguation)"):
        return "disambiguation"
    tags, untagged = split_tags(parsed, templates)
    return tags.skip or (tags, set(parsed.templates.values()), untagged)


def _lists(values: np.ndarray, lengths: np.ndarray) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.concatenate([[0], lengths.cumsum()]).astype(np.int32), values.ravel())


def _scan_batch(positions: list[int], pages: list[Page], templates: Templates, measure: bool) -> pa.Table:
    targets = [_redirect_target(page) for page in pages]
    outcomes = [
        "other_namespace"
        if page.namespace
        else page.skip or ("redirect" if target is not None else _read_article(page, templates))
        for page, target in zip(pages, targets, strict=True)
    ]
    articles = [None if isinstance(outcome, str) else outcome for outcome in outcomes]
    tags = [article[0] if article else Tags() for article in articles]
    links = [set(article[2].links[Target.ARTICLE].values()) if article else () for article in articles]
    is_measured = np.array([bool(article) and measure for article in articles])
    features, signatures, terms = measure_pages(
        (page.title, article[2]) for page, article in zip(pages, articles, strict=True) if article and measure
    )
    term_rows = iter(terms)
    columns = {
        "position": positions,
        "skip": [SKIP_CAUSES.index(outcome) if isinstance(outcome, str) else ARTICLE for outcome in outcomes],
        "wiki": [zlib.crc32(page.site.host.encode()) for page in pages],
        "id_key": text_keys([page.id for page in pages]),
        "title_key": title_keys([page.title.encode() for page in pages]),
        "target_key": title_keys([target or b"" for target in targets]),
        "saved": [page.saved for page in pages],
        "revision": [page.revision for page in pages],
        "id": [page.id for page in pages],
        "title": [page.title for page in pages],
        "template_target": [
            target.decode(errors="replace") if target and page.namespace == TEMPLATE else None
            for page, target in zip(pages, targets, strict=True)
        ],
        "site": [page.site.address for page in pages],
        "language": [page.site.language for page in pages],
        "has_banner": [bool(found.banners) for found in tags],
        "banners": ["; ".join(dict.fromkeys(found.banners)) for found in tags],
        "tags": [sorted(found.tags) for found in tags],
        "templates": [list(article[1]) if article else [] for article in articles],
        "links": _lists(title_keys(list(chain.from_iterable(links))), np.array(list(map(len, links)))),
        "features": _lists(features, is_measured * features.shape[1]),
        "signature": _lists(signatures, is_measured * signatures.shape[1]),
        "terms": [next(term_rows).tobytes() if measured else b"" for measured in is_measured],
    }
    return pa.table(columns, schema=SCHEMA)


def scan(
    parts: dict[int, Part],
    file: ScanFile,
    templates: Templates,
    *,
    measure: bool,
    only: np.ndarray | None = None,
    workers: int = 1,
    on_pages: OnPages | None = None,
) -> None:
    """Save a row for each page of the numbered parts, or for the pages at the sorted positions `only`."""

    def tasks() -> Iterator[tuple[list[int], list[Page], Templates, bool]]:
        for batch in read_batches(parts, workers, on_pages):
            positions = np.arange(batch.position, batch.position + len(batch.pages))
            if only is not None:
                positions = only[only.searchsorted(positions[0]) : only.searchsorted(positions[-1], "right")]
            if len(positions):
                pages = [batch.pages[place] for place in (positions - batch.position).tolist()]
                yield positions.tolist(), pages, templates, measure

    repetitive = ["site", "language", "banners", "tags.list.element", "templates.list.element"]
    try:
        with pq.ParquetWriter(
            file, SCHEMA, compression="zstd", use_dictionary=repetitive, write_statistics=False
        ) as writer:
            pending, size = [], 0
            for table in map_bounded(_scan_batch, tasks(), workers):
                pending.append(table)
                if (size := size + table.nbytes) >= _ROW_GROUP_BYTES:
                    writer.write_table(pa.concat_tables(pending))
                    pending, size = [], 0
            if pending:
                writer.write_table(pa.concat_tables(pending))
    except OSError as error:
        raise InputError(f"cannot save the scan of the articles: {error}") from error
