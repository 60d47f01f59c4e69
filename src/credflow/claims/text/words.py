"""Split text into words and punctuation, in the forms in which they match a vocabulary."""

import html
import re
import unicodedata
from collections.abc import Container

BULLET = "\u2022"
# Keyboards and broken encodings put these for an apostrophe. It is removed, so "don't" and "dont" are one word.
_APOSTROPHE = re.compile("\u00e2\u20ac\u2122|['`\u00b4\u02bc\u2018\u2019\u2032]")
# Without a scheme, "www." or "@", only a common ending or a path tells an address from a missing space.
_ADDRESS = re.compile(
    r"""
    (?: (?i: \b (?:https?|ftp):// | \bmailto: | \bwww\. ) [^\s<>"]*
      | (?<![\w.+-]) [\w.+-]++ @ [\w-]++ \. [\w.-]+
      | (?<![\w-]) (?<![\w-]\.) (?: [\w-]++ \. )+
        (?: (?:com|org|net|edu|gov|info|io|uk|html?|php|pdf|jpe?g|png|gif) \b | [a-z]{2} (?=/) ) (?: / [^\s<>"]* )?
    ) (?<! [.,;:!?)] )
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"(?i)\b(dr|mr|mrs|vs|approx|e\.g|i\.e|a\.m|p\.m)\.")
# Combining marks are part of a word, though `\w` leaves them out.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0ecd])"
_TOKEN = re.compile(
    rf"""
    (?: (?<![^\s(])\.(?=[^\W\d]) | \.(?=\d) )?      # .NET, .5
    {_LETTER}+ (?: (?<=\d) [.,] \d {_LETTER}* )*      # 2.5mg
    (?: [+\#]+ (?![^\W\d]) )?             # C++, C#
    | [.!\u2026]+ | \n\s*\n | [?;,:/&+=\n\u2013\u2014{BULLET}] | (?<!\w) -+ (?!\w) | --+
    """,
    re.VERBOSE,
)
_PLURAL_ENDINGS = ("s", "feet", "teeth", "geese", "lice", "mice", "men", "children", "ae")
# The dictionary takes these for verbs.
_SINGULARS = {
    "leaves": "leaf",
    "calves": "calf",
    "halves": "half",
    "shelves": "shelf",
    "diagnoses": "diagnosis",
}


def without_addresses(text: str, terms: Container[str]) -> str:
    """Remove web and email addresses, except the lower-case `terms`, such as "booking.com"."""
    return _ADDRESS.sub(lambda address: address[0] if address[0].lower() in terms else " ", text)


def split_words(text: str, signed: Container[str] | None = None) -> list[str]:
    """Return the words of `text` in their own case, and its punctuation. A blank line becomes a full stop.

    A word keeps a final + or # if it is short, holds a digit or is among the lower-case words `signed`, as
    C#, S21+ and Notepad++ do and "pain++" does not. Without `signed`, every word keeps it.
    """
    if "&" in text:
        text = html.unescape(html.unescape(text))  # forums often escape twice
    text = _APOSTROPHE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    if "." in text:
        text = _ABBREVIATION.sub(lambda match: match[1].replace(".", "") + " ", text)
    words = _TOKEN.findall(text)
    for at, word in enumerate(words):
        if (word[0] in ".!" and not word[-1].isalnum()) or word.count("\n") > 1:
            words[at] = "."
        elif word[0] in "-\u2013\u2014":
            words[at] = "-"
        elif word[-1] in "+#" and signed is not None and word.lower() not in signed:
            stem = word.rstrip("+#")
            words[at] = stem if len(stem) > 2 and stem.isalpha() else word
    return words


def is_english(word: str) -> bool:
    """Return whether a lower-case word is in the dictionary."""
    import simplemma

    return simplemma.is_known(word, "en")


def singular(word: str) -> str:
    """Return the singular of a lower-case plural. Any other word, such as a verb form, is returned as it is."""
    if len(word) < 4 or not word.endswith(_PLURAL_ENDINGS):
        return word
    if word in _SINGULARS or not is_english(word):
        return _SINGULARS.get(word, word.removesuffix("s"))
    import simplemma

    return word[:-1] if word.endswith("ings") else simplemma.lemmatize(word, "en").lower()
