import numpy as np
import pandas as pd
import pytest
from scipy import stats

from credflow.papers.credibility import summaries
from credflow.papers.figures.output import Heading, write_table
from credflow.papers.intervals import mean_interval, share_interval
from credflow.papers.replication.credibility import credibility_verdicts
from credflow.papers.replication.verdicts import FAILS, HOLDS, INCONCLUSIVE, UNTESTABLE, Claim, verdict_table


@pytest.fixture
def trials(tmp_path):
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
    table.assign(tau=0.9, labelled=1000, labelled_true=200, budget=np.nan).to_parquet(
        tmp_path / "trials.parquet"
    )
    return summaries.read_trials([tmp_path / "trials.parquet"])


def test_a_miss_is_strictly_below_tau_and_an_empty_output_is_none(trials):
    assert summaries.guarantee(trials, 0.9, 0.9)["misses"].tolist() == [1, 0]


def test_a_ratio_against_an_empty_baseline_is_undefined(trials):
    assert summaries.ratio_to_baseline(trials)["ratio"].isna().all()


def test_the_curve_shows_only_what_had_been_found(trials):
    best = summaries.best_within(trials[trials["method"] == "paper search"], np.array([100, 200, 400]))
    assert best["size"].tolist() == [0, 0, 40, 60, 100, 60]


def test_claims_that_need_text_or_a_baseline_are_not_judged_without(trials):
    bins = pd.DataFrame(columns=["feature", "bin_to"])
    findings = {
        "literal_returned": 5,
        "statements": 10,
        "importance_true": 9,
        "importance_sample": 10,
        "true_share": 0.2,
    }
    table = verdict_table(credibility_verdicts(trials, bins, findings), "credibility", "simulated", True)
    assert set(table.loc[table["source"].isin(["Figure 2", "Figure 4"]), "verdict"]) == {UNTESTABLE}
    assert table.loc[table["source"] == "As printed", "verdict"].tolist() == [FAILS, HOLDS, HOLDS]
    assert table["note"].str.startswith("Simulated").all()


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(1, 2, HOLDS), (0.5, 1.5, INCONCLUSIVE), (0, 0.9, FAILS), (2.1, 3, FAILS)]
)
def test_a_verdict_follows_the_whole_interval(low, high, verdict):
    assert Claim("", "", "", "", 1, 2).judge((low + high) / 2, low, high).verdict == verdict


def test_intervals_match_scipy():
    for hits in (0, 7, 20):
        assert share_interval(hits, 20) == pytest.approx(stats.binomtest(hits, 20).proportion_ci(), abs=1e-9)
    values = [1.0, 4, 2, 8]
    assert mean_interval(values)[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_text_stays_text_in_every_table_format(tmp_path):
    shown = pd.DataFrame({"name": [r"<b>\input{x} 5% a|b 2^-7"]})
    write_table(shown, shown, Heading("Title", "a_b & <i>", False), tmp_path / "t.csv")
    assert r"\textbackslash{}input\{x\} 5\% a\textbar{}b $2^{-7}$" in (tmp_path / "t.tex").read_text()
    assert r"\<b\>\\input{x} 5% a\|b" in (tmp_path / "t.md").read_text()
    assert "&lt;b&gt;" in (tmp_path / "t.html").read_text() and "<i>" not in (tmp_path / "t.html").read_text()
