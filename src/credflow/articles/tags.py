"""Read a page's cleanup tags, which are its labels, and remove them so that no feature can see them."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache

from credflow.articles.resources import load_yaml
from credflow.articles.schema import FLAWS
from credflow.articles.wikitext import Wikitext, plain_name
from credflow.kernels import markup

_SECTION_OR_BLP = re.compile(r"^(?:blp|section|sect)|(?:blp|section|sect|sec)$")
_DATE_AND_REASON = re.compile(
    rb"(?:\|\s*(?:section|article)\s*|\|\s*reason\s*=[^|]*)*\|\s*date\s*=\s*[A-Z][a-z]+ 20\d\d\s*"
    rb"(?:\|\s*reason\s*=[^|]*)?\}\}"
)
_CATEGORY = re.compile(rb"\s*category\s*:(.*)", re.IGNORECASE | re.DOTALL)
_SPANNED_TEXT = ("text", "1")


@dataclass
class Tags:
    flaws: set[str] = field(default_factory=set)
    has_banner: bool = False
    """Whether any cleanup banner is present, one of the ten or not."""
    is_disambiguation: bool = False


def _pattern(names: str) -> re.Pattern[str]:
    plain = (re.escape(plain_name(name.encode())).replace(r"\*", ".*") for name in names.split(","))
    return re.compile("|".join(plain))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    lists = load_yaml("templates.yaml")
    named = lists["flaws"] | {role: names for role, names in lists.items() if isinstance(names, str)}
    return {role: _pattern(names) for role, names in named.items()}


def _listed_role(name: str) -> str | None:
    roles = (*FLAWS, "containers", "wrappers", "inline", "banners", "disambiguation", "dated_notices")
    return next((role for role in roles if _patterns()[role].fullmatch(name)), None)


@lru_cache(maxsize=1 << 16)
def template_role(raw_name: bytes) -> str | None:
    """A flaw's slug, or the list of data/templates.yaml that has this template or its main variant."""
    name = plain_name(raw_name)
    role = _listed_role(name)
    if role in (None, "banners") and name.endswith("inline"):
        return "inline" if role or _listed_role(name.removesuffix("inline")) in (*FLAWS, "banners") else None
    if role is None and _listed_role(_SECTION_OR_BLP.sub("", name)) in (*FLAWS, "banners"):
        return "banners"
    return role


def _values(page: Wikitext, row: int) -> dict[str, bytes]:
    """A template's parameters that are filled in."""
    values = {
        name: page.text[start:end].strip().lower() for name, (start, end) in page.arguments(row).items()
    }
    return {name: value for name, value in values.items() if value}


def _is_about_section(values: dict[str, bytes]) -> bool:
    return "section" in values or values.get("1", b"").startswith(b"sect")


def _listed_flaws(values: dict[str, bytes]) -> set[str]:
    """The flaws that an old-style container names as parameters."""
    special = load_yaml("templates.yaml")["container_parameters"]
    return {special.get(name) or template_role(name.encode()) or "" for name in values} & set(FLAWS)


def _unlisted_role(page: Wikitext, row: int) -> str | None:
    """Recognise a cleanup tag under an unknown name by its date: a banner if it opens its line."""
    _, start, name_end, end = page.spans[row].tolist()
    if not _DATE_AND_REASON.fullmatch(page.text, name_end, end):
        return None
    return "banners" if start == 0 or page.text[start - 1] == ord("\n") else "inline"


def _cleanup_categories(page: Wikitext) -> list[int]:
    is_cleanup = _patterns()["cleanup_categories"].fullmatch
    links = ((row, _CATEGORY.match(target)) for row, target in page.names(markup.LINK) if b":" in target)
    return [row for row, category in links if category and is_cleanup(plain_name(category[1]))]


def _find_tags(page: Wikitext) -> tuple[Tags, list[tuple[int, int]]]:
    """The tags, and the stretches of text that they occupy."""
    tags, cuts = Tags(is_disambiguation=b"__DISAMBIG__" in page.text), []
    section_box_end = 0
    for row, name in page.names(markup.TEMPLATE):
        role = template_role(name) or _unlisted_role(page, row)
        if role is None or role == "dated_notices":
            continue
        if role == "disambiguation":
            tags.is_disambiguation = True
            continue
        _, start, _, end = page.spans[row].tolist()
        if role == "wrappers":
            arguments = page.arguments(row)
            kept = next((arguments[key] for key in _SPANNED_TEXT if key in arguments), (end, end))
            cuts += [(start, kept[0]), (kept[1], end)]
            continue
        cuts.append((start, end))
        tags.has_banner |= role != "inline"
        if role == "empty_section":
            tags.flaws.add(role)
        elif (role in FLAWS or role == "containers") and start >= section_box_end:
            values = _values(page, row)
            if _is_about_section(values):
                section_box_end = end
            else:
                tags.flaws |= _listed_flaws(values) if role == "containers" else {role}
    return tags, cuts


def read_tags(page: Wikitext) -> Tags:
    return _find_tags(page)[0]


def without_cleanup(page: Wikitext) -> Wikitext:
    """The page less its cleanup banners, inline cleanup tags and cleanup categories."""
    cuts = _find_tags(page)[1]
    cuts += [
        (page.spans[row, markup.START], page.spans[row, markup.END]) for row in _cleanup_categories(page)
    ]
    return page.without(cuts) if cuts else page
