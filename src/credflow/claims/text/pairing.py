"""Which subject each effect in a post belongs to."""

import re

import numpy as np
import pandas as pd

from credflow.claims.text.cues import LETTER, rule

# "Unlike X and Y, ..." is about something else, but for a clause such as "which gave me cramps".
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
    """Which `positions` lie in one of some ordered spans."""
    return np.searchsorted(np.array(spans, np.int64).ravel(), positions, "right") % 2 == 1


def _ends(pattern: re.Pattern[str], classes: str) -> list[int]:
    return [match.end() for match in pattern.finditer(classes)]


def pair(classes: str, subjects: pd.DataFrame, effects: pd.DataFrame) -> pd.DataFrame:
    """The `effects`, each with a `subject`: one row for each of its subjects, and none if it has none.

    An effect belongs to the subjects in its clause, or else in its sentence, or else to the post's own, or else
    to the nearest one that the post names.

    Args:
        classes: a batch of posts, as the classes of its words.
        subjects: the `position` of each subject in `classes`, its `row` (the post), and its code as `subject`.
        effects: `position`, `row`, `effect`, `stance`, and the post's own subject as `given`, or -1.
    """
    letters = np.frombuffer(classes.encode(), np.uint8)
    stops = np.flatnonzero((letters == ord(LETTER["stop"])) | (letters == ord(LETTER["question"])))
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
    for unit, named in (("clause", in_clauses), ("sentence", main)):
        # Without repeats, a long run-on sentence makes no more pairs than it has statements.
        found = effects[unit].isin(named[unit])
        distinct = effects[found].drop_duplicates([unit, "effect", "stance"])
        pairs.append(distinct.merge(named[[unit, "subject"]].drop_duplicates(), on=unit))
        effects = effects[~found]
    subject = effects["given"].to_numpy()
    # The padding at both ends belongs to no post.
    rows, codes = (np.concatenate([[-1], main[name], [-1]]) for name in ("row", "subject"))
    before = np.searchsorted(main["position"], effects["position"])
    for nearest in (before, before + 1):
        subject = np.where((subject < 0) & (rows[nearest] == effects["row"]), codes[nearest], subject)
    return pd.concat([*pairs, effects.assign(subject=subject)[subject >= 0]])
