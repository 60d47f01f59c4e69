import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import influences, margin, placements
from credflow.papers.flaws.artifacts import beyond_the_paper
from credflow.papers.flaws.comparison import Learner, cross_validate, summarise
from credflow.papers.flaws.corpora.simulate import simulate_articles
from credflow.papers.flaws.methods import ensemble, two_stage
from credflow.papers.writing.artifacts import write_artifact

SMALL = {"flaws": FLAWS, "folds": 2, "repeats": 2, "seed": 0}


def test_placements_give_the_auc_with_ties():
    rng = np.random.default_rng(0)
    y, scores = rng.random(200) < 0.3, rng.integers(5, size=200)
    shares = placements(y, scores)
    assert [shares[y].mean(), shares[~y].mean()] == pytest.approx([roc_auc_score(y, scores)] * 2)


def test_intervals_cover_even_when_articles_come_in_copies():
    rng, covered = np.random.default_rng(0), []
    y, groups = np.repeat(np.arange(300) < 80, 3), np.repeat(np.arange(300), 3)
    for _ in range(500):
        auc, influence = influences(y, placements(y, y + rng.standard_normal(300)[groups]))
        covered.append(abs(auc - norm.cdf(0.5**0.5)) < margin(influence, groups))
    assert 0.92 < np.mean(covered) < 0.98


class Memory(KNeighborsClassifier):
    def decision_function(self, X):
        return self.predict_proba(X)[:, 1]


def test_memorising_a_group_earns_nothing_and_twins_differ_by_nothing():
    rng = np.random.default_rng(0)
    tagged = rng.random(600) < 0.3
    table = pd.DataFrame(
        dict.fromkeys(FLAWS, False) | {"advert": tagged, "untagged": ~tagged, "noise": rng.random(600)}
    )
    table = pd.concat([table.assign(group=table.index)] * 3, ignore_index=True)
    learners = dict.fromkeys(["first", "twin"], Learner(["noise"], lambda seed: Memory(1)))
    numbers = summarise([cross_validate(table, learners, **SMALL)])
    twin = numbers[numbers["method"] == "twin"].iloc[0]
    assert twin["auc"] == pytest.approx(0.5, abs=0.07)
    assert twin["low"] < twin["auc"] < twin["high"]
    assert twin["gain_low"] == twin["gain_high"] == 0


@pytest.mark.parametrize("kept", [["advert", "orphan"], []])
def test_the_artifact_states_what_it_skipped_and_ignores_how_work_is_divided(
    tmp_path, kept, undefined_columns
):
    table = simulate_articles(0.01, 0).head(400).assign(**{flaw: False for flaw in FLAWS if flaw not in kept})
    methods = [two_stage.learners(), ensemble.learners()]
    numbers = beyond_the_paper.numbers([cross_validate(table, learners, **SMALL) for learners in methods])
    together = summarise([cross_validate(table, methods[0] | methods[1], **SMALL)])
    pd.testing.assert_frame_equal(numbers, together, check_exact=True)
    skipped = numbers["note"].str.contains("only 0 distinct tagged")
    assert skipped.sum() == 10 - len(kept)
    assert len(numbers[~skipped].dropna()) == (9 if kept else 0)
    notes = beyond_the_paper.notes(numbers, 2, 2, simulated=True, partial_wiki=True)
    assert sum("skipped" in note for note in notes) == skipped.sum()
    write_artifact(
        beyond_the_paper, numbers, notes, [{"name": "made", "simulated": True}], tmp_path / "out.csv"
    )
    assert "auc" in undefined_columns(tmp_path / "out.csv") and (tmp_path / "out.png").exists()


def test_the_figure_plots_each_learners_auc_and_gain_with_their_intervals():
    values = np.sort(np.random.default_rng(0).random((4, 2, 3))).reshape(4, 6)
    table = pd.DataFrame(values, columns=["low", "auc", "high", "gain_low", "gain", "gain_high"])
    table = table.assign(flaw=["Orphan", "Orphan", "Mean", "Mean"], method=["paper", "ours"] * 2, tagged=50)
    absolute, paired = beyond_the_paper.draw(table).axes
    assert [label.get_text() for label in absolute.get_yticklabels()] == ["Orphan (50)", "Mean (50)"]
    for axes, label, columns in [
        (absolute, "held-out", ["auc", "low", "high"]),
        (paired, "gain", ["gain", "gain_low", "gain_high"]),
    ]:
        expected = []
        for _, rows in table.groupby("method", sort=False):
            expected += [rows[columns[0]].to_numpy(), *rows[columns[1:]].to_numpy()]
        drawn = [line.get_xdata() for line in axes.lines if len(line.get_xdata())]
        np.testing.assert_allclose(drawn[:6], expected)
        assert axes.get_xlabel().startswith(label)
