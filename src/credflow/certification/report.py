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
    """`selected` holds indices in ascending order; `verified` says which of them were labelled true."""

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


def conclude(audit: Audit, shown_scores: NDArray[np.float64] | None = None) -> Outcome:
    """The audit's result as it stands. Later results of the same audit keep what this one selects."""
    oracle, target, rng = audit.oracle, audit.target, audit.planning_rng()
    scores = audit.items.scores if shown_scores is None else shown_scores
    tested = audit
    if audit.tests is None:
        # No draw has been labelled, so these tests cannot pass. The real ones can still be designed later.
        tested = audit.fork()
        tested.start(tested.design(0, rng))
    parts = [
        _part(group, group.scenarios(rng, CAREFUL_SCENARIOS), kept, withheld, rng)
        for group, kept, withheld in zip(tested.groups, audit.kept, audit.withheld(), strict=True)
    ]
    if target.precision:
        audit.kept = [
            int(group.ledger.positions(np.array(part.selection.count - 1))) + 1
            for group, part in zip(audit.groups, parts, strict=True)
        ]
    chosen = oracle.labels == TRUE
    for part in parts:
        chosen[part.unverified] = True
    selected = np.flatnonzero(chosen)

    def counts(numbers: list[int]) -> Counts:
        some, ledgers = [parts[at] for at in numbers], [audit.groups[at].ledger for at in numbers]
        verified, unverified = (
            sum(ledger.verified for ledger in ledgers),
            sum(len(p.unverified) for p in some),
        )
        lowest = min(scores[part.unverified].min(initial=np.inf) for part in some)
        left_out = np.quantile(sum(part.left_out for part in some), [0.5, 0.1, 0.9])
        return Counts(
            items=oracle.size if audit.items.group is None else int(sizes[numbers].sum()),
            verified=verified,
            unverified=unverified,
            unverified_false_at_most=sum(part.selection.most_false for part in some),
            unverified_precision_estimate=(
                sum(p.true_selected for p in some) / sum(p.selection.count for p in some)
                if unverified
                else None
            ),
            lowest_unverified_score=float(lowest) if np.isfinite(lowest) else None,
            true_left_out=Band(*map(round, left_out)),
            selected_for_recall=verified + sum(p.selection.for_recall or 0 for p in some)
            if target.recall
            else None,
        )

    names = audit.items.group_names
    sizes = np.bincount(audit.items.group if names else [], minlength=len(names))  # type: ignore[arg-type]
    whole = counts(list(range(len(parts))))
    short = any(part.selection.count < (part.selection.for_recall or 0) for part in parts)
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
    """With groups, each one's ranking is taken at the pace that puts every group's cut at the selection."""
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


def _note(audit: Audit, parts: list[_Part], whole: Counts, short: bool) -> str | None:
    """Why the audit proved little, if it did."""
    target, ledgers = audit.target, [group.ledger for group in audit.groups]
    unlabelled = sum(ledger.pool[-1] for ledger in ledgers)
    if not unlabelled:
        return "Every item has a label, so the selection is exactly the true ones."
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
    if not any(len(ledger.labelled) for ledger in ledgers):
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
