"""Select as many true items as a budget of labels can certify, from any scores.

A pilot locates the cut, a chain of claims is fixed, random batches test it, and leftover labels verify
the next items. docs/guarantee.md states the promise and proves it.
"""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from credflow.certification import planning
from credflow.certification.certificate import Certificate, Certified, LabelCounts, PrecisionCurve, percent
from credflow.certification.chain import Chain
from credflow.certification.ledger import Ledger, running_total
from credflow.certification.oracle import FALSE, TRUE, Ask, CountedOracle
from credflow.certification.scenarios import draw_scenarios
from credflow.errors import InputError

# Keeps the audit's draws apart from whatever else a caller derives from the same seed.
AUDIT_STREAM = 0xA0D17
PILOT = 1.0


def certify(
    scores: ArrayLike,
    oracle: Ask,
    precision: float = 0.9,
    confidence: float = 0.9,
    budget: int = 1000,
    seed: int = 0,
    known: Mapping[int, Any] | None = None,
) -> Certified:
    """Select items so that, with probability `confidence`, at least `precision` of them are true.

    The promise holds for any data and any scores; better scores give a larger selection.

    Args:
        scores: one number per item, higher for items likelier to be true.
        oracle: takes an array of indices and returns their labels; None ("can't tell") counts as false.
            It is called at most ten times and never asked about an item twice.
        precision: the share of true items to guarantee.
        confidence: the least probability, over the random draws, that the guarantee holds.
        budget: the most labels to ask for.
        seed: fixes the draws. Trying seeds until the result pleases voids the promise.
        known: labels in hand, by index. They cost nothing and count as verified.
    """
    values = checked_scores(scores)
    return audit(values, CountedOracle(oracle, len(values), budget, known), precision, confidence, seed)


def audit(
    scores: ArrayLike,
    oracle: CountedOracle,
    precision: float = 0.9,
    confidence: float = 0.9,
    seed: int = 0,
    batches: int = 10,
) -> Certified:
    """`certify` with the oracle's remaining budget, in at most `batches` calls to it.

    The labels that the oracle already holds may have shaped the scores: they count exactly, and never
    as random draws.
    """
    values = checked_scores(scores)
    check_settings(precision, confidence, seed)
    if len(values) != oracle.size:
        raise InputError(f"there are {len(values)} scores for {oracle.size} items")
    if batches < 1:
        raise InputError(f"batches must be 1 or more, not {batches}")
    precision, confidence = float(precision), float(confidence)
    steering, draws = np.random.default_rng([AUDIT_STREAM, int(seed)]).spawn(2)
    ledger = Ledger(values, oracle, steering)
    deadline = oracle.batches + batches
    spent = [oracle.labels_used]

    if oracle.remaining >= len(ledger.items):
        ledger.label(np.arange(len(ledger.items)))
        chain = Chain(ledger, precision, 1 - confidence, start=1)
        spent *= 3
    else:
        _run_pilot(ledger, precision, min(batches // 3, 3), steering)
        spent.append(oracle.labels_used)
        start = planning.choose_start(
            ledger, draw_scenarios(ledger, precision, steering), precision, 1 - confidence
        )
        chain = Chain(ledger, precision, 1 - confidence, start)
        _test_chain(chain, deadline - (batches > 1), steering, draws)
        spent.append(oracle.labels_used)
        _verify_next(chain, deadline, steering)
    spent.append(oracle.labels_used)
    return _conclude(chain, values, confidence, int(seed), np.diff(spent, prepend=0).tolist(), steering)


def checked_scores(scores: ArrayLike) -> NDArray[np.float64]:
    """The scores as a vector of floats without NaN."""
    try:
        values = np.asarray(scores, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"scores must be numbers: {error}") from error
    if values.ndim != 1:
        raise InputError(f"scores must hold one number per item, not shape {values.shape}")
    missing = np.flatnonzero(np.isnan(values))
    if len(missing):
        raise InputError(f"{len(missing):,} of the scores are NaN, the first at index {missing[0]}")
    return values


def check_settings(precision: float, confidence: float, seed: int) -> None:
    """Refuse impossible settings. Call it before spending any label."""
    if not (isinstance(precision, Real) and 0 < precision <= 1):
        raise InputError(f"precision must be above 0 and at most 1 (0.9 for 90%), not {precision!r}")
    if not (isinstance(confidence, Real) and 0 < confidence < 1):
        raise InputError(f"confidence must be above 0 and below 1 (0.9 for 90%), not {confidence!r}")
    if not isinstance(seed, (int, np.integer)) or seed < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}")


def _run_pilot(ledger: Ledger, precision: float, batches: int, rng: np.random.Generator) -> None:
    # Locating the cut takes a smaller share of a larger budget.
    total = PILOT * ledger.oracle.remaining**0.7
    for batch in range(batches):
        scenarios = draw_scenarios(ledger, precision, rng) if batch else None
        ledger.label(planning.pilot_places(ledger, scenarios, precision, int(total / batches), rng))


def _test_chain(
    chain: Chain, deadline: int, steering: np.random.Generator, draws: np.random.Generator
) -> None:
    """Draw random batches for as long as they promise more than verifying does."""
    ledger, oracle = chain.ledger, chain.ledger.oracle
    while oracle.remaining and (batches_left := deadline - oracle.batches) > 0:
        scenarios = draw_scenarios(ledger, chain.precision, steering)
        plan = planning.best_plan(chain, scenarios)
        if not plan.draws:
            return
        count = min(
            plan.draws, max(-(-plan.draws // batches_left), oracle.remaining // (2 * batches_left), 8)
        )
        if batches_left == 1 or count == oracle.remaining:
            stakes = np.ones(len(ledger.edges))
        else:
            stakes = planning.stakes(chain, scenarios, plan, count)
        chain.test(plan.cut, count, stakes, draws)


def _verify_next(chain: Chain, deadline: int, rng: np.random.Generator) -> None:
    """Spend what is left on the best items outside the selection, in two batches if there is time."""
    ledger, oracle = chain.ledger, chain.ledger.oracle
    for batches_left in range(min(deadline - oracle.batches, 2), 0, -1):
        if oracle.remaining:
            scenarios = draw_scenarios(ledger, chain.precision, rng)
            selected, _ = chain.supported(planning.unpadded_limit(ledger, scenarios, chain.precision))
            count = -(-oracle.remaining // batches_left)
            ledger.label(planning.verification_places(ledger, scenarios, selected, count))


def _conclude(
    chain: Chain,
    scores: NDArray[np.float64],
    confidence: float,
    seed: int,
    spent: list[int],
    rng: np.random.Generator,
) -> Certified:
    ledger, oracle, precision = chain.ledger, chain.ledger.oracle, chain.precision
    pool = ledger.pool
    scenarios = draw_scenarios(ledger, precision, rng, 128) if pool[-1] else np.ones((1, len(pool) - 1))
    unverified, most_false = chain.supported(planning.unpadded_limit(ledger, scenarios, precision))
    end = int(ledger.positions(np.array([unverified - 1]))[0]) + 1 if unverified else 0
    chosen = oracle.labels == TRUE
    chosen[ledger.items[:end]] = True
    selected = np.flatnonzero(chosen & (oracle.labels != FALSE))

    true = running_total(scenarios * ledger.unlabelled)
    expected = true.mean(axis=0)
    estimate = float(np.interp(unverified, pool, expected)) / unverified if unverified else None
    sizes = ledger.verified + pool
    shares = (ledger.verified + true[:, sizes > 0]) / sizes[sizes > 0]
    band = np.sort(shares, axis=0)[[len(shares) // 10, len(shares) * 9 // 10]]
    refused = int(np.count_nonzero(oracle.labels == FALSE)) - oracle.labels_unsure
    training, pilot, drawn, checked = spent
    certificate = Certificate(
        precision=precision,
        confidence=confidence,
        budget=oracle.budget,
        seed=seed,
        items=oracle.size,
        verified=ledger.verified,
        unverified=unverified,
        unverified_false_at_most=most_false,
        unverified_precision_estimate=estimate,
        lowest_unverified_score=float(scores[ledger.items[end - 1]]) if unverified else None,
        labels_used=oracle.labels_used,
        labels=LabelCounts(
            oracle.labels_known,
            training,
            pilot,
            drawn,
            checked,
            ledger.verified,
            refused,
            oracle.labels_unsure,
        ),
        batches=oracle.batches,
        note=_explain(chain, scenarios, unverified - most_false),
    )
    curve = PrecisionCurve(sizes[sizes > 0], shares.mean(axis=0), band[0], band[1])
    return Certified(selected, oracle.labels[selected] == TRUE, certificate, curve)


def _explain(chain: Chain, scenarios: planning.Scenarios, surely_true: int) -> str | None:
    """Why the selection is little more than the verified items, if it is."""
    ledger, target = chain.ledger, percent(chain.precision)
    if not ledger.pool[-1]:
        return "Every item has a label, so the selection is exactly the true ones."
    if surely_true:
        return None
    labelled = int((ledger.true + ledger.false).sum())
    if not labelled:
        return "No labels were left for an audit, so only verified items vouch for the selection."
    surplus = np.cumsum((scenarios.mean(axis=0) - chain.precision) * ledger.unlabelled)
    reason = (
        f"Too few labels to prove {target} precision for the top of the ranking; a larger budget may do it"
        if surplus.max() > 0
        else f"The unlabelled top of the ranking does not appear to reach {target} precision; "
        "better scores or a lower target would return more"
    )
    return (
        f"{reason}. The selection rests on verified items alone "
        f"({int(ledger.true.sum()):,} of the audit's {labelled:,} labels were true)."
    )
