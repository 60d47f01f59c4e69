from dataclasses import replace

import numpy as np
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
    Control,
    Estimate,
    UntestableError,
    exactly,
)


def measure_mean(sample):
    return Estimate(*mean_interval(sample), facts={"count": len(sample)})


def plant_mean(sample, value, rng):
    while True:
        yield rng.normal(value, 1, len(sample))


WHY = {HOLDS: "All {count} agree on {value:.1f}.", FAILS: "They are below."}
CONTROL = Control(plant_mean, true=0.5, false=-0.5)
CLAIM = Claim(
    "Table 1", "It is positive", "1", "the mean", measure_mean, 0, id="positive", control=CONTROL, why=WHY
)
SAMPLE = [1, 3] * 50


def judged(claim, sample=SAMPLE):
    table = run_controls([claim], sample, 200, 0)
    return checked(claim.judge(sample), table), table.set_index("planted")


def test_a_sound_rule_passes_and_its_prose_follows_the_verdict():
    verdict, table = judged(CLAIM)
    assert table["passed"].to_dict() == {"true": True, "false": True, "borderline": True}
    assert table["planted_value"].tolist() == [0.5, -0.5, 0]
    assert (verdict.verdict, verdict.why) == (HOLDS, "All 100 agree on 2.0.")
    assert (verdict.ours, verdict.facts) == ("2.000 [1.801, 2.199]", '{"count": 100}')
    assert judged(CLAIM, [-1, -3] * 50)[0].why == "They are below."


def test_the_controls_catch_a_broken_decision(mutated_rules):
    verdict, table = judged(CLAIM)
    assert not table["passed"].all() and verdict.verdict == UNTESTABLE


@pytest.mark.parametrize(
    "broken",
    [
        replace(CLAIM, measure=lambda sample: exactly(np.mean(sample), count=1)),  # ignores its noise
        replace(CLAIM, measure=lambda sample: exactly(1, count=1)),  # cannot fail
        replace(CLAIM, measure=lambda sample: measure_mean(np.add(sample, 0.2))),  # biased
        replace(CLAIM, control=Control(plant_mean, 0.01, -0.5)),  # too little data to show that it holds
        replace(CLAIM, control=Control(plant_mean, 0.5, -0.01)),  # or that it does not
    ],
)
def test_a_rule_that_fails_a_control_gives_no_verdict(broken):
    verdict, _ = judged(broken)
    assert verdict.verdict == UNTESTABLE and "fails a control" in verdict.note


def test_a_claim_that_could_not_be_false_cannot_be_tested():
    def plant(sample, value, rng):
        if value < 0:
            raise UntestableError("Everything here is positive.")
        yield from plant_mean(sample, value, rng)

    verdict, _ = judged(replace(CLAIM, control=CONTROL._replace(worlds=plant)))
    assert verdict.note == "It cannot be planted as false on this corpus. Everything here is positive."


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
    assert controls[["claim", "planted", "holds", "fails", "inconclusive"]].to_numpy().tolist()[:2] == [
        ["It is positive", "true", 1, 0, 0],
        ["It is positive", "false", 0, 1, 0],
    ]
