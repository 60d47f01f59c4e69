"""What further labels would probably return. These are forecasts, never promises."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from credflow.certification.audit import Audit
from credflow.certification.estimation import Estimation
from credflow.certification.group_audit import GroupAudit
from credflow.certification.oracle import FALSE
from credflow.certification.planning.design import pilot_size
from credflow.certification.planning.forecast import (
    UNMODELLED_SPREAD,
    forecast_undesigned,
    labels_to_prove,
    selected_sizes,
)
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.procedure import Procedure
from credflow.certification.schedule import MOST_DRAWS
from credflow.certification.target import Target, percent
from credflow.certification.threshold import Thresholding

SCENARIOS = 160
FALLING_TAILS = 0.5  # of the scenarios for a recall, before any label
PILOT_OUTCOMES = 4  # the shares of true items that a pilot can tell apart
PLAN_STEPS = np.array([50, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000])
ADVICE_MULTIPLES = np.array([0.5, 1, 1.5, 2, 3, 4])


def usual_steps(labels_used: int) -> NDArray[np.int64]:
    """Return the numbers of further labels that a plan shows by default."""
    return PLAN_STEPS * max(labels_used // 500, 1)


def _scenarios(group: GroupAudit, rng: np.random.Generator) -> Scenarios:
    """Draw scenarios for a forecast. Without any label, most begin with a good stretch of random length."""
    bins = len(group.ledger.true)
    if (group.ledger.seen_true + group.ledger.seen_false).any() or not bins:
        return group.scenarios(rng, SCENARIOS)
    scenarios = group.scenarios(rng, SCENARIOS, chance_labels=0.15)
    # A model's chances may well be right, so they keep most scenarios in place.
    moved = rng.random(SCENARIOS) < (0.9 if group.ledger.chances is None else 0.35)
    best = np.argsort(-scenarios[:, 0], kind="stable")[: SCENARIOS // 2]
    scenarios[moved] = scenarios[rng.choice(best, moved.sum())]
    shifts = (moved * rng.uniform(-0.1, 0.65, SCENARIOS) * bins).astype(int)
    scenarios = np.take_along_axis(scenarios, (np.arange(bins) - shifts[:, None]).clip(0, bins - 1), axis=1)
    if group.target.recall:
        # A recall turns on the tail. The prior's tails are mostly flat, but a useful model's fall toward zero.
        falling = moved & (rng.random(SCENARIOS) < FALLING_TAILS)
        halfway, steepness = (rng.uniform(*ends, (falling.sum(), 1)) for ends in [(0.02, 0.7), (1.5, 6)])
        scenarios[falling] = 1 / (
            1 + (group.ledger.edges[1:] / group.ledger.edges[-1] / halfway) ** steepness
        )
    return scenarios


def _outcomes(audit: Audit, more: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the sum of the groups' forecasts, per scenario and number of further labels."""
    rng, target = audit.planning_rng(), audit.target
    scenarios = [_scenarios(group, rng) for group in audit.groups]
    if audit.tests is None and not target.recall and len(audit.groups) == 1 and audit.pools.any():
        assert target.precision
        ledger = audit.groups[0].ledger
        cuts = forecast_undesigned(ledger, scenarios[0], target.precision, target.risk, more, audit.planner)
        return selected_sizes(ledger, scenarios[0], target.precision, *cuts)
    if audit.tests is None and target.recall and len(audit.groups) == 1:
        # The pilot will show how many items are true, and the audit will suit its test and its labels to that.
        ledger = audit.groups[0].ledger
        alike = np.array_split(np.argsort(scenarios[0] @ ledger.unlabelled), PILOT_OUTCOMES)
        return np.vstack(
            [_by_design(audit, [scenarios[0][rows]], more, rng, foreseen=True) for rows in alike]
        )
    return _by_design(audit, scenarios, more, rng, foreseen=False)


def _by_design(
    audit: Audit,
    scenarios: list[Scenarios],
    more: NDArray[np.int64],
    rng: np.random.Generator,
    foreseen: bool,
) -> NDArray[np.float64]:
    """Forecast by simulating the tests. With `foreseen`, those not yet fixed are designed for these scenarios."""
    audit = audit.fork()
    if audit.tests is not None and len(audit.groups) == 1:
        return audit.groups[0].forecast(scenarios[0], more, rng)
    columns, undesigned = [], audit.tests is None
    for budget in more.tolist():
        if undesigned:
            audit, budget = audit.fork(), budget - pilot_size(budget, audit.planner) // 2
            audit.start(audit.design(budget, rng, scenarios if foreseen else None))
        parts = zip(audit.groups, scenarios, audit.shares(budget, rng), strict=True)
        columns.append(
            sum(group.forecast(drawn, np.array([share]), rng)[:, 0] for group, drawn, share in parts)
        )
    return np.column_stack(columns)


def plan(procedure: Procedure, more: NDArray[np.int64] | None = None) -> pd.DataFrame:
    """Return a table with a row for each number of further labels, and the total `budget` that it makes.

    `low`, `median` and `high` are the 10, 50 and 90% points of the selection's size. With both targets they
    count the further labels that would still be needed, and `chance` is that of needing none. An estimate
    has `half_width` instead. A threshold's size is the number of audited items that it admits.
    """
    oracle = procedure.oracle
    left = len(procedure.items.waiting(oracle.labels))
    more = np.unique(np.minimum(usual_steps(oracle.labels_used) if more is None else more, left))
    table = pd.DataFrame({"more_labels": more, "budget": oracle.labels_used + more})
    if isinstance(procedure, Estimation):
        return table.assign(half_width=procedure.half_widths(more).round(3))
    if isinstance(procedure, Thresholding):
        ranking = procedure.planning if procedure.tests is None else procedure.whole
        return _with_band(table, procedure.forecast(_scenarios(ranking, procedure.planning_rng()), more))
    assert isinstance(procedure, Audit)
    unmodelled = np.exp(UNMODELLED_SPREAD * procedure.planning_rng().standard_normal((SCENARIOS, 1)))
    most = sum(group.ledger.verified for group in procedure.groups) + left
    outcomes = np.minimum(_outcomes(procedure, more) * unmodelled, most)
    if not procedure.target.recall:
        ledgers = zip((group.ledger for group in procedure.groups), procedure.kept, strict=True)
        outcomes = np.maximum(
            outcomes, sum(ledger.verified + ledger.places(kept) for ledger, kept in ledgers)
        )
    table = _with_band(table, outcomes)
    return (
        table.assign(chance=(outcomes == 0).mean(axis=0).round(2))
        if len(procedure.target.shares) == 2
        else table
    )


def _with_band(table: pd.DataFrame, outcomes: NDArray[np.float64]) -> pd.DataFrame:
    low, median, high = np.quantile(outcomes, [0.1, 0.5, 0.9], axis=0).round().astype(int)
    return table.assign(low=low, median=median, high=high)


def _rounded(count: float, rounding: np.ufunc = np.rint, digits: int = 2) -> int:
    unit = 10 ** max(len(str(int(count))) - digits, 0)
    return int(rounding(count / unit) * unit)


def advice(procedure: Procedure, selected: int = 0) -> str:
    """Say in one sentence what further labels would probably bring, given the size of the selection now."""
    oracle, target = procedure.oracle, procedure.target
    if not len(procedure.items.waiting(oracle.labels)):
        return "No item is left to label."
    if (
        selected
        and not target.recall
        and selected
        >= np.count_nonzero((procedure.items.settled(oracle.labels) != FALSE) & procedure.items.remaining)
    ):
        return "Every item that may be true is selected, so more labels would add none."
    if isinstance(procedure, Estimation) and oracle.labels_used >= MOST_DRAWS:
        return (
            f"An estimate uses at most {MOST_DRAWS:,} draws, so only a label for every item would narrow it."
        )
    if isinstance(procedure, Audit) and (repair := procedure.labels_to_repair()):
        if repair > oracle.labels_used:
            return "A new attempt, which a new seed starts, would probably take fewer labels than going on."
        return f"About {repair:,} more labels would probably win back what the removed items have cost."
    steps = ADVICE_MULTIPLES * np.clip(oracle.labels_used, 100, 2000)
    table = plan(procedure, np.array([_rounded(step) for step in steps]))

    def labels(row: int) -> str:
        return f"{table['more_labels'].iloc[row]:,} more labels (a budget of {table['budget'].iloc[row]:,})"

    if "half_width" in table:
        row = min(3, len(table) - 1)
        width = table["half_width"].iloc[row]
        return f"About {labels(row)} would {f'probably narrow it to ±{width:.1%}' if width else 'make it exact'}."
    if "chance" in table:
        likely = np.flatnonzero(table["chance"] >= 0.7)
        if len(likely):
            return f"About {labels(likely[0])} would probably prove both targets."
        rest = _rounded(table["more_labels"].iloc[-1] + table["median"].iloc[-1])
        return f"Proving both targets would probably take about {rest:,} more labels."
    if isinstance(procedure, Thresholding) and target.recall:
        selected = selected or oracle.size  # Without a threshold, a recall needs every item.
    gains = (table["median"].to_numpy() - selected) * (-1 if target.recall else 1)
    # The first step that brings most of what the largest would.
    row = int(np.argmax(gains >= 0.7 * gains.max()))
    low, high = table["low"].iloc[row], table["high"].iloc[row]
    digits = 2 if high > 1.3 * low else 3
    sizes = f"{_rounded(low, np.floor, digits):,} to {min(_rounded(high, np.ceil, digits), oracle.size):,}"
    outcome = f"prove the recall with {sizes} items" if target.recall else f"certify {sizes} items"
    if isinstance(procedure, Thresholding):
        if not high:
            return "More labels would probably prove no threshold; a lower target or better scores might."
        outcome = f"prove a threshold that admits {sizes} of these items"
    little = ", which is little gain" if gains[row] < 0.05 * selected else ""
    return f"About {labels(row)} would probably {outcome}{little}."


def shortfall(target: Target, budget: int, items: int) -> str | None:
    """Return a warning if no sample within the budget could prove the target, however good the items are."""
    for name, share in target.shares.items():
        needed = labels_to_prove(share, target.risk / len(target.shares))
        if 0 < budget < min(needed, items / 2):
            least = (
                f"at least {needed:,.0f} labels, all true"
                if np.isfinite(needed)
                else "a label for every item"
            )
            return (
                f"A budget of {budget:,} cannot prove a {name} of {percent(share)} with {percent(target.confidence)} "
                f"confidence by sampling: that takes {least}. "
                + ("Little more than the verified items" if name == "precision" else "Nearly every item")
                + " will be selected."
            )
    return None
