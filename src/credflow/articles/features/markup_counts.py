"""Count a page's templates, links, files, citations and web addresses, and render its prose."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from credflow.articles.links import Target
from credflow.articles.wikitext import Wikitext, plain_name, without_html
from credflow.kernels import markup

# A template adds to the count that is named by the first group to match its name.
_TEMPLATE_KINDS = re.compile(
    r"(?P<short_footnotes>sfn[pm]?|harv(?:nb|txt|p|col.*)?|r|ref|reflabel|refn|#tag:ref)"
    r"|(?P<reference_lists>reflist.*|referencelist|footnotes.*|notelist.*)"
    r"|(?P<web_citations>citeweb)"
    r"|(?P<news_citations>cite(?:news.*|magazine|pressrelease))"
    r"|(?P<book_citations>cite(?:book|encyclopedia))"
    r"|(?P<journal_citations>cite(?:journal|doi|pmid|conference|paper|thesis))"
    r"|(?P<infoboxes>.*infobox.*|.*taxobox|speciesbox|geobox.*|chembox|drugbox)"
    r"|(?P<stub_notices>.*stub)"
    r"|(?P<hatnotes>about|for|otheruses.*|otherpeople.*|redirect.*|distinguish|main.*|seealso|further.*|details)"
    r"|(?P<sister_links>commons.*|wiki(?:quote|source|species|books|news|voyage).*|wiktionary.*|portal.*|sister.*)"
    r"|(?P<coordinates>coord?(?:title.*|d|dm|dms)?)"
    r"|(?P<housekeeping_templates>use.*(?:dates|english)|persondata|authoritycontrol|shortdescription|italictitle)"
    r"|(?P<conversions>convert|cvt)"
    r"|(?P<spacers>clear.*|clr|)"  # {{-}} has no letters.
    r"|(?P<magic_words>(?:defaultsort|displaytitle):.*)"
)
_TEMPLATE_ACTIONS = {
    "short_footnotes": markup.CITE,
    "reference_lists": markup.HIDE_ALL,  # References defined in the list are cited elsewhere.
    "stub_notices": markup.DROP,
    "spacers": markup.DROP,
    "magic_words": markup.DROP,
}
_LINK_ACTIONS = {
    Target.OTHER: markup.SHOW_LABEL,
    Target.FILE: markup.HIDE,
    Target.CATEGORY: markup.DROP,
    Target.LANGUAGE: markup.DROP,
}
# This is the default action for each kind of span. A link's target or a template's name may override it.
_DEFAULT_ACTIONS = np.array([markup.SHOW_LINK, markup.HIDE, markup.HIDE, markup.HIDE_ALL, markup.CITE])

_TOPICS = {
    "about_living_person": r"living people",
    "about_person": r" births| deaths|people",
    "about_organisation": r"compan|organi[sz]ation|establish|school|universit|groups",
    "about_work": r"albums|songs|singles|films|novels|books|games|series|episodes|software|characters",
    "about_place": r"populated places|villages|towns|cities|municipalit|communes|geography|buildings",
    "about_species": r"described in|genera|fauna|flora|species|idae\b",
    "about_music": r"music|albums|songs|singers|bands|record labels",
    "about_sport": r"sport|ball|player|cricket|olympic|athlet|hockey|rugby|racing|seasons",
    "about_fiction": r"fiction|comics|anime|manga|television|video games|characters",
    "about_technology": r"software|comput|internet|websites|technolog|electronic|engineering",
    "about_education": r"school|universit|college|education|academic|student",
    "about_history": r"history|century|ancient|battles|military|\bwars?\b|monarch|historic",
}
_IMAGE = re.compile(rb"\.(?:jpe?g|png|gif|svg|tiff?|webp)\s*$", re.IGNORECASE)
_SITE = re.compile(rb"://(?:www\d?\.)?([\w.-]+)")
_SITE_KINDS = re.compile(
    rb"(?P<self_published_links>facebook|myspace|twitter|youtube|instagram|linkedin|tumblr|blog|wordpress|imdb"
    rb"|discogs|wiki|geocities)"
    rb"|(?P<press_links>news|times|bbc|guardian|telegraph|post|cnn|reuters|herald|tribune|independent|daily)"
    rb"|(?P<scholarly_links>books\.google|doi\.|jstor|ncbi|arxiv|springer|nature\.|archive\.org)"
    rb"|(?P<official_links>\.(?:gov|edu|mil|ac|int)\b)"
)
# The patterns to count in each of a page's texts. Arrow matches them on a whole batch, faster than `re` does.
_PATTERNS = {
    "wikitext": {
        "manual_citations": r"\[\d\d?\]|\([A-Z][a-z]+(?: et al\.)?,? (?:19|20)\d\d[:,)]",
        "html_tags": r"<(?i:br|b|i|u|p|font|center|big|li|ul|h\d)\b",
        "isbns": "ISBN|isbn",
    },
    "references": {
        "credited_citations": r"\|\s*(?:last1?|author1?)\s*=\s*\w",
        "dated_citations": r"access-?date\s*=\s*[\w[]|Retrieved|Accessed",
        "bare_citations": r">\s*\[?https?://[^\s<>]*\s*</",
        "templated_citations": r">\s*\{\{",
        "paged_citations": r"\bpp?\. ?\d|pages? ?= ?\d",
    },
    "links": {"lower_case_links": r"\n[a-z]", "qualified_links": r"\)\n"},
}
# Curly quotes, trade marks and bullets, which editors do not type.
_PASTED = re.compile(b"\xe2(?:\x80[\x99\x9c\xa2]|\x84\xa2)")
_REGISTERED = re.compile("\u00ae".encode())
_TABLE_START, _TABLE_END = re.compile(rb"\{\|"), re.compile(rb"\|\}")
_QUOTES = re.compile(rb"'''*")
_SWITCH = re.compile(rb"__[A-Z]+__")
_ENTITY = re.compile(rb"&#?\w{1,8};")
_TITLE_WORD = re.compile(r"[a-z0-9]+")
_MIN_NAME_LETTERS = 4


@lru_cache(maxsize=1 << 16)
def _template_kind(name: bytes) -> str | None:
    match = _TEMPLATE_KINDS.fullmatch(plain_name(name))
    return match.lastgroup if match else None


def _count_templates(page: Wikitext, actions: np.ndarray) -> dict[str, float]:
    counts: dict[str, float] = dict.fromkeys([*_TEMPLATE_KINDS.groupindex, "infobox_fields"], 0)
    names = set()
    for row, name in page.templates.items():
        kind = _template_kind(name)
        if kind != "magic_words":
            names.add(name)
        if kind:
            counts[kind] += 1
            actions[row] = _TEMPLATE_ACTIONS.get(kind, markup.HIDE)
        if kind == "infoboxes":
            counts["infobox_fields"] += page.text.count(b"=", *page.spans[row, markup.START :: 2].tolist())
    counts["reference_lists"] += len(page.rows(markup.REFERENCE_LIST))
    counts["templates"] = len(page.templates) - counts["magic_words"]
    counts["distinct_templates"] = len(set(map(plain_name, names)))
    return counts


def _count_links(page: Wikitext, actions: np.ndarray) -> dict[str, float]:
    for kind, action in _LINK_ACTIONS.items():
        for row in page.links[kind]:
            actions[row] = action
    articles, files = page.links[Target.ARTICLE], page.links[Target.FILE]
    distinct = len(set(articles.values()))
    return {
        "internal_links": len(articles),
        "distinct_links": distinct,
        "repeated_links": len(articles) - distinct,
        "language_links": len(page.links[Target.LANGUAGE]),
        "categories": len(page.links[Target.CATEGORY]),
        "files": len(files),
        "images": sum(_IMAGE.search(name, max(len(name) - 16, 0)) is not None for name in files.values()),
    }


def _count_references(page: Wikitext) -> tuple[dict[str, float], bytes]:
    """Return the counts of references, and the joined text of those that have a body."""
    bounds = page.spans[page.rows(markup.REFERENCE), markup.START :: 2].tolist()
    defined = [source for start, end in bounds if not (source := page.text[start:end]).endswith(b"/>")]
    references = b"".join(defined)
    return {
        "sources": len(defined),
        "reused_citations": len(bounds) - len(defined),
        "offline_citations": sum(b"://" not in source for source in defined),
        # White space is not counted, because a removed tag may leave some behind.
        "source_bytes": len(references.translate(None, b" \n")),
    }, references


@lru_cache(maxsize=1 << 16)
def _site_kind(site: bytes) -> str | None:
    match = _SITE_KINDS.search(site)
    return match.lastgroup if match else None


def _count_sites(page: Wikitext, references: bytes, title: str) -> dict[str, float]:
    sites, cited = Counter(map(bytes.lower, _SITE.findall(page.text))), _SITE.findall(references)
    words = _TITLE_WORD.findall(title.partition(" (")[0].lower())
    names = [word.encode() for word in words if len(word) >= _MIN_NAME_LETTERS]
    # An organisation's site is often its initials, or its short name whole.
    short_names = {"".join(words).encode(), "".join(word[0] for word in words if len(word) > 3).encode()}
    every_site = b" ".join(sites)
    own = {site for name in names if name in every_site for site in sites if name in site}
    own.update(site for site in sites if site.partition(b".")[0] in short_names)
    kinds: dict[str, float] = dict.fromkeys(_SITE_KINDS.groupindex, 0)
    for site, count in sites.items():
        if kind := _site_kind(site):
            kinds[kind] += count
    return {
        "external_links": sites.total(),
        "uncited_external_links": sites.total() - len(cited),
        "cited_sites": len(sites),
        "reference_sites": len(set(map(bytes.lower, cited))),
        "top_site_links": max(sites.values(), default=0),
        "own_site_links": sum(sites[site] for site in own),
    } | kinds


@lru_cache(maxsize=1 << 10)
def _character(entity: bytes) -> bytes:
    character = html.unescape(entity.decode())
    return b" " if character.isspace() else character.encode()


def _count_page(page: Wikitext, title: str) -> tuple[dict[str, float], dict[str, bytes]]:
    """Return one page's counts, and the texts that _PATTERNS and the prose kernels read."""
    actions = _DEFAULT_ACTIONS[page.spans[:, markup.KIND]]
    counts, references = _count_references(page)
    counts |= _count_templates(page, actions) | _count_links(page, actions)
    counts |= _count_sites(page, references, title)
    prose = without_html(markup.render(page.text, page.spans, actions))
    # Table markup that is left in the prose belongs to tables that a template opens, or that are never closed.
    counts["tables"] = len(page.rows(markup.TABLE)) + max(
        len(_TABLE_END.findall(prose)), len(_TABLE_START.findall(prose))
    )
    counts["pasted_punctuation"] = len(_PASTED.findall(prose)) + len(_REGISTERED.findall(prose))
    quotes = Counter(map(len, _QUOTES.findall(page.text)))
    counts["bold_phrases"] = sum(length // 3 * count for length, count in quotes.items()) // 2
    counts["italic_phrases"] = quotes[2] // 2
    return counts, {
        "wikitext": page.text,
        "references": references,
        "links": b"\n".join([b"", *page.links[Target.ARTICLE].values(), b""]),
        "categories": b"\n".join(page.links[Target.CATEGORY].values()).lower(),
        "prose": _ENTITY.sub(lambda entity: _character(entity[0]), _SWITCH.sub(b"", prose)),
    }


def count_markup(pages: Iterable[tuple[str, Wikitext]]) -> tuple[dict[str, np.ndarray], list[bytes]]:
    """Return the counts of (title, page) pairs, and their prose, in which control bytes mark removed markup."""
    counted, texts = zip(*(_count_page(page, title) for title, page in pages), strict=True)
    table = np.array([list(counts.values()) for counts in counted], float)
    columns = dict(zip(counted[0], table.T, strict=True))
    arrays = {
        kind: pa.array([page[kind] for page in texts], pa.large_binary())
        for kind in (*_PATTERNS, "categories")
    }
    for kind, patterns in _PATTERNS.items():
        for name, pattern in patterns.items():
            columns[name] = pc.count_substring_regex(arrays[kind], pattern).to_numpy().astype(float)
    for name, pattern in _TOPICS.items():
        columns[name] = np.array(pc.match_substring_regex(arrays["categories"], pattern), float)
    for kind, name in (("links", "link_spaces"), ("categories", "category_spaces")):
        columns[name] = pc.count_substring(arrays[kind], " ").to_numpy().astype(float)
    return columns, [page["prose"] for page in texts]
