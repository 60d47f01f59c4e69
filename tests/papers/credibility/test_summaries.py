from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from credflow import InputError
from credflow.papers.credibility.artifacts import guarantee, ratio_to_baseline, recall_vs_labels, table1
from credflow.papers.credibility.experiment.trials import combine, score
from credflow.papers.credibility.task import Labelled, Selection
from credflow.papers.intervals import clustered_share_interval, mean_interval, share_interval
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Claim, Estimate
from credflow.papers.writing.table_formats import as_html, as_latex, as_markdown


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
    stronger = table[table["method"] == "MIRA"].assign(method="MIRA with votes", size=40, true=40)
    table = pd.concat([table, stronger]).eval("credited_size = true\ncredited_true = true\nunlabelled = size")
    corpus = {"labelled": 1000, "labelled_true": 200, "statements": 1000}
    return combine(
        [table.assign(tau=0.9, budget=np.nan, size_overall=0, estimates=1, capped=False, **corpus)]
    )


def test_a_miss_is_strictly_below_tau_and_an_empty_output_is_none(trials):
    assert guarantee.numbers(trials, 0.9)["misses"].tolist() == [1, 0, 0]


def test_a_ratio_against_an_empty_baseline_is_undefined(trials):
    table = ratio_to_baseline.numbers(trials)
    assert table["ratio"].isna().all() and table["ratio_to_stronger"].tolist() == [2, 0, 1]


def test_the_curve_shows_only_what_had_been_found(trials):
    best = recall_vs_labels.best_within(trials[trials["method"] == "paper search"], np.array([100, 200, 400]))
    assert best["size"].tolist() == [0, 0, 40, 60, 100, 60]


def test_table_1_has_tau_across_and_the_published_values_beside_ours(trials):
    plain, credited = table1.show(table1.numbers(trials, [0.9])).values()
    assert plain.columns.tolist() == ["method", "metric", "τ = 0.9"]
    assert plain["τ = 0.9"][:2].tolist() == ["80 ± 28 (84,200)", "0.895 ± 0.007 (0.91)"]
    assert credited["τ = 0.9"][:2].tolist() == ["72 ± 25", "1.000 ± 0.000"]


def test_a_sweep_gets_the_labels_and_the_miss_rate_both_ways(trials):
    search = table1.headlines(table1.numbers(trials, [0.9])).set_index("series").loc["paper search"]
    assert search[["labels", "miss_rate", "credited_miss_rate"]].tolist() == [400, 0.5, 0]


def test_scoring_counts_a_statement_once_and_refuses_a_missing_threshold_or_a_shared_name():
    labelled = Labelled(SimpleNamespace(statements=range(3)), np.arange(3), np.array([True, False, True]))
    selections = [Selection("mine", 0, 0.9, [0, 0, 1], asked=[0, 1])]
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
        Claim("", "", "", "", lambda estimate: estimate, 1, 2, id="any").judge(Estimate(1, low, high)).verdict
        == verdict
    )


def test_intervals_match_their_definitions():
    low, high = share_interval([0, 7, 20], 20)
    assert (low[0], high[2]) == (0, 1)
    tails = [*stats.binom.sf([6, 19], 20, low[1:]), *stats.binom.cdf([0, 7], 20, high[:2])]
    assert tails == pytest.approx([0.025] * 4)
    values = [1.0, 4, 2, 8]
    assert mean_interval(values)[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_outputs_that_miss_together_count_as_one():
    trials = np.full(40, 10)
    together, apart = (clustered_share_interval(np.resize(each, 40), trials) for each in ([10, 0], [5]))
    assert together == pytest.approx((0.5, *map(float, share_interval(20, 40))))
    assert apart[0] == 0.5 and clustered_share_interval(np.resize([4, 6], 40), trials)[1] > together[1]


def test_text_stays_text_in_every_table_format():
    shown = pd.DataFrame({"name": [r"<b>\input{x} 5% a|b 2^-7"], "a_%": ["0.90"]})
    latex, markdown, html = (
        write({"": shown}, "a_b & <i>", ["5% <u>"]) for write in (as_latex, as_markdown, as_html)
    )
    assert r"\textbackslash{}input\{x\} 5\% a\textbar{}b $2^{-7}$ & 0.90" in latex
    assert r"a\_\%" in latex and r"\caption{a\_b \& \textless{}i\textgreater{}}" in latex
    assert r"\<b\>\\input{x} 5% a\|b" in markdown and "0.90" in markdown
    assert "&lt;b&gt;" in html and "<i>" not in html and "<u>" not in html
