"""What a [[link]] points to, and titles as 64-bit keys."""

import html
import re
from collections.abc import Sequence
from enum import Enum

import numpy as np
import pandas as pd

from credflow.articles.wikitext import Wikitext
from credflow.kernels import markup

_OTHER_NAMESPACES = re.compile(
    r"(?:user|wikipedia|wp|project|template|help|portal|special|media|mediawiki|module|draft|book)(?: talk)?"
    r"|talk|file|image|category|w|s|q|b|n|v|m|c|d|mw|voy|wikt|wiktionary|wikisource|wikiquote|wikibooks"
    r"|wikinews|wikispecies|commons|meta|doi|hdl|https?"
)
# Language codes are written in lower case, which tells "de:Berlin" from the article "CSI: Miami".
_LANGUAGE = re.compile(rb"[a-z]{2,3}(?:-[a-z]{1,9}){0,2}|simple")


class Target(Enum):
    ARTICLE = "article"
    CATEGORY = "category"
    FILE = "file"
    LANGUAGE = "language"
    OTHER = "other"


def target_kind(target: bytes) -> Target:
    if b":" not in target:
        return Target.ARTICLE if target[:1] != b"#" else Target.OTHER
    target = target.strip()
    # A leading colon links to a category, file or translation instead of attaching it to the page.
    is_attached = not target.startswith(b":")
    prefix, colon, _ = target.lstrip(b": ").partition(b":")
    namespace = prefix.strip().lower().replace(b"_", b" ").decode(errors="replace")
    if is_attached and namespace in ("category", "file", "image"):
        return Target.CATEGORY if namespace == "category" else Target.FILE
    if colon and _OTHER_NAMESPACES.fullmatch(namespace):
        return Target.OTHER
    if colon and _LANGUAGE.fullmatch(prefix):
        return Target.LANGUAGE if is_attached else Target.OTHER
    return Target.ARTICLE


def linked_titles(page: Wikitext) -> set[bytes]:
    """The articles that a page links to, as it spells them."""
    return {target for _, target in page.names(markup.LINK) if target_kind(target) is Target.ARTICLE}


def canonical_title(title: str) -> str:
    """The title as MediaWiki stores it: no fragment, single spaces, a capital first letter."""
    title = " ".join(html.unescape(title).partition("#")[0].replace("_", " ").split()).lstrip(": ")
    return title[:1].upper() + title[1:]


def text_keys(texts: Sequence[str]) -> np.ndarray:
    """A 64-bit key per text, the same on every machine and run."""
    return pd.util.hash_array(np.array(texts, dtype=object), categorize=False)


def title_keys(titles: Sequence[str]) -> np.ndarray:
    codes, distinct = pd.factorize(np.array(titles, dtype=object))
    return text_keys([canonical_title(title) for title in distinct])[codes]
