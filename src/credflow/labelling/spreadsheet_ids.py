"""Whether a cell could be an id after a spreadsheet has opened and saved it."""

import re
from collections import Counter
from decimal import Decimal, InvalidOperation

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def _numbers(text: str) -> list[Decimal]:
    """The text as a number, with a decimal point and with a decimal comma."""
    bare = re.sub(r"[\s$€£%']", "", text)
    readings = []
    for spelling in {bare.replace(",", ""), bare.replace(".", "").replace(",", ".")}:
        try:
            readings.append(Decimal(spelling))
        except InvalidOperation:
            continue
    return [number for number in readings if number.is_finite() and abs(number.adjusted()) < 400]


def _same_number(cell: str, item: str) -> bool:
    for shown in _numbers(cell):
        # Scientific notation shows few digits, and no spreadsheet keeps more than 15.
        kept = len(shown.as_tuple().digits) if "e" in cell.lower() else 15
        unit = Decimal(10) ** (shown.adjusted() - kept + 1)
        if any(abs(shown - number) < unit for number in _numbers(item)):
            return True
    return False


def _date_parts(text: str) -> Counter[int]:
    """The numbers in a date or a time, with months for their names and years cut to two digits."""
    words = re.findall(r"\d{1,4}|[a-z]+", text.lower())
    names = [word[:3] for word in words if word.isalpha() and word not in ("am", "pm", "t")]
    if not (1 < len(words) < 9 and set(names) <= set(MONTHS)):
        return Counter()
    return Counter(
        [int(word) % 100 for word in words if word.isdigit()] + [MONTHS.index(n) + 1 for n in names]
    )


def could_be(cell: str, item: str) -> bool:
    """Spreadsheets turn ids into numbers and dates, change their case, and lose letters outside their code page."""
    if cell.casefold() == item.casefold() or _same_number(cell, item):
        return True
    if not item.isascii() and re.sub(r"[^ ->@-~]", "", cell) == re.sub(r"[^ ->@-~]", "", item):
        # Two ids in another script have the same plain letters, so a cell with letters of its own must match.
        return cell.isascii()
    parts = _date_parts(item)
    return bool(parts) and not _numbers(cell) and parts <= _date_parts(cell)
