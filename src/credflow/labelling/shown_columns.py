"""Which of the input's columns a labeller sees. Those that give the model's view away would bias the labels."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from credflow.errors import InputError
from credflow.tables.labels import SPELLINGS
from credflow.tables.lookup import cells_at, is_filled
from credflow.tables.numbers import MISSING, NUMBER

# The sheet has these already.
RESERVED = {"id", "row_key", "score"}
# Often the very thing to judge, whatever they hold.
JUDGED = re.compile(r"(.*[\W_])?(answer|prediction|predicted|response|output|subject|value)([\W_].*)?")
MODEL_VIEW = re.compile(
    r"stands_out|reasons|truth|gold|verified|(.*[\W_])?(score|rank|prob|proba|probability|confidence|logit)s?"
)
JSON_OBJECT = r"""\[?\{\s*["']"""
SAMPLE_ROWS, MOST_BANDS = 5000, 10


def _gives_the_model_away(name: str, cells: pd.Series, scores: np.ndarray | None, has_fields: bool) -> bool:
    name = name.rpartition(".")[2]  # A nested field is judged as a flat column of its name would be.
    text = cells.astype("str").fillna("").str.lower()
    given = text[~text.isin([*MISSING, "?"])]
    if MODEL_VIEW.fullmatch(name) or not len(given):
        return True
    # An object may hold anything, such as a score. Its fields are judged one by one, where they are columns.
    objects = given.str.match(JSON_OBJECT)
    if objects.any() if has_fields else objects.mean() > 0.5 and not JUDGED.fullmatch(name):
        return True
    # A few words among numbers, such as "n/a" or "error", do not make them any less a score.
    numeric = given.str.fullmatch(f"[<>~]? ?{NUMBER} ?%?").mean() > 0.5
    yes_or_no = given.str.strip("[]\"'.").isin(SPELLINGS).all()
    # Bands such as high, medium and low are the score in words.
    kinds = pd.factorize(text)[0]
    banded = False
    if scores is not None and 0 < kinds.max() < min(MOST_BANDS, len(kinds) / 10):
        ranges = pd.Series(scores).groupby(kinds).agg(["min", "max"]).sort_values(["min", "max"])
        banded = bool((ranges["min"].to_numpy()[1:] > ranges["max"].to_numpy()[:-1]).all())
    if JUDGED.fullmatch(name):
        fractions = given.str.fullmatch(r"0?[.,]\d+(e-\d+)?|[\d.,]+ ?%").mean() > 0.5
        return (fractions and name not in ("subject", "value")) or (yes_or_no and banded)
    return bool(numeric or yes_or_no or banded)


def shown_columns(
    where: str, table: pd.DataFrame, show: Sequence[str], scores: np.ndarray | None = None
) -> list[str]:
    """The columns named in `show`, or else those that do not give the model's view away."""
    allowed = {name.casefold(): name for name in table.columns if name.casefold() not in RESERVED}
    for name in show:
        if name.casefold() not in allowed:
            raise InputError(
                f"--show {name}: {where} can show only {', '.join(allowed.values()) or 'its ids'}"
            )
    if show:
        return list(dict.fromkeys(allowed[name.casefold()] for name in show))
    shown = []
    for folded, name in allowed.items():
        filled = np.flatnonzero(is_filled(table[name]))
        rows = filled[:: len(filled) // SAMPLE_ROWS + 1]
        has_fields = any(other.startswith(f"{folded}.") for other in allowed)
        if not _gives_the_model_away(
            folded, cells_at(table[name], rows), None if scores is None else scores[rows], has_fields
        ):
            shown.append(name)
    return shown
