"""Numbers from text, with a decimal point or a decimal comma, refusing what could mean two things."""

from pathlib import Path

import numpy as np
import pandas as pd

from credflow.errors import InputError

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
NUMBER = r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf(inity)?)"
TOTALS = ("total", "totals", "grand total", "sum", "subtotal")


def refuse_first(path: Path, cells: pd.Series, bad: pd.Series, cause: str) -> None:
    """Raise for the first of `cells` that is `bad`, if any is. `cause` follows the cell's value."""
    if bad.any():
        row = bad.idxmax()
        raise InputError(f"{path}, row {row}: {cells.name} {cells[row][:60]!r} {cause}")


def parse_numbers(path: Path, cells: pd.Series, allow_missing: bool, delimiter: str | None) -> pd.Series:
    """The cells as floats; NaN where one is missing, if that is allowed."""
    text = cells.str.lower().str.replace("\u2212", "-")
    percent = text.str.endswith("%")
    text = text.str.rstrip("% \u00a0\u202f")
    missing = text.isin(MISSING) & allow_missing
    refuse_first(path, cells, ~missing & ~text.str.fullmatch(NUMBER), "is not a plain number")

    commas, points = text.str.contains(",", regex=False), text.str.contains(".", regex=False)
    if points.any():
        refuse_first(path, cells, commas, "has a comma, but other rows have a point; use one decimal mark")
    # Semicolons come from regions where a point groups thousands.
    marked = commas | (points & (delimiter == ";"))
    if text[marked].str.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}").all():
        refuse_first(
            path, cells, marked, "could be a decimal or thousands; drop the separator or add a decimal place"
        )
    values = text.mask(missing, "nan").str.replace(",", ".").str.lstrip("+").astype("float64[pyarrow]")
    return pd.Series(values.to_numpy(np.float64, na_value=np.nan), cells.index) / np.where(percent, 100, 1)


def refuse_total_row(path: Path, names: pd.Series, values: pd.Series) -> None:
    """Refuse a last row that is named like a total and is the sum of the rest."""
    if len(names) > 1 and names.iloc[-1].casefold().rstrip(":") in TOTALS:
        above = values.iloc[:-1]
        if np.isclose(values.iloc[-1], above.sum(), rtol=0.01) or values.iloc[-1] > above.max():
            raise InputError(f"{path}, row {names.index[-1]}: this is a row of totals; remove it")
