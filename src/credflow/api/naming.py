"""How a caller names items. pandas objects are matched by their index, and refused where that is ambiguous."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from credflow.errors import InputError

Label = bool | None


class LabelsByPosition(dict[int, Label]):
    """Labels that a result handed out. Their keys are positions, whatever index the scores have."""


def as_label(value: Any) -> Label:
    """True, False, or None for "can't tell", which any missing value means."""
    if isinstance(value, bool):
        return value
    if value is np.ma.masked or (np.ndim(value) == 0 and pd.isna(value)):
        return None
    if isinstance(value, (int, float, np.number, np.bool_)) and value in (0, 1):
        return bool(value)
    raise InputError(f"a label must be True, False, 1, 0 or missing (can't tell), not {value!r}")


def _counts_rows(index: pd.Index) -> bool:
    return index.dtype.kind in "iu" and index.equals(pd.RangeIndex(len(index)))


def _keys(keys: Iterable[Any]) -> pd.Index:
    return pd.Index(list(keys), tupleize_cols=False)


@dataclass(frozen=True)
class ByIds:
    """Items that the oracle, `known` and the results all name by their ids."""

    index: pd.Index
    as_array: bool = False

    def asked(self, positions: np.ndarray) -> Any:
        """What the oracle is given."""
        return self.index[positions].to_numpy() if self.as_array else self.index[positions].tolist()

    def labels(self, by_position: dict[int, Label]) -> dict[Any, Label]:
        """Labels as the caller gets them, and can give them back as `known`."""
        return dict(zip(self.index[list(by_position)].tolist(), by_position.values(), strict=True))

    def answers(self, answers: Any, positions: np.ndarray) -> Iterable[tuple[int, Any]]:
        """The oracle's answers by position. They may be fewer than were asked for."""
        if isinstance(answers, pd.DataFrame) and answers.shape[1] == 1:
            answers = answers.iloc[:, 0]
        if isinstance(answers, Mapping):
            return self._matched(_keys(answers), list(answers.values()), positions)
        if isinstance(answers, pd.Series):
            own = self.index[positions]
            # A Series that was built from a list has an index that says nothing.
            unnamed = len(answers) == len(positions) and _counts_rows(answers.index)
            if not answers.index.equals(own) and (not unnamed or own.isin(answers.index).all()):
                if unnamed:
                    raise _ambiguous("is numbered from 0, which could be the items' ids or their order")
                return self._matched(answers.index, answers.tolist(), positions)
        elif hasattr(answers, "to_pylist"):
            answers = answers.to_pylist()
        if not isinstance(answers, Iterable) or isinstance(answers, (str, bytes, set, pd.DataFrame)):
            raise InputError(f"the oracle must return a sequence of labels, not {type(answers).__name__}")
        if not hasattr(answers, "__len__"):
            return zip(positions.tolist(), answers, strict=True)
        if (shape := getattr(answers, "shape", (len(answers),))) != positions.shape:  # type: ignore[arg-type]
            raise InputError(f"the oracle was asked for {len(positions)} labels and returned shape {shape}")
        return zip(
            positions.tolist(), answers.tolist() if hasattr(answers, "tolist") else answers, strict=True
        )

    def _matched(self, keys: pd.Index, values: list[Any], positions: np.ndarray) -> Iterable[tuple[int, Any]]:
        return _looked_up(self.index[positions], keys, values, positions)

    def known(self, known: Any) -> dict[int, Label]:
        """Labels in hand by position. Ids that are not among the items are passed over."""
        keys, labels = _known_pairs(known)
        if not self.index.is_unique:
            raise InputError(
                "the index repeats a value, so known labels cannot be matched to it; use reset_index"
            )
        positions = self.index.get_indexer(keys)
        if len(labels) and (positions < 0).all():
            raise InputError("no id in the known labels occurs among the items; are the ids of one type?")
        return {int(at): label for at, label in zip(positions, labels, strict=True) if at >= 0}

    def per_item(self, values: Any, name: str) -> pd.Series:
        """A value for each item, from a Series or a mapping by id."""
        series = pd.Series(values) if isinstance(values, Mapping) else values
        if not isinstance(series, pd.Series):
            raise InputError(f"{name} must be a Series or a dict by id, not {type(values).__name__}")
        if not series.index.equals(self.index):
            if not series.index.is_unique or not self.index.isin(series.index).all():
                raise InputError(f"the index of {name} must name every item once")
            series = series.reindex(self.index)
        return series.reset_index(drop=True)


@dataclass(frozen=True)
class ByPosition(ByIds):
    """Items that the oracle and the results name by position. `index` is that of the scores, if they have one."""

    scores_have_index: bool = False

    def asked(self, positions: np.ndarray) -> Any:
        return positions.copy()

    def labels(self, by_position: dict[int, Label]) -> dict[Any, Label]:
        return LabelsByPosition(by_position)

    @property
    def _ids_look_like_positions(self) -> bool:
        return self.index.dtype.kind in "iuf" and not _counts_rows(self.index)

    def _matched(self, keys: pd.Index, values: list[Any], positions: np.ndarray) -> Iterable[tuple[int, Any]]:
        own = self.index[positions]
        if keys.dtype.kind in "iu" and not (own.is_unique and own.isin(keys).all()):
            if self._ids_look_like_positions and np.isin(positions, keys).all():
                raise _ambiguous(
                    "has the positions asked for as its index, but the scores' index is in another order"
                )
            own = own if self._ids_look_like_positions else pd.Index(positions)
        return _looked_up(own, keys, values, positions)

    def known(self, known: Any) -> dict[int, Label]:
        keys, labels = _known_pairs(known)
        indexed = not _counts_rows(self.index)
        if not len(keys):
            return {}
        if indexed and (
            keys.dtype.kind not in "iu" or (isinstance(known, pd.Series) and self._ids_look_like_positions)
        ):
            return super().known(known)
        if self._ids_look_like_positions and not isinstance(known, LabelsByPosition):
            raise InputError(
                "the keys of known could be positions or values of the scores' index; give known as a Series with "
                "that index, or the scores as an array"
            )
        if isinstance(known, pd.Series) and not self.scores_have_index and not keys.is_monotonic_increasing:
            raise InputError(
                "known is a Series in a new order, but the scores have no index to match it to; give the scores as a "
                "Series too, or known as a dict by position"
            )
        if keys.dtype.kind not in "iu" or keys.min() < 0 or keys.max() >= len(self.index):
            raise InputError(f"items are named by whole numbers from 0 to {len(self.index) - 1}")
        return dict(zip(keys.tolist(), labels, strict=True))

    def per_item(self, values: Any, name: str) -> pd.Series:
        """Also from a sequence in the items' order."""
        if isinstance(values, pd.Series) and not self.scores_have_index and not _counts_rows(values.index):
            raise InputError(
                f"{name} has an index and the scores have none; give both as Series, or both as arrays"
            )
        if isinstance(values, (pd.Series, Mapping)):
            return super().per_item(values, name)
        if np.ndim(values) != 1 or len(values) != len(self.index):
            raise InputError(f"{name} must hold one value for each of the {len(self.index):,} items")
        return pd.Series(np.asarray(values))


def _ambiguous(cause: str) -> InputError:
    return InputError(
        f"the oracle's answer {cause}; index it as the items are, or return a list in the order asked"
    )


def _looked_up(
    own: pd.Index, keys: pd.Index, values: list[Any], positions: np.ndarray
) -> list[tuple[int, Any]]:
    rows = np.flatnonzero(keys.isin(own))
    # With other keys beside them, a few that match may do so by accident.
    if not own.is_unique or (len(rows) < len(keys) and not own.isin(keys).all()):
        raise _ambiguous("has an index that does not name the items asked for")
    found: dict[int, Any] = {}
    for at, row in zip(positions[own.get_indexer(keys[rows])].tolist(), rows, strict=True):
        if at in found and as_label(found[at]) != as_label(values[row]):
            raise _ambiguous(f"has two different labels for {keys[row]!r}")
        found[at] = values[row]
    return list(found.items())


def _known_pairs(known: Any) -> tuple[pd.Index, list[Label]]:
    """NaN stands for no label, as in a column that is partly filled in. None stands for "can't tell"."""
    if not isinstance(known, (Mapping, pd.Series)):
        raise InputError(f"known must be a dict or a Series of labels, not {type(known).__name__}")
    labels: dict[Any, Label] = {}
    for key, value in known.items():
        label = as_label(value)
        if (label is not None or value is None) and labels.setdefault(key, label) != label:
            raise InputError(f"known has two different labels for {key!r}")
    return _keys(labels), list(labels.values())
