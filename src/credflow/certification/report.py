"""Turns an audit into its selection, certificate and curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from credflow.certification.audit import Audit
from credflow.certification.certificate import Band, Certificate, Counts, LabelCounts
from credflow.certification.group_audit import CAREFUL_SCENARIOS, GroupAudit, Positions, Selection
from credflow.certification.ledger import running_total
from credflow.certification.oracle import TRUE, UNLABELLED
from credflow.certification.planning.forecast import labels_to_prove
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.planning.steering import true_items_before
from credflow.certification.target import percent


@dataclass(frozen=True)
class PrecisionCurve:
    """Estimated precision, with an 80% band, of the verified items plus ever more of the ranking."""

    size: NDArray[np.int64]
    estimate: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


@dataclass(frozen=True)
class Outcome:
    """An audit's result. `selected` holds indices in ascending order, and `verified` marks those labelled true."""

    selected: NDArray[np.intp]
    verified: NDArray[np.bool_]
    certificate: Certificate
    curve: PrecisionCurve


@dataclass(frozen=True)
class _Part:
    """One group's share of the outcome. `true` is per scenario and cut, and `left_out` per scenario."""

    unverified: NDArray[np.intp]
    selection: Selection
    true: NDArray[np.float64]
    true_selected: float
    left_out: NDArray[np.int64]


def conclude(audit: Audit) -> Outcome:
    """Return the audit's result as it stands, and record its selection so that later results keep it."""
    oracle, target, rng = audit.oracle, audit.target, audit.planning_rng()
    audit.items.check_exclusive(oracle.labels)
    tested, remaining, withheld = audit, audit.items.remaining, audit.withheld()
    if audit.tests is None:
        # No draw has been labelled, so these tests cannot pass. The real ones can still be designed later.
        tested = audit.fork()
        tested.start(tested.design(0, rng))
    parts = [
        _part(group, group.scenarios(rng, CAREFUL_SCENARIOS), kept, left_out, rng)
        for group, kept, left_out in zip(tested.groups, audit.kept, withheld, strict=True)
    ]
    if target.precision:
        audit.kept = [
            int(group.ledger.positions(np.array(part.selection.count - 1))) + 1
            for group, part in zip(audit.groups, parts, strict=True)
        ]
        audit.passed_over = [
            item
            for group, positions, kept in zip(audit.groups, withheld, audit.kept, strict=True)
            for item in group.ledger.items[positions[positions < kept]].tolist()
        ]
    chosen = oracle.labels == TRUE
    unsure = np.fromiter(oracle.unsure, np.intp, len(oracle.unsure))
    for part, members in zip(parts, audit.items.by_group(unsure), strict=True):
        chosen[part.unverified] = True
        chosen[members] = part.selection.has_recall
    selected = np.flatnonzero(chosen & remaining)

    def counts(numbers: list[int]) -> Counts:
        some, ledgers = [parts[at] for at in numbers], [audit.groups[at].ledger for at in numbers]
        verified, unlabelled = sum(x.verified for x in ledgers), sum(len(part.unverified) for part in some)
        cant_tell = sum(
            x.cant_tell for x, part in zip(ledgers, some, strict=True) if part.selection.has_recall
        )
        for_recall = (
            verified + sum(x.cant_tell for x in ledgers) + sum(p.selection.for_recall or 0 for p in some)
        )
        left_out = np.quantile(sum(part.left_out for part in some), [0.5, 0.1, 0.9])
        return Counts(
            items=int(sizes[numbers].sum()),
            verified=verified,
            unverified=unlabelled + cant_tell,
            unverified_false_at_most=sum(part.selection.most_false for part in some) + cant_tell,
            unverified_precision_estimate=(
                sum(p.true_selected for p in some) / (sum(p.selection.count for p in some) + cant_tell)
                if unlabelled
                else None
            ),
            true_left_out=Band(*map(round, left_out)),
            selected_for_recall=for_recall if target.recall else None,
        )

    names, group_of = audit.items.group_names, audit.items.group
    sizes = (
        np.array([remaining.sum()])
        if group_of is None
        else np.bincount(group_of[remaining], minlength=len(parts))
    )
    whole = counts(list(range(len(parts))))
    short = bool(target.recall) and not all(part.selection.has_recall for part in parts)
    certificate = Certificate(
        **vars(whole),
        precision=target.precision and float(target.precision),
        recall=target.recall and float(target.recall),
        confidence=float(target.confidence),
        proved=["precision"] if short else list(target.shares),
        budget=oracle.budget,
        seed=audit.seed,
        labels_used=oracle.labels_used,
        labels=LabelCounts.of(oracle, audit.spent),
        batches=oracle.batches,
        groups={name: counts([at]) for at, name in enumerate(names)} or None,
        note=_note(audit, parts, whole, short),
        exclusive=audit.items.exclusive,
        removed=oracle.size - whole.items,
    )
    return Outcome(selected, oracle.labels[selected] == TRUE, certificate, _curve(audit, parts))


def _part(
    group: GroupAudit, scenarios: Scenarios, kept: int, withheld: Positions, rng: np.random.Generator
) -> _Part:
    ledger, selection = group.ledger, group.select(scenarios, kept, withheld)
    true = running_total(scenarios * ledger.unlabelled)
    if not ledger.pool[-1]:
        return _Part(ledger.items[:0], selection, true, 0, np.zeros(len(true), dtype=np.int64))
    open_items = ledger.labels == UNLABELLED
    open_items[withheld] = False
    end = int(ledger.positions(np.array(selection.count)))
    inside = true_items_before(ledger, true, np.array([selection.count]))[:, 0]
    outside = int(ledger.pool[-1] - selection.count)
    left_out = rng.binomial(outside, np.clip((true[:, -1] - inside) / max(outside, 1), 0, 1))
    return _Part(ledger.items[:end][open_items[:end]], selection, true, float(inside.mean()), left_out)


def _curve(audit: Audit, parts: list[_Part]) -> PrecisionCurve:
    """Return the precision curve. Groups move down their rankings at paces that reach all their cuts at once."""
    ledgers = [group.ledger for group in audit.groups]
    verified, sizes, true = sum(ledger.verified for ledger in ledgers), ledgers[0].pool, parts[0].true
    if len(parts) > 1:
        pace = np.linspace(0, 2, 201)
        sizes, true = np.zeros(len(pace), dtype=np.int64), np.zeros((CAREFUL_SCENARIOS, len(pace)))
        for ledger, part in zip(ledgers, parts, strict=True):
            places = np.interp(pace, [0, 1, 2], [0, part.selection.count, ledger.pool[-1]]).astype(np.int64)
            sizes, true = (
                sizes + places,
                true + (true_items_before(ledger, part.true, places) if places[-1] else 0),
            )
    sizes = verified + sizes
    shares = (verified + true[:, sizes > 0]) / sizes[sizes > 0]
    low, high = np.sort(shares, axis=0)[[len(shares) // 10, len(shares) * 9 // 10]]
    return PrecisionCurve(sizes[sizes > 0], shares.mean(axis=0), low, high)


def _looks_reversed(audit: Audit) -> bool:
    """Return whether the labels show clearly that the user's own scores put true items last."""
    if audit.items.subject is not None:  # credflow learned this ranking itself
        return False
    ledgers = [group.ledger for group in audit.groups]
    depth = np.concatenate([x.labelled / max(len(x.items), 1) for x in ledgers])
    true = np.concatenate([x.labels[x.labelled] == TRUE for x in ledgers])
    if not (len(true) and true.std() and depth.std()):
        return False
    # Without any trend, this multiple of the correlation is about standard normal.
    return bool(
        np.corrcoef(depth, true)[0, 1] * np.sqrt(len(true)) > 3.5
        and true[depth < 0.5].sum() < 0.5 * (depth < 0.5).sum()
    )


def _note(audit: Audit, parts: list[_Part], whole: Counts, short: bool) -> str | None:
    """Return a sentence that says why the audit proved little, or None if it went well."""
    target, ledgers = audit.target, [group.ledger for group in audit.groups]
    unlabelled = sum(ledger.pool[-1] for ledger in ledgers)
    if not (unlabelled or short):
        also = ' and those labelled "can\'t tell"' if whole.unverified else ""
        return f"Every item has a label, so the selection is exactly the true ones{also}."
    if audit.labels_to_repair():
        return "Removed and edited items are taken at their worst, and they used up the margin of what was proved."
    if _looks_reversed(audit):
        return (
            "The order looks reversed: items ranked low were true more often than those ranked high. If low scores "
            "are best, as with ranks or p-values, say so with --low-is-best (low_is_best=True in Python)."
        )
    if short and target.recall:
        return (
            f"The budget ended with the precision proved but not the recall of {percent(target.recall)}, "
            f"which so far takes {whole.selected_for_recall:,} items."
        )
    if not target.precision:
        nothing_left_out = whole.unverified >= 0.98 * unlabelled
        return (
            "The labels showed too few true items to prove that much can be left out."
            if nothing_left_out
            else None
        )
    if whole.unverified_false_at_most < whole.unverified or target.recall:
        return None
    if not any((ledger.true + ledger.false).any() for ledger in ledgers):
        return "No labels were left for an audit, so only verified items are selected."
    goal = percent(target.precision)
    if labels_to_prove(target.precision, target.risk) == np.inf:
        reason = "A sample cannot show that no item at all is false"
    elif any(
        (p.true.mean(axis=0) > target.precision * x.pool).any() for p, x in zip(parts, ledgers, strict=True)
    ):
        reason = f"The labels were too few to prove {goal} precision further down; a larger budget may do it"
    else:
        reason = (
            f"The best unlabelled items do not appear to reach {goal} precision; "
            "better scores or a lower target would return more"
        )
    if not whole.unverified:
        return f"{reason}. The selection holds verified items alone."
    return (
        f"{reason}. The {whole.unverified:,} unverified items are the likeliest of the rest, and so few that the "
        "precision holds even if all of them are false."
    )
