"""Read the answer that each statement gives for its subject, from the `value` column or else from its id."""

import re

import numpy as np
import pandas as pd

from credflow.claims.codes import BLANK, id_codes

SEPARATOR = re.compile(r"[:=|\t;,/_#]+|\s-\s")
PADDING = " \t:=|;,/_#()'\""


def distinct_values(written: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """Return a code for each spelling, and each code's number or NaN.

    `48` and `48.0` share a code, and so do `Yes` and `yes`.
    """
    text = pd.Series(written).astype(str).str.strip().str.lower()
    number = pd.to_numeric(text, errors="coerce").astype(float)
    number = number.where(np.isfinite(number))
    codes, names = id_codes(text.where(number.isna(), number.astype(str)))
    numbers = np.full(len(names) + 1, np.nan)
    numbers[codes] = number
    return codes, numbers[:-1]


def _value_in_id(statement: str, subject: str) -> str:
    rest = statement.removeprefix(subject)
    if len(rest) < len(statement) and not rest[:1].isalnum():
        return rest.strip(PADDING)
    head, *tail = (part.strip(PADDING) for part in SEPARATOR.split(statement, maxsplit=1))
    if not tail:
        return statement.removesuffix(subject).strip() if statement.endswith(f" {subject}") else ""
    return head if tail[0] == subject and not head.endswith(subject) else tail[0]


def values_in_ids(
    statements: pd.Index, subjects: pd.Index, subject: np.ndarray
) -> tuple[np.ndarray, pd.Index]:
    """Return the codes and spellings of the values in statement ids, such as "cat" in "item 7: cat".

    A wrong reading does little harm, because the ranking ignores values that do not recur among subjects.
    """
    names = np.append(subjects.astype(str).to_numpy(object), "")

    def read(rows: slice) -> list[str]:
        return list(map(_value_in_id, map(str, statements[rows].tolist()), names[subject[rows]]))

    if not any(read(slice(None, None, len(statements) // 1000 + 1))):
        return np.full(len(statements), BLANK, dtype=np.int32), pd.Index([])
    return id_codes(pd.Series(read(slice(None))))
