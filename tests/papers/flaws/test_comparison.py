import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from credflow.articles.schema import FLAWS
from credflow.flaws.auc import influences, margin, placements
from credflow.papers.artifacts.comparison import write_comparison
from credflow.papers.flaws.comparison import Learner, compare_learners, standard_learners
from credflow.papers.flaws.corpora.simulate import simulate_articles

SMALL = {"folds": 2, "repeats": 2, "seed": 0, "max_tagged": 20, "max_untagged": 100}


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
    numbers = compare_learners(table, learners, **SMALL | {"max_tagged": 2000, "max_untagged": 2000})
    twin = numbers[numbers["method"] == "twin"].iloc[0]
    assert twin["auc"] == pytest.approx(0.5, abs=0.07)
    assert twin["low"] < twin["auc"] < twin["high"]
    assert twin["gain_low"] == twin["gain_high"] == 0


@pytest.mark.parametrize("kept", [["advert", "orphan"], []])
def test_the_artifact_states_what_it_skipped_and_ignores_the_core_count(tmp_path, kept):
    table = simulate_articles(0.01, 0).assign(**{flaw: False for flaw in FLAWS if flaw not in kept})
    numbers = compare_learners(table, standard_learners(), **SMALL)
    pd.testing.assert_frame_equal(
        numbers, compare_learners(table, standard_learners(), **SMALL, workers=2), check_exact=True
    )
    assert numbers["note"].str.contains("only 0 distinct tagged").sum() == 10 - len(kept)
    numbers.to_parquet(tmp_path / "numbers")
    (tmp_path / "summary").write_text('{"partial": true}')
    write_comparison(tmp_path / "numbers", tmp_path / "summary", "simulated", 2, 2, tmp_path / "out.csv")
    assert not pd.read_csv(tmp_path / "out.csv").isna().any(axis=None)
    assert (tmp_path / "out.png").exists()
