"""The first pass over a corpus: what each page is and how it is tagged, in about 50 bytes a page."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from credflow.articles.batches import Batch, OnPages, map_bounded, read_batches
from credflow.articles.dumps import Page, Part
from credflow.articles.links import text_keys, title_keys
from credflow.articles.schema import FLAWS
from credflow.articles.tags import Tags, read_tags
from credflow.articles.wikitext import Wikitext
from credflow.errors import InputError

# The first is MediaWiki's own limit. Within the three, the work on a page is linear in its size.
MAX_PAGE_BYTES = 2 << 20
MAX_SPANS = 100_000
MAX_NESTING = 100

SKIP_CAUSES = (
    "other_namespace",
    "redirect",
    "disambiguation",
    "empty",
    "too_large",
    "too_much_markup",
    "duplicate",
)

_REDIRECT = re.compile(rb"\s*+#redirect\s*+:?\s*+\[\[([^\]|]{0,512})", re.IGNORECASE)
_ARTICLE = np.dtype(
    [("position", "i8"), ("id", "u8"), ("title", "u8"), ("untagged", "?"), ("flaws", "?", len(FLAWS))]
)


def _redirect_target(page: Page) -> str | None:
    match = _REDIRECT.match(page.text)
    return page.redirect or (match[1].decode(errors="replace") if match else None)


def _read_article(page: Page) -> Tags | str:
    """The tags of a page in the article namespace, or the cause for skipping it."""
    if len(page.text) > MAX_PAGE_BYTES:
        return "too_large"
    if not page.text or page.text.isspace():
        return "empty"
    parsed = Wikitext.parse(page.text)
    if len(parsed.spans) > MAX_SPANS or parsed.nesting() > MAX_NESTING:
        return "too_much_markup"
    tags = read_tags(parsed)
    return "disambiguation" if tags.is_disambiguation or page.title.endswith("(disambiguation)") else tags


def _list_batch(batch: Batch) -> tuple[np.ndarray, np.ndarray, Counter[str]]:
    """The batch's articles, its redirects as (title, target) keys, and its skipped pages by cause."""
    kept, redirects = [], []
    skipped: Counter[str] = Counter()
    for position, page in enumerate(batch.pages, batch.position):
        if not page.is_article_space:
            skipped["other_namespace"] += 1
        elif (target := _redirect_target(page)) is not None:
            skipped["redirect"] += 1
            redirects += [page.title, target]
        elif isinstance(tags := _read_article(page), str):
            skipped[tags] += 1
        else:
            kept.append((position, page, tags))
    rows = [(at, 0, 0, not tags.has_banner, [flaw in tags.flaws for flaw in FLAWS]) for at, _, tags in kept]
    articles = np.array(rows, _ARTICLE)
    articles["id"] = text_keys([page.id for _, page, _ in kept])
    articles["title"] = title_keys([page.title for _, page, _ in kept])
    return articles, title_keys(redirects).reshape(-1, 2), skipped


def _look_up(sorted_keys: np.ndarray, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The value of each key, or -1."""
    at = np.minimum(sorted_keys.searchsorted(keys), len(sorted_keys) - 1)
    return np.where(sorted_keys[at] == keys, values[at], -1)


@dataclass(frozen=True)
class Catalogue:
    """The usable articles in corpus order. An article's row here identifies it in later passes."""

    parts: list[Part]
    positions: np.ndarray
    id_keys: np.ndarray
    untagged: np.ndarray
    flaws: np.ndarray
    """One column per flaw."""
    skipped: dict[str, int]
    _names: np.ndarray
    _named_rows: np.ndarray

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def pages(self) -> int:
        return len(self) + sum(self.skipped.values())

    def resolve(self, keys: np.ndarray) -> np.ndarray:
        """The row of the article with each title key, directly or by a redirect; -1 if there is none."""
        return _look_up(self._names, self._named_rows, keys)

    def articles_in(self, batch: Batch) -> list[tuple[int, Page]]:
        first, last = self.positions.searchsorted([batch.position, batch.position + len(batch.pages)])
        return [(row, batch.pages[self.positions[row] - batch.position]) for row in range(first, last)]


def make_catalogue(parts: list[Part], workers: int, on_pages: OnPages | None = None) -> Catalogue:
    article_blocks, redirect_blocks = [np.empty(0, _ARTICLE)], []
    skipped = Counter(dict.fromkeys(SKIP_CAUSES, 0))
    tasks = ((batch,) for batch in read_batches(parts, workers, on_pages))
    for batch_articles, batch_redirects, batch_skipped in map_bounded(_list_batch, tasks, workers):
        article_blocks.append(batch_articles)
        redirect_blocks.append(batch_redirects)
        skipped.update(batch_skipped)
    listed = np.concatenate(article_blocks)
    if not len(listed):
        causes = ", ".join(f"{count} {cause}" for cause, count in skipped.items() if count) or "no pages"
        raise InputError(f"the corpus has no usable article ({causes})")
    listed = listed[listed["position"].argsort()]
    articles = listed[np.sort(np.unique(listed["id"], return_index=True)[1])]
    skipped["duplicate"] = len(listed) - len(articles)

    titles, rows = np.unique(articles["title"], return_index=True)
    redirects = np.concatenate(redirect_blocks)
    redirects = redirects[redirects[:, 1].argsort()]  # The order of arrival must not settle a clash.
    targets = _look_up(titles, rows, redirects[:, 1])
    names, first = np.unique(np.concatenate([titles, redirects[:, 0]]), return_index=True)
    columns = (np.ascontiguousarray(articles[name]) for name in ("position", "id", "untagged", "flaws"))
    positions, id_keys, untagged, flaws = columns
    named_rows = np.concatenate([rows, targets])[first]
    return Catalogue(parts, positions, id_keys, untagged, flaws, dict(skipped), names, named_rows)
