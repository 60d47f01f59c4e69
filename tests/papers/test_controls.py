from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

from credflow.papers.controls import checked, run_controls
from credflow.papers.intervals import mean_interval
from credflow.papers.replication import tally, write_verdicts
from credflow.papers.verdicts import (
    ERROR,
    EXTRA,
    FAILS,
    HOLDS,
    UNTESTABLE,
    Claim,
    Estimate,
    UntestableError,
    exactly,
)


def measure_mean(sample):
    return Estimate(*mean_interval(sample), facts={"count": len(sample)})


def plant_mean(sample, *, true, rng, margin=0.5):
    while True:
        yield {"sample": rng.normal(margin if true else -margin, 1, len(sample))}


WHY = {HOLDS: "All {count} agree on {value:.1f}.", FAILS: "They are below."}
CLAIM = Claim("Table 1", "It is positive", "1", "the mean", measure_mean, 0, control=plant_mean, why=WHY)
SAMPLE = {"sample": [1, 3] * 50}


def judged(claim, outputs=SAMPLE):
    table = run_controls([claim], outputs, 200, 0)
    return checked(claim.judge(outputs), table), table.set_index("planted")


def test_a_sound_rule_passes_and_its_prose_follows_the_verdict():
    verdict, table = judged(CLAIM)
    assert table.loc[True, "holds"] > 0.95 and table.loc[False, "fails"] > 0.95
    assert (verdict.verdict, verdict.why) == (HOLDS, "All 100 agree on 2.0.")
    assert verdict.finding.startswith("The mean is 2.000 (95% interval 1.801 to 2.199).")
    assert judged(CLAIM, {"sample": [-1, -3] * 50})[0].why == "They are below."


@pytest.mark.parametrize(
    "broken",
    [
        replace(CLAIM, measure=lambda sample: exactly(sample[0], count=1)),  # ignores its noise
        replace(CLAIM, measure=lambda sample: exactly(1, count=1)),  # cannot fail
        replace(CLAIM, at_least=-1),  # too lenient
        replace(CLAIM, at_least=1),  # too strict
    ],
)
def test_a_broken_rule_is_caught_and_gives_no_verdict(broken):
    verdict, table = judged(broken)
    assert table["wrong"].max() > 0.1
    assert verdict.verdict == UNTESTABLE and "fails its controls" in verdict.note


def test_a_rule_that_reaches_neither_verdict_cannot_test_its_claim():
    verdict, table = judged(replace(CLAIM, control=partial(plant_mean, margin=0.01)))
    assert table["inconclusive"].min() > 0.8
    assert verdict.verdict == UNTESTABLE and "neither verdict" in verdict.why


def test_a_claim_that_could_not_be_false_cannot_be_tested():
    def plant(sample, *, true, rng):
        if not true:
            raise UntestableError("Everything here is positive.")
        yield from plant_mean(sample, true=true, rng=rng)

    verdict, _ = judged(replace(CLAIM, control=plant))
    assert verdict.note == "It could not be found false on this corpus. Everything here is positive."


def test_only_the_papers_claims_are_tallied_and_a_claim_needs_no_control(tmp_path):
    claims = [
        CLAIM,
        replace(CLAIM, id="mine", control=None),
        replace(CLAIM, id="extra", kind=EXTRA, control=None),
        replace(CLAIM, id="error", kind=ERROR, at_least=5, control=None),
    ]
    write_verdicts(
        claims,
        SAMPLE,
        20,
        0,
        {"paper": "paper", "name": "corpus", "simulated": False},
        tmp_path / "verdicts.csv",
    )
    assert tally(pd.read_csv(tmp_path / "verdicts.csv")).to_numpy().tolist() == [[2, 0, 0, 0]]
    controls = pd.read_csv(tmp_path / "verdicts.controls.csv", dtype={"planted": str})
    assert controls[["claim", "planted", "holds", "fails", "inconclusive"]].to_numpy().tolist() == [
        ["It is positive", "true", 1, 0, 0],
        ["It is positive", "false", 0, 1, 0],
    ]
