"""Classify the targets of [[links]], and normalise titles and hash them to 64-bit keys."""

import html
import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np
import pandas as pd

_OTHER_NAMESPACES = re.compile(
    r"(?:user|wikipedia|wp|project|template|help|portal|special|media|mediawiki|module|draft|book)(?: talk)?"
    r"|talk|file|image|category|w|s|q|b|n|v|m|c|d|mw|voy|wikt|wiktionary|wikisource|wikiquote|wikibooks"
    r"|wikinews|wikispecies|commons|meta|doi|hdl|https?"
)
# Language codes are written in lower case, which tells "de:Berlin" from the article "CSI: Miami".
_LANGUAGE = re.compile(rb"[a-z]{2,3}(?:-[a-z]{1,9}){0,2}|simple")
_MEDIA = re.compile(rb"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gv]|webm)$", re.IGNORECASE)
_FRAGMENT, _START = re.compile("#[^\0]*"), re.compile("\0(?![A-Z0-9])[: ]*([^\0]?)")


class Target(StrEnum):
    ARTICLE = "article"
    CATEGORY = "category"
    FILE = "file"
    LANGUAGE = "language"
    OTHER = "other"


def target_kind(target: bytes) -> Target:
    if target[:1] == b"#":
        return Target.OTHER
    if b":" not in target:
        return Target.ARTICLE
    target = target.strip()
    # A leading colon links to a category, file or translation instead of attaching it to the page.
    is_attached = not target.startswith(b":")
    prefix, colon, _ = target.lstrip(b": ").partition(b":")
    namespace = prefix.strip().lower().replace(b"_", b" ").decode(errors="replace")
    if is_attached and namespace in ("category", "file", "image"):
        return Target.CATEGORY if namespace == "category" else Target.FILE
    # A dump does not list aliases such as "Bild" for "Datei", so a file is also recognised by its suffix.
    if colon and is_attached and _MEDIA.search(target):
        return Target.OTHER if namespace in ("media", "commons", "c") or b"//" in target else Target.FILE
    if colon and _OTHER_NAMESPACES.fullmatch(namespace):
        return Target.OTHER
    if colon and _LANGUAGE.fullmatch(prefix):
        return Target.LANGUAGE if is_attached else Target.OTHER
    return Target.ARTICLE


def canonical_titles(titles: Sequence[bytes]) -> list[str]:
    """Return the titles as MediaWiki stores them: no fragment, single spaces, a capital first letter."""
    # The titles are processed as one text, which is much faster than one at a time.
    text = html.unescape(b"\0".join([b"", *titles]).decode(errors="replace"))
    text = " ".join(_FRAGMENT.sub("", text).replace("_", " ").split()).replace(" \0", "\0")
    return _START.sub(lambda start: "\0" + start[1].upper(), text).split("\0")[1:]


def canonical_title(title: str) -> str:
    return canonical_titles([title.encode()])[0]


def text_keys(texts: Sequence[str]) -> np.ndarray:
    """Return a 64-bit hash of each text, which is the same on every machine and run."""
    return pd.util.hash_array(np.array(texts, dtype=object), categorize=False)


def title_keys(titles: Sequence[bytes]) -> np.ndarray:
    return text_keys(canonical_titles(titles))
