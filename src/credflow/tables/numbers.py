"""Parse numbers that have a decimal point or a decimal comma, and refuse those that could mean two things."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from credflow.errors import InputError, quoted

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
NUMBER = r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf(inity)?)"
# An amount may also have grouped thousands, a currency or an accountant's minus.
_AMOUNT = rf"[-+(]?[$€£]? ?({NUMBER}|\d{{1,3}}([ ,.']\d{{3}})+([.,]\d+)?) ?[-%$€£)]?"
# A column with more distinct numbers than this holds measurements, and not grades such as 1, 2, 3 and 4+.
MOST_GRADES = 20
TOTALS = ("total", "totals", "grand total", "sum", "subtotal")


def refuse_first(path: Path | str, cells: pd.Series, bad: pd.Series, cause: str) -> None:
    """Raise for the first of `cells` that is `bad`, if any is. `cause` follows the cell's value."""
    if bad.any():
        at = bad.argmax()
        raise InputError(f"{path}, row {bad.index[at]}: {cells.name} {quoted(cells.iloc[at])} {cause}")


def _plain_numbers(cells: pd.Series) -> np.ndarray | None:
    """Return the cells as floats, or None unless each is written as a program would write it."""
    try:
        values = pa.array(cells.array).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return None if np.isnan(values).any() else values


def _plain_characters(cells: pd.Series) -> pd.Series:
    """Return the cells in lower case, with ASCII in place of full-width digits, thin spaces and typeset signs."""
    if not cells.str.isascii().all():
        cells = cells.str.normalize("NFKC").str.replace("\u2212", "-").str.replace("\u2019", "'")
    return cells.str.lower()


def _ungrouped(text: pd.Series) -> tuple[pd.Series, bool]:
    """Remove the thousands separator if some cell leaves no doubt which it is, and return whether one did."""
    for mark, decimal in ((" ", ".,"), ("'", ".,"), (",", "."), (".", ",")):
        marked = text[text.str.contains(mark, regex=False)]
        grouped = rf"[+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{decimal}]\d+)?"
        if marked.empty or not marked.str.fullmatch(grouped).all():
            continue
        if mark in " '" or (marked.str.count("[.,]") > 1).any():
            return text.str.replace(mark, ""), True
    return text, False


def parse_numbers(
    path: Path | str, cells: pd.Series, allow_missing: bool, delimiter: str | None
) -> pd.Series:
    """Return the cells as floats, with NaN for a missing value if those are allowed."""
    if delimiter != ";" and (plain := _plain_numbers(cells)) is not None:
        return pd.Series(plain, cells.index)
    text = _plain_characters(cells)
    percent = text.str.endswith("%")
    text, grouped = _ungrouped(text.str.rstrip("% "))
    missing = text.isin(MISSING) & allow_missing
    refuse_first(path, cells, ~missing & ~text.str.fullmatch(NUMBER), "is not a plain number")

    commas, points = text.str.contains(",", regex=False), text.str.contains(".", regex=False)
    if points.any():
        refuse_first(path, cells, commas, "has a comma, but other rows have a point; use one decimal mark")
    # Semicolons come from regions where a point groups thousands.
    marked = commas | (points & (delimiter == ";"))
    if not grouped and text[marked].str.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}").all():
        refuse_first(
            path, cells, marked, "could be a decimal or thousands; drop the separator or add a decimal place"
        )
    values = text.mask(missing, "nan").str.replace(",", ".").str.lstrip("+").astype("float64[pyarrow]")
    return pd.Series(values.to_numpy(np.float64, na_value=np.nan), cells.index) / np.where(percent, 100, 1)


def parse_feature(path: Path | str, cells: pd.Series, delimiter: str | None) -> pd.Series:
    """Return text as floats if it holds numbers, and otherwise as categories. Missing values are NaN in both.

    Measurements with a few words among them are refused: as categories they would lose their order.
    """
    if _plain_numbers(cells) is None:
        text = _plain_characters(cells)
        given = text[~text.isin(MISSING)]
        numeric = given.str.fullmatch(_AMOUNT)
        measures = given[numeric].nunique() > MOST_GRADES or given[numeric].str.contains("[.,]").any()
        if not numeric.all() and not (measures and numeric.mean() >= 0.75):
            return cells.mask(cells == "").astype("category")
    return parse_numbers(path, cells, True, delimiter)


def refuse_total_row(path: Path, names: pd.Series, values: pd.Series) -> None:
    """Refuse a last row that is named like a total and is the sum of the rest."""
    if len(names) > 1 and str(names.iloc[-1]).casefold().rstrip(":") in TOTALS:
        above, last = values.iloc[:-1], values.iloc[-1]
        if np.isclose(last, above.sum(), rtol=0.01) and not (above == last).any():
            raise InputError(f"{path}, row {names.index[-1]}: this is a row of totals; remove it")
