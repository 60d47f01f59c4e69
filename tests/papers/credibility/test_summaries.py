from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from credflow import InputError
from credflow.papers.credibility.artifacts import guarantee, ratio_to_baseline, recall_vs_labels
from credflow.papers.credibility.stages import CREDIBILITY
from credflow.papers.credibility.task import Labelled, Selection
from credflow.papers.credibility.trials import combine, score
from credflow.papers.intervals import mean_interval, share_interval
from credflow.papers.table_formats import as_html, as_latex, as_markdown
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, UNTESTABLE, Claim, Estimate, claims_in

CLAIMS = claims_in(module.name for module in CREDIBILITY.artifacts.modules)


@pytest.fixture
def trials():
    rows = [
        ("paper search", 0, 100, 89, 400, True),
        ("paper search", 0, 40, 40, 150, False),
        ("paper search", 0, 100, 89, 300, False),
        ("paper search", 1, 60, 54, 400, True),
        ("paper search", 1, 60, 54, 200, False),
        ("MIRA", 0, 0, 0, 250, True),
        ("MIRA", 1, 0, 0, 250, True),
    ]
    table = pd.DataFrame(rows, columns=["method", "draw", "size", "true", "labels", "final"])
    return combine([table.assign(tau=0.9, labelled=1000, labelled_true=200, budget=np.nan)])


def test_a_miss_is_strictly_below_tau_and_an_empty_output_is_none(trials):
    assert guarantee.numbers(trials, 0.9, 0.9)["misses"].tolist() == [1, 0]


def test_a_ratio_against_an_empty_baseline_is_undefined(trials):
    assert ratio_to_baseline.numbers(trials)["ratio"].isna().all()


def test_the_curve_shows_only_what_had_been_found(trials):
    best = recall_vs_labels.best_within(trials[trials["method"] == "paper search"], np.array([100, 200, 400]))
    assert best["size"].tolist() == [0, 0, 40, 60, 100, 60]


def test_claims_that_need_text_or_a_baseline_are_not_judged_without(trials):
    bins = pd.DataFrame(columns=["feature", "bin_to"])
    printed = {"share_returned": 0.5, "importance_estimate": 0.9, "true_share": 0.2}
    outputs = {"trials": trials, "bins": bins, "printed": printed, "focus_tau": 0.9}
    table = pd.DataFrame(claim.judge(outputs) for claim in CLAIMS)
    assert set(table.loc[table["source"].isin(["Figure 2", "Figure 4"]), "verdict"]) == {UNTESTABLE}
    assert table.loc[table["source"] == "As printed", "verdict"].tolist() == [FAILS, HOLDS, HOLDS]


@pytest.mark.parametrize(("true", "verdict"), [(95, HOLDS), (85, FAILS)])
def test_a_claim_can_be_judged_on_planted_outputs(true, verdict):
    (claim,) = (claim for claim in CLAIMS if claim.source == "Title")
    runs = {"method": "paper search", "draw": range(50), "tau": 0.9, "final": True, "size": 100, "true": true}
    trials = combine([pd.DataFrame(runs).assign(labels=1, labelled=500, labelled_true=200)])
    assert claim.needs == ["trials"] and claim.judge({"trials": trials}).verdict == verdict


def test_scoring_counts_a_statement_once_and_refuses_a_missing_threshold_or_a_shared_name():
    labelled = Labelled(SimpleNamespace(statements=range(3)), np.arange(3), np.array([True, False, True]))
    selections = [Selection("mine", 0, 0.9, [0, 0, 1], labels=2)]
    runs = score(labelled, selections, [0.9], draws=1)
    assert runs.loc[0, ["size", "true"]].tolist() == [2, 1]
    with pytest.raises(InputError, match="mine must yield one final selection"):
        score(labelled, selections, [0.8, 0.9], draws=1)
    with pytest.raises(InputError, match="two methods call themselves mine"):
        combine([runs, runs])


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(1, 2, HOLDS), (0.5, 1.5, INCONCLUSIVE), (0, 0.9, FAILS), (2.1, 3, FAILS)]
)
def test_a_verdict_follows_the_whole_interval(low, high, verdict):
    assert (
        Claim("", "", "", "", lambda planted: planted, 1, 2)
        .judge({"planted": Estimate(1, low, high)})
        .verdict
        == verdict
    )


def test_intervals_match_their_definitions():
    low, high = share_interval([0, 7, 20], 20)
    assert (low[0], high[2]) == (0, 1)
    tails = [*stats.binom.sf([6, 19], 20, low[1:]), *stats.binom.cdf([0, 7], 20, high[:2])]
    assert tails == pytest.approx([0.025] * 4)
    values = [1.0, 4, 2, 8]
    assert mean_interval(values)[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_text_stays_text_in_every_table_format():
    shown = pd.DataFrame({"name": [r"<b>\input{x} 5% a|b 2^-7"], "a_%": ["0.90"]})
    latex, markdown, html = (
        write({"": shown}, "a_b & <i>", ["5% <u>"]) for write in (as_latex, as_markdown, as_html)
    )
    assert r"\textbackslash{}input\{x\} 5\% a\textbar{}b $2^{-7}$ & 0.90" in latex
    assert r"a\_\%" in latex and r"\caption{a\_b \& \textless{}i\textgreater{}}" in latex
    assert r"\<b\>\\input{x} 5% a\|b" in markdown and "0.90" in markdown
    assert "&lt;b&gt;" in html and "<i>" not in html and "<u>" not in html
