"""Which articles train, validate and test."""

import numpy as np
import pytest

from credflow import InputError
from credflow.papers.flaws.experiment.curve import smaller_folds
from credflow.papers.flaws.experiment.design import TRAINING_SETS


def test_no_held_out_article_or_its_group_is_in_any_training_set(articles, split):
    table = articles(3000, groups=4000, advert=40, orphan=400)
    groups, folds = table["group"].to_numpy(), split(table).folds
    for fold in [*folds["advert"], *folds["orphan"]]:
        training = np.concatenate([fold.positives, *map(fold.unlabelled, TRAINING_SETS)])
        sides = [set(groups[rows]) for rows in (training, fold.validation.rows, fold.test.rows)]
        assert len(set.union(*sides)) == sum(map(len, sides))
        assert table[fold.flaw][np.r_[fold.positives, fold.validation.tagged, fold.test.tagged]].all()
        assert table["untagged"][
            np.r_[fold.blocks.ravel(), fold.validation.untagged, fold.test.untagged]
        ].all()


def test_the_papers_sizes_and_wrapping(articles, split):
    (fold,) = split(articles(53_000, advert=1300)).folds["advert"]
    assert (len(fold.positives), len(fold.test.tagged), fold.blocks.shape) == (1000, 110, (10, 5000))
    assert len(np.unique(fold.blocks)) == 50_000
    assert len(TRAINING_SETS) == 40
    np.testing.assert_array_equal(fold.unlabelled("U1.0"), fold.blocks[0])
    np.testing.assert_array_equal(fold.unlabelled("U9.3"), fold.blocks[[8, 9, 0, 1]].ravel())


def test_the_ratio_and_the_test_size_change_nothing_else(articles, split):
    table = articles(3000, advert=300)
    (usual,), (other,) = (
        split(table, 30, **sizes).folds["advert"] for sizes in [{}, {"ratio": 2, "test": 50}]
    )
    assert (len(other.test.tagged), other.blocks.shape) == (50, (10, 60))
    np.testing.assert_array_equal(other.positives, usual.positives)
    np.testing.assert_array_equal(other.validation.rows, usual.validation.rows)


def test_a_small_flaw_keeps_the_ratios_and_tests_every_article_once(articles, split):
    table = articles(3000, advert=37, wikify=14)
    splits = split(table, folds=5)
    tested = np.concatenate([fold.test.rows for fold in splits.folds["advert"]])
    assert len(set(tested)) == len(tested)
    assert table["advert"][tested].sum() == 37
    assert {(len(fold.positives), fold.blocks.shape) for fold in splits.folds["advert"]} == {(21, (10, 105))}
    assert splits.skipped["wikify"] == "14 distinct tagged articles, where 15 are needed"


def test_too_small_a_corpus_names_the_cause(articles, split):
    with pytest.raises(InputError, match="100 distinct untagged articles"):
        split(articles(100, advert=50))
    with pytest.raises(InputError, match="no flaw has the 15"):
        split(articles(1000, advert=5))


def test_the_learning_curve_halves_the_training_data_and_keeps_the_test(articles, split):
    splits = split(articles(3000, advert=300), positives=37)
    (full,) = splits.folds["advert"]
    samples = [fold for fold, _ in smaller_folds([full])]
    assert [(len(one.positives), one.blocks.shape[1]) for one in samples] == [(18, 90)] * 2 + [(9, 45)] * 2
    for first, second in (samples[:2], samples[2:]):
        assert len({*first.positives, *second.positives} & {*full.positives}) == 2 * len(first.positives)
        assert first.test is second.test is full.test
