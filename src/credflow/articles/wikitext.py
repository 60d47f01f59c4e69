"""A page's wikitext with its links, templates, tables and references located."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from credflow.articles.links import Target, target_kind
from credflow.kernels import markup

_NOT_PROSE = (
    rb"pre|math|chem|ce|source|syntaxhighlight|timeline|score|hiero|graph|imagemap|mapframe|maplink"
    rb"|categorytree|inputbox|charinsert|templatedata|dynamicpagelist|quiz|phonos"
)
_INVISIBLE = rb"includeonly|indicator"
_OPAQUE = rb"nowiki|gallery|%s|%s" % (_NOT_PROSE, _INVISIBLE)
# Comments, and tags whose body is not wikitext. A body stops at the next such opener, so that unclosed ones
# cost linear time. MediaWiki parses the body of an `outer` tag by itself: whatever opens in it ends with it.
_UNPARSED = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)"
    rb"|(?P<outer>ref|references|poem)(?=[\s>])[^<>]*+(?<!/)>(?=[^<]*+<(?!/ref))"
    rb"(?P<inner>(?:[^<]++|<(?!/?(?P=outer)\b))*+)</(?P=outer)\s*>"
    rb"|(?P<tag>%s)(?=[\s>])[^<>]*+(?<!/)>(?P<body>(?:[^<]++|<(?!/?(?P=tag)\b))*+)</(?P=tag)\s*>"
    rb"|(?P<rest>includeonly)>(?:[^<]++|<(?!/includeonly))*+(?:</includeonly\s*>)?)" % _OPAQUE,
    re.DOTALL | re.IGNORECASE,
)
# The other tags that MediaWiki allows. Anything else in angle brackets is text, and so is "a<b and c>d".
_KNOWN_TAG = re.compile(
    rb"</?(?:[bipqsu](?:\s*+/?|\s++[\w-]++\s*+=[^<>]*+)"
    rb"|(?:abbr|bdi|bdo|big|blockquote|(?P<space>br)|caption|center|cite|code|data|dd|del|dfn|div|dl|dt|em|font"
    rb"|h[1-6r]|ins|kbd|li|link|mark|meta|ol|r[bpt]|rtc|ruby|samp|small|span|strike|strong|sub|sup|table|t[dhrt]"
    rb"|time|ul|var|wbr|ref|references|poem|noinclude|onlyinclude|section|templatestyles|translate|tvar|%s)"
    rb"(?:[\s/][^<>]*+)?)>" % _OPAQUE,
    re.IGNORECASE,
)
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_CLOSES_TABLE = re.compile(
    rb"\s*(?:template:)?(?:!\)|(?:.*[\s_/-])?(?:end|bottom|footer)|end[ _]?(?:box|table))\s*", re.IGNORECASE
)
_MARKUP_BYTES = b"[]{}<>|=*#\n"
_COLON, _HASH = b":#"
_CONTROL_BYTES = bytes(range(9))


def _replace_unparsed(match: re.Match[bytes]) -> bytes:
    if match["outer"]:
        before, after = match.start("inner") - match.start(), match.end("inner") - match.start()
        return match[0][:before] + _UNPARSED.sub(_replace_unparsed, match["inner"]) + match[0][after:]
    tag = (match["tag"] or b"").lower()
    if tag == b"nowiki":
        return match["body"].translate(None, _MARKUP_BYTES)
    if tag == b"gallery":
        names = (line.partition(b"|")[0] for line in _COMMENT.sub(b"", match["body"]).splitlines())
        return b"".join(
            b"[[File:%s]]" % name.translate(None, _MARKUP_BYTES) for name in names if b"." in name
        )
    return bytes([markup.HIDDEN_MARK]) if tag and tag not in _INVISIBLE.split(b"|") else b""


def _without_unparsed(text: bytes) -> bytes:
    """Remove comments, formulas and code, and turn each picture of a gallery into a file link."""
    return _UNPARSED.sub(_replace_unparsed, text.translate(None, _CONTROL_BYTES))


def without_html(prose: bytes) -> bytes:
    return _KNOWN_TAG.sub(lambda tag: b" " if tag["space"] else b"", prose)


def _with_tables_closed(text: bytes, spans: np.ndarray) -> bytes:
    """Insert `|}` after each template, such as {{end}}, that closes a table which is otherwise left open."""
    pieces, at, covered = [], 0, 0
    open_tables, section_end = 0, -1
    for kind, start, name_end, end in spans.tolist():
        if start < covered:
            continue
        covered, is_template = end, kind == markup.TEMPLATE and end > 0
        if section_end < start:  # A table that is still open at a heading stays text.
            open_tables, section_end = 0, text.find(b"\n==", start) % (len(text) + 1)
        if kind == markup.TABLE and not end:
            open_tables += 1
        elif open_tables and is_template and _CLOSES_TABLE.fullmatch(text, start + 2, name_end):
            pieces += [text[at:end], b"\n|}"]
            at, open_tables = end, open_tables - 1
    return b"".join([*pieces, text[at:]])


@lru_cache(maxsize=1 << 16)
def plain_name(name: bytes) -> str:
    """Normalise a template's name: lower case, and no namespace, spaces, hyphens or question marks."""
    letters = name.lower().translate(None, b" \t\r\n_-?").removeprefix(b"template:")
    # A leading # is a parser function; a later one starts a fragment.
    return (letters[:1] + letters[1:].partition(b"#")[0]).decode(errors="replace")


@dataclass(frozen=True)
class Wikitext:
    text: bytes
    spans: np.ndarray
    """A row for each closed link, template, table and reference, with the columns of `kernels.markup`."""

    @classmethod
    def parse(cls, text: bytes) -> "Wikitext":
        return cls._locate(_without_unparsed(text))

    @classmethod
    def _locate(cls, text: bytes) -> "Wikitext":
        spans = markup.find_spans(text)
        is_closed = spans[:, markup.END] > 0
        if not is_closed.all() and markup.TABLE in spans[~is_closed, markup.KIND]:
            spans = markup.find_spans(text := _with_tables_closed(text, spans))
            is_closed = spans[:, markup.END] > 0
        return cls(text, spans[is_closed])

    def without(self, stretches: Iterable[Sequence[int]]) -> "Wikitext":
        """Return the page without these (start, end) byte ranges, which may overlap."""
        kept, at = [], 0
        for start, end in sorted(map(tuple, stretches)):
            kept.append(self.text[at:start])
            at = max(at, end)
        return self._locate(b"".join([*kept, self.text[at:]]))

    def rows(self, kind: int) -> np.ndarray:
        return (self.spans[:, markup.KIND] == kind).nonzero()[0]

    def _names(self, kind: int) -> dict[int, bytes]:
        rows = self.rows(kind)
        bounds = self.spans[rows, markup.START : markup.NAME_END + 1].tolist()
        return dict(zip(rows.tolist(), [self.text[start + 2 : end] for start, end in bounds], strict=True))

    @cached_property
    def templates(self) -> dict[int, bytes]:
        """The name of each template, by its row in `spans`."""
        return self._names(markup.TEMPLATE)

    @cached_property
    def links(self) -> dict[Target, dict[int, bytes]]:
        """For each kind of link, the targets by their rows in `spans`."""
        articles = self._names(markup.LINK)
        links = {kind: articles if kind is Target.ARTICLE else {} for kind in Target}
        for row in [row for row, target in articles.items() if _COLON in target or _HASH in target]:
            target = articles.pop(row)
            links[target_kind(target)][row] = target
        return links

    def nesting(self) -> int:
        """Return the depth of the most deeply nested span."""
        closed_before = np.sort(self.spans[:, markup.END]).searchsorted(self.spans[:, markup.START], "right")
        return int((np.arange(1, len(self.spans) + 1) - closed_before).max(initial=0))

    def arguments(self, row: int) -> dict[str, tuple[int, int]]:
        """Return the byte range of each of a template's arguments. Unnamed ones are "1", "2" and so on."""
        _, start, _, end = self.spans[row].tolist()
        # Blank out nested spans, whose pipes and equals signs are their own.
        body = bytearray(self.text[start : end - 2])
        row += 1
        while row < len(self.spans) and self.spans[row, markup.START] < end:
            _, inner_start, _, inner_end = self.spans[row].tolist()
            body[inner_start - start : inner_end - start] = b"." * (inner_end - inner_start)
            row = int(self.spans[:, markup.START].searchsorted(inner_end))
        name, *parts = bytes(body).split(b"|")
        at, unnamed, found = start + len(name) + 1, 0, {}
        for part in parts:
            key, equals, _ = part.partition(b"=")
            if equals:
                found[plain_name(key)] = (at + len(key) + 1, at + len(part))
            else:
                unnamed += 1
                found[str(unnamed)] = (at, at + len(part))
            at += len(part) + 1
        return found
