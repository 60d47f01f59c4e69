"""Read a page's cleanup tags, which are its labels, and remove them so that no feature can see them."""

import re
from dataclasses import dataclass, field
from functools import cache

from credflow.articles.links import Target
from credflow.articles.templates import (
    BANNER,
    CONTAINER,
    DISAMBIGUATION,
    INLINE,
    LISTS,
    SET_INDEX,
    WRAPPER,
    Templates,
    template_title,
)
from credflow.articles.wikitext import Wikitext, plain_name
from credflow.kernels import markup

_DATE_AND_REASON = re.compile(
    rb"(?:\|\s*(?:section|article)\s*|\|\s*reason\s*=[^|]*)*\|\s*date\s*=\s*[A-Z][a-z]+ 20\d\d\s*"
    rb"(?:\|\s*reason\s*=[^|]*)?\}\}"
)
_SPANNED_TEXT = ("text", "1")
_SKIP_CAUSES = {DISAMBIGUATION: "disambiguation", SET_INDEX: "set_index"}


@dataclass
class Tags:
    tags: set[str] = field(default_factory=set)
    """The `Role.tag` of each cleanup template on the page."""
    banners: list[str] = field(default_factory=list)
    """The banners' names, as the page spells them."""
    skip: str | None = None
    """The reason to skip the page, if a template says that it is not an article."""


def _values(page: Wikitext, row: int) -> dict[str, bytes]:
    """Return a template's non-empty parameters, in lower case."""
    values = {
        name: page.text[start:end].strip().lower() for name, (start, end) in page.arguments(row).items()
    }
    return {name: value for name, value in values.items() if value}


def _is_about_section(values: dict[str, bytes]) -> bool:
    return "section" in values or values.get("1", b"").startswith(b"sect")


def _parameter_tags(values: dict[str, bytes], templates: Templates) -> set[str]:
    """Return the tags of the banners that an old-style {{Multiple issues}} names as parameters."""
    roles = (templates.role(LISTS["container_parameters"].get(name, name).encode()) for name in values)
    return {role.tag for role in roles if role.kind == BANNER}


def _unlisted_kind(page: Wikitext, row: int) -> str | None:
    """Recognise an unlisted cleanup tag by its date parameter. It is a banner if it starts a line, else inline."""
    _, start, name_end, end = page.spans[row].tolist()
    if not _DATE_AND_REASON.fullmatch(page.text, name_end, end):
        return None
    return BANNER if start == 0 or page.text[start - 1] == ord("\n") else INLINE


@cache
def _cleanup_category() -> re.Pattern[bytes]:
    names = LISTS["cleanup_categories"].split(",")
    plain = (re.escape(plain_name(name.encode())).replace(r"\*", ".*") for name in names)
    return re.compile(f"category:(?:{'|'.join(plain)})".encode())


def _cleanup_categories(page: Wikitext) -> list[tuple[int, int]]:
    stretches = []
    for row, target in page.links[Target.CATEGORY].items():
        if _cleanup_category().fullmatch(target.lower().translate(None, b" _-")):
            stretches.append((page.spans[row, markup.START], page.spans[row, markup.END]))
    return stretches


def split_tags(page: Wikitext, templates: Templates) -> tuple[Tags, Wikitext]:
    """Return the page's tags, and the page without its banners, inline cleanup tags and cleanup categories."""
    found, cuts = Tags(skip="disambiguation" if b"__DISAMBIG__" in page.text else None), []
    section_box_end = 0
    for row, name in page.templates.items():
        kind, tag = templates.role(name)
        kind = kind or _unlisted_kind(page, row)
        if kind in _SKIP_CAUSES:
            # {{Surname|nocat}} and its like mark one section of an ordinary article.
            if kind == DISAMBIGUATION or not {b"nocat", b"section"} & set(_values(page, row).values()):
                found.skip = found.skip or _SKIP_CAUSES[kind]
            continue
        if kind not in (BANNER, CONTAINER, INLINE, WRAPPER) and tag not in templates.asked_tags:
            continue
        _, start, _, end = page.spans[row].tolist()
        if kind == WRAPPER:
            arguments = page.arguments(row)
            kept = next((arguments[key] for key in _SPANNED_TEXT if key in arguments), (end, end))
            cuts += [(start, kept[0]), (kept[1], end)]
        else:
            cuts.append((start, end))
        tags = {tag}
        if kind in (BANNER, CONTAINER):
            found.banners.append(template_title(name.decode(errors="replace")))
            values = _values(page, row)
            tags |= _parameter_tags(values, templates) if kind == CONTAINER else set()
            if start < section_box_end or _is_about_section(values):
                section_box_end = max(section_box_end, end)
                tags = {tag if tag.endswith("section") else f"{tag} section" for tag in tags}
        found.tags |= tags
    page = page.without(cuts) if cuts else page
    cuts = _cleanup_categories(page)
    return found, page.without(cuts) if cuts else page
