"""Count how a page's words, citations and links are spread over its sections and paragraphs."""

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
# Shorter lines are captions, labels and stray markup.
MIN_PARAGRAPH_WORDS = 5

_HEADING_KINDS = re.compile(
    rb"(?P<references>(?:\w+ (?:and|&) )?(?:references?|(?:foot|end)?notes|sources?|citations|bibliography"
    rb"|works cited|literature)(?: (?:and|&) [\w ]+)?)"
    rb"|(?P<external>external (?:links?|sites?|references?)|links|websites?)"
    rb"|(?P<reading>further reading)"
    rb"|(?P<see_also>see also)"
    rb"|(?P<trivia>.*(?:trivia|miscellan|popular culture|cultural references).*|(?:\w+ )?facts)"
)
_TITLE_CASE = re.compile(rb"[a-z] ++[A-Z][a-z]")
_MANDATORY = {"references", "external", "see_also"}
_APPENDICES = {*_MANDATORY, "reading"}


@dataclass(slots=True)
class Section:
    """A heading and the lines up to the next heading of any level. The lead has level 0."""

    level: int
    kind: str | None
    is_appendix: bool
    words: int = 0
    citations: int = 0
    links: int = 0
    items: int = 0
    hidden: int = 0
    urls: int = 0
    total_words: int = 0
    """With the words of its subsections."""
    has_subsections: bool = False


@lru_cache(maxsize=1 << 14)
def _heading_kind(line: bytes) -> str | None:
    name = b" ".join(line.strip(bytes(range(33)) + b"=:").lower().split())
    match = _HEADING_KINDS.fullmatch(name[:100])
    return match.lastgroup if match else None


def _split_sections(text: bytes, lines: np.ndarray) -> tuple[list[Section], np.ndarray]:
    """The lead and the sections, and the index of the section that each line is in."""
    is_heading = lines[:, prose.LEVEL] > 0
    section_of_line = is_heading.cumsum()
    parents: list[Section] = []
    amounts = lines[:, [prose.LINE_WORDS, _CITATIONS, _LINKS, prose.LEVEL, _HIDDEN, _URLS]]
    amounts[:, 3] = (amounts[:, 3] == prose.LIST_ITEM) | (amounts[:, 3] == prose.TABLE_ROW)
    sums = np.zeros((section_of_line[-1] + 1, amounts.shape[1]), np.int64)
    np.add.at(sums, section_of_line, amounts)
    lead, *rest = sums.tolist()
    sections = [Section(0, None, False, *lead)]
    for (start, end, level), own in zip(lines[is_heading, : prose.LEVEL + 1].tolist(), rest, strict=True):
        level, kind = max(level, 2), _heading_kind(text[start:end])
        parents = [parent for parent in parents if parent.level < level]
        is_appendix = kind in _APPENDICES or any(parent.is_appendix for parent in parents)
        section = Section(level, kind or (parents[-1].kind if is_appendix else None), is_appendix, *own)
        section.total_words = section.words
        for parent in parents:
            parent.total_words += section.words
            parent.has_subsections = True
        parents.append(section)
        sections.append(section)
    return sections, section_of_line


def _count_sections(sections: list[Section]) -> dict[str, float]:
    lead, *headed = sections
    counts: dict[str, float] = {"headings": len(headed)}
    for level, name in _LEVEL_NAMES.items():
        lengths = [section.total_words for section in headed if section.level == level]
        counts[f"{name}s"] = len(lengths)
        counts[f"mean_{name}_length"] = sum(lengths) / max(len(lengths), 1)
        counts[f"longest_{name}_length"] = max(lengths, default=0)
        counts[f"shortest_{name}_length"] = min(lengths, default=0)
    named = [section.kind for section in headed if section.level == 2 or section.kind == "trivia"]
    body = [section for section in sections if not section.is_appendix and section.words]
    leaves = [section for section in headed if not section.has_subsections]
    return counts | {
        "mandatory_sections": len(_MANDATORY.intersection(named)),
        "reference_sections": named.count("references"),
        "trivia_sections": named.count("trivia"),
        "citations": sum(section.citations for section in sections),
        "lead_words": lead.words,
        "lead_citations": lead.citations,
        "lead_links": lead.links,
        "body_sections": len(body),
        "uncited_sections": sum(not section.citations for section in body),
        "empty_sections": sum(not (leaf.words or leaf.hidden or leaf.items or leaf.urls) for leaf in leaves),
        "shortest_body_section": min(
            (leaf.words for leaf in leaves if not leaf.is_appendix), default=lead.words
        ),
        "source_list_items": sum(one.items for one in headed if one.kind in ("references", "reading")),
        "external_list_items": sum(one.items for one in headed if one.kind == "external"),
        "footer_templates": sections[-1].hidden,
    }


def _count_paragraphs(body: np.ndarray) -> dict[str, float]:
    """`body` is the lines outside the appendices."""
    items = body[body[:, prose.LEVEL] == prose.LIST_ITEM, prose.LINE_WORDS]
    is_paragraph = (body[:, prose.LEVEL] == prose.PARAGRAPH) & (
        body[:, prose.LINE_WORDS] >= MIN_PARAGRAPH_WORDS
    )
    words, citations, links, urls = body[is_paragraph][
        :, [prose.LINE_WORDS, _CITATIONS, _LINKS, _URLS]
    ].T.tolist()
    uncited = [length for length, cited in zip(words, citations, strict=True) if not cited]
    run = longest_run = 0
    for length, cited in zip(words, citations, strict=True):
        run = 0 if cited else run + length
        longest_run = max(longest_run, run)
    return {
        "paragraphs": len(words),
        "paragraph_words": sum(words),
        "paragraph_citations": sum(citations),
        "longest_paragraph_length": max(words, default=0),
        "uncited_paragraphs": len(uncited),
        "uncited_words": sum(uncited),
        "longest_uncited_run": longest_run,
        "prose_links": sum(links),
        "unlinked_paragraphs": links.count(0),
        "prose_external_links": sum(urls),
        "list_items": len(items),
        "list_words": int(items.sum()),
    }


def count_outline(text: bytes, lines: np.ndarray) -> dict[str, float]:
    """`lines` is what `kernels.prose.split_prose` makes of the rendered `text`."""
    sections, section_of_line = _split_sections(text, lines)
    in_body = np.array([not section.is_appendix for section in sections])[section_of_line]
    headings = lines[lines[:, prose.LEVEL] > 0, : prose.LINE_END + 1].tolist()
    title_case = sum(_TITLE_CASE.search(text, start, end) is not None for start, end in headings)
    return _count_sections(sections) | _count_paragraphs(lines[in_body]) | {"title_case_headings": title_case}
