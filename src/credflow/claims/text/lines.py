"""Decide which line breaks end a sentence, and which only wrap it."""

import numpy as np

from credflow.claims.text.cues import LETTER, rule

_STOP, _ITEM, _WRAP, _LINE = (ord(LETTER[name]) for name in ("stop", "item", "wrap", "line"))

# Bare names below a colon, one on each line, are a list even without bullets.
_BARE_LIST = rule("<colon> (?: <wrap line> <plain>{0,2} <effect>++ <comma>? (?= <wrap line stop> ) )++")
# The full stop after an item does not end the list, if the next line has another item.
_STOP_IN_LIST = rule("<item> <^stop>*+ <stop> (?= <line> <item> )")
_ENDS_SENTENCE = rule(
    """
    <wrap line> (?:
        (?<= <^comma or and of article> <line> ) (?! <item> )                   # the next line has a capital
      | (?<= <effect> <wrap> ) (?! <or and of free verb preposition> | <have> <not> )    # no fever / cramps
      | (?<= <colon question> <no not none absent> <wrap> )                     # fever: no / rash: yes
      | (?<= <plain subject problem presuppose> <wrap> ) (?= <definite>? <subject> | <pronoun> )
    )
    """
)


def end_sentences(classes: np.ndarray) -> np.ndarray:
    """Reclassify each line break as a `stop` if it ends a sentence, or as an `item` if it starts a list item.

    The words of class `wrap` or `line` that remain are to be read as spaces.
    """
    letters, classes = classes.tobytes().decode(), classes.copy()
    classes[[match.start() for match in _ENDS_SENTENCE.finditer(letters)]] = _STOP
    for match in _STOP_IN_LIST.finditer(letters):
        classes[match.end() - 1] = _WRAP
    for match in _BARE_LIST.finditer(letters):
        classes[[at for at in range(*match.span()) if ord(letters[at]) in (_WRAP, _LINE)]] = _ITEM
    return classes
