"""Turn a vocabulary of subjects and effects into the phrases to look for."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from credflow.claims.text.words import is_english, singular, split_words
from credflow.errors import InputError

Term = tuple[str, str]  # kind and name
Phrase = tuple[str, ...]

KINDS = ("subject", "effect")
LONGEST_ACRONYM = 5
# These words only look like plurals. If one is a term, then "aid" in a post does not match "aids".
NOT_PLURALS = frozenset("aids hives shingles measles mumps piles sars windows teams".split())  # noqa: SIM905


def _spellings(table: pd.DataFrame) -> list[tuple[Term, str]]:
    """Return pairs of a term and a way to write it, with all the names before the synonyms."""
    for name in ("kind", "name"):
        if name not in table:
            raise InputError(
                f"the vocabulary needs a column named {name}; it has {', '.join(map(str, table))}"
            )
    cells = table.reindex(columns=["kind", "name", "synonym"]).astype("str").fillna("")
    kinds = cells["kind"].str.normalize("NFKC").str.lower().str.strip(" .").str.removesuffix("s")
    if unknown := cells.loc[~kinds.isin(KINDS), "kind"].unique().tolist():
        listed = " or ".join(map(repr, unknown[:10]))
        raise InputError(f"the vocabulary's kind must be subject or effect, not {listed}")
    terms = list(zip(kinds.tolist(), cells["name"].str.strip().tolist(), strict=True))
    synonyms = zip(terms, cells["synonym"].str.strip().tolist(), strict=True)
    return [
        (term, text) for term, text in [*((term, term[1]) for term in terms), *synonyms] if term[1] and text
    ]


def _acronyms(spellings: list[tuple[Term, str]]) -> set[str]:
    """Return the terms, such as AIDS and SAD, that are other words in lower case.

    In a list that is mostly in capitals, capitals do not mark an acronym, so none is returned.
    """
    acronyms = set()
    for kind in KINDS:
        texts = [text for term, text in spellings if term[0] == kind]
        long = [text.isupper() for text in texts if len(text) > LONGEST_ACRONYM]
        if sum(long) <= len(long) / 2:
            short = (
                text for text in texts if len(text) <= LONGEST_ACRONYM and text.isalpha() and text.isupper()
            )
            acronyms |= {text for text in short if is_english(text.lower())}
    return acronyms


class Vocabulary:
    """The terms of a table with `kind`, `name` and optionally `synonym`.

    Attributes:
        phrases: the term that each phrase means. A phrase's words are in the `form` in which they match.
        signed: the words that end in + or #.
        spellings: the names and synonyms in lower case.
    """

    def __init__(self, table: pd.DataFrame) -> None:
        spellings = _spellings(table)
        self._acronyms = _acronyms(spellings)
        self.spellings = {text.lower() for _, text in spellings if text not in self._acronyms}
        self._not_plurals = NOT_PLURALS & self.spellings
        written = [(term, text, self._phrase(split_words(text))) for term, text in spellings]
        # "Headache" and "headaches" as two names are one term; one synonym for two terms is a mistake.
        first: dict[tuple[str, Phrase], Term] = {}
        merged = {
            term: first.setdefault((term[0], _bare(phrase) or (text,)), term)
            for term, text, phrase in written
            if text == term[1]
        }
        meanings: dict[Phrase, dict[Term, str]] = defaultdict(dict)
        for term, text, phrase in written:
            meanings[_bare(phrase)].setdefault(merged[term], text)
        meanings.pop((), None)
        _refuse_clashes(meanings.values())
        self.phrases: dict[Phrase, Term] = {phrase: next(iter(terms)) for phrase, terms in meanings.items()}
        # A phrase also matches with its own punctuation. And "hearing aid" must match "hearing aids" even if
        # "aids" is a term, which is then never made singular.
        exact = {singular(word.lower()): word for word in sorted(self._acronyms | self._not_plurals)}
        for term, _, phrase in written:
            if len(phrase) > 1 and "\n" not in phrase:
                self.phrases.setdefault(phrase, merged[term])
                self.phrases.setdefault(tuple(exact.get(word, word) for word in phrase), merged[term])
        self.signed = {word for phrase in self.phrases for word in phrase if word[-1] in "+#"}

    def form(self, word: str) -> str:
        """Return the form in which a word matches: lower case and singular, except for acronyms and `NOT_PLURALS`."""
        if word in self._acronyms:
            return word
        word = word.lower()
        return word if word in self._not_plurals else singular(word)

    def _phrase(self, words: list[str]) -> Phrase:
        """Return the forms of `words`, without the punctuation around them."""
        inner = [at for at, word in enumerate(words) if _bare((word,))]
        return tuple(map(self.form, words[inner[0] : inner[-1] + 1])) if inner else ()


def _bare(phrase: Phrase) -> Phrase:
    return tuple(word for word in phrase if word[-1].isalnum() or len(word) > 1)


def _refuse_clashes(meanings: Iterable[dict[Term, str]]) -> None:
    clashes = [
        f"{next(iter(terms.values()))!r} means both "
        + " and ".join(f"the {kind} {name!r}" for kind, name in terms)
        for terms in meanings
        if len(terms) > 1
    ]
    if len(clashes) == 1:
        raise InputError(f"in the vocabulary, {clashes[0]}")
    if clashes:
        raise InputError(
            "\n  ".join([f"the vocabulary has {len(clashes)} clashes; keep one meaning of each:", *clashes])
        )
