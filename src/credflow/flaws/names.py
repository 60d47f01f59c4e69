"""Parse the names of flaws, and give each flaw its label, its folder's name and its question for a labeller."""

import re
from collections.abc import Iterable

from credflow.articles.schema import FLAWS
from credflow.articles.templates import listed_role, template_title
from credflow.errors import InputError, quoted

ALL = "all"
_QUESTIONS = {
    "advert": "Does this article read like an advertisement?",
    "empty_section": "Does this article have a section with nothing in it?",
    "no_footnotes": "Does this article list sources but have no inline citations?",
    "notability": "Does this article fail to show that its subject is notable?",
    "original_research": "Does this article contain original research?",
    "orphan": "Is this article an orphan, with no links to it from other articles?",
    "primary_sources": "Does this article rely too much on primary sources?",
    "refimprove": "Does this article need more citations?",
    "unreferenced": "Does this article cite no sources at all?",
    "wikify": "Does this article need more links to other articles, or wiki markup?",
}
_NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}\x00-\x1f]")


def parse_flaws(names: str | Iterable[str]) -> list[str]:
    """Return each named flaw once: one of the ten by its slug, and any other by its template's title.

    A name may be "all", or a list with commas. A template with a comma in its name goes in braces.
    """
    flaws: dict[str, str] = {}
    for entry in [names] if isinstance(names, str) else names:
        in_braces = re.fullmatch(r"\s*\{\{([^{}]*)\}\}\s*", entry)
        for name in [in_braces[1]] if in_braces else entry.split(","):
            title = template_title(name.strip(" {}"))
            if not re.search(r"\w", title) or _NOT_IN_TITLES.search(title):
                raise InputError(
                    f"{quoted(name)} is no template's name; use one, or {ALL}, or one of {', '.join(FLAWS)}"
                )
            tags = FLAWS if title.lower() == ALL and not in_braces else [listed_role(title).tag]
            flaws |= {tag: flaws.get(tag) or (tag if tag in FLAWS else title) for tag in tags}
    if not flaws:
        raise InputError(f"name a flaw: {ALL}, any template, or one of {', '.join(FLAWS)}")
    return list(flaws.values())


def label(flaw: str) -> str:
    return FLAWS.get(flaw, flaw)


def slug(flaw: str) -> str:
    """Return the name of the flaw's folder."""
    return re.sub(r"\W+", "_", flaw.lower()).strip("_")[:80]


def question(flaw: str) -> str:
    return _QUESTIONS.get(flaw, f'Does this article need the tag "{flaw}"?')
