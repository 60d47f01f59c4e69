"""Count how words, citations and links are spread over sections and paragraphs, for many pages at once."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from credflow.kernels import markup, prose

_CITATIONS, _LINKS, _HIDDEN, _URLS = (
    prose.MARKS + mark
    for mark in (markup.CITATION_MARK, markup.LINK_MARK, markup.HIDDEN_MARK, markup.URL_MARK)
)
_LEVEL_NAMES = {2: "section", 3: "subsection", 4: "subsubsection"}
_DEEPEST = 6
# Shorter lines are captions, labels and stray markup.
MIN_PARAGRAPH_WORDS = 5

# A section's kind is the number of the group that matches its heading, or 0. The first four are appendices.
_HEADING_KINDS = re.compile(
    rb"((?:\w+ (?:and|&) )?(?:references?|(?:foot|end)?notes|sources?|citations|bibliography"
    rb"|works cited|literature)(?: (?:and|&) [\w ]+)?)"
    rb"|(external (?:links?|sites?|references?)|links|websites?)"
    rb"|(further reading)"
    rb"|(see also)"
    rb"|(.*(?:trivia|miscellan|popular culture|cultural references).*|(?:\w+ )?facts)"
)
_REFERENCES, _EXTERNAL, _READING, _SEE_ALSO, _TRIVIA = range(1, 6)
_TITLE_CASE = re.compile(rb"[a-z] ++[A-Z][a-z]")

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class _ByPage:
    """Aggregates the marked items (lines or sections) by page. A page without any marked item gets 0."""

    page_of_item: np.ndarray
    pages: int

    def total(self, values: np.ndarray, marked: np.ndarray | bool = True) -> np.ndarray:
        return np.bincount(self.page_of_item, values * marked, self.pages).astype(float)

    def greatest(self, values: np.ndarray, marked: np.ndarray | bool = True) -> np.ndarray:
        result = np.zeros(self.pages)
        np.maximum.at(result, self.page_of_item, (values * marked).astype(float))
        return result

    def least(self, values: np.ndarray, marked: np.ndarray) -> np.ndarray:
        greatest = self.greatest(values, marked)
        return greatest - self.greatest(greatest[self.page_of_item] - values, marked)


@lru_cache(maxsize=1 << 14)
def _read_heading(line: bytes) -> tuple[int, bool]:
    """Return a heading's kind of section, and whether it is in title case."""
    name = b" ".join(line.strip(bytes(range(33)) + b"=:").lower().split())
    match = _HEADING_KINDS.fullmatch(name[:100])
    return (match and match.lastindex) or 0, _TITLE_CASE.search(line) is not None


def _nest(level: np.ndarray, kind: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return whether each section is in an appendix, and its word count including subsections.

    Leads have level 0. `kind` is changed in place: a subsection of an appendix without one takes its parent's.
    """
    places, before = np.arange(len(level)), np.concatenate([[0], words.cumsum()])
    is_appendix, total_words = (kind > 0) & (kind < _TRIVIA), words.copy()
    for depth in range(2, _DEEPEST + 1):
        own = np.flatnonzero(level == depth)
        parents = np.maximum.accumulate(places * (level < depth))[own]
        is_appendix[own] |= is_appendix[parents]
        kind[own] += (kind[own] == 0) * is_appendix[parents] * kind[parents]
        ends = np.append(np.flatnonzero(level <= depth), len(level))
        total_words[own] = before[ends[ends.searchsorted(own, "right")]] - before[own]
    return is_appendix, total_words


def _count_sections(
    lines: np.ndarray, page_of_line: np.ndarray, headings: list[bytes], pages: int
) -> tuple[Columns, np.ndarray]:
    """Return the counts, and whether each line is in the body. A section ends at the next heading of any level."""
    is_heading = lines[:, prose.LEVEL] > 0
    section_of_line = is_heading.cumsum() + page_of_line  # Each page starts with a lead, even an empty one.
    count, headed = pages + len(headings), section_of_line[is_heading]
    level, kind, is_title_case = np.zeros((3, count), np.int64)
    level[headed] = np.maximum(lines[is_heading, prose.LEVEL], 2)
    kind[headed], is_title_case[headed] = np.array([*map(_read_heading, headings)], int).reshape(-1, 2).T
    words, citations, links, hidden, urls = (
        np.bincount(section_of_line, lines[:, column], count)
        for column in (prose.LINE_WORDS, _CITATIONS, _LINKS, _HIDDEN, _URLS)
    )
    items = np.bincount(section_of_line, lines[:, prose.LEVEL] < prose.PARAGRAPH, count)
    is_appendix, total_words = _nest(level, kind, words)
    is_lead, next_level = level == 0, np.append(level[1:], 0)
    by_page = _ByPage(is_lead.cumsum() - 1, pages)
    is_body, is_leaf = ~is_appendix & (words > 0), ~is_lead & (next_level <= level)
    counts = {}
    for depth, name in _LEVEL_NAMES.items():
        counts[f"{name}s"] = number = by_page.total(level == depth)
        counts[f"mean_{name}_length"] = by_page.total(total_words, level == depth) / np.maximum(number, 1)
        counts[f"longest_{name}_length"] = by_page.greatest(total_words, level == depth)
        counts[f"shortest_{name}_length"] = by_page.least(total_words, level == depth)
    mandatory = [by_page.greatest(kind == one, level == 2) for one in (_REFERENCES, _EXTERNAL, _SEE_ALSO)]
    is_body_leaf = is_leaf & ~is_appendix
    return counts | {
        "headings": by_page.total(~is_lead),
        "title_case_headings": by_page.total(is_title_case),
        "mandatory_sections": np.sum(mandatory, axis=0),
        "reference_sections": by_page.total(kind == _REFERENCES, level == 2),
        "trivia_sections": by_page.total(kind == _TRIVIA),
        "citations": by_page.total(citations),
        "lead_words": words[is_lead],
        "lead_citations": citations[is_lead],
        "lead_links": links[is_lead],
        "body_sections": by_page.total(is_body),
        "uncited_sections": by_page.total(citations == 0, is_body),
        "empty_sections": by_page.total(words + hidden + items + urls == 0, is_leaf),
        "shortest_body_section": np.where(
            by_page.total(is_body_leaf), by_page.least(words, is_body_leaf), words[is_lead]
        ),
        "source_list_items": by_page.total(items, (kind == _REFERENCES) | (kind == _READING)),
        "external_list_items": by_page.total(items, kind == _EXTERNAL),
        "footer_templates": hidden[next_level == 0],
    }, ~is_appendix[section_of_line]


def _count_paragraphs(body: np.ndarray, page_of_line: np.ndarray, pages: int) -> Columns:
    """Count the paragraphs and lists of `body`, which holds the lines outside the appendices."""
    level, words = body[:, prose.LEVEL], body[:, prose.LINE_WORDS]
    by_line = _ByPage(page_of_line, pages)
    lists = {
        "list_items": by_line.total(level == prose.LIST_ITEM),
        "list_words": by_line.total(words, level == prose.LIST_ITEM),
    }
    is_paragraph = (level == prose.PARAGRAPH) & (words >= MIN_PARAGRAPH_WORDS)
    by_page = _ByPage(page_of_line[is_paragraph], pages)
    words, citations, links, urls, hidden = body[is_paragraph][
        :, [prose.LINE_WORDS, _CITATIONS, _LINKS, _URLS, _HIDDEN]
    ].T
    is_uncited = citations == 0
    run = (~is_uncited).cumsum() + by_page.page_of_item  # A cited paragraph or a new page starts a new run.
    return lists | {
        "paragraphs": by_page.total(words > 0),
        "paragraph_words": by_page.total(words),
        "squared_paragraph_words": by_page.total(words**2),
        "paragraph_citations": by_page.total(citations),
        "top_paragraph_citations": by_page.greatest(citations),
        "longest_paragraph_length": by_page.greatest(words),
        "cited_paragraphs": by_page.total(~is_uncited),
        "cited_words": by_page.total(words, ~is_uncited),
        "uncited_paragraphs": by_page.total(is_uncited),
        "uncited_words": by_page.total(words, is_uncited),
        "longest_uncited_run": by_page.greatest(np.bincount(run, words * is_uncited)[run]),
        "prose_links": by_page.total(links),
        "unlinked_paragraphs": by_page.total(links == 0),
        "prose_external_links": by_page.total(urls),
        "prose_templates": by_page.total(hidden),
    }


def count_outlines(texts: list[bytes], lines_of_pages: list[np.ndarray]) -> Columns:
    """Return the section and paragraph counts of pages, given their prose and its lines from `split_prose`."""
    lines, pages = np.concatenate(lines_of_pages), len(texts)
    page_of_line = np.repeat(np.arange(pages), list(map(len, lines_of_pages)))
    bounds = np.column_stack([page_of_line, lines[:, : prose.LINE_END + 1]])[lines[:, prose.LEVEL] > 0]
    headings = [texts[page][start:end] for page, start, end in bounds.tolist()]
    counts, in_body = _count_sections(lines, page_of_line, headings, pages)
    counts["characters"] = _ByPage(page_of_line, pages).total(
        lines[:, prose.CHARACTERS], lines[:, prose.LINE_WORDS] > 0
    )
    return counts | _count_paragraphs(lines[in_body], page_of_line[in_body], pages)
