"""Files that are never seen half-written, and CSV that a spreadsheet opens as the text it is."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.errors import InputError

# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
# Text that already has apostrophes there gets one more, so that reading can always take one off.
FORMULA = r"'*[=+\-@]"


def unescaped(text: str) -> str:
    """Text without the apostrophe that `write_sheet` puts before a formula."""
    return text[1:] if re.match(f"'{FORMULA}", text) else text


def _escaped(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    text = column.astype("str").fillna("").str.lstrip()
    return text.mask(text.str.match(FORMULA), "'" + text)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which then takes the place of `path` in one step that survives a crash."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        if os.name == "posix":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def write_sheet(frame: pd.DataFrame, path: Path | str) -> None:
    """Write `frame`, without its index, as CSV that `read_table` reads back to the same text."""
    sheet = pd.DataFrame({position: _escaped(column) for position, (_, column) in enumerate(frame.items())})
    header = _escaped(frame.columns.to_series().astype("str")).tolist()
    # Excel needs a byte-order mark to see UTF-8; plain ASCII is kinder to scripts without one.
    texts = [pd.Series(header), *(column for _, column in sheet.select_dtypes("str").items())]
    encoding = "utf-8" if all(text.str.isascii().all() for text in texts) else "utf-8-sig"
    # The writer quotes a carriage return only if lines end in one.
    line_end = "\r\n" if any(text.str.contains("\r").any() for text in texts) else "\n"
    with replacing(Path(path)) as draft:
        sheet.to_csv(draft, index=False, header=header, encoding=encoding, lineterminator=line_end)


def write_json(content: dict[str, Any], path: Path | str) -> None:
    """Write strict JSON in one step."""
    with replacing(Path(path)) as draft:
        draft.write_text(json.dumps(content, indent=1, allow_nan=False) + "\n", encoding="utf-8")
