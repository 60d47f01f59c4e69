"""Turn dumps into an article table.

The first pass catalogues every page's tags. The articles are then drawn, and the second pass measures only
those, while it counts the links to each article from all the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from credflow.articles.batches import OnPages, map_bounded, read_batches
from credflow.articles.catalogue import Catalogue, make_catalogue
from credflow.articles.dumps import Page, Sources, find_parts
from credflow.articles.features import measure_pages
from credflow.articles.groups import find_groups
from credflow.articles.links import linked_titles, title_keys
from credflow.articles.schema import EXTRA_FEATURES, FEATURES, FLAWS
from credflow.articles.tags import without_cleanup
from credflow.articles.wikitext import Wikitext
from credflow.errors import InputError

# In a whole wiki most links lead to an article. Below this share, most linking pages are missing too.
MIN_RESOLVED_LINK_SHARE = 0.5


@dataclass(frozen=True)
class Measured:
    table: pd.DataFrame
    """`id`, `title`, `site` and the features of the page alone, indexed by catalogue row."""
    signatures: np.ndarray
    link_sources: np.ndarray
    link_targets: np.ndarray
    """Title keys; `link_sources` has the row that each link is on."""


@dataclass(frozen=True)
class Corpus:
    catalogue: Catalogue
    table: pd.DataFrame
    """The drawn articles, indexed by catalogue row, with a `site` column besides an article table's."""
    in_links: np.ndarray
    """For every row of the catalogue."""
    summary: dict[str, Any]


def _measure_batch(articles: list[tuple[int, Page, bool]], with_links: bool) -> Measured:
    wanted, sources, targets = [], [], []
    for row, page, is_wanted in articles:
        parsed = without_cleanup(Wikitext.parse(page.text))
        if is_wanted:
            wanted.append((row, page, parsed))
        if with_links:
            titles = linked_titles(parsed)
            sources += [row] * len(titles)
            targets += [title.decode(errors="replace") for title in titles]
    features, signatures = measure_pages((page.title, parsed) for _, page, parsed in wanted)
    names = [(page.id, page.title, page.site) for _, page, _ in wanted]
    table = pd.concat([pd.DataFrame(names, columns=["id", "title", "site"], dtype=str), features], axis=1)
    table.index = pd.Index([row for row, _, _ in wanted], dtype=np.int64)
    return Measured(table, signatures, np.array(sources, np.int64), title_keys(targets))


def measure_articles(
    catalogue: Catalogue,
    wanted: np.ndarray,
    *,
    with_links: bool,
    workers: int,
    on_pages: OnPages | None = None,
) -> Iterator[Measured]:
    """A pass that measures the wanted rows batch by batch, and can list the links of all the articles."""

    def tasks() -> Iterator[tuple[list[tuple[int, Page, bool]], bool]]:
        for batch in read_batches(catalogue.parts, workers, on_pages):
            articles = catalogue.articles_in(batch)
            if needed := [(row, page, wanted[row]) for row, page in articles if with_links or wanted[row]]:
                yield needed, with_links

    return map_bounded(_measure_batch, tasks(), workers)


def draw_keys(catalogue: Catalogue, seed: int) -> np.ndarray:
    """A random number per article that depends on its id and the seed alone."""
    return pd.util.hash_array(catalogue.id_keys ^ np.random.SeedSequence(seed).generate_state(1, np.uint64))


def draw_articles(catalogue: Catalogue, tagged: dict[str, int], untagged: int, seed: int) -> np.ndarray:
    """Mark up to so many articles with each flaw, and so many untagged ones, uniformly at random."""
    order = draw_keys(catalogue, seed).argsort()
    pools = [(catalogue.flaws[:, list(FLAWS).index(flaw)], size) for flaw, size in tagged.items()]
    drawn = np.zeros(len(catalogue), bool)
    for members, size in [*pools, (catalogue.untagged, untagged)]:
        drawn[order[members[order]][:size]] = True
    return drawn


def _summarise(catalogue: Catalogue, table: pd.DataFrame, resolved_share: float) -> dict[str, Any]:
    return {
        "pages": catalogue.pages,
        "skipped": catalogue.skipped,
        "articles": len(catalogue),
        "tagged": dict(zip(FLAWS, catalogue.flaws.sum(axis=0).tolist(), strict=True)),
        "untagged": int(catalogue.untagged.sum()),
        "other_banner_only": int((~catalogue.untagged & ~catalogue.flaws.any(axis=1)).sum()),
        "measured": len(table),
        "resolved_link_share": round(resolved_share, 4),
        "partial": resolved_share < MIN_RESOLVED_LINK_SHARE,
    }


def measure_corpus(
    catalogue: Catalogue, drawn: np.ndarray, workers: int, on_pages: OnPages | None = None
) -> Corpus:
    """The second pass."""
    if not drawn.any():
        raise InputError("no article was drawn: none is untagged or has one of the ten flaws' tags")
    in_links = np.zeros(len(catalogue))
    tables, signatures = [], []
    links = resolved_links = 0
    for batch in measure_articles(catalogue, drawn, with_links=True, workers=workers, on_pages=on_pages):
        tables.append(batch.table)
        signatures.append(batch.signatures)
        targets = catalogue.resolve(batch.link_targets)
        links, resolved_links = links + len(targets), resolved_links + int((targets >= 0).sum())
        # A page counts once, by however many names it links, and never for itself.
        pairs = (batch.link_sources * len(catalogue) + targets)[
            (targets >= 0) & (targets != batch.link_sources)
        ]
        np.add.at(in_links, np.unique(pairs) % len(catalogue), 1)
    table = pd.concat(tables)
    order = table.index.argsort()
    table = table.iloc[order]
    rows = table.index.to_numpy()
    table = table.assign(
        group=find_groups(table["title"], np.concatenate(signatures)[order]),
        untagged=catalogue.untagged[rows],
        in_links=in_links[rows],
        **dict(zip(FLAWS, catalogue.flaws[rows].T, strict=True)),
    )[["id", "title", "site", "group", "untagged", *FLAWS, *FEATURES, *EXTRA_FEATURES]]
    return Corpus(catalogue, table, in_links, _summarise(catalogue, table, resolved_links / max(links, 1)))


def read_articles(
    sources: Sources, *, tagged_per_flaw: int, untagged: int, seed: int = 0, workers: int = 1
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """An article table (see `schema`) drawn from dumps or folders, and a summary of the whole corpus.

    An article drawn for one flaw keeps its other flaws, so a flaw can have more than `tagged_per_flaw` rows.
    The result does not depend on `workers`.
    """
    catalogue = make_catalogue(find_parts(sources), workers)
    drawn = draw_articles(catalogue, dict.fromkeys(FLAWS, tagged_per_flaw), untagged, seed)
    corpus = measure_corpus(catalogue, drawn, workers)
    return corpus.table.drop(columns="site").reset_index(drop=True), corpus.summary
