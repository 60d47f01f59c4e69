"""Wikitext in linear time: find its bracketed constructs, then reduce it to the prose a reader sees.

Both kernels read UTF-8 bytes. All markup is ASCII, so they never split a character.
"""

import numpy as np
from numba import njit

# Kinds of span, weakest first: a closer never reaches past a stronger opener.
LINK, TABLE, TEMPLATE, REFERENCE_LIST, REFERENCE = range(5)
# Columns of a span. The name of a link or template runs from START + 2 to NAME_END.
KIND, START, NAME_END, END = range(4)
# What `render` makes of a span.
SHOW_LABEL, SHOW_LINK, CITE, HIDE, HIDE_ALL, DROP = range(6)
# Control bytes, which XML cannot carry, mark in the prose what was taken out.
CITATION_MARK, LINK_MARK, HIDDEN_MARK, URL_MARK = 1, 2, 3, 4

MAX_NAME_BYTES = 512

_OPEN_BRACE, _CLOSE_BRACE, _OPEN_BRACKET, _CLOSE_BRACKET = b"{}[]"
_LESS, _GREATER, _SLASH, _PIPE, _COLON, _QUOTE, _SPACE, _NEWLINE = b"<>/|:' \n"
_REF, _REFERENCES, _TABLE, _BR, _HTTP, _HTTPS, _FTP, _SLASHES = (
    np.frombuffer(word, np.uint8)
    for word in (b"ref", b"references", b"table", b"br", b"http://", b"https://", b"ftp://", b"//")
)


@njit(cache=True)
def _reads(text: np.ndarray, at: int, word: np.ndarray) -> bool:
    """Whether `word` is at this position, in any letter case."""
    if at + len(word) > len(text):
        return False
    matched = 0
    while matched < len(word) and text[at + matched] | 32 == word[matched]:
        matched += 1
    return matched == len(word)


@njit(cache=True)
def _is_letter(byte: int) -> bool:
    return 97 <= byte | 32 <= 122


@njit(cache=True)
def _names_tag(text: np.ndarray, at: int, name: np.ndarray) -> bool:
    return _reads(text, at, name) and not _is_letter(text[at + len(name)])


@njit(cache=True)
def _tag_end(text: np.ndarray, at: int) -> int:
    """The end of the HTML tag that opens here, or 0. Stopping at the next `<` keeps the scan linear."""
    name = at + 2 if at + 1 < len(text) and text[at + 1] == _SLASH else at + 1
    if name < len(text) and _is_letter(text[name]):
        for position in range(name, len(text)):
            if text[position] == _GREATER:
                return position + 1
            if text[position] == _LESS:
                break
    return 0


@njit(cache=True)
def _starts_url(text: np.ndarray, at: int) -> bool:
    return _reads(text, at, _HTTP) or _reads(text, at, _HTTPS) or _reads(text, at, _FTP)


@njit(cache=True)
def _name_end(text: np.ndarray, start: int, end: int) -> int:
    limit = min(end - 2, start + MAX_NAME_BYTES)
    at = start + 2
    while at < limit and text[at] != _PIPE and text[at] != _OPEN_BRACE:
        at += 1
    return at


@njit(cache=True)
def find_spans(text: np.ndarray) -> np.ndarray:
    """Every link, table, template and reference, in order of its start. Spans nest and never cross.

    An opener that is never closed is plain text, as in MediaWiki, and has END 0. It cannot swallow the rest
    of the page.
    """
    size = len(text)
    spans = np.empty((size // 2 + 1, 4), np.int64)
    # One stack of open spans per kind, threaded through NAME_END until the span closes.
    innermost = np.empty(5, np.int64)
    for kind in range(5):
        innermost[kind] = -1
    count = at = 0
    line_is_blank = True
    while at < size - 1:
        byte, following = text[at], text[at + 1]
        opens = closes = -1
        after = at + 2
        if byte == _OPEN_BRACE and following == _OPEN_BRACE:
            opens = TEMPLATE
        elif byte == _CLOSE_BRACE and following == _CLOSE_BRACE:
            closes = TEMPLATE
        elif byte == _OPEN_BRACKET and following == _OPEN_BRACKET:
            opens = LINK
        elif byte == _CLOSE_BRACKET and following == _CLOSE_BRACKET:
            closes = LINK
            # In a caption that ends with an external link, the first of three brackets closes that link.
            if after < size and text[after] == _CLOSE_BRACKET and text[min(after + 1, size - 1)] != byte:
                after += 1
        elif line_is_blank and byte == _OPEN_BRACE and following == _PIPE:
            opens = TABLE
        elif (
            line_is_blank
            and byte == _PIPE
            and following == _CLOSE_BRACE
            and innermost[TABLE] > innermost[TEMPLATE]
        ):
            closes = TABLE
        elif byte == _LESS and _tag_end(text, at):
            end = _tag_end(text, at)
            name = at + 2 if following == _SLASH else at + 1
            kind = -1
            if _names_tag(text, name, _REF):
                kind = REFERENCE
            elif _names_tag(text, name, _REFERENCES):
                kind = REFERENCE_LIST
            elif _names_tag(text, name, _TABLE):
                kind = TABLE
            if kind >= 0:
                after = end
                opens = -1 if following == _SLASH else kind
                closes = kind if following == _SLASH or text[end - 2] == _SLASH else -1
        else:
            line_is_blank = byte == _NEWLINE or (line_is_blank and (byte <= _SPACE or byte == _COLON))
            at += 1
            continue

        if opens >= 0:
            spans[count, KIND], spans[count, START], spans[count, END] = opens, at, 0
            spans[count, NAME_END] = -1 if opens == REFERENCE else innermost[opens]  # References never nest.
            innermost[opens] = count
            count += 1
        if closes >= 0:
            span = innermost[closes]
            for stronger in range(closes + 1, 5):
                if innermost[stronger] > span:
                    span = -1
            if span >= 0:
                for kind in range(closes + 1):
                    while innermost[kind] >= span:
                        innermost[kind] = spans[innermost[kind], NAME_END]
                spans[span, END] = after
                spans[span, NAME_END] = _name_end(text, spans[span, START], after)
        line_is_blank = False
        at = after
    return spans[:count]


@njit(cache=True)
def render(text: np.ndarray, spans: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """The prose of a page, given its closed spans and an action for each.

    Line breaks, list bullets and the `=` of headings stay. HIDE still marks the citations inside the span;
    HIDE_ALL does not; DROP leaves no mark at all.
    """
    size = len(text)
    prose = np.empty(size, np.uint8)
    length = at = span = 0
    while at < size:
        while span < len(spans) and spans[span, START] < at:
            span += 1
        if span < len(spans) and spans[span, START] == at:
            action, name_end, end = actions[span], spans[span, NAME_END], spans[span, END]
            span += 1
            if action in (SHOW_LABEL, SHOW_LINK):
                if action == SHOW_LINK:
                    prose[length] = LINK_MARK
                    length += 1
                at = name_end + 1 if text[name_end] == _PIPE and name_end + 3 < end else at + 2
                continue
            if action != DROP:
                prose[length] = CITATION_MARK if action == CITE else HIDDEN_MARK
                length += 1
            while span < len(spans) and spans[span, START] < end:
                if action == HIDE and actions[span] == CITE:
                    prose[length] = CITATION_MARK
                    length += 1
                span += 1
            at = end
            continue

        byte = text[at]
        if byte == _LESS and _tag_end(text, at):
            if _names_tag(text, at + 1, _BR):
                prose[length] = _SPACE
                length += 1
            at = _tag_end(text, at)
        elif byte == _QUOTE and at + 1 < size and text[at + 1] == _QUOTE:
            while at < size and text[at] == _QUOTE:
                at += 1
        elif ((byte | 32 == _HTTP[0] or byte | 32 == _FTP[0]) and _starts_url(text, at)) or (
            byte == _OPEN_BRACKET and _reads(text, at + 1, _SLASHES)
        ):
            prose[length] = URL_MARK
            length += 1
            at += 1
            stop = spans[span, START] if span < len(spans) else size
            while at < stop and text[at] > _SPACE and text[at] != _CLOSE_BRACKET and text[at] != _LESS:
                at += 1
        else:
            if byte != _OPEN_BRACKET and byte != _CLOSE_BRACKET:
                prose[length] = byte
                length += 1
            at += 1
    return prose[:length]
