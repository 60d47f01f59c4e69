"""Joins the results of parts that were audited one by one. docs/guarantee.md says what holds for their union."""

import math
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from credflow.certification.certificate import Band, Certificate, Counts, LabelCounts
from credflow.certification.estimation import Interval
from credflow.certification.report import Outcome, PrecisionCurve

Result = TypeVar("Result", Outcome, Interval)


def join(
    results: Sequence[Result], positions: Sequence[NDArray[np.intp]], risks: Sequence[float] | None = None
) -> Result:
    """Return one result for parts that have the same target, no item in common, and a seed each.

    Args:
        results: each part's result, the oldest first.
        positions: for each part, the index that each of its items has in the whole.
        risks: each part's chance of error, summed over its attempts. By default it is 1 - confidence.
    """
    parts: Sequence[Any] = results
    if isinstance(results[0], Interval):
        return cast(Result, parts[0] if len(parts) == 1 else _join_intervals(parts, risks))
    selected = np.concatenate([at[part.selected] for part, at in zip(results, positions, strict=True)])
    order = np.argsort(selected)
    verified = np.concatenate([part.verified for part in results])[order]
    if len(results) == 1:
        return replace(results[0], selected=selected[order], verified=verified)
    certificate = _join_certificates([part.certificate for part in results], risks)
    return Outcome(selected[order], verified, certificate, _join_curves(results))


def _shared_fields(parts: Sequence[Any], risks: Sequence[float] | None) -> dict[str, Any]:
    """Return the fields that a union of certificates and a union of intervals have in common."""
    totals = {name: _total(parts, name) for name in ("budget", "labels_used", "batches", "removed")}
    # Every part keeps its own note. The union repeats those of the first part and the newest.
    ends = {1: parts[0], len(parts): parts[-1]}
    notes = [f"Part {number}: {part.note}" for number, part in ends.items() if part.note and part.items]
    return totals | {
        "labels": LabelCounts(*_column_sums([part.labels for part in parts])),
        "note": " ".join(notes) or None,
        "parts": list(parts),
        # The parts' draws are independent, so their confidences multiply.
        "union_confidence": math.prod(
            max(1 - risk, 0.0) for risk in risks or [1 - x.confidence for x in parts]
        ),
    }


def _join_intervals(parts: Sequence[Interval], risks: Sequence[float] | None) -> Interval:
    items, filled = _total(parts, "items"), [part for part in parts if part.items]
    ends = {name: _mean(filled, name, "items") for name in ("low", "high", "estimate") if items}
    return replace(parts[0], items=items, **ends, **_shared_fields(parts, risks))


def _join_certificates(parts: Sequence[Certificate], risks: Sequence[float] | None) -> Certificate:
    groups: dict[str, list[Counts]] = {}
    for part in parts:
        for name, counts in (part.groups or {}).items():
            groups.setdefault(name, []).append(counts)
    return replace(
        parts[0],
        **vars(_join_counts(parts)),
        **_shared_fields(parts, risks),
        proved=[name for name in parts[0].proved if all(name in part.proved for part in parts)],
        groups={name: _join_counts(counts) for name, counts in groups.items()} or None,
        exclusive=any(part.exclusive for part in parts),
    )


def _join_counts(parts: Sequence[Counts]) -> Counts:
    estimated = [part for part in parts if part.unverified_precision_estimate is not None]
    return Counts(
        items=_total(parts, "items"),
        verified=_total(parts, "verified"),
        unverified=_total(parts, "unverified"),
        unverified_false_at_most=_total(parts, "unverified_false_at_most"),
        unverified_precision_estimate=_mean(estimated, "unverified_precision_estimate", "unverified"),
        true_left_out=Band(*_column_sums([part.true_left_out for part in parts])),
        selected_for_recall=None
        if parts[0].selected_for_recall is None
        else _total(parts, "selected_for_recall"),
    )


def _join_curves(parts: Sequence[Outcome]) -> PrecisionCurve:
    """Add the parts' curves, moving down each at the pace that reaches all of their selections at once."""
    pace = np.linspace(0, 2, 201)
    sizes, true = np.zeros(len(pace), dtype=np.int64), np.zeros((3, len(pace)))
    for part in parts:
        if len((curve := part.curve).size):
            ends = [part.certificate.verified, len(part.selected), max(curve.size[-1], len(part.selected))]
            size = np.interp(pace, [0, 1, 2], ends).astype(np.int64)
            sizes += size
            true += [
                size * np.interp(size, curve.size, line) for line in (curve.estimate, curve.low, curve.high)
            ]
    return PrecisionCurve(sizes[sizes > 0], *(true[:, sizes > 0] / sizes[sizes > 0]))


def _total(parts: Sequence[Any], name: str) -> int:
    return sum(getattr(part, name) for part in parts)


def _column_sums(records: Sequence[Any]) -> list[int]:
    return np.sum([astuple(record) for record in records], axis=0).tolist()


def _mean(parts: Sequence[Any], name: str, weight: str) -> Any:
    """Return the weighted mean of a field, or None if there is no part or one has no value."""
    values = [getattr(part, name) for part in parts]
    if not values or None in values:
        return None
    return float(np.average(values, weights=[getattr(part, weight) for part in parts]))
