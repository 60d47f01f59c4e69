import numpy as np
import pandas as pd
import pytest

from credflow import InputError
from credflow.articles.schema import COUNT_FEATURES, EXTRA_FEATURES, FEATURES, FLAWS
from credflow.papers.flaws.corpora.simulate import fit_moments, simulate_articles
from credflow.papers.flaws.experiment.splits import Sizes, split_articles


def test_a_seed_gives_one_valid_table():
    table = simulate_articles(0.01, 0)
    assert list(table) == ["id", "title", "group", "untagged", *FLAWS, *FEATURES, *EXTRA_FEATURES]
    assert np.isfinite(table[FEATURES + EXTRA_FEATURES]).all(axis=None)
    assert (table[COUNT_FEATURES] >= 0).all(axis=None)
    assert (table[["untagged", *FLAWS]].sum(axis=1) == 1).all()
    pd.testing.assert_frame_equal(table, simulate_articles(0.01, 0))
    assert not table["words"].equals(simulate_articles(0.01, 1)["words"])


def test_scale_one_fills_the_protocol():
    folds = split_articles(simulate_articles(1, 0), Sizes(1000, 5, 110, 5), seed=0).folds
    sizes = [
        (len(fold.positives), len(fold.validation.tagged), len(fold.test.tagged), fold.blocks.size)
        for (fold,) in folds.values()
    ]
    assert sizes == [(1000, 110, 110, 50_000)] * 10


def test_draws_have_the_fitted_moments(tmp_path):
    table = simulate_articles(0.1, 0)
    first, second = np.random.default_rng(0).standard_normal((2, len(table)))
    table = table.assign(flesch=first + 3 * table["advert"], words=np.expm1(8 + 0.6 * first + 0.8 * second))
    fit_moments(table, tmp_path / "moments.npz")
    drawn = simulate_articles(0.2, 1, tmp_path / "moments.npz")
    untagged = drawn[drawn["untagged"]]
    assert drawn.loc[drawn["advert"], "flesch"].mean() == pytest.approx(3, abs=0.25)
    assert np.log1p(untagged["words"]).agg(["mean", "std"]).tolist() == pytest.approx([8, 1], abs=0.05)
    assert untagged["flesch"].corr(np.log1p(untagged["words"])) == pytest.approx(0.6, abs=0.05)
    with pytest.raises(InputError, match="0 articles of class wikify"):
        fit_moments(table[~table["wikify"]], tmp_path / "moments.npz")
