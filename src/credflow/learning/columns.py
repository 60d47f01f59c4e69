"""Turn a user's columns of text, numbers or categories into the columns of a regression."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

from credflow.errors import InputError, quoted
from credflow.learning.regression import Columns, Regression, one_hot
from credflow.tables import as_features
from credflow.tables.checksums import text_hashes
from credflow.tables.writing import replacing

LONGEST_TEXT = 5_000  # Only this many leading characters of a text are read.
# A column holds categories if, on average, its values have at most this many characters and fill this many rows.
LONGEST_CATEGORY, ROWS_PER_CATEGORY = 25, 5
NUMBER_BINS, MOST_BINNED = 8, 20  # More columns of numbers than this get only a slope each.
VECTORS_VERSION = 1  # Raise this when the vectors are computed differently, so that stored ones are not used.

# These are prior standard deviations of the weights, in log-odds. The labels widen or narrow each of them.
TEXT_SPREAD, NUMBER_SPREAD, BIN_SPREAD, CATEGORY_SPREAD, INTERCEPT_SPREAD = 4.5, 2.5, 1.0, 1.5, 2.0
BESIDE_A_SCORE = 0.6  # The columns' spreads are multiplied by this where a ranking is already given.
# A given score starts at log-odds of SCORE_SLOPE * (z - 1), where z is the normal quantile of its rank.
SCORE_SLOPE, SCORE_SLOPE_SPREAD = 3.0, 1.5


def normal_scores(values: pd.Series) -> np.ndarray:
    """Return the normal quantile of each value's rank, and 0 for a missing value."""
    return ndtri((values.rank() - 0.5) / values.count()).fillna(0).to_numpy(np.float32)


def _number_columns(numbers: list[pd.Series], scale: float) -> list[Columns]:
    """Return a slope for each number, and steps that allow for a curve and for missing values."""
    scale /= np.sqrt(len(numbers))
    columns = [Columns(np.column_stack([normal_scores(values) for values in numbers]), scale * NUMBER_SPREAD)]
    for values in numbers if len(numbers) <= MOST_BINNED else ():
        bins = np.ceil(values.rank(pct=True) * NUMBER_BINS).fillna(0).to_numpy(int)
        columns.append(Columns(one_hot(bins), scale * BIN_SPREAD, alike=True))
    return columns


def text_vectors(texts: pd.Series, embeddings: str | None, cache: Path | None) -> np.ndarray:
    """Return the texts' vectors. The folder `cache` keeps the latest ones for each column and model."""
    if cache is not None:
        stem = hashlib.sha256(repr((VECTORS_VERSION, texts.name, embeddings)).encode()).hexdigest()[:8]
        path = cache / f"{stem}-{hashlib.sha256(text_hashes(texts).tobytes()).hexdigest()[:16]}.npy"
        with suppress(OSError, ValueError, EOFError):  # An absent or damaged file is computed again.
            return np.load(path, mmap_mode="r")

    from credflow.learning.embeddings import embed
    from credflow.learning.text_vectors import ngram_vectors, smooth

    strings = texts.to_numpy(object)
    vectors = smooth(embed(strings, embeddings) if embeddings else ngram_vectors(strings))
    if cache is not None:
        cache.mkdir(parents=True, exist_ok=True)
        for outdated in cache.glob(f"{stem}-*.npy"):
            with suppress(OSError):  # Windows cannot delete a file that another result still has open.
                outdated.unlink()
        with replacing(path) as draft, draft.open("wb") as file:
            np.save(file, vectors)
    return vectors


def _typed(column: pd.Series) -> pd.Series:
    """Return the column as floats if it holds numbers, as a categorical if it holds categories, and else as text."""
    lengths = column.astype("str").fillna("").str.len() if column.dtype.kind == "O" else np.zeros(1)
    if lengths.sum() <= LONGEST_CATEGORY * np.count_nonzero(lengths):
        column = as_features(column.to_frame(), "", "the columns to learn from").iloc[:, 0]
        if column.dtype.kind == "f" or column.nunique() * ROWS_PER_CATEGORY <= len(column):
            return column
    return column.astype("str").fillna("").str.strip().str.slice(0, LONGEST_TEXT)


def learned_columns(
    table: pd.DataFrame, beside_a_score: bool, embeddings: str | None = None, cache: Path | None = None
) -> list[Columns]:
    """Return the regression's columns for a table with a row for each item. Numbers may be written as text."""
    typed = [_typed(column) for _, column in table.items()]
    for column in typed:
        if len(column) > 1 and (column.isna().all() or (column == column.iloc[0]).all()):
            raise InputError(
                f"the column {quoted(column.name)} is the same for every item, so it cannot rank them"
            )
    numbers = [column for column in typed if column.dtype.kind == "f"]
    categories = [
        pd.factorize(column, use_na_sentinel=False)[0] for column in typed if column.dtype == "category"
    ]
    texts = [column for column in typed if column.dtype == "str"]
    if embeddings and not texts:
        raise InputError("embeddings are for text, but the columns to learn from hold numbers or categories")

    # The kinds of evidence share one prior variance, so that many columns are not surer than one.
    kinds = len(texts) + len(categories) + bool(numbers)
    scale = (BESIDE_A_SCORE if beside_a_score else 1) / np.sqrt(kinds)
    columns = _number_columns(numbers, scale) if numbers else []
    columns += [Columns(one_hot(codes), scale * CATEGORY_SPREAD) for codes in categories]
    vectors = (text_vectors(column, embeddings, cache) for column in texts)
    columns += [Columns(matrix, scale * TEXT_SPREAD, alike=True) for matrix in vectors]
    return [replace(part, optional=beside_a_score) for part in columns]


def item_regression(size: int, scores: np.ndarray | None, columns: list[Columns]) -> Regression:
    """Return the regression for `size` items. It starts from the order of `scores`, if there are any."""
    columns = [*columns, Columns(np.ones((size, 1), np.float32), INTERCEPT_SPREAD)]
    if scores is None:
        return Regression(np.zeros(size), columns)
    position = normal_scores(pd.Series(scores)) - 1
    slope = Columns(position[:, None], SCORE_SLOPE_SPREAD)
    return Regression(SCORE_SLOPE * position.astype(float), [*columns, slope])
