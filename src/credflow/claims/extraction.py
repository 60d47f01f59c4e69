"""(subject, effect) statements from raw posts, by matching a vocabulary."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from credflow.claims.text_features import STYLE_WORDS
from credflow.claims.tokens import SENTENCE_END, Tokens, tokenize
from credflow.errors import InputError
from credflow.tables.blocks import row_hashes

NEGATIONS = [*STYLE_WORDS["negation"].split(), "wont", "wouldnt", "zero"]
CLAUSE_BREAKS = [SENTENCE_END, "but", "however", "although", "though", "except", "yet", "just", "only"]
NEGATION_REACH = 5  # words


def _singular(tokens: Tokens) -> Tokens:
    """Strip a final s from longer words, in posts and vocabulary alike, so that plurals match."""
    long_plural = pc.and_(pc.ends_with(tokens.words, "s"), pc.greater(pc.binary_length(tokens.words), 3))
    return Tokens(
        pc.if_else(long_plural, pc.utf8_slice_codeunits(tokens.words, 0, -1), tokens.words), tokens.post
    )


def _phrases(vocabulary: pd.DataFrame) -> pd.DataFrame:
    """A row per way to write a term: `kind`, `name` and `words`."""
    terms = vocabulary.assign(
        kind=vocabulary["kind"].str.strip().str.lower(), name=vocabulary["name"].str.strip()
    )
    if set(terms["kind"]) - {"subject", "effect"}:
        unknown = terms.loc[~terms["kind"].isin(["subject", "effect"]), "kind"].iloc[0]
        raise InputError(f"the vocabulary's kind must be subject or effect, not {unknown!r}")
    written = [terms.assign(written=terms[column]) for column in ("name", "synonym") if column in terms]
    phrases = pd.concat(written, ignore_index=True)
    words: dict[int, tuple[str, ...]] = {}
    for tokens in map(_singular, tokenize(phrases["written"])):
        for row, word in zip(tokens.post, tokens.words.to_pylist(), strict=True):
            words[row] = (*words.get(row, ()), word)
    phrases = phrases.loc[list(words), ["kind", "name"]].assign(words=list(words.values()))
    # "Headache" and "headaches" as two names are one term; one synonym for two terms is a mistake.
    is_name = phrases.index < len(terms)
    first_name = phrases[is_name].groupby(["kind", "words"])["name"].transform("first")
    phrases["name"] = phrases["name"].map(dict(zip(phrases.loc[is_name, "name"], first_name, strict=True)))
    phrases = phrases.dropna().drop_duplicates().reset_index(drop=True)
    clashes = phrases[phrases.duplicated("words", keep=False)]
    if len(clashes):
        clash = clashes[clashes["words"] == clashes["words"].iloc[0]]
        meanings = " and ".join(f"the {row.kind} {row.name!r}" for row in clash.itertuples())
        raise InputError(f"in the vocabulary, {' '.join(clash['words'].iloc[0])!r} means both {meanings}")
    return phrases


class _Matcher:
    """A trie of phrases, walked from every word of a batch at once."""

    def __init__(self, phrases: list[tuple[str, ...]]) -> None:
        self.words = sorted({word for phrase in phrases for word in phrase})
        code = {word: number for number, word in enumerate(self.words)}
        edges: dict[int, int] = {}
        ends = []
        for phrase in phrases:
            node = 0
            for word in phrase:
                node = edges.setdefault(node * len(code) + code[word], len(edges) + 1)
            ends.append(node)
        self.edges = pd.Index(list(edges), dtype=np.int64)  # edge i leads to node i + 1
        self.phrase_at = np.full(len(edges) + 1, -1)
        self.phrase_at[ends] = np.arange(len(phrases))

    def find(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """The start and number of each match that lies inside no longer one."""
        codes, post = np.append(tokens.positions_in(self.words), -1), np.append(tokens.post, -1)
        phrase, stop = np.full(len(codes), -1), np.zeros(len(codes), dtype=np.int64)
        start = np.flatnonzero(codes >= 0)
        node, length = np.zeros(len(start), dtype=np.int64), 0
        while len(start):
            here = start + length
            node = self.edges.get_indexer(node * len(self.words) + codes[here]) + 1
            alive = (node > 0) & (codes[here] >= 0) & (post[here] == post[start])
            start, node, length = start[alive], node[alive], length + 1
            complete = self.phrase_at[node] >= 0
            phrase[start[complete]], stop[start[complete]] = (
                self.phrase_at[node[complete]],
                start[complete] + length,
            )
        outermost = np.flatnonzero(stop > np.append(0, np.maximum.accumulate(stop)[:-1]))
        return outermost, phrase[outermost]


def _matches(tokens: Tokens, matcher: _Matcher, phrases: pd.DataFrame) -> pd.DataFrame:
    """The terms in a batch that are not negated, in reading order."""
    start, phrase = matcher.find(_singular(tokens))
    position = np.arange(len(tokens.post))
    new_post = np.diff(tokens.post, prepend=-1) > 0
    breaks = tokens.positions_in(CLAUSE_BREAKS)
    clause_start = np.maximum.accumulate(np.where(new_post | (breaks >= 0), position, 0))[start]
    last_negation = np.maximum.accumulate(np.where(tokens.positions_in(NEGATIONS) >= 0, position, -1))
    negation_before = np.append(-1, last_negation)[start]
    negated = (negation_before >= clause_start) & (start - negation_before <= NEGATION_REACH)
    found = phrases.iloc[phrase][["kind", "name"]]
    found = found.assign(row=tokens.post[start], sentence=np.cumsum(new_post | (breaks == 0))[start])
    return found[~(negated & (found["kind"] == "effect"))].reset_index(drop=True)


def _pair(found: pd.DataFrame, given: pd.Series) -> pd.DataFrame:
    """Give each effect its sentence's subjects, or else the post's own, or else the nearest one named in the post."""
    named = found["name"].where(found["kind"] == "subject")
    nearest = named.groupby(found["row"]).ffill().fillna(named.groupby(found["row"]).bfill())
    fallback = pd.Series(given.iloc[found["row"]].array, dtype="str").fillna(nearest)
    effects = found.assign(fallback=fallback)[named.isna()]
    pairs = effects.merge(
        found.assign(subject=named).loc[named.notna(), ["sentence", "subject"]], "left", "sentence"
    )
    pairs["subject"] = pairs["subject"].fillna(pairs["fallback"])
    return pairs[["row", "subject", "name"]].dropna()


def extract_mentions(posts: pd.DataFrame, vocabulary: pd.DataFrame) -> pd.DataFrame:
    """The mentions in `posts` (`user`, `text`, optionally `post` and `subject`).

    `vocabulary` has `kind` (subject or effect), `name` and optionally `synonym`, one synonym a row.
    A statement's id is "subject: effect".
    """
    phrases = _phrases(vocabulary)
    posts = posts.reset_index(drop=True)
    if "post" not in posts:
        posts["post"] = row_hashes(posts[["user", "text"]]).astype(str)
    given = posts["subject"] if "subject" in posts else pd.Series("", index=posts.index)
    terms = vocabulary[vocabulary["kind"].str.strip().str.lower() == "subject"]
    spellings = (
        pd.concat(terms[column] for column in ("name", "synonym") if column in terms).str.strip().str.lower()
    )
    names = dict(zip(spellings, terms.loc[spellings.index, "name"].str.strip(), strict=True))
    given = given.str.strip().replace("", None)
    given = given.str.lower().map(names).astype("str").fillna(given).where(given.notna())

    matcher = _Matcher(list(phrases["words"]))
    batches = [_pair(_matches(tokens, matcher, phrases), given) for tokens in tokenize(posts["text"])]
    if not sum(map(len, batches)):
        raise InputError("no post names an effect from the vocabulary together with a subject")
    pairs = pd.concat(batches).drop_duplicates()
    mentions = posts.loc[pairs["row"], ["user", "post", "text"]].reset_index(drop=True)
    subject = pairs["subject"].reset_index(drop=True)
    return mentions.assign(subject=subject, statement=subject + ": " + pairs["name"].to_numpy())
