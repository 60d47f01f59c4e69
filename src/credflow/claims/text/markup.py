"""Reduce posts in HTML, BBCode or Markdown to the plain text that their authors wrote themselves.

BBCode tags are renamed to HTML, pyromark turns Markdown into HTML, and lxml reads the result. So all three
are treated alike, and one post may mix them.
"""

from collections.abc import Callable, Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyromark
from lxml import etree

from credflow.claims.text.words import BULLET
from credflow.tables.rows import TEXT

_BATCH_POSTS = 10_000
# Quoted and struck-out text is not what the author claims, and the other elements hold no prose.
_LEFT_OUT = {"blockquote", "q", "s", "strike", "del", "script", "style", "head"}
# Many forums mark a quotation only by one of these classes.
_QUOTE_CLASSES = {"quote", "bbcode_quote", "quotecontent", "quotemain", "gmail_quote"}
_BLOCKS = "p div pre blockquote ul ol dl dt table tr hr h1 h2 h3 h4 h5 h6 section article details summary"
_AFTER_ELEMENT = dict.fromkeys(_BLOCKS.split(), "\n\n") | {"td": " ", "th": " "}
_BEFORE_ELEMENT = _AFTER_ELEMENT | {"br": "\n", "dd": "\n", "li": f"\n{BULLET} ", "img": " "}

# The bbcode library on PyPI misses common tags such as [quote=O'Brien], so the tags are only renamed here.
# This is what may follow a BBCode tag's name, as in [quote=ann], [quote name="ann"] and phpBB's [b:1x2y].
_OPTIONS = r'(?:[=:]|[ ]\w+=)(?:"[^"\n]*"|[^\[\]\n])*'
_BBCODE_STYLES = "b|i|u|url|email|color|colour|size|font|highlight|sub|sup|code|spoiler|user|mention"
_BBCODE = [
    (rf"(?is)\[(?:s|strike)(?:{_OPTIONS})?\](.*?)\[/(?:s|strike)(?:{_OPTIONS})?\]", r"<s>\1</s>"),
    (
        rf"(?i)\[(?:img|attach|attachment|media|video|youtube)(?:{_OPTIONS})?\][^\[]*\[/\w+(?:{_OPTIONS})?\]",
        " ",
    ),
    (rf"(?i)\[(/?)quote(?:{_OPTIONS})?\]", "\n\n<\\1blockquote>\n\n"),
    (rf"(?i)\[(/?)(?:list|ul|ol|center|left|right|indent|table|tr|h[1-6])(?:{_OPTIONS})?\]", r"<\1div>"),
    (rf"(?i)\[(/?)(?:\*|li)(?:{_OPTIONS})?\]", r"<\1li>"),
    (rf"(?i)\[(/?)(td|th|br|hr)(?:{_OPTIONS})?\]", r"<\1\2>"),
    (rf"(?i)\[/?(?:{_BBCODE_STYLES})(?:{_OPTIONS})?\]", ""),
]
_BEFORE_MARKDOWN = [
    (r"(?i)<br ?/?>(?:\r?\n)?", "\n"),  # A quotation with ">" may also start or end at an HTML line break.
    (r"(?i)</?p>", "\n\n"),
    (r"(?m)^[ \t]+", ""),  # Markdown would take an indented line for code.
    (r"(?m)^>(\d)", r"&gt;\1"),  # ">5 days" is no quotation.
    (r"(?m)^(>.*\n)([^>])", "\\1\n\\2"),  # Markdown would add a reply on the next line to the quotation.
]
_LIST_ITEM = rf"\s*\n[ \t]*(?:(?:[-*+\x{{2013}}]|\d\d?[.)])[ \t]|[{BULLET}\x{{00b7}}\x{{25e6}}]|-\b)\s*"
# Posts without these signs need no parser. Markdown's emphasis and headings do not disturb the matching.
_HAS_MARKUP = r"(?m)<[A-Za-z/!][^<>]*>|\[[/*]|\[[bh]r\]|\]\(|~~|&(?:amp;)?[lg]t;|^[ \t]*>"


class _TextCollector:
    """A parser target for lxml that collects the text outside quotations, with a line break for each block."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._hidden_depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if not self._hidden_depth:
            self._parts.append(_BEFORE_ELEMENT.get(tag, ""))
        is_quote = attributes and _QUOTE_CLASSES.intersection(attributes.get("class", "").split())
        if self._hidden_depth or tag in _LEFT_OUT or is_quote:
            self._hidden_depth += 1

    def end(self, tag: str) -> None:
        self._hidden_depth = max(self._hidden_depth - 1, 0)
        if not self._hidden_depth:
            self._parts.append(_AFTER_ELEMENT.get(tag, ""))

    def data(self, text: str) -> None:
        if not self._hidden_depth:
            self._parts.append(text)

    def close(self) -> str:
        text, self._parts, self._hidden_depth = "".join(self._parts), [], 0
        return text.strip()


def _replaced(texts: pa.Array, replacements: list[tuple[str, str]]) -> pa.Array:
    for pattern, replacement in replacements:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _parsed(texts: pa.Array) -> pa.Array:
    """Return the text of each post as a browser would show it, without the elements in `_LEFT_OUT`."""
    # Many exports escape a post's markup, and some do so twice.
    texts = _replaced(texts, [("&(?:amp;)?lt;", "<"), ("&(?:amp;)?gt;", ">"), ("&(?:amp;)?quot;", '"')])
    texts = _where(texts, r"\[", lambda some: _replaced(some, _BBCODE))
    parser = etree.HTMLParser(target=_TextCollector(), huge_tree=True)
    plain = []
    for text in _replaced(texts, _BEFORE_MARKDOWN).to_pylist():
        parser.feed("<body>" + pyromark.html(text, options=pyromark.Options.ENABLE_STRIKETHROUGH))
        plain.append(parser.close())
    return pa.array(plain, TEXT)


def _where(texts: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply `change` to the texts that contain `pattern`, and keep the others."""
    found = pc.match_substring_regex(texts, pattern)
    return pc.replace_with_mask(texts, found, change(texts.filter(found))) if found.true_count else texts


def _plain(texts: pa.Array) -> pa.Array:
    """Parse the texts that have markup, and give all lists the same bullet."""
    return pc.replace_substring_regex(_where(texts, _HAS_MARKUP, _parsed), _LIST_ITEM, f"\n{BULLET} ")


def plain_text(texts: pd.Series) -> pd.Series:
    """Return the posts without markup, quotations and struck-out text. Each list item starts with `BULLET`."""
    column = pa.chunked_array(pa.array(texts.astype("str").array, TEXT))
    # These batches share the column's memory, so posts in plain text are not copied.
    batches = pa.table({"text": column}).to_batches(_BATCH_POSTS)
    plain = [_where(batch["text"], r"[\n<>\[~&]", _plain) for batch in batches]
    return pd.Series(pa.chunked_array(plain, TEXT), dtype="str")
