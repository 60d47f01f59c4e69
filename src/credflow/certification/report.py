"""Turns a finished audit into its selection, certificate and curve."""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.certificate import Certificate, Certified, LabelCounts, PrecisionCurve, percent
from credflow.certification.chain import Chain
from credflow.certification.ledger import Ledger, running_total
from credflow.certification.oracle import FALSE, TRUE
from credflow.certification.scenarios import Scenarios
from credflow.certification.steering import unpadded_selection


def conclude(
    chain: Chain,
    scenarios: Scenarios,
    scores: NDArray[np.float64],
    confidence: float,
    seed: int,
    spent: dict[str, int],
) -> Certified:
    """The audit's result. `spent` counts the labels bought, by purpose."""
    ledger, oracle = chain.ledger, chain.ledger.oracle
    unverified, most_false = unpadded_selection(chain, scenarios)
    chosen = oracle.labels == TRUE
    true = running_total(scenarios * ledger.unlabelled)
    estimate = lowest_score = None
    if unverified:
        last = int(ledger.positions(np.array([unverified - 1]))[0])
        chosen[ledger.items[: last + 1]] = True
        estimate = float(np.interp(unverified, ledger.pool, true.mean(axis=0))) / unverified
        lowest_score = float(scores[ledger.items[last]])
    rejected = oracle.labels == FALSE
    selected = np.flatnonzero(chosen & ~rejected)

    certificate = Certificate(
        precision=chain.precision,
        confidence=confidence,
        budget=oracle.budget,
        seed=seed,
        items=oracle.size,
        verified=ledger.verified,
        unverified=unverified,
        unverified_false_at_most=most_false,
        unverified_precision_estimate=estimate,
        lowest_unverified_score=lowest_score,
        labels_used=oracle.labels_used,
        labels=LabelCounts(
            known=oracle.labels_known,
            **spent,
            true=ledger.verified,
            false=int(np.count_nonzero(rejected)) - oracle.labels_unsure,
            cant_tell=oracle.labels_unsure,
        ),
        batches=oracle.batches,
        note=_explain(chain, scenarios) if most_false == unverified else None,
    )
    return Certified(selected, oracle.labels[selected] == TRUE, certificate, _curve(ledger, true))


def _curve(ledger: Ledger, true: NDArray[np.float64]) -> PrecisionCurve:
    sizes = ledger.verified + ledger.pool
    shares = (ledger.verified + true[:, sizes > 0]) / sizes[sizes > 0]
    low, high = np.sort(shares, axis=0)[[len(shares) // 10, len(shares) * 9 // 10]]
    return PrecisionCurve(sizes[sizes > 0], shares.mean(axis=0), low, high)


def _explain(chain: Chain, scenarios: Scenarios) -> str:
    """Why the selection rests on verified items alone."""
    ledger, target = chain.ledger, percent(chain.precision)
    if not ledger.pool[-1]:
        return "Every item has a label, so the selection is exactly the true ones."
    if not ledger.labelled:
        return "No labels were left for an audit, so only verified items are selected."
    if chain.precision == 1:
        reason = "A sample cannot show that no item at all is false"
    elif np.cumsum((scenarios.mean(axis=0) - chain.precision) * ledger.unlabelled).max() > 0:
        reason = (
            f"The labels were too few to prove {target} precision further down; a larger budget may do it"
        )
    else:
        reason = (
            f"The best unlabelled items do not appear to reach {target} precision; "
            "better scores or a lower target would return more"
        )
    return (
        f"{reason}. The selection rests on verified items alone "
        f"({int(ledger.true.sum()):,} of the audit's {ledger.labelled:,} labels were true)."
    )
