"""The flaw paper's protocol, from an article table to its artifacts and verdicts."""

import dataclasses
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from credflow import InputError
from credflow.articles.schema import FEATURES, FLAWS
from credflow.flaws.svm import IterationCapWarning
from credflow.flaws.svm import dual as svm_dual
from credflow.papers import cache
from credflow.papers.flaws import experiment
from credflow.papers.flaws.artifacts import table4_strategies_linear
from credflow.papers.flaws.corpora.corpus import Articles
from credflow.papers.flaws.design import MODELS, TRAINING_SETS
from credflow.papers.flaws.evidence import Evidence, interval
from credflow.papers.flaws.experiment import score_on_set, validate_on_set
from credflow.papers.flaws.results import CAPPED, NO_NEGATIVES, SetScores, SetValidation
from credflow.papers.flaws.splits import split_articles
from credflow.papers.flaws.stages import FLAWS as PAPER
from credflow.papers.flaws.summaries import PARTIAL_DUMP
from credflow.papers.verdicts import FAILS, HOLDS, UNTESTABLE, claims_in


def articles(untagged, groups=None, **tagged):
    rng = np.random.default_rng(0)
    classes = rng.permutation(np.repeat(["untagged", *tagged], [untagged, *tagged.values()]))
    features = rng.exponential(size=(len(classes), len(FEATURES))) + 0.15 * (classes != "untagged")[:, None]
    return pd.DataFrame(features, columns=FEATURES).assign(
        group=rng.integers(groups, size=len(classes)) if groups else np.arange(len(classes)),
        **{name: classes == name for name in ("untagged", *FLAWS)},
    )


def split(table, positives=1000, folds=3):
    return split_articles(table, positives, folds, seed=0)


def invented_scores(splits, decide):
    """Scores from `decide(kernel, strategy, is_tagged)`, the same on every set."""
    decisions = [
        np.array([decide(*model, np.isin(fold.test.rows, fold.test.tagged)) for model in MODELS])
        for fold in splits.folds
    ]
    return [SetScores(decisions, Counter())] * len(TRAINING_SETS)


def test_no_held_out_article_or_its_group_is_in_any_training_set():
    table = articles(3000, groups=4000, advert=40, orphan=400)
    groups = table["group"].to_numpy()
    for fold in split(table).folds:
        training = np.concatenate([fold.positives, *map(fold.unlabelled, TRAINING_SETS)])
        sides = [set(groups[rows]) for rows in (training, fold.validation.rows, fold.test.rows)]
        assert len(set.union(*sides)) == sum(map(len, sides))
        assert table[fold.flaw][np.r_[fold.positives, fold.validation.tagged, fold.test.tagged]].all()
        assert table["untagged"][
            np.r_[fold.blocks.ravel(), fold.validation.untagged, fold.test.untagged]
        ].all()


def test_the_papers_sizes_and_wrapping():
    (fold,) = split(articles(53_000, advert=1300)).folds
    assert (len(fold.positives), len(fold.test.tagged), fold.blocks.shape) == (1000, 110, (10, 5000))
    assert len(np.unique(fold.blocks)) == 50_000
    assert len(TRAINING_SETS) == 40
    np.testing.assert_array_equal(fold.unlabelled("U1.0"), fold.blocks[0])
    np.testing.assert_array_equal(fold.unlabelled("U9.3"), fold.blocks[[8, 9, 0, 1]].ravel())


def test_a_small_flaw_keeps_the_ratios_and_tests_every_article_once():
    table = articles(3000, advert=37, wikify=14)
    splits = split(table, folds=5)
    tested = np.concatenate([fold.test.rows for fold in splits.folds])
    assert len(set(tested)) == len(tested)
    assert table["advert"][tested].sum() == 37
    assert {(len(fold.positives), fold.blocks.shape) for fold in splits.folds} == {(21, (10, 105))}
    assert splits.skipped["wikify"] == "14 distinct tagged articles, where 15 are needed"


def test_too_small_a_corpus_names_the_cause():
    with pytest.raises(InputError, match="100 distinct untagged articles"):
        split(articles(100, advert=50))
    with pytest.raises(InputError, match="no flaw has the 15"):
        split(articles(1000, advert=5))


def test_both_stages_match_scikit_learn():
    splits = split(articles(3000, advert=300), positives=30)
    (fold,) = splits.folds
    P, U = splits.features[fold.positives], splits.features[fold.unlabelled("U10.1")]
    scaler = MinMaxScaler().fit(np.vstack([P, U]))
    P, U, test = map(scaler.transform, (P, U, splits.features[fold.test.rows]))
    joint = GaussianNB().fit(np.vstack([P, U]), [1] * len(P) + [0] * len(U)).predict_joint_log_proba(U)
    odds = joint[:, 1] - joint[:, 0]
    ranked = U[np.argsort(odds)[: np.sum(odds < 0)]]
    negatives = {1: ranked, 3: ranked[:30], 4: ranked[-30:]}

    (decisions,) = score_on_set(splits, "U10.1", [2.0**-5]).decisions
    for (kernel, strategy), ours in zip(MODELS, decisions, strict=True):
        if strategy != 2:
            svc = SVC(kernel=kernel, gamma=2.0**-5, C=2.0**15 if kernel == "rbf" else 1, tol=1e-6)
            svc.fit(np.vstack([P, negatives[strategy]]), [1] * 30 + [0] * len(negatives[strategy]))
            np.testing.assert_allclose(ours, svc.decision_function(test), atol=0.01)


def test_tuning_reads_no_test_article():
    splits = split(articles(1000, advert=30))
    (fold, *_) = splits.folds
    features = splits.features.copy()
    features[fold.test.rows] = np.nan
    blinded = validate_on_set(dataclasses.replace(splits, features=features, folds=[fold]), "U1.1", [2, 4])
    np.testing.assert_array_equal(blinded.rbf[0], validate_on_set(splits, "U1.1", [2, 4]).rbf[0])


def test_gamma_is_chosen_per_fold_by_f1_at_the_highest_cost():
    rates = np.full((2, 10, 11, 2), 0.5)
    rates[:, 9, -1] = 1.0, 1.0  # the best recall
    rates[:, 0, 0] = 1.0, 0.0  # the best cell, at another cost
    rates[0, 3, -1] = rates[1, 5, -1] = 0.8, 0.2
    assert SetValidation(rates, np.zeros((2, 2)), Counter()).chosen_log2_gammas().tolist() == [-9, -5]


def test_failed_stages_are_counted(monkeypatch):
    splits = split(articles(1000, advert=30))
    monkeypatch.setattr(svm_dual, "_smo_suffices", lambda *_: True)
    with pytest.warns(IterationCapWarning):
        assert score_on_set(splits, "U1.0", [1.0] * 3).incidents[CAPPED] == 21
    monkeypatch.setattr(experiment, "naive_bayes_log_odds", lambda P, U: np.ones(len(U)))
    assert score_on_set(splits, "U1.0", [1.0] * 3).incidents == {NO_NEGATIVES: 21}
    assert (validate_on_set(splits, "U1.0", [2]).rbf == 1).all()


def test_metrics_match_their_definitions_and_intervals_are_over_articles():
    splits, rng = split(articles(3000, advert=300), positives=30), np.random.default_rng(0)
    scores = invented_scores(splits, lambda kernel, strategy, tagged: rng.normal(tagged - 0.3).round(1))
    values, tagged = scores[0].decisions[0][MODELS.index(("linear", 3))], np.arange(610) < 110
    recall, flagged = (values[tagged] > 0).mean(), (values[~tagged] > 0).mean()
    precision = recall / (recall + flagged)

    row = table4_strategies_linear.numbers(Evidence(splits, scores)).set_index("strategy").loc[3]
    expected = [recall, flagged, precision, 2 / (1 / precision + 1 / recall), roc_auc_score(tagged, values)]
    assert row[["recall", "flagged", "precision", "f1", "auc"]].tolist() == pytest.approx(expected)
    assert row["fn_mean"] == pytest.approx(110 * (1 - recall))
    # Forty identical sets say no more than one.
    binomial_width = 2 * 1.96 * np.sqrt(recall * (1 - recall) / 110)
    assert row["recall_high"] - row["recall_low"] == pytest.approx(binomial_width, rel=0.12)


def test_a_perfect_recall_on_few_articles_is_not_certain():
    splits = split(articles(1000, advert=20))
    evidence = Evidence(splits, invented_scores(splits, lambda kernel, strategy, tagged: tagged - 0.5))
    value, low, high = interval(evidence.draws("rbf", [2])["recall"])
    assert (value, high) == pytest.approx((1, 1))
    assert 0.84 < low < 0.92


def test_pooling_flaws_does_not_pull_an_interval_towards_a_half():
    splits = split(articles(1000, **dict.fromkeys(FLAWS, 20)))
    evidence = Evidence(splits, invented_scores(splits, lambda kernel, strategy, tagged: tagged - 0.5))
    assert 0.98 < interval(evidence.draws("rbf", [2])["recall"])[1] < 0.995  # 200 hits out of 200


def test_verdicts_follow_the_evidence():
    splits = split(articles(3000, advert=20, orphan=300, refimprove=300), positives=30)

    def decide(kernel, strategy, tagged):
        return (
            np.ones(len(tagged))
            if strategy == 3
            else -np.ones(len(tagged))
            if strategy == 1
            else tagged - 0.5
        )

    validation = SetValidation(np.ones((5, 10, 11, 2)), np.ones((5, 2)), Counter())
    evidence = Evidence(splits, invented_scores(splits, decide))
    outputs = {"splits": splits, "validation": validation, "evidence": evidence, "partial_wiki": True}
    rows = [claim.judge(outputs) for claim in claims_in(module.name for module in PAPER.artifacts.modules)]
    verdicts = {row.claim: row.verdict for row in rows}
    expected = {
        "Strategy 1 has recall 0.80 with the RBF kernel": FAILS,
        "Strategy 2 has recall 0.96 with the RBF kernel": HOLDS,
        "Strategies 2 and 4 beat 3 in recall": FAILS,
        "Strategies 2 and 4 beat 3 in balanced F1": HOLDS,
        "Refimprove has recall 0.98 over strategies 2 to 4": HOLDS,
        "Advert has recall 0.92 over strategies 2 to 4": UNTESTABLE,
        "Orphan has recall 1.00 over strategies 2 to 4": UNTESTABLE,
        "Wikify has recall 0.97 over strategies 2 to 4": UNTESTABLE,
        "One untagged block is best for most flaws with the RBF kernel": UNTESTABLE,
        "Recall alone rewards flagging everything": HOLDS,
    }
    assert next(row.ours for row in rows if row.claim == "The best C is 2^15").startswith("1.000")  # all tied
    assert {claim: verdicts[claim] for claim in expected} == expected


@pytest.mark.filterwarnings("error")
def test_constant_features_still_give_every_artifact_with_its_notes(plan, build, undefined_columns):
    table = articles(400, orphan=15)
    table[FEATURES] = 1.0
    tiny = plan()
    corpus = Path(tiny.corpora()["articles"].outputs[0])
    corpus.parent.mkdir(parents=True)
    cache.save(Articles(table, {"partial": True}), corpus)
    jobs = [job for job in tiny.targets["flaws"] if "beyond" not in job.path]
    assert len(build(jobs)) == 6
    assert not set().union(*(undefined_columns(job.outputs[0]) for job in jobs))
    text = Path("results/tiny/flaws/table3_recall_per_flaw.md").read_text()
    for note in (PARTIAL_DUMP, "Advert is skipped: 0 distinct", "5 / 25 / 15 in 3 folds"):
        assert note in text
