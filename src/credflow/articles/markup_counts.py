"""Count a page's templates, links, files, citations and web addresses, and render its prose."""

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
    "about_music": rb"music|albums|songs|singers|bands|record labels",
    "about_sport": rb"sport|ball|player|cricket|olympic|athlet|hockey|rugby|racing|seasons",
    "about_fiction": rb"fiction|comics|anime|manga|television|video games|characters",
    "about_technology": rb"software|comput|internet|websites|technolog|electronic|engineering",
    "about_education": rb"school|universit|college|education|academic|student",
    "about_history": rb"history|century|ancient|battles|military|\bwars?\b|monarch|historic",
}
_TOPIC_PATTERNS = {name: re.compile(pattern) for name, pattern in _TOPICS.items()}
_IMAGE = re.compile(rb"\.(?:jpe?g|png|gif|svg|tiff?|webp)\s*$", re.IGNORECASE)
_SITE = re.compile(rb"://(?:www\d?\.)?([\w.-]+)")
_BARE_CITATION = re.compile(rb">\s*\[?https?://[^\s<>]*+\s*</")
_SITE_KINDS = re.compile(
    rb"(?P<self_published_links>facebook|myspace|twitter|youtube|instagram|linkedin|tumblr|blog|wordpress|imdb"
    rb"|discogs|wiki|geocities)"
    rb"|(?P<press_links>news|times|bbc|guardian|telegraph|post|cnn|reuters|herald|tribune|independent|daily)"
    rb"|(?P<scholarly_links>books\.google|doi\.|jstor|ncbi|arxiv|springer|nature\.|archive\.org)"
    rb"|(?P<official_links>\.(?:gov|edu|mil|ac|int)\b)"
)
_CREDIT = re.compile(rb"\|\s*+(?:last1?|author1?)\s*+=\s*+\w")
_ACCESS_DATE = re.compile(rb"access-?date\s*+=\s*+[\w[]|Retrieved|Accessed")
_MANUAL_CITATION = re.compile(rb"\[\d\d?\]|\([A-Z][a-z]++(?: et al\.)?,? (?:19|20)\d\d[:,)]")
# Curly quotes, trade marks and bullets, which editors do not type.
_PASTED = [character.encode() for character in "\u2019\u201c\u00ae\u2122\u2022"]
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
    names, fields = [], 0
    for row, name in page.names(markup.TEMPLATE):
        kind = _template_kind(name)
        kinds[kind] += 1
        if kind in _TEMPLATE_ACTIONS:
            actions[row] = _TEMPLATE_ACTIONS[kind]
        if kind == "infoboxes":
            fields += page.text.count(b"=", page.spans[row, markup.START], page.spans[row, markup.END])
        if kind != "magic_words":
            names.append(name)
    counts: dict[str, float] = {kind: kinds[kind] for kind in _TEMPLATE_KINDS.groupindex}
    counts["reference_lists"] += len(page.rows(markup.REFERENCE_LIST))
    return counts | {
        "infobox_fields": fields,
        "templates": len(names),
        "distinct_templates": len(set(map(plain_name, names))),
    }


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
    sources = b"".join(defined)
    return {
        "sources": len(defined),
        "reused_citations": len(bounds) - len(defined),
        "offline_citations": sum(b"://" not in source for source in defined),
        "credited_citations": len(_CREDIT.findall(sources)),
        "dated_citations": len(_ACCESS_DATE.findall(sources)),
        "manual_citations": len(_MANUAL_CITATION.findall(page.text)),
        "bare_citations": len(_BARE_CITATION.findall(sources)),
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
    kinds: dict[str, float] = dict.fromkeys(_SITE_KINDS.groupindex, 0)
    for site, count in sites.items():
        if (match := _SITE_KINDS.search(site)) and match.lastgroup:
            kinds[match.lastgroup] += count
    return {
        "external_links": sites.total(),
        "cited_sites": len(sites),
        "top_site_links": max(sites.values(), default=0),
        "own_site_links": sum(sites[site] for site in own),
    } | kinds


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
    counts["pasted_punctuation"] = sum(map(prose.count, _PASTED))
    return counts, _ENTITY.sub(lambda entity: _character(entity[0]), _SWITCH.sub(b"", prose))
