"""From test outcomes to intervals and verdicts."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from credflow.articles.schema import FLAWS
from credflow.papers.flaws import published
from credflow.papers.flaws.artifacts import table4_strategies_linear
from credflow.papers.flaws.claims.catalogue import CLAIMS
from credflow.papers.flaws.claims.rules import Setup
from credflow.papers.flaws.experiment.design import CRITERIA, KERNELS, TRAINING_SETS, model
from credflow.papers.flaws.experiment.evidence import gather_both
from credflow.papers.flaws.experiment.fits import _tested
from credflow.papers.flaws.experiment.outcomes import Fits
from credflow.papers.flaws.experiment.resampling import RESAMPLES, interval
from credflow.papers.verdicts import ERROR, FAILS, HOLDS, INCONCLUSIVE, UNTESTABLE

MODELS = {model(kernel, strategy, by) for kernel in KERNELS for strategy in (1, 2, 3, 4) for by in CRITERIA}


def invented(splits, decide):
    """Evidence from the decision values `decide(model, is_tagged)`: one row for all sets, or a row for each."""
    fits = []
    for flaw, folds in splits.folds.items():
        fits.append(Fits(flaw))
        for one in sorted(MODELS):
            decisions = [decide(one, fold.test.is_tagged) + np.zeros((40, 1)) for fold in folds]
            fits[-1].tested[one] = _tested(folds, TRAINING_SETS, decisions, np.zeros((3, RESAMPLES + 1)))
    return gather_both(splits, FLAWS, fits, [])


def perfect(one, tagged):
    return tagged - 0.5


def recall_interval(evidence):
    return interval(evidence.draws("recall", [model("rbf", 2)]))


def test_metrics_match_their_definitions(articles, split):
    tagged = np.arange(610) < 110
    values = np.random.default_rng(0).normal(tagged - 0.3).round(1)
    evidence = invented(split(articles(3000, advert=300), positives=30), lambda *_: values)
    recall, flagged = (values[tagged] > 0).mean(), (values[~tagged] > 0).mean()
    precision = recall / (recall + flagged)

    row = table4_strategies_linear.numbers(evidence).set_index("strategy").loc[3]
    expected = [recall, flagged, precision, 2 / (1 / precision + 1 / recall), roc_auc_score(tagged, values)]
    assert row[["recall", "flagged", "precision", "f1", "auc"]].tolist() == pytest.approx(expected)
    assert row["fn_mean"] == pytest.approx(110 * (1 - recall))
    assert (row["published_fn_mean"], row["published_fn_median"], row["published_recall"]) == (6.2, 6, 0.94)


@pytest.mark.parametrize("positives", [20, 200])
def test_an_interval_covers_test_articles_and_training_positives(articles, split, positives):
    """Forty identical sets say no more than one."""
    splits = split(articles(3000, advert=500), positives, ratio=1)
    _, low, high = recall_interval(invented(splits, lambda one, tagged: np.arange(len(tagged)) % 2 - 0.5))
    assert high - low == pytest.approx(1.96 * np.sqrt(1 / 110 + 1 / positives), rel=0.12)


def test_an_interval_covers_the_untagged_blocks(articles, split):
    splits = split(articles(3000, advert=500), 200, ratio=1)
    _, low, high = recall_interval(
        invented(splits, lambda one, tagged: np.arange(40)[:, None] - 19.5 + 0 * tagged)
    )
    assert high - low > 0.5  # every article is found by half of the sets


def test_a_perfect_recall_on_few_articles_is_not_certain(articles, split):
    value, low, high = recall_interval(invented(split(articles(1000, advert=20), folds=5), perfect))
    assert (value, high) == pytest.approx((1, 1))
    assert 0.7 < low < 0.85


def test_pooling_flaws_does_not_pull_an_interval_towards_a_half(articles, split):
    evidence = invented(split(articles(1000, **dict.fromkeys(FLAWS, 20))), perfect)
    assert 0.94 < recall_interval(evidence)[1] < 0.99


@pytest.fixture(scope="module")
def judged(articles, split):
    """Verdicts where strategy 1 flags nothing, 3 everything, and the others are perfect."""
    splits = split(articles(3000, advert=20, orphan=300, refimprove=300), positives=30)
    evidence = invented(splits, lambda one, tagged: tagged + {1: -2, 3: 1}.get(one.strategy, -0.5))
    outputs = {"splits": splits, "evidence": evidence, "slides": published.printed_tables(), "choices": {}}

    def judged(name, **departures):
        (claim,) = (claim for claim in CLAIMS if claim.id == name)
        return claim.judge(outputs | {"setup": replace(Setup(), **departures)})

    return judged


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("rbf_recall_of_strategy_1", FAILS),
        ("rbf_recall_of_strategy_2", HOLDS),
        ("recall_of_refimprove", FAILS),
        ("recall_of_advert", UNTESTABLE),  # too few test articles
        ("recall_of_wikify", UNTESTABLE),  # skipped
        ("strategies_2_and_4_alike", HOLDS),
        ("strategies_2_and_4_beat_3", FAILS),  # a tie
        ("strategies_2_and_4_beat_3_in_f1", HOLDS),
        ("strategy_3_beats_1", HOLDS),
        ("strategy_3_flags_a_minority", FAILS),
        ("rbf_best_block", UNTESTABLE),  # too few flaws
        ("best_gamma", UNTESTABLE),  # no grid
    ],
)
def test_verdicts_follow_the_evidence(judged, name, verdict):
    assert judged(name).verdict == verdict


@pytest.mark.parametrize(
    ("name", "departure", "reason"),
    [
        ("rbf_recall_of_strategy_2", {"positives": dict.fromkeys(FLAWS, 18)}, "18 positives, not 1,000"),
        ("rbf_recall_of_strategy_2", {"positives": {"advert": 1000}}, "1 of the ten flaws"),
        ("rbf_recall_of_strategy_2", {"gammas": [0.01]}, "Table 5's gammas"),
        ("rbf_recall_of_strategy_2", {"cost": 1}, "C is 1"),
        ("linear_recall_of_strategy_2", {"untagged_ratio": 2}, "2 articles per positive"),
        ("recall_of_orphan", {"partial_wiki": True}, "in-link counts"),
    ],
)
def test_another_experiment_cannot_test_a_published_recall(judged, name, departure, reason):
    assert judged(name).verdict != UNTESTABLE
    row = judged(name, **departure)
    assert row.verdict == UNTESTABLE and reason in row.why


@pytest.mark.parametrize(("shift", "verdict"), [(0, UNTESTABLE), (-3, FAILS)])
def test_an_interval_too_wide_to_show_two_strategies_alike_can_still_tell_them_apart(
    articles, split, shift, verdict
):
    rng = np.random.default_rng(0)
    splits = split(articles(3000, advert=300), positives=30)
    evidence = invented(splits, lambda one, tagged: rng.normal(tagged + shift * (one.strategy == 4)))
    (claim,) = (claim for claim in CLAIMS if claim.id == "strategies_2_and_4_alike")
    assert claim.judge({"evidence": evidence}).verdict == verdict


def test_an_error_in_the_slides_does_not_hold(judged):
    assert [judged(claim.id).verdict for claim in CLAIMS if claim.kind == ERROR] == [FAILS] * 3


def test_every_claim_has_a_control_and_prose():
    for claim in CLAIMS:
        verdicts = [FAILS] if claim.kind == ERROR else [HOLDS, FAILS, INCONCLUSIVE]
        assert claim.control and claim.says and all(claim.why.get(one) for one in verdicts), claim.id
