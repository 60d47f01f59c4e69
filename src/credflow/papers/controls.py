"""How often each rule gives each verdict, in worlds where its claim is planted as true and as false."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from credflow.papers.verdicts import (
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    UNTESTABLE,
    Claim,
    UntestableError,
    Verdict,
    parameters_of,
)
from credflow.papers.writing.artifacts import read_numbers

TITLE = "Could each verdict have gone the other way?"
MOST_WRONG = 0.1  # of the draws
LEAST_RIGHT = 0.5  # of the draws, for a rule to count as reaching a verdict
METHOD = (
    "Each claim is planted as true and as false, at the size and noise of the corpus, and judged by its own "
    f"measure and rule. A rule passes if it gives the wrong verdict in at most {MOST_WRONG:.0%} of the draws."
)
SHARES = {"holds": HOLDS, "fails": FAILS, "inconclusive": INCONCLUSIVE, "untestable": UNTESTABLE}
COLUMNS = ["id", "kind", "claim", "planted", *SHARES, "wrong", "draws", "planted_value", "rule", "note"]


def _planted_rows(
    claims: Sequence[Claim], measured: Mapping[str, Any], true: bool, draws: int, seed: int
) -> Iterator[dict[str, Any]]:
    """A row for each of `claims`, which share one control and so its worlds."""
    control = claims[0].control
    assert control
    rng = np.random.default_rng([seed, zlib.crc32(claims[0].id.encode()), true])
    needs = [claim.needs for claim in claims]
    counts = [Counter[str]() for _ in claims]
    values: list[list[float]] = [[] for _ in claims]
    notes = [""] * len(claims)
    try:
        worlds = control(*(measured[name] for name in parameters_of(control)), true=true, rng=rng)
        for planted in islice(worlds, draws):
            world = {**measured, **planted}
            for number, claim in enumerate(claims):
                try:
                    estimate = claim.measure(*(world[name] for name in needs[number]))
                except UntestableError as reason:
                    counts[number][UNTESTABLE] += 1
                    notes[number] = str(reason)
                else:
                    counts[number][claim.decide(estimate)] += 1
                    values[number].append(estimate.value)
    except UntestableError as reason:
        counts, notes = [Counter({UNTESTABLE: draws}) for _ in claims], [str(reason)] * len(claims)
    for claim, count, found, note in zip(claims, counts, values, notes, strict=True):
        if count.total() < draws:
            raise ValueError(f"the control of {claim.id} ran out of worlds after {count.total()} of {draws}")
        shares = [count[verdict] / draws for verdict in SHARES.values()]
        wrong, typical = count[FAILS if true else HOLDS] / draws, np.median(found) if found else np.nan
        row = [claim.id, claim.kind, claim.claim, true, *shares, wrong, draws, typical, claim.rule, note]
        yield dict(zip(COLUMNS, row, strict=True))


def run_controls(claims: Sequence[Claim], measured: Mapping[str, Any], draws: int, seed: int) -> pd.DataFrame:
    """Two rows for each claim that has a control. `planted_value` is the median estimate in those worlds."""
    sharing: dict[Any, list[Claim]] = {}
    for claim in claims:
        if claim.control:
            sharing.setdefault(claim.control, []).append(claim)
    rows = [
        row
        for group in sharing.values()
        for true in (True, False)
        for row in _planted_rows(group, measured, true, draws, seed)
    ]
    ids = [claim.id for claim in claims]
    return pd.DataFrame(sorted(rows, key=lambda row: ids.index(row["id"])), columns=COLUMNS)


def checked(verdict: Verdict, controls: pd.DataFrame) -> Verdict:
    """The verdict, unless its controls show that the rule cannot be relied on for this corpus."""
    rows = controls[controls["id"] == verdict.id]
    if rows.empty or verdict.verdict == UNTESTABLE:
        return verdict
    true, false = rows[rows["planted"]].iloc[0], rows[~rows["planted"]].iloc[0]
    if rows["wrong"].max() > MOST_WRONG:
        return verdict.withheld(
            f"The rule fails its controls: it gave the wrong verdict in {rows['wrong'].max():.0%} of the draws."
        )
    for row, word in [(true, "true"), (false, "false")]:
        if row["untestable"] == 1:
            return verdict.withheld(f"It could not be found {word} on this corpus. {row['note']}")
    if max(true["holds"], false["fails"]) < LEAST_RIGHT:
        return verdict.withheld(
            f"At this size the rule reaches neither verdict: planted as true the claim held in {true['holds']:.0%} "
            f"of the draws, and planted as false it failed in {false['fails']:.0%}."
        )
    return verdict


def numbers(paths: Sequence[str]) -> pd.DataFrame:
    return pd.concat(map(read_numbers, paths), ignore_index=True)


def notes(table: pd.DataFrame) -> list[str]:
    return [METHOD, f"{(table['wrong'] <= MOST_WRONG).sum()} of {len(table)} controls pass."]


def show(table: pd.DataFrame) -> pd.DataFrame:
    shown = table[["paper", "corpus", "claim"]].assign(planted=table["planted"].astype(str).str.lower())
    return shown.join(table[list(SHARES)].map("{:.0%}".format)).rename(columns={"untestable": UNTESTABLE})
