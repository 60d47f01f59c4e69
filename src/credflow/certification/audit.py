"""Select as many true items as a budget of labels can certify, from any scores.

A pilot locates the cut, a chain of claims is fixed, random draws test it, and leftover labels verify
the next items. docs/guarantee.md states the promise and proves it.
"""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from credflow.certification import design, steering
from credflow.certification.certificate import Certified
from credflow.certification.chain import Chain
from credflow.certification.ledger import Ledger
from credflow.certification.oracle import Ask, CountedOracle
from credflow.certification.report import conclude
from credflow.certification.scenarios import draw_scenarios
from credflow.errors import InputError

# Keeps the audit's draws apart from whatever else a caller derives from the same seed.
AUDIT_STREAM = 0xA0D17
# Scenarios behind the two decisions that cannot be revised: the design and the selection.
CAREFUL_SCENARIOS = 128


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
    rng, shuffler = np.random.default_rng([AUDIT_STREAM, int(seed)]).spawn(2)
    ledger = Ledger(values, oracle, rng)
    deadline = oracle.batches + batches
    spent = {"training": oracle.labels_used}

    def record(purpose: str) -> None:
        spent[purpose] = spent.get(purpose, 0) + oracle.labels_used - sum(spent.values())

    if oracle.remaining >= len(ledger.items):
        ledger.label(np.arange(len(ledger.items)))
        record("verification")
    _run_pilot(ledger, precision, min(batches // 3, 2), rng)
    record("pilot")
    chain = _fix_chain(ledger, precision, 1 - confidence, rng, shuffler)
    # The last batch is kept for verifying.
    _test_chain(chain, deadline - (batches > 1), rng)
    record("audit")
    _verify_next(chain, deadline, rng)
    record("verification")
    scenarios = draw_scenarios(ledger, precision, rng, CAREFUL_SCENARIOS)
    return conclude(chain, scenarios, values, confidence, int(seed), spent)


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
    total = design.pilot_size(ledger.oracle.remaining)
    for batch in range(batches if ledger.pool[-1] else 0):
        scenarios = draw_scenarios(ledger, precision, rng) if batch else None
        ledger.label(
            ledger.positions(design.pilot_places(ledger, scenarios, precision, total // batches, rng))
        )


def _fix_chain(
    ledger: Ledger, precision: float, risk: float, rng: np.random.Generator, shuffler: np.random.Generator
) -> Chain:
    """Fix the claims and their tests, and only then shuffle."""
    fixed = design.design_chain(
        ledger, draw_scenarios(ledger, precision, rng, CAREFUL_SCENARIOS), precision, risk
    )
    return Chain(ledger, precision, fixed, shuffle(shuffler, int(ledger.pool[-1])))


def shuffle(rng: np.random.Generator, size: int) -> NDArray[np.int64]:
    """Each item's turn to be drawn: the one random choice that the guarantee is over."""
    return rng.permutation(size)


def _test_chain(chain: Chain, deadline: int, rng: np.random.Generator) -> None:
    """Label further along the shuffle for as long as that promises more than verifying does."""
    ledger, oracle = chain.ledger, chain.ledger.oracle
    while oracle.remaining and oracle.batches < deadline:
        scenarios = draw_scenarios(ledger, chain.precision, rng)
        positions = steering.next_draws(chain, scenarios, deadline - oracle.batches, rng)
        if not len(positions):
            return
        ledger.label(positions)


def _verify_next(chain: Chain, deadline: int, rng: np.random.Generator) -> None:
    """Spend what is left on the best items outside the selection, in two batches if there is time."""
    ledger, oracle = chain.ledger, chain.ledger.oracle
    for batches_left in range(min(deadline - oracle.batches, 2), 0, -1):
        if oracle.remaining:
            scenarios = draw_scenarios(ledger, chain.precision, rng)
            selected, _ = steering.unpadded_selection(chain, scenarios)
            count = -(-oracle.remaining // batches_left)
            ledger.label(ledger.positions(steering.verification_places(ledger, scenarios, selected, count)))
