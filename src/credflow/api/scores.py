"""`certify`, `threshold` and `estimate`: audits of items that the caller has scored or chosen."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from credflow.api.call import Call, Oracle, options_among
from credflow.api.naming import ByIds, ByPosition
from credflow.api.results import Certified, Estimated, Thresholded
from credflow.errors import InputError
from credflow.labelling.task import Input, Task
from credflow.learning.task import check_embeddings, learning, table_to_learn


def certify(
    scores: ArrayLike | None,
    oracle: Oracle,
    precision: float | None = None,
    confidence: float | None = None,
    budget: int | None = None,
    seed: int | None = None,
    known: Mapping[Any, Any] | pd.Series | None = None,
    *,
    recall: float | None = None,
    groups: Any = None,
    learn: Any = None,
    embeddings: str | PathLike[str] | None = None,
    low_is_best: bool | None = None,
    folder: str | PathLike[str] | None = None,
    question: str | None = None,
    batches: int | None = None,
    same_items: bool = False,
) -> Certified:
    """Select items so that, with probability `confidence`, at least `precision` of them are true.

    The promise holds for any data and any scores; better scores give a larger selection.

    Args:
        scores: one number per item, higher for items likelier to be true. With `learn` it may be None.
        oracle: takes an array of positions and returns their labels. A missing value means "can't tell".
            It is never asked about an item twice.
        precision: the share of the selection that must be true; 0.9 unless `recall` is given.
        confidence: the least probability, over the random draws, that the guarantee holds; 0.9.
        budget: the most labels to ask for; 1,000.
        seed: fixes the draws; by default a fresh one, which the certificate records.
        known: labels in hand, by position or as a Series indexed like `scores`. They cost nothing.
        recall: the share of all true items that the selection must hold.
        groups: a group for each item. The target then holds within every group at once.
        low_is_best: whether low scores are the best ones, as with ranks or p-values.
        learn: a table of text, numbers or categories with a row for each item, to learn the ranking from.
        embeddings: the hub name or folder of a sentence-embedding model for the text in `learn`.
        folder: stores the audit as the commands do, so that it resumes. Settings left out are as before.
        question: what the labels answer. A folder never uses a label for another question.
        batches: the most calls to the oracle for each budget; 10. Fewer return a somewhat smaller selection.
        same_items: your word that the items in `folder` are today's, although the input has changed.
    """
    options = options_among(locals())
    check_embeddings(learn, embeddings)
    if scores is None and learn is None:
        raise InputError("give scores, or a table to learn them from as learn=")
    values = None if scores is None else _checked_scores(scores)
    table = None if learn is None else table_to_learn(learn)
    # The scores name the items. Without scores, the table does.
    given: Any = learn if scores is None else scores
    rows: Any = table if scores is None else values
    naming, ids = _named_by_position(given, len(rows), folder)
    task = Task(
        command="certify",
        ids=ids,
        scores=values,
        groups=None if groups is None else naming.per_item(groups, "groups"),
        inputs={"items" if values is None else "scores": Input(None)},
    )
    if table is not None:
        rows = np.arange(len(table))
        by_index = naming.scores_have_index and isinstance(learn, (pd.Series, pd.DataFrame))
        table = table.iloc[naming.per_item(pd.Series(rows, table.index) if by_index else rows, "learn")]
        task = learning(task, table.reset_index(drop=True), embeddings)
    call = Call(task, naming, options, {} if known is None else naming.known(known), folder)
    return Certified(call, call.run(oracle))


def threshold(
    scores: ArrayLike,
    oracle: Oracle,
    precision: float | None = None,
    confidence: float | None = None,
    budget: int | None = None,
    seed: int | None = None,
    known: Mapping[Any, Any] | pd.Series | None = None,
    *,
    recall: float | None = None,
    low_is_best: bool | None = None,
    folder: str | PathLike[str] | None = None,
    question: str | None = None,
    batches: int | None = None,
    same_items: bool = False,
) -> Thresholded:
    """Find a cut-off that, with probability `confidence`, meets a `precision` or a `recall` on future items.

    The promise assumes that future items are drawn and scored like these. So leave out any that the scoring model
    was trained on. The arguments are those of `certify`.
    """
    options, values = options_among(locals()), _checked_scores(scores)
    naming, ids = _named_by_position(scores, len(values), folder)
    task = Task(command="threshold", ids=ids, scores=values, inputs={"scores": Input(None)})
    call = Call(task, naming, options, {} if known is None else naming.known(known), folder)
    return Thresholded(call, call.run(oracle))


def estimate(
    ids: Iterable[Any],
    oracle: Oracle,
    confidence: float | None = None,
    budget: int | None = None,
    seed: int | None = None,
    known: Mapping[Any, Any] | pd.Series | None = None,
    *,
    folder: str | PathLike[str] | None = None,
    question: str | None = None,
    batches: int | None = None,
    same_items: bool = False,
) -> Estimated:
    """An interval that, with probability `confidence`, holds the share of `ids` that are true.

    Args:
        ids: the set. Repeats count once.
        oracle: takes some of the ids, as an array if `ids` is one and otherwise as a list.

    The other arguments are those of `certify`, with `known` by id.
    """
    options = options_among(locals())
    if isinstance(ids, (str, pd.DataFrame)) or not isinstance(ids, Iterable):
        raise InputError(f"ids must be a sequence of ids, not {type(ids).__name__}")
    index = pd.Index(
        ids if isinstance(ids, (np.ndarray, pd.Series, pd.Index)) else list(ids), tupleize_cols=False
    )
    if index.dtype == bool or index.hasnans or not len(index):
        raise InputError("ids must name at least one item, and be neither a mask nor missing")
    naming = ByIds(pd.factorize(index, sort=True)[1], as_array=isinstance(ids, np.ndarray))
    task = Task(
        command="estimate",
        ids=naming.index,
        inputs={"items": Input(None)},
    )
    call = Call(task, naming, options, {} if known is None else naming.known(known), folder)
    return Estimated(call, call.run(oracle))


def _named_by_position(given: Any, size: int, folder: object) -> tuple[ByPosition, pd.Index]:
    """Return how the caller names the rows of `given`, and their ids. A folder stores a unique index as the ids."""
    indexed = isinstance(given, (pd.Series, pd.DataFrame))
    index: pd.Index = given.index if indexed else pd.RangeIndex(size)
    stored = folder is not None and index.is_unique and index.nlevels == 1
    return ByPosition(index, scores_have_index=indexed), index if stored else pd.RangeIndex(size)


def _checked_scores(scores: ArrayLike) -> NDArray[np.float64]:
    try:
        # A copy, since an extension must see the ranking that was tested.
        values = np.array(np.asarray(scores), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"scores must be numbers: {error}") from error
    if values.ndim != 1:
        raise InputError(f"scores must hold one number per item, not shape {values.shape}")
    missing = np.flatnonzero(np.isnan(values))
    if len(missing):
        raise InputError(f"{len(missing):,} of the scores are NaN, the first at index {missing[0]}")
    return values
