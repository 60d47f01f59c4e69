"""Gather scans into one list of a corpus's articles: each page once, in its newest revision."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from credflow.articles.dumps.batches import PART_SHIFT
from credflow.articles.dumps.scan import ARTICLE, SKIP_CAUSES, ScanFile
from credflow.articles.templates import Templates, template_title
from credflow.errors import InputError, quoted

_INDEX = ["position", "skip", "wiki", "id_key", "title_key", "target_key", "saved", "revision", "has_banner"]
_REDIRECT, _OTHER_FILE = SKIP_CAUSES.index("redirect"), SKIP_CAUSES.index("other_file")
_FILES_NAMED = 10


def _row_groups(scans: Sequence[ScanFile], columns: list[str]) -> Iterator[pa.Table]:
    for path in scans:
        with pq.ParquetFile(path) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, columns, use_threads=False).combine_chunks()


def _is_last(keys: np.ndarray) -> np.ndarray:
    return ~pd.Index(keys).duplicated("last")


def _clashing_rows(index: dict[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Return the rows of the first id that may belong to two different pages, if there is such an id.

    Two titles with one id count as a renamed page only if both are dated revisions from the same named wiki.
    """
    rows = rows[pd.Index(index["id_key"][rows]).duplicated(False)]
    ids, wikis, titles, times = (
        pd.Series(index[name][rows]) for name in ("id_key", "wiki", "title_key", "saved")
    )
    has_two_wikis = wikis.where(wikis > 0).groupby(ids).transform("nunique") > 1
    has_two_titles = titles.groupby(ids).transform("nunique") > 1
    clashes = has_two_wikis | (has_two_titles & ((wikis == 0) | (times == 0)))
    return rows[ids.isin(ids[clashes].head(1))]


def _newest_rows(index: dict[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Return the rows that hold their page's newest revision, in the order of the corpus."""
    repeated = rows[pd.Index(index["id_key"][rows]).duplicated(False)]
    repeated = repeated[np.lexsort([index[name][repeated] for name in ("position", "revision", "saved")])]
    rows = rows[~np.isin(rows, repeated[~_is_last(index["id_key"][repeated])])]
    # A page that was deleted and made again has a new id.
    repeated = rows[pd.Index(index["title_key"][rows]).duplicated(False) & (index["saved"][rows] > 0)]
    saved = pd.Series(index["saved"][repeated])
    is_outdated = saved < saved.groupby(index["title_key"][repeated]).transform("max")
    rows = rows[~np.isin(rows, repeated[is_outdated])]
    return rows[index["position"][rows].argsort()]


def _first_of_each(values: pd.Series) -> pd.Series:
    """Return the first value for each label of the index."""
    return values[~values.index.duplicated()]


class Catalogue:
    """The usable articles, numbered in the order of the corpus. A later scan of a page replaces an earlier one.

    Only a few numbers for each page are kept in memory. `stream` reads the other columns from the scans.
    """

    def __init__(self, scans: Sequence[ScanFile], part_numbers: Sequence[int] | None = None) -> None:
        """If separate jobs each scanned one part as number 0, `part_numbers` gives the real number of each."""
        self.scans = list(scans)
        index = {name: self._column(name) for name in _INDEX}
        if part_numbers:
            sizes = [pq.read_metadata(path).num_rows for path in scans]
            index["position"] += np.repeat(part_numbers, sizes) << PART_SHIFT
        current = np.flatnonzero(_is_last(index["position"]))
        is_file = index["skip"][current] == _OTHER_FILE
        self._file_rows, pages = current[is_file], current[~is_file]
        if len(clashing := _clashing_rows(index, pages)):
            titles = {title for _, block in self._take(clashing, ["title"]) for title in block[0].to_pylist()}
            raise InputError(
                f"two pages share an id ({' and '.join(map(quoted, sorted(titles)[:2]))}), so the dumps may be of "
                "different wikis: read one at a time, or give each page an id of its own"
            )
        self._page_rows = _newest_rows(index, pages)
        causes = index["skip"][self._page_rows]
        counts = np.bincount(causes[causes != ARTICLE], minlength=len(SKIP_CAUSES)).tolist()
        self.pages = len(pages)
        self.skipped = dict(zip(SKIP_CAUSES, counts, strict=True)) | {
            "duplicate": len(pages) - len(self._page_rows),
            "other_file": len(self._file_rows),
        }
        self._rows, redirects = self._page_rows[causes == ARTICLE], self._page_rows[causes == _REDIRECT]
        if not len(self._rows):
            found = ", ".join(
                f"{count} {cause.replace('_', ' ')}" for cause, count in self.skipped.items() if count
            )
            raise InputError(f"the corpus has no usable article ({found or 'no pages'})")
        self.positions, self.id_keys, self.title_keys = (
            index[name][self._rows] for name in ("position", "id_key", "title_key")
        )
        self.untagged = ~index["has_banner"][self._rows]
        self._redirects = index["title_key"][redirects], index["target_key"][redirects]

    def __len__(self) -> int:
        return len(self._rows)

    def _column(self, name: str) -> np.ndarray:
        blocks = [group[name].to_numpy() for group in _row_groups(self.scans, [name])]
        return np.concatenate(blocks) if blocks else np.empty(0, np.int64)

    def _take(self, rows: np.ndarray, columns: list[str]) -> Iterator[tuple[np.ndarray, pa.Table]]:
        """Read these rows of the scans in blocks. Each block comes with its indices into `rows`."""
        order = rows.argsort()
        rows, start = rows[order], 0
        for group in _row_groups(self.scans, columns):
            first, last = rows.searchsorted([start, start + len(group)])
            if first < last:
                yield order[first:last], group.take(rows[first:last] - start)
            start += len(group)

    def stream(
        self, columns: list[str], chosen: np.ndarray | None = None
    ) -> Iterator[tuple[np.ndarray, pa.Table]]:
        """Yield blocks of article numbers and their `columns`, for all articles or for the mask `chosen`."""
        numbers = np.arange(len(self)) if chosen is None else np.flatnonzero(chosen)
        return ((numbers[places], block) for places, block in self._take(self._rows[numbers], columns))

    def _entries(self, column: str) -> Iterator[tuple[np.ndarray, pa.Array]]:
        """Flatten a column of lists in blocks, and yield each entry's article number with the entries."""
        for numbers, block in self.stream([column]):
            lists = block[column].combine_chunks()
            yield numbers[lists.value_parent_indices().to_numpy()], lists.flatten()

    @cached_property
    def tags(self) -> dict[str, np.ndarray]:
        """The numbers of the articles that have each tag."""
        blocks = defaultdict(list)
        for numbers, tags in self._entries("tags"):
            for tag, members in pd.Series(numbers).groupby(tags.to_numpy(zero_copy_only=False)):
                blocks[str(tag)].append(members.to_numpy())
        return {tag: np.concatenate(blocks[tag]) for tag in sorted(blocks)}

    def tagged(self, tag: str, variants: Sequence[str] = ()) -> np.ndarray:
        """Return a mask of the articles that have the tag, or the tag followed by one of `variants`."""
        wanted = {(tag + variant).replace(" ", "") for variant in variants}
        has_tag = np.zeros(len(self), bool)
        for name, numbers in self.tags.items():
            if name == tag or name.replace(" ", "") in wanted:
                has_tag[numbers] = True
        return has_tag

    @cached_property
    def language(self) -> str:
        """The code of the commonest language."""
        counts: Counter[str] = Counter()
        for _, block in self.stream(["language"]):
            counts.update(block["language"].to_pylist())
        return max(sorted(counts), key=counts.__getitem__)

    def other_files(self) -> list[str]:
        """Return the names of the first few files that were passed over."""
        names = (block["title"].to_pylist() for _, block in self._take(self._file_rows, ["title"]))
        return sorted(name for block in names for name in block)[:_FILES_NAMED]

    def templates(self, asked: Iterable[str]) -> Templates:
        """Return the meanings of template names, taking the corpus's own template redirects into account."""
        redirects = {}
        for _, block in self._take(self._page_rows, ["title", "template_target"]):
            for title, target in zip(*block.drop_null().to_pydict().values(), strict=True):
                prefix, _, name = title.partition(":")
                target_name = target.lstrip(": ").removeprefix(f"{prefix}:")
                redirects[template_title(name)] = template_title(target_name)
        return Templates(asked).with_redirects(dict(sorted(redirects.items())))

    def misread(self, before: Templates, after: Templates) -> np.ndarray:
        """Return a mask of the articles with a template whose meaning differs between `before` and `after`."""

        def meaning(templates: Templates, name: bytes) -> object:
            role = templates.role(name)
            return role if role.kind or role.tag in templates.asked_tags else None

        is_misread = np.zeros(len(self), bool)
        for numbers, names in self._entries("templates") if after.redirects else ():
            names = names.dictionary_encode()
            differs = [meaning(before, name) != meaning(after, name) for name in names.dictionary.to_pylist()]
            is_misread[numbers[np.array(differs, bool)[names.indices.to_numpy()]]] = True
        return is_misread

    @cached_property
    def links(self) -> tuple[np.ndarray, float]:
        """How many other articles link to each article, and the share of all links that lead to one."""
        titles, targets = self._redirects
        articles = _first_of_each(pd.Series(np.arange(len(self)), self.title_keys))
        redirects = articles.reindex(targets, fill_value=-1).set_axis(titles)
        number_of_title = _first_of_each(pd.concat([articles, redirects]))
        in_links, links, resolved = np.zeros(len(self)), 0, 0
        for sources, keys in self._entries("links"):
            targets = number_of_title.reindex(keys.to_numpy(), fill_value=-1).to_numpy()
            links, resolved = links + len(targets), resolved + int((targets >= 0).sum())
            # A linking page counts once, even if it also links through redirects. Links to itself do not count.
            pairs = (sources * len(self) + targets)[(targets >= 0) & (targets != sources)]
            np.add.at(in_links, pd.unique(pairs) % len(self), 1)
        return in_links, resolved / max(links, 1)
