"""Wikitext in linear time: find its bracketed constructs, then reduce it to the prose a reader sees.

Both kernels read UTF-8 bytes. All markup is ASCII, so they never split a character.
"""

from functools import reduce

import numpy as np

from credflow.kernels.light import kernel

# The kinds of span, in rising precedence. A closing bracket cannot match across an open span of a later kind.
LINK, TABLE, TEMPLATE, REFERENCE_LIST, REFERENCE = range(5)
# Columns of a span. The name of a link or template runs from START + 2 to NAME_END.
KIND, START, NAME_END, END = range(4)
# The actions that `render` can take on a span.
SHOW_LABEL, SHOW_LINK, CITE, HIDE, HIDE_ALL, DROP = range(6)
# These control bytes mark where markup was removed from the prose. XML cannot carry them, so no page has any.
CITATION_MARK, LINK_MARK, HIDDEN_MARK, URL_MARK = 1, 2, 3, 4

_MARK_OF_ACTION = np.array([0, LINK_MARK, CITATION_MARK, HIDDEN_MARK, HIDDEN_MARK, 0])

MAX_NAME_BYTES = 512

_OPEN_BRACE, _CLOSE_BRACE, _OPEN_BRACKET, _CLOSE_BRACKET = b"{}[]"
_LESS, _GREATER, _SLASH, _PIPE, _COLON, _QUOTE, _SPACE, _NEWLINE = b"<>/|:' \n"
# Names are compared as numbers, with five bits for each letter, which ignores letter case.
_REF, _REFERENCES, _TABLE, _HTTP, _HTTPS, _FTP = (
    reduce(lambda key, letter: key << 5 | letter & 31, name, 0)
    for name in (b"ref", b"references", b"table", b"http", b"https", b"ftp")
)
_CASE = 32
_A, _Z = b"az"
_CAN_START_MARKUP = np.isin(np.arange(256), list(b"{}[]|<"))
_IS_TEXT = ~np.isin(np.arange(256), list(b"':[]"))


@kernel
def _fill_spans(text: np.ndarray, spans: np.ndarray, innermost: np.ndarray) -> int:
    """Fill `spans`. Each kind has a stack of open spans, linked through NAME_END, with its top in `innermost`."""
    size = len(text)
    count = at = 0
    line_is_blank = True
    while at < size - 1:
        byte = text[at]
        if not _CAN_START_MARKUP[byte]:
            line_is_blank = (byte == _NEWLINE) | (line_is_blank & ((byte <= _SPACE) | (byte == _COLON)))
            at += 1
            continue
        following = text[at + 1]
        opens = closes = -1
        after = at + 2
        if byte == _LESS:
            after, name = at + 1 + (following == _SLASH), 0
            while after < size and _A <= text[after] | _CASE <= _Z:
                name, after = name << 5 | text[after] & 31, after + 1
            kind = (
                REFERENCE
                if name == _REF
                else REFERENCE_LIST
                if name == _REFERENCES
                else TABLE
                if name == _TABLE
                else -1
            )
            name_end = after
            # Stopping at the next `<` keeps the scan linear.
            while (kind >= 0) & (after < size) and (text[after] != _GREATER) & (text[after] != _LESS):
                after += 1
            if (kind >= 0) & (after < size) and (text[after] == _GREATER) & (
                (name_end == after) | (text[name_end] <= _SPACE) | (text[name_end] == _SLASH)
            ):
                opens = -1 if following == _SLASH else kind
                closes = kind if (following == _SLASH) | (text[after - 1] == _SLASH) else -1
                after += 1
        elif byte == following:
            if byte == _OPEN_BRACE:
                opens = TEMPLATE
            elif byte == _CLOSE_BRACE:
                closes = TEMPLATE
            elif byte == _OPEN_BRACKET:
                opens = LINK
            elif byte == _CLOSE_BRACKET:
                closes = LINK
                # In a caption that ends with an external link, the first of three brackets closes that link.
                after += after + 1 < size and (text[after] == byte) & (text[after + 1] != byte)
        elif line_is_blank & (byte == _OPEN_BRACE) & (following == _PIPE):
            opens = TABLE
        elif line_is_blank & (byte == _PIPE) & (following == _CLOSE_BRACE):
            closes = TABLE if innermost[TABLE] > innermost[TEMPLATE] else -1

        if opens >= 0:
            spans[count, KIND], spans[count, START], spans[count, END] = opens, at, 0
            spans[count, NAME_END] = -1 if opens == REFERENCE else innermost[opens]  # References never nest.
            innermost[opens] = count
            count += 1
        if closes >= 0:
            span, kind = innermost[closes], REFERENCE
            while (kind > closes) & (innermost[kind] <= span):
                kind -= 1
            if (kind == closes) & (span >= 0):
                while kind >= 0:
                    while innermost[kind] >= span:
                        innermost[kind] = spans[innermost[kind], NAME_END]
                    kind -= 1
                start = spans[span, START]
                name_end = start + 2
                while (
                    (name_end < after - 2)
                    & (name_end < start + MAX_NAME_BYTES)
                    & (text[name_end] != _PIPE)
                    & (text[name_end] != _OPEN_BRACE)
                ):
                    name_end += 1
                spans[span, NAME_END], spans[span, END] = name_end, after
        line_is_blank = False
        at = after if (opens >= 0) | (closes >= 0) else at + 1
    return count


def find_spans(text: bytes) -> np.ndarray:
    """Return every link, table, template and reference, in order of its start. Spans nest and never cross.

    An opener that is never closed is plain text, as in MediaWiki, and has END 0. It cannot swallow the rest
    of the page.
    """
    spans = np.empty((len(text) // 2 + 1, 4), np.int64)
    return spans[: _fill_spans(np.frombuffer(text, np.uint8), spans, np.array([-1] * 5))]


@kernel
def _fill_prose(text: np.ndarray, spans: np.ndarray, actions: np.ndarray, prose: np.ndarray) -> int:
    size, count = len(text), len(spans)
    length = at = span = 0
    while at < size:
        while span < count and spans[span, START] < at:
            span += 1
        stop = spans[span, START] if span < count else size
        while at < stop:
            byte = text[at]
            at += 1
            if _IS_TEXT[byte]:
                prose[length] = byte
                length += 1
                continue
            if byte == _QUOTE and at < size and text[at] == _QUOTE:
                while at < size and text[at] == _QUOTE:
                    at += 1
                continue
            is_address = at + 1 < size and (text[at] == _SLASH) & (text[at + 1] == _SLASH)
            scheme = letters = 0
            while is_address & (letters < length) & (letters < 5) & (scheme != _HTTP) & (scheme != _FTP):
                scheme |= (prose[length - 1 - letters] & 31) << 5 * letters
                letters += 1
            has_scheme = (byte == _COLON) & ((scheme == _HTTP) | (scheme == _HTTPS) | (scheme == _FTP))
            if has_scheme | (is_address & (byte == _OPEN_BRACKET)):
                length -= letters * has_scheme
                prose[length] = URL_MARK
                length += 1
                while at < stop and (
                    (text[at] > _SPACE) & (text[at] != _CLOSE_BRACKET) & (text[at] | 2 != _GREATER)
                ):  # The last test is for both `<` and `>`.
                    at += 1
            elif (byte == _QUOTE) | (byte == _COLON):
                prose[length] = byte
                length += 1
        if at == size:
            break

        action, name_end, end = actions[span], spans[span, NAME_END], spans[span, END]
        span += 1
        prose[length] = _MARK_OF_ACTION[action]
        length += _MARK_OF_ACTION[action] > 0
        if action <= SHOW_LINK:
            at = name_end + 1 if (text[name_end] == _PIPE) & (name_end + 3 < end) else at + 2
            continue
        # Citations inside a hidden span are still marked, except those inside another citation.
        while (action == HIDE) & (span < count) and spans[span, START] < end:
            if (spans[span, START] >= at) & ((actions[span] == CITE) | (actions[span] == HIDE_ALL)):
                at = spans[span, END]
                prose[length] = CITATION_MARK
                length += actions[span] == CITE
            span += 1
        at = end
    return length


def render(text: bytes, spans: np.ndarray, actions: np.ndarray) -> bytes:
    """Return the prose of a page, given its closed spans and an action for each.

    Line breaks, list bullets, HTML tags and the `=` of headings stay. HIDE still marks the citations inside
    the span; HIDE_ALL does not; DROP leaves no mark at all.
    """
    prose = np.empty(len(text), np.uint8)
    return prose[: _fill_prose(np.frombuffer(text, np.uint8), spans, actions, prose)].tobytes()
