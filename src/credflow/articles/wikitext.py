"""A page's wikitext with its links, templates, tables and references located."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from credflow.kernels import markup

# Tags whose body is not wikitext. A body stops at the next such opener, so unclosed ones cost linear time.
_UNPARSED = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)"
    rb"|(?P<tag>nowiki|pre|math|chem|source|syntaxhighlight|timeline|score|hiero|graph|imagemap|gallery)\b"
    rb"[^<>]*+(?<!/)>(?P<body>(?:[^<]++|<(?!/?(?P=tag)\b))*+)</(?P=tag)\s*>)",
    re.DOTALL | re.IGNORECASE,
)
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_MARKUP_BYTES = b"[]{}<>|=*#\n"
_CONTROL_BYTES = bytes(range(9))


def _replace_unparsed(match: re.Match[bytes]) -> bytes:
    tag = (match["tag"] or b"").lower()
    if tag == b"nowiki":
        return match["body"].translate(None, _MARKUP_BYTES)
    if tag == b"gallery":
        names = (line.partition(b"|")[0] for line in _COMMENT.sub(b"", match["body"]).splitlines())
        return b"".join(
            b"[[File:%s]]" % name.translate(None, _MARKUP_BYTES) for name in names if b"." in name
        )
    return bytes([markup.HIDDEN_MARK]) if tag else b""


def _without_unparsed(text: bytes) -> bytes:
    """The text less comments, formulas and code, with each picture of a gallery as a file link."""
    return _UNPARSED.sub(_replace_unparsed, text.translate(None, _CONTROL_BYTES))


@lru_cache(maxsize=1 << 16)
def plain_name(name: bytes) -> str:
    """A template's name in lower case, without its namespace and the characters that redirects vary."""
    letters = name.lower().translate(None, b" \t\r\n_-?").removeprefix(b"template:")
    # A leading # is a parser function; a later one starts a fragment.
    return (letters[:1] + letters[1:].partition(b"#")[0]).decode(errors="replace")


@dataclass(frozen=True)
class Wikitext:
    text: bytes
    spans: np.ndarray
    """The closed spans, in the columns of `kernels.markup`."""

    @classmethod
    def parse(cls, text: bytes) -> "Wikitext":
        return cls._locate(_without_unparsed(text))

    @classmethod
    def _locate(cls, text: bytes) -> "Wikitext":
        spans = markup.find_spans(np.frombuffer(text, np.uint8))
        return cls(text, spans[spans[:, markup.END] > 0])

    def without(self, stretches: Iterable[Sequence[int]]) -> "Wikitext":
        """The page less these (start, end) stretches, which may overlap."""
        kept, at = [], 0
        for start, end in sorted(map(tuple, stretches)):
            kept.append(self.text[at:start])
            at = max(at, end)
        return self._locate(b"".join([*kept, self.text[at:]]))

    def rows(self, kind: int) -> np.ndarray:
        return (self.spans[:, markup.KIND] == kind).nonzero()[0]

    def names(self, kind: int) -> list[tuple[int, bytes]]:
        """The row of each link with its target, or of each template with its name."""
        rows, text = self.rows(kind), self.text
        starts, ends = self.spans[rows, markup.START : markup.NAME_END + 1].T.tolist()
        names = [text[start + 2 : end] for start, end in zip(starts, ends, strict=True)]
        return list(zip(rows.tolist(), names, strict=True))

    def nesting(self) -> int:
        """The depth of the most deeply nested span."""
        closed_before = np.sort(self.spans[:, markup.END]).searchsorted(self.spans[:, markup.START], "right")
        return int((np.arange(1, len(self.spans) + 1) - closed_before).max(initial=0))

    def arguments(self, row: int) -> dict[str, tuple[int, int]]:
        """Where each of a template's values starts and ends. Unnamed ones are "1", "2" and so on."""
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
