"""Count what a page's markup holds (templates, links, files, citations, web addresses), and render its prose."""

import html
import re
from collections import Counter
from functools import lru_cache

import numpy as np

from credflow.articles.links import Target, target_kind
from credflow.articles.wikitext import Wikitext, plain_name
from credflow.kernels import markup

# The first match names the count that a template adds to.
_TEMPLATE_KINDS = re.compile(
    r"(?P<short_footnotes>sfn[pm]?|harv(?:nb|txt|p|col.*)?|r|ref|reflabel)"
    r"|(?P<reference_lists>reflist.*|referencelist|footnotes.*|notelist.*)"
    r"|(?P<web_citations>citeweb)"
    r"|(?P<news_citations>cite(?:news.*|magazine|pressrelease))"
    r"|(?P<book_citations>cite(?:book|encyclopedia))"
    r"|(?P<journal_citations>cite(?:journal|doi|pmid|conference|paper|thesis))"
    r"|(?P<infoboxes>.*infobox.*|.*taxobox|speciesbox|geobox.*|chembox|drugbox)"
    r"|(?P<stub_notices>.*stub)"
    r"|(?P<magic_words>(?:defaultsort|displaytitle):.*|)"
)
_TEMPLATE_COUNTS = [kind for kind in _TEMPLATE_KINDS.groupindex if kind != "magic_words"]
_TEMPLATE_ACTIONS = {
    "short_footnotes": markup.CITE,
    "reference_lists": markup.HIDE_ALL,  # References defined in the list are cited elsewhere.
    "stub_notices": markup.DROP,
    "magic_words": markup.DROP,
}
_LINK_ACTIONS = {
    Target.ARTICLE: markup.SHOW_LINK,
    Target.OTHER: markup.SHOW_LABEL,
    Target.FILE: markup.HIDE,
    Target.CATEGORY: markup.DROP,
    Target.LANGUAGE: markup.DROP,
}
# Indexed by the kind of span. Links and templates are then decided one by one.
_DEFAULT_ACTIONS = np.array([markup.SHOW_LINK, markup.HIDE, markup.HIDE, markup.HIDE_ALL, markup.CITE])

_TOPICS = {
    "about_living_person": rb"living people",
    "about_person": rb" births| deaths|people",
    "about_organisation": rb"compan|organi[sz]ation|establish|school|universit|groups",
    "about_work": rb"albums|songs|singles|films|novels|books|games|series|episodes|software|characters",
    "about_place": rb"populated places|villages|towns|cities|municipalit|communes|geography|buildings",
    "about_species": rb"described in|genera|fauna|flora|species|idae\b",
}
_TOPIC_PATTERNS = {name: re.compile(pattern) for name, pattern in _TOPICS.items()}
_IMAGE = re.compile(rb"\.(?:jpe?g|png|gif|svg|tiff?|webp)\s*$", re.IGNORECASE)
_SITE = re.compile(rb"://(?:www\d?\.)?([\w.-]+)")
_BARE_CITATION = re.compile(rb">\s*\[?https?://[^\s<>]*+\s*</")
_SELF_PUBLISHED = re.compile(
    rb"facebook|myspace|twitter|youtube|instagram|linkedin|tumblr|blog|wordpress|imdb|discogs|wiki|geocities"
)
_HTML_TAG = re.compile(rb"<(?:br|b|i|u|p|font|center|big|li|ul|h\d)\b", re.IGNORECASE)
_SWITCH = re.compile(rb"__[A-Z]+__")
_ENTITY = re.compile(rb"&#?\w{1,8};")
_TITLE_WORD = re.compile(r"[a-z0-9]+")
_MIN_NAME_LETTERS = 4


@lru_cache(maxsize=1 << 16)
def _template_kind(name: bytes) -> str | None:
    match = _TEMPLATE_KINDS.fullmatch(plain_name(name))
    return match.lastgroup if match else None


def _count_templates(page: Wikitext, actions: np.ndarray) -> dict[str, float]:
    kinds: Counter[str | None] = Counter()
    names = []
    for row, name in page.names(markup.TEMPLATE):
        kind = _template_kind(name)
        kinds[kind] += 1
        if kind in _TEMPLATE_ACTIONS:
            actions[row] = _TEMPLATE_ACTIONS[kind]
        if kind != "magic_words":
            names.append(name)
    counts: dict[str, float] = {kind: kinds[kind] for kind in _TEMPLATE_COUNTS}
    counts["reference_lists"] += len(page.rows(markup.REFERENCE_LIST))
    return counts | {"templates": len(names), "distinct_templates": len(set(map(plain_name, names)))}


def _count_links(page: Wikitext, actions: np.ndarray) -> dict[str, float]:
    targets: dict[Target, list[bytes]] = {kind: [] for kind in Target}
    links = page.names(markup.LINK)
    for row, target in links:
        if b":" in target or target[:1] == b"#":  # All others are articles; this test halves the time.
            kind = target_kind(target)
            targets[kind].append(target)
            actions[row] = _LINK_ACTIONS[kind]
    categories = b"\n".join(targets[Target.CATEGORY]).lower()
    return {
        "internal_links": len(links)
        - sum(len(targets[kind]) for kind in Target if kind is not Target.ARTICLE),
        "language_links": len(targets[Target.LANGUAGE]),
        "categories": len(targets[Target.CATEGORY]),
        "files": len(targets[Target.FILE]),
        "images": sum(_IMAGE.search(name) is not None for name in targets[Target.FILE]),
    } | {name: pattern.search(categories) is not None for name, pattern in _TOPIC_PATTERNS.items()}


def _count_references(page: Wikitext) -> dict[str, float]:
    bounds = page.spans[page.rows(markup.REFERENCE), markup.START :: 2].tolist()
    defined = [source for start, end in bounds if not (source := page.text[start:end]).endswith(b"/>")]
    return {
        "sources": len(defined),
        "reused_citations": len(bounds) - len(defined),
        "offline_citations": sum(b"://" not in source for source in defined),
        "bare_citations": len(_BARE_CITATION.findall(page.text)),
    }


def _count_sites(page: Wikitext, title: str) -> dict[str, float]:
    sites = Counter(map(bytes.lower, _SITE.findall(page.text)))
    words = _TITLE_WORD.findall(title.partition(" (")[0].lower())
    names = [word.encode() for word in words if len(word) >= _MIN_NAME_LETTERS]
    # An organisation's site is often its initials, or its short name whole.
    short_names = {"".join(words).encode(), "".join(word[0] for word in words if len(word) > 3).encode()}
    own = (
        site for site in sites if any(name in site for name in names) or site.split(b".")[0] in short_names
    )
    return {
        "external_links": sites.total(),
        "cited_sites": len(sites),
        "top_site_links": max(sites.values(), default=0),
        "own_site_links": sum(sites[site] for site in own),
        "self_published_links": sum(count for site, count in sites.items() if _SELF_PUBLISHED.search(site)),
    }


@lru_cache(maxsize=1 << 10)
def _character(entity: bytes) -> bytes:
    character = html.unescape(entity.decode())
    return b" " if character.isspace() else character.encode()


def count_markup(page: Wikitext, title: str) -> tuple[dict[str, float], bytes]:
    """The counts, and the page's prose with the marks of `kernels.markup` where things were taken out."""
    actions = _DEFAULT_ACTIONS[page.spans[:, markup.KIND]]
    counts = (
        _count_templates(page, actions)
        | _count_links(page, actions)
        | _count_references(page)
        | _count_sites(page, title)
    )
    counts["tables"] = len(page.rows(markup.TABLE))
    counts["isbns"] = page.text.count(b"ISBN") + page.text.count(b"isbn")
    counts["bold_phrases"] = page.text.count(b"'''") // 2
    counts["html_tags"] = len(_HTML_TAG.findall(page.text))
    prose = markup.render(np.frombuffer(page.text, np.uint8), page.spans, actions).tobytes()
    return counts, _ENTITY.sub(lambda entity: _character(entity[0]), _SWITCH.sub(b"", prose))
