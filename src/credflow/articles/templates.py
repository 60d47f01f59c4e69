"""Look up what a template's name means, in the lists of data/templates.yaml and in a dump's own redirects."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import yaml

from credflow.articles.links import canonical_title
from credflow.articles.schema import FLAWS
from credflow.articles.wikitext import plain_name

LISTS = yaml.safe_load((Path(__file__).with_name("data") / "templates.yaml").read_text(encoding="utf-8"))

# The kinds of template, named as their lists are. The first list that has a name decides.
CONTAINER, WRAPPER, INLINE, BANNER = "containers", "wrappers", "inline", "banners"
DISAMBIGUATION, SET_INDEX, NOTICE = "disambiguation", "set_indexes", "dated_notices"
_KINDS = (CONTAINER, WRAPPER, INLINE, BANNER, DISAMBIGUATION, SET_INDEX, NOTICE)

# A banner's variants for biographies of living people (BLP) and for sections add these endings to its tag.
BLP_VARIANTS = ("blp",)
ALL_VARIANTS = ("blp", "section", "blp section", "section blp")

_BLP, _SECTION = re.compile("^blp|blp$"), re.compile("^sect(?:ion)?|sec(?:t|tion)?$")
_SEPARATORS = re.compile(r"[\s_-]+")
_NAMESPACE = re.compile(r"^[\s_]*(?:template|msg)[\s_]*:", re.IGNORECASE)
_MAX_REDIRECTS = 2  # MediaWiki follows no more than this when it transcludes a template.
_MAIN_NAMES = {*FLAWS.values(), "More citations needed", "Promotional", "Underlinked"}


class Role(NamedTuple):
    kind: str | None
    """The list that has the template, or None."""
    tag: str
    """An identifier that all of a template's names share. For one of the ten flaws it is the flaw's slug."""


def _wildcard(name: str) -> str:
    pattern = " ?".join(map(re.escape, _SEPARATORS.split(name)))
    return (
        pattern.replace(r" ?\*", r" \*").replace(r"\* ?", r"\* ").replace(r"\*", ".*").replace(r"\#", r"\d+")
    )


@cache
def _lists() -> tuple[dict[str, Role], dict[str, re.Pattern[str]]]:
    """Return the role of each plain name, and for each list a pattern that matches its wildcard entries."""
    roles = {
        plain_name(name.encode()): Role(BANNER, flaw)
        for flaw, names in LISTS["flaws"].items()
        for name in names.split(",")
    }
    patterns = {}
    for kind in _KINDS:
        entries = [entry.strip() for entry in LISTS[kind].split(",")]
        wildcards = [entry for entry in entries if {"*", "#"} & set(entry)]
        patterns[kind] = re.compile("|".join(map(_wildcard, wildcards)) or "(?!)")
        for entry in entries:
            names = [] if entry in wildcards else [plain_name(name.encode()) for name in entry.split("=")]
            roles = dict.fromkeys(names, Role(kind, names[0] if names else "")) | roles
    return roles, patterns


def _variant_role(plain: str) -> Role | None:
    """Return the role of a banner's BLP, section or inline variant, or None if the name is none of those."""
    roles, plain = _lists()[0], LISTS["irregular_variants"].get(plain, plain).replace(" ", "")
    if plain.endswith("inline") and (base := roles.get(plain.removesuffix("inline"))):
        return Role(INLINE, f"{base.tag} inline") if base.kind in (BANNER, INLINE) else None
    for affix, suffix in ((_SECTION, "section"), (_BLP, "blp")):
        if (rest := affix.sub("", plain, count=1)) != plain:
            base = roles.get(rest) or _variant_role(rest)
            if base and base.kind == BANNER:
                return Role(BANNER, f"{base.tag} {suffix}")
    return None


def listed_role(name: str) -> Role:
    roles, patterns = _lists()
    plain = plain_name(name.encode())
    if role := roles.get(plain) or _variant_role(plain):
        return role
    words = _SEPARATORS.sub(" ", _NAMESPACE.sub("", name).lower()).strip(" ?")
    kind = next((kind for kind in _KINDS if patterns[kind].fullmatch(words)), None)
    return Role(INLINE if kind == BANNER and plain.endswith("inline") else kind, plain)


def template_title(name: str) -> str:
    """Return the title of a template's page without its namespace."""
    return canonical_title(_NAMESPACE.sub("", name))


class Templates:
    """The templates of one wiki.

    `asked` are templates that count as tags whether or not a list has them. `redirects` are the wiki's own,
    from title to title.
    """

    def __init__(self, asked: Iterable[str] = (), redirects: Mapping[str, str] | None = None) -> None:
        self.asked, self.redirects = tuple(asked), dict(redirects or {})
        # A flaw's banner that was renamed, or translated, is still that flaw.
        self._renamed = {self._follow(name): listed_role(name) for name in sorted(_MAIN_NAMES)}
        self.role = lru_cache(maxsize=1 << 16)(self._role)
        self.asked_tags = frozenset(map(self.tag, self.asked))

    def __reduce__(self) -> tuple[object, ...]:
        return _remembered, (self.asked, tuple(self.redirects.items()))

    def _follow(self, title: str) -> str:
        for _ in range(_MAX_REDIRECTS):
            title = self.redirects.get(title, title)
        return title

    def _role(self, raw_name: bytes) -> Role:
        name = raw_name.decode(errors="replace")
        if not self.redirects:
            return listed_role(name)
        target = self._follow(template_title(name))
        roles = (listed_role(target), self._renamed.get(target), listed_role(name))
        return next((role for role in roles if role and role.kind), listed_role(target))

    def tag(self, flaw: str) -> str:
        """Return the tag that a flaw's slug or template name stands for."""
        return flaw if flaw in FLAWS else self.role(flaw.encode()).tag

    def with_redirects(self, redirects: Mapping[str, str]) -> "Templates":
        """Return a copy with the redirects that lead to or from a tag. English Wikipedia has 200,000 others."""
        every = Templates(self.asked, redirects)
        kept: dict[str, str] = {}
        for title in redirects:
            role = every._role(title.encode())
            if role.kind or role.tag in every.asked_tags:
                kept |= {step: redirects[step] for step in (title, redirects[title]) if step in redirects}
        return Templates(self.asked, kept)


@lru_cache(maxsize=2)
def _remembered(asked: tuple[str, ...], redirects: tuple[tuple[str, str], ...]) -> Templates:
    """Unpickle to the same object for every batch, so that a worker process keeps its cache of roles."""
    return Templates(asked, dict(redirects))
