"""Turn a user's columns of text, numbers or categories into the columns of a regression."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

from credflow.errors import InputError, quoted
from credflow.learning.regression import Columns, Regression, one_hot
from credflow.tables import as_features
from credflow.tables.writing import replacing

LONGEST_TEXT = 5_000  # Only this many leading characters of a text are read.
# A column holds categories, and not text, if its values are short and each fills several rows on average.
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


def _text_vectors(texts: np.ndarray, embeddings: str | None, cache: Path | None) -> np.ndarray:
    """Return the texts' vectors, from the folder `cache` if they are stored there."""
    path = None
    if cache is not None:
        digest = hashlib.sha256(repr((VECTORS_VERSION, embeddings)).encode())
        for text in texts:
            digest.update(text.encode(errors="replace") + b"\0")
        path = cache / f"vectors-{digest.hexdigest()[:16]}.npy"
        try:
            return np.load(path, mmap_mode="r")
        except (OSError, ValueError, EOFError):
            pass  # The file is absent or damaged, so the vectors are computed.

    from credflow.learning.embeddings import embed
    from credflow.learning.text_vectors import ngram_vectors, smooth

    vectors = smooth(embed(texts, embeddings) if embeddings else ngram_vectors(texts))
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as file:
            np.save(file, vectors)
    return vectors


def learned_columns(
    table: pd.DataFrame, beside_a_score: bool, embeddings: str | None = None, cache: Path | None = None
) -> list[Columns]:
    """Return the regression's columns for a table with a row for each item. Numbers may be written as text."""
    numbers, categories, texts = [], [], []
    for name, column in as_features(table, "", "the columns to learn from").items():
        if column.dtype.kind == "f":
            codes, distinct = pd.factorize(column, use_na_sentinel=False)
        else:
            column = column.astype("str").fillna("").str.strip().str.slice(0, LONGEST_TEXT)
            codes, distinct = pd.factorize(column)
        if len(distinct) < 2 <= len(table):
            raise InputError(f"the column {quoted(name)} is the same for every item, so it cannot rank them")
        if column.dtype.kind == "f":
            numbers.append(column)
        elif len(distinct) < 2 or (
            len(distinct) * ROWS_PER_CATEGORY <= len(table)
            and np.mean(distinct.str.len()) <= LONGEST_CATEGORY
        ):
            categories.append(codes)
        else:
            texts.append(column)
    if embeddings and not texts:
        raise InputError("embeddings are for text, but the columns to learn from hold numbers or categories")

    # The kinds of evidence share one prior variance, so that many columns are not surer than one.
    kinds = len(texts) + len(categories) + bool(numbers)
    scale = (BESIDE_A_SCORE if beside_a_score else 1) / np.sqrt(kinds)
    columns = _number_columns(numbers, scale) if numbers else []
    columns += [Columns(one_hot(codes), scale * CATEGORY_SPREAD) for codes in categories]
    vectors = (_text_vectors(column.to_numpy(object), embeddings, cache) for column in texts)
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
