"""The words and punctuation in a piece of text, in the forms in which they match a vocabulary."""

import html
import re
import unicodedata
from collections.abc import Container

# What keyboards and broken encodings put for an apostrophe. It vanishes, so "don't" and "dont" are one word.
_APOSTROPHE = re.compile("\u00e2\u20ac\u2122|['`\u00b4\u02bc\u2018\u2019\u2032]")
_LINE_BREAK_TAG = re.compile(r"(?i)</?(br|p|li|div)\s*/?>")
_ABBREVIATION = re.compile(r"(?i)\b(dr|mr|mrs|vs|approx|e\.g|i\.e|a\.m|p\.m)\.")
# Combining marks are part of a word, though `\w` leaves them out.
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0ecd])"
_TOKEN = re.compile(
    rf"""
    (?: (?<![^\s(])\.(?=[^\W\d]) | \.(?=\d) )?      # .NET, .5
    {_LETTER}+ (?: (?<=\d) [.,] \d {_LETTER}* )*      # 2.5mg
    (?: [+\#]+ (?![^\W\d]) )?             # C++, C#
    | [.!\u2026]+ | [?;,:/&+=\n\u2013\u2014] | (?<!\w) -+ (?!\w) | --+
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


def split_words(text: str, signed: Container[str] | None = None) -> list[str]:
    """The words of `text` in their own case, and its punctuation.

    A word keeps a final + or # if it is short, holds a digit or is among the lower-case words `signed`, as
    C#, S21+ and Notepad++ do and "pain++" does not. Without `signed`, every word keeps it.
    """
    if "&" in text:
        text = html.unescape(html.unescape(text))  # forums often escape twice
    if "<" in text:
        text = _LINE_BREAK_TAG.sub("\n", text)
    text = _APOSTROPHE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    if "." in text:
        text = _ABBREVIATION.sub(lambda match: match[1].replace(".", "") + " ", text)
    words = _TOKEN.findall(text)
    for at, word in enumerate(words):
        if word[0] in ".!" and not word[-1].isalnum():
            words[at] = "."
        elif word[0] in "-\u2013\u2014":
            words[at] = "-"
        elif word[-1] in "+#" and signed is not None and word.lower() not in signed:
            stem = word.rstrip("+#")
            words[at] = stem if len(stem) > 2 and stem.isalpha() else word
    return words


def is_english(word: str) -> bool:
    """Whether a lower-case word is in the dictionary."""
    import simplemma

    return simplemma.is_known(word, "en")


def singular(word: str) -> str:
    """The singular of a lower-case word, or the word itself. Verb forms and other derivations stay apart."""
    if len(word) < 4 or not word.endswith(_PLURAL_ENDINGS):
        return word
    if word in _SINGULARS or not is_english(word):
        return _SINGULARS.get(word, word.removesuffix("s"))
    import simplemma

    return word[:-1] if word.endswith("ings") else simplemma.lemmatize(word, "en").lower()
