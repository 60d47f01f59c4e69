"""Decide which subject each effect in a post belongs to."""

import re

import numpy as np
import pandas as pd

from credflow.claims.text.cues import LETTER, rule
from credflow.errors import InputError

MOST_PAIRS = 100_000  # One post may pair a subject with an effect this many times.

# "Unlike X and Y, ..." is about another subject, except in a relative clause such as "which gave me cramps".
_CONTRASTED = rule(
    """
    <contrast> <definite plain preposition>{0,2} <subject>
    (?: (?: <comma> <subject> )* <comma>? <and or> <subject> )*+
    (?P<relative> <comma>? <which that> <^stop question comma but>*+ )?
    """
)
# "X gave cramps and Y a rash", or "cramps from X and a rash from Y". The match ends where the second pair starts.
_TWO_PAIRS = rule(
    """
    <subject> $other <effect> <^stop question but subject>{0,20} <comma and> (?= $other <subject> $other <effect> )
  | <effect> $other <subject> (?: <comma and or>+ <subject> )*+ $other <comma and>
    (?= <^stop question but subject>{0,20} <effect> $other <subject> )
    """,
    other="<^stop question but subject effect>{0,8}",
)
_BUT_THIS = rule("<but> <comma>? <preposition>? <this> <^stop question but>*+")


def _within(spans: list[tuple[int, int]], positions: np.ndarray) -> np.ndarray:
    """Return whether each of the `positions` lies in one of the `spans`, which are in order."""
    return np.searchsorted(np.array(spans, np.int64).ravel(), positions, "right") % 2 == 1


def _ends(pattern: re.Pattern[str], classes: str) -> list[int]:
    return [match.end() for match in pattern.finditer(classes)]


def _refuse_too_many_pairs(rows: pd.Series, subject_counts: pd.Series) -> None:
    """Stop before the pairs are made, since their number is the product of a sentence's subjects and effects."""
    pairs = subject_counts.groupby(rows).sum()
    if pairs.max() > MOST_PAIRS:
        raise InputError(
            f"post {pairs.idxmax() + 1} pairs subjects with effects {pairs.max():,} times, and the limit for one "
            f"post is {MOST_PAIRS:,}; remove it, or split it into sentences"
        )


def pair(classes: str, subjects: pd.DataFrame, effects: pd.DataFrame) -> pd.DataFrame:
    """Return the `effects` with a `subject` column, and with a row for each subject that an effect belongs to.

    An effect belongs to the subjects in its clause, or else in its sentence, or else in the line that introduces
    its list, or else to the post's own subject, or else to the nearest one that the post names.

    Args:
        classes: a batch of posts, as the classes of its words.
        subjects: the `position` of each subject in `classes`, its `row` (the post), and its code as `subject`.
        effects: `position`, `row`, `effect`, `stance`, and the post's own subject as `given`, or -1.
    """
    letters = np.frombuffer(classes.encode(), np.uint8)
    is_stop = (letters == ord(LETTER["stop"])) | (letters == ord(LETTER["question"]))
    stops = np.flatnonzero(is_stop | (letters == ord(LETTER["item"])))
    # For each sentence, this is the sentence that introduces its list, or itself if it is no list item.
    lead_ins = np.maximum.accumulate(np.append(0, np.arange(1, len(stops) + 1) * is_stop[stops]))
    contrasts = list(_CONTRASTED.finditer(classes))
    relatives = [match.span() for match in contrasts if match["relative"]]
    cuts = [np.flatnonzero(letters == ord(LETTER["but"])), _ends(_TWO_PAIRS, classes), np.ravel(relatives)]
    breaks = np.sort(np.concatenate([stops, *cuts]).astype(np.int64))

    def placed(terms: pd.DataFrame) -> pd.DataFrame:
        at = terms["position"].to_numpy()
        return terms.assign(clause=np.searchsorted(breaks, at, "right"), sentence=np.searchsorted(stops, at))

    subjects, effects = placed(subjects), placed(effects)
    at = subjects["position"].to_numpy()
    main = subjects[~_within([match.span() for match in contrasts], at)]
    in_clauses = pd.concat([main, subjects[_within(relatives, at)]])
    # "X was fine, but this gave me cramps" turns to the post's own subject.
    turns = _within([match.span() for match in _BUT_THIS.finditer(classes)], effects["position"].to_numpy())
    effects.loc[turns & (effects["given"] >= 0), "sentence"] = -1

    pairs = []
    effects["lead_in"] = np.where(effects["sentence"] < 0, -1, lead_ins[effects["sentence"]])
    units = {"clause": in_clauses, "sentence": main, "lead_in": main.rename(columns={"sentence": "lead_in"})}
    for unit, named in units.items():
        # Repeats are dropped first, so that a long run-on sentence makes no more pairs than it has statements.
        found = effects[unit].isin(named[unit])
        distinct = effects[found].drop_duplicates([unit, "effect", "stance"])
        named = named.loc[named[unit].isin(distinct[unit]), [unit, "subject"]].drop_duplicates()
        _refuse_too_many_pairs(distinct["row"], distinct[unit].map(named[unit].value_counts()))
        pairs.append(distinct.merge(named, on=unit))
        effects = effects[~found]
    subject = effects["given"].to_numpy()
    # The padding at both ends belongs to no post.
    rows, codes = (np.concatenate([[-1], main[name], [-1]]) for name in ("row", "subject"))
    before = np.searchsorted(main["position"], effects["position"])
    for nearest in (before, before + 1):
        subject = np.where((subject < 0) & (rows[nearest] == effects["row"]), codes[nearest], subject)
    return pd.concat([*pairs, effects.assign(subject=subject)[subject >= 0]])
