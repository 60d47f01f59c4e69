"""Find statements of the form "subject: effect" in raw posts, by matching a vocabulary."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from credflow.claims.text.markup import plain_text
from credflow.claims.text.negation import denied
from credflow.claims.text.pairing import pair
from credflow.claims.text.terms import TermFinder
from credflow.claims.text.vocabulary import Vocabulary
from credflow.errors import InputError
from credflow.tables import as_frame
from credflow.tables.cells import categorical
from credflow.tables.checksums import text_hashes
from credflow.tables.rows import TEXT

# A value of `subject` that matches this is the title of a thread, and not the name of a subject.
TITLE = (
    r"(?i)^(?:re|fwd?|aw) ?:|[?!]|\b(?:i|im|i.m|me|my|you|anyone|anybody|help|advice|question|please|newbie|hello|"
    r"thanks|update|how|what|why|side.effects?)\b"
)
QUOTE_BYTES = 100  # on each side of a match


def _given_subjects(given: pd.Series, finder: TermFinder) -> tuple[np.ndarray, list[str]]:
    """Return the code of each post's own subject, or -1, and the subjects' names, the vocabulary's first.

    A value that names one of the vocabulary's subjects means that subject. Any other is a subject of its own,
    unless it is a thread's title.
    """
    rows, distinct = pd.factorize(given)
    values = pd.Series(distinct).astype("str").str.replace(r"^(-?\d+)\.0$", r"\1", regex=True).str.strip()
    names, codes = finder.names["subject"], np.full(len(values) + 1, -1)
    unlisted, titles = (values != "").to_numpy(copy=True), values.str.contains(TITLE).to_numpy(copy=True)
    for found in finder.find(values):
        named = found.subjects.drop_duplicates(["row", "subject"])
        alone = named.drop_duplicates("row", keep=False)
        codes[alone["row"]], unlisted[named["row"]] = alone["subject"], False
        titles[found.effects["row"]] |= bool(names)
    # If many values are titles, the column holds titles, even where a short one does not look like it.
    if names and titles[unlisted].sum() >= max(unlisted.sum() / 4, 2):
        titles[:] = True
    if not names and titles[unlisted].sum() > unlisted.sum() / 2:
        raise InputError(
            f"the posts' subjects look like titles, such as {values[titles].iloc[0][:60]!r}; "
            "list the subjects in the vocabulary"
        )
    own = np.flatnonzero(unlisted & ~titles if names else unlisted)
    own_codes, own_names = pd.factorize(values.iloc[own], sort=True)
    codes[own] = len(names) + own_codes
    return codes[rows], [*names, *own_names.tolist()]


def _named(codes: np.ndarray, names: Any) -> pd.Categorical:
    """Return a categorical of the `names` at `codes`, whose categories are the used names in sorted order."""
    used = np.flatnonzero(np.bincount(codes, minlength=len(names)))
    recode = np.empty(len(names), np.int32)
    recode[used], distinct = pd.factorize(pd.Series(names, dtype="str").iloc[used], sort=True)
    return categorical(recode[codes], pa.array(distinct.array, TEXT))


def _distinct_texts(texts: pd.Series, rows: np.ndarray) -> tuple[pd.Categorical, np.ndarray]:
    """Return the texts at the ascending `rows` as a categorical, which holds each once, and their hashes."""
    hashes = text_hashes(texts)[rows]
    codes = pd.factorize(hashes)[0]
    first = np.zeros(len(texts), bool)
    first[rows[np.diff(np.maximum.accumulate(codes), prepend=-1) > 0]] = True
    distinct = (texts if first.all() else texts[first]).astype("str")
    return categorical(codes, pa.array(distinct.array, TEXT)), hashes


def extract_mentions(posts: Any, vocabulary: Any) -> pd.DataFrame:
    """Return the mentions in raw posts, with a row for each post and each statement that it makes or denies.

    Args:
        posts: a table with `text`, and optionally `user`, `post` and `subject`.
        vocabulary: a table with `kind` (subject or effect), `name` and optionally `synonym`, one a row.

    Returns:
        `user` if the posts have one; `post`, made from user and text if they have none; `subject`;
        `statement` ("subject: effect"); `value` (the effect); `stance` (1, or -1 for a denial); `text`, without
        markup and quotations, as a categorical; and `offset`, the byte of the text at which `quotes` finds the effect.
        `attrs` counts the `posts` and the `posts_without_mentions`.
    """
    finder = TermFinder(Vocabulary(as_frame(vocabulary, "the vocabulary")))
    posts = as_frame(posts, "the posts")
    if "text" not in posts:
        raise InputError(f"the posts need a column named text; they have {', '.join(map(str, posts))}")
    given, subjects = np.full(len(posts), -1, np.int32), finder.names["subject"]
    if "subject" in posts:
        given, subjects = _given_subjects(posts["subject"], finder)

    batches, texts = [], plain_text(posts["text"])
    for found in finder.find(texts):
        stance = np.where(denied(found.classes)[found.effects["position"]], -1, 1).astype(np.int8)
        pairs = pair(
            found.classes,
            found.subjects,
            found.effects.assign(stance=stance, given=given[found.effects["row"]]),
        )
        # A post that both has and denies an effect ("no cramps at first, then cramps") has it.
        pairs = pairs.iloc[np.lexsort((pairs["position"], -pairs["stance"], pairs["row"]))]
        pairs = pairs.drop_duplicates(["row", "subject", "effect"])
        batches.append(pairs[["row", "subject", "effect", "stance", "offset"]].astype({"subject": np.int32}))
    if not sum(map(len, batches)):
        raise InputError("no post names an effect from the vocabulary together with a subject")
    return _mentions(posts, texts, pd.concat(batches), subjects, finder.names["effect"])


def _mentions(
    posts: pd.DataFrame, texts: pd.Series, pairs: pd.DataFrame, subjects: list[str], effects: list[str]
) -> pd.DataFrame:
    rows, subject, effect = (pairs[name].to_numpy() for name in ("row", "subject", "effect"))
    text, hashes = _distinct_texts(texts, rows)
    columns = {name: posts[name].array.take(rows) for name in ("user", "post") if name in posts}
    if "post" not in columns:
        hashes = hashes * 3 + text_hashes(posts["user"])[rows] if "user" in posts else hashes
        # The letter keeps a spreadsheet from rounding the id.
        columns["post"] = ("p" + pd.Series(pa.array(hashes >> 1).cast(TEXT), dtype="str")).array
    statement, both = pd.factorize(subject.astype(np.int64) * len(effects) + effect)
    of_subject, of_effect = np.divmod(both, len(effects))
    names = pd.array(subjects, "str")[of_subject] + ": " + pd.array(effects, "str")[of_effect]
    columns |= {
        "subject": _named(subject, subjects),
        "statement": _named(statement, names),
        "value": _named(effect, effects),
        "stance": pairs["stance"].to_numpy(),
        "text": text,
        "offset": pairs["offset"].to_numpy(),
    }
    mentions = pd.DataFrame(columns, copy=False)
    silent = len(posts) - 1 - int(np.count_nonzero(np.diff(rows)))
    mentions.attrs = {"posts": len(posts), "posts_without_mentions": silent}
    return mentions


def quotes(mentions: pd.DataFrame) -> pd.Series:
    """Return the words around the effect, for some rows of `extract_mentions`, without reading the other posts."""
    texts = pa.array(mentions["text"].cat.categories.array)

    def quote(code: int, offset: int) -> str:
        text = texts[code].as_buffer()
        start, stop = max(offset - QUOTE_BYTES, 0), min(offset + QUOTE_BYTES, text.size)
        before, after = (
            text[slice(*span)].to_pybytes().decode(errors="ignore")
            for span in ((start, offset), (offset, stop))
        )
        # The outermost words may have been cut.
        before = "... " + before.partition(" ")[2] if start else before
        after = (after.rpartition(" ")[0] or after) + " ..." if stop < text.size else after
        return " ".join((before + after).split())

    found = map(quote, mentions["text"].array.codes.tolist(), mentions["offset"].tolist())
    return pd.Series(list(found), mentions.index, dtype="str", name="quote")
