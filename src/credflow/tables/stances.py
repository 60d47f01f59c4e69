"""Read stances as people and programs spell them."""

import numpy as np
import pandas as pd

from credflow.errors import InputError, quoted
from credflow.tables.labels import spelling

SUPPORTS, DENIES, NO_SIDE = 1, -1, 0
_WORDS = {
    SUPPORTS: "1 + yes y true t support supports supported supporting agree agrees agreed for pro favor favour "
    "in_favor in_favour confirm confirms confirmed affirm affirms affirmed accept accepts accepted approve "
    "approves approved positive pos up upvote correct entails entailment aye yea",
    DENIES: "-1 0 - no n false f deny denies denied denying denial disagree disagrees disagreed against con anti "
    "oppose opposes opposed refute refutes refuted refuting reject rejects rejected dispute disputes disputed "
    "negate negates negated negative neg down downvote incorrect contradict contradicts contradiction nay",
    NO_SIDE: "_ ? neutral none neither abstain abstains unsure unknown unclear maybe na n/a #n/a nan null "
    "discuss discusses comment query unrelated not_enough_info",
}
SPELLINGS = {word.replace("_", " ").strip(): side for side, words in _WORDS.items() for word in words.split()}


def without_abstentions(column: pd.Series, abstain: object) -> pd.Series:
    """Return the stances, with those that are spelled like `abstain` as missing values, which take no side."""
    return column.mask(
        column.isin([value for value in column.unique() if spelling(value) == spelling(abstain)])
    )


def parse_stances(column: pd.Series, where: str = "the mentions") -> np.ndarray:
    """Return 1 for each row that supports, -1 for each that denies, and 0 for each that takes no side.

    The column may hold text, numbers or booleans. Either 0 or -1 denies, so a column that has both is refused.
    Missing values take no side. `where` names the table in messages.
    """
    codes, values = pd.factorize(column.array)
    spellings = [spelling(value) for value in values]
    if "0" in spellings and "-1" in spellings:
        raise InputError(
            f"{where} have both 0 and -1 as stances, and either could be the one that denies; say which takes no "
            "side, with --abstain 0 or --abstain -1 (abstain in Python), or leave those cells blank"
        )
    for code, word in enumerate(spellings):
        if word not in SPELLINGS:
            raise InputError(
                f"{where}, row {column.index[np.argmax(codes == code)]}: the stance {quoted(str(values[code]))} is "
                "not one of 1/-1, 1/0, yes/no, true/false, +/-, supports/denies, agree/disagree or for/against"
            )
    sides = [SPELLINGS[word] for word in spellings]
    blank = "" in spellings or (codes < 0).any()
    if blank and SUPPORTS not in sides:
        raise InputError(
            f"{where}: no stance supports, and some are blank; if those support, fill them in with 1"
        )
    return np.array([*sides, NO_SIDE], np.int8)[codes]
