"""How often each rule gives the right verdict, in worlds where the truth of its claim is planted."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from credflow.papers.verdicts import (
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    SHORT,
    UNTESTABLE,
    Claim,
    Control,
    UntestableError,
    Verdict,
)
from credflow.papers.writing.artifacts import read_numbers

TITLE = "Could each verdict have gone the other way?"
TRUE, FALSE, BORDERLINE = "true", "false", "borderline"

# What a control needs to pass, as shares of its draws.
LEAST_RIGHT, MOST_WRONG = 0.5, 0.1
MOST_AT_BORDER = (
    0.25  # for each of the two verdicts. A rule that ignored its interval would give one of them 0.5
)

METHOD = (
    "Each claim is planted as true, as false and exactly on the border of its rule, at the size and noise of the "
    f"corpus. The first two controls pass if the rule gives the right verdict in at least {LEAST_RIGHT:.0%} of the "
    f"draws and the wrong one in at most {MOST_WRONG:.0%}. The third passes if it gives neither verdict in more than "
    f"{MOST_AT_BORDER:.0%}."
)
SHARES = {"holds": HOLDS, "fails": FAILS, "inconclusive": INCONCLUSIVE, "untestable": UNTESTABLE}
COLUMNS = [
    "id",
    "kind",
    "claim",
    "planted",
    *SHARES,
    "wrong",
    "passed",
    "draws",
    "planted_value",
    "median_estimate",
    "rule",
    "note",
]


def planted_values(claim: Claim, control: Control) -> dict[str, float]:
    """Return the true value of the claim's quantity in each kind of world."""
    values = {TRUE: control.true, FALSE: control.false}
    border = claim.at_least if control.false < claim.at_least else claim.at_most
    return values if control.exact else values | {BORDERLINE: border}


def _outcome(planted: str, holds: float, fails: float, untestable: float) -> dict[str, Any]:
    if planted == BORDERLINE:
        return {"wrong": max(holds, fails), "passed": max(holds, fails) <= MOST_AT_BORDER and untestable < 1}
    right, wrong = (holds, fails) if planted == TRUE else (fails, holds)
    return {"wrong": wrong, "passed": right >= LEAST_RIGHT and wrong <= MOST_WRONG}


def _judge_worlds(claim: Claim, worlds: Iterator[Any], planted: str, draws: int) -> dict[str, Any]:
    """Apply the claim's own measure and rule in `draws` worlds."""
    counts, estimates, note = Counter[str](), [], ""
    try:
        for world in islice(worlds, draws):
            try:
                estimate = claim.measure(world)
            except UntestableError as reason:
                counts[UNTESTABLE] += 1
                note = str(reason)
            else:
                counts[claim.decide(estimate)] += 1
                estimates.append(estimate.value)
    except UntestableError as reason:  # no such world can be made on this corpus
        counts, note = Counter({UNTESTABLE: draws}), str(reason)
    if counts.total() < draws:
        raise ValueError(f"the control of {claim.id} ran out of worlds after {counts.total()} of {draws}")
    shares = {name: counts[verdict] / draws for name, verdict in SHARES.items()}
    outcome = _outcome(planted, shares["holds"], shares["fails"], shares["untestable"])
    return shares | outcome | {"median_estimate": np.median(estimates) if estimates else np.nan, "note": note}


def _controls_of(claim: Claim, measured: Any, draws: int, seed: int) -> Iterator[dict[str, Any]]:
    if claim.control is None:
        return
    about = {"id": claim.id, "kind": claim.kind, "claim": claim.claim, "rule": claim.rule, "draws": draws}
    for number, (planted, value) in enumerate(planted_values(claim, claim.control).items()):
        rng = np.random.default_rng([seed, zlib.crc32(claim.id.encode()), number])
        judged = _judge_worlds(claim, claim.control.worlds(measured, value, rng), planted, draws)
        yield about | {"planted": planted, "planted_value": value} | judged


def run_controls(claims: Sequence[Claim], measured: Any, draws: int, seed: int) -> pd.DataFrame:
    """Return a row for each claim that has a control, and each kind of world."""
    rows = [row for claim in claims for row in _controls_of(claim, measured, draws, seed)]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"passed": bool})


def checked(verdict: Verdict, controls: pd.DataFrame) -> Verdict:
    """Return the verdict if all of its controls passed, and otherwise withhold it."""
    failed = controls[(controls["id"] == verdict.id) & ~controls["passed"]]
    if failed.empty or verdict.verdict == UNTESTABLE:
        return verdict
    row = failed.iloc[0]
    if row["untestable"] == 1:
        return verdict.withheld(f"It cannot be planted as {row['planted']} on this corpus. {row['note']}")
    return verdict.withheld(
        f"The rule fails a control at this corpus's size: planted as {row['planted']}, the claim held in "
        f"{row['holds']:.0%} of the draws and did not hold in {row['fails']:.0%}."
    )


def numbers(paths: Sequence[str]) -> pd.DataFrame:
    return pd.concat(map(read_numbers, paths), ignore_index=True)


def notes(table: pd.DataFrame) -> list[str]:
    tried = table[table["untestable"] < 1]
    tally = f"{tried['passed'].sum()} of the {len(tried)} controls that could be run pass."
    return [METHOD, f"{tally} No verdict is given where one does not."]


def show(table: pd.DataFrame) -> pd.DataFrame:
    shares = (
        table[list(SHARES)]
        .map("{:.0%}".format)
        .rename(columns=dict(zip(SHARES, SHORT.values(), strict=True)))
    )
    passed = table["passed"].map({True: "yes", False: "no"})
    return table[["paper", "corpus", "claim", "planted"]].join(shares).assign(passed=passed)
