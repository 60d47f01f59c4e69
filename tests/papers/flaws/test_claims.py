"""From test results to intervals, verdicts and controls."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from credflow.articles.schema import FLAWS
from credflow.papers.controls import run_controls
from credflow.papers.flaws import published
from credflow.papers.flaws.artifacts import table4_strategies_linear
from credflow.papers.flaws.claims import measures
from credflow.papers.flaws.claims.catalogue import CLAIMS
from credflow.papers.flaws.experiment.design import KERNEL_STRATEGIES
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.flaws.experiment.fits import score
from credflow.papers.flaws.experiment.outcomes import Cells, Grid
from credflow.papers.flaws.experiment.resampling import interval
from credflow.papers.verdicts import FAILS, HOLDS, UNTESTABLE

DRAWS = 12
BY_ID = {claim.id: claim for claim in CLAIMS}
GAMMAS = [2.0**power for power in range(-11, -2, 2)]


def invented(splits, decide, gammas=GAMMAS, cost=2.0**15):
    """Makes evidence from the decision values `decide(kernel, flaw, strategy, is_tagged)`, for all sets or each."""
    rng, fits = np.random.default_rng(0), []

    def cells(held_out):
        difficulty = rng.normal(size=len(held_out.tagged))
        flags = rng.normal(difficulty, 0.4, (len(gammas), 1, 1, len(difficulty))) < 1
        return Cells(
            flags.astype(float), np.full((len(gammas), 1, 1), 0.3), np.zeros((2, len(gammas), 1, 1001))
        )

    for flaw, folds in splits.folds.items():
        grids = [Grid([2], gammas, [cost], cells(one.validation), cells(one.test)) for one in folds]
        for kernel, strategies in KERNEL_STRATEGIES.items():
            decisions = [
                np.array(
                    [decide(kernel, flaw, one, fold.test.is_tagged) + np.zeros((40, 1)) for one in strategies]
                )
                for fold in folds
            ]
            fits.append(replace(score(folds, kernel, decisions), gamma_by="recall", grids=grids))
    return gather(splits, list(FLAWS), fits)


def perfect(kernel, flaw, strategy, tagged):
    return tagged - 0.5


def recall_interval(evidence):
    return interval(evidence.draws("recall", "rbf")[2].mean(axis=0))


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
    _, low, high = recall_interval(invented(splits, lambda *model: np.arange(len(model[-1])) % 2 - 0.5))
    assert high - low == pytest.approx(1.96 * np.sqrt(1 / 110 + 1 / positives), rel=0.12)


def test_an_interval_covers_the_untagged_blocks(articles, split):
    splits = split(articles(3000, advert=500), 200, ratio=1)
    _, low, high = recall_interval(
        invented(splits, lambda *model: np.arange(40)[:, None] - 19.5 + 0 * model[-1])
    )
    assert high - low > 0.5  # Every article is found on half of the sets.


def test_a_perfect_recall_on_few_articles_is_not_certain(articles, split):
    value, low, high = recall_interval(invented(split(articles(1000, advert=20), folds=5), perfect))
    assert (value, high) == pytest.approx((1, 1))
    assert 0.7 < low < 0.85


def test_pooling_flaws_does_not_pull_an_interval_towards_a_half(articles, split):
    evidence = invented(split(articles(1000, **dict.fromkeys(FLAWS, 20))), perfect)
    assert 0.94 < recall_interval(evidence)[1] < 0.99


@pytest.fixture(scope="module")
def ten_flaws(articles, split):
    return split(articles(6000, **dict.fromkeys(FLAWS, 300)), positives=80)


@pytest.fixture
def as_if_full_size(monkeypatch):
    monkeypatch.setattr(measures, "TRAINING_POSITIVES", 80)


@pytest.mark.parametrize(("shortfall", "verdict"), [(0, HOLDS), (0.2, FAILS)])
def test_the_published_recalls_hold_where_they_are_met(ten_flaws, as_if_full_size, shortfall, verdict):
    def decide(kernel, flaw, strategy, tagged):
        table = published.STRATEGY_TABLES[kernel][strategy]["recall"]
        recall = published.RECALL_PER_FLAW[strategy][flaw] if kernel == "rbf" else table
        return recall - shortfall - (np.arange(len(tagged)) + 0.5) / 110

    evidence = invented(ten_flaws, decide)
    found = [BY_ID[f"table{table}_recalls"].judge(evidence) for table in (2, 3, 4)]
    assert [one.verdict for one in found] == [verdict] * 3
    assert [one.estimate for one in found] == pytest.approx([shortfall] * 3, abs=0.015)


def test_another_experiment_cannot_test_a_published_recall(articles, split):
    splits = split(articles(3000, advert=300), positives=18, ratio=2)
    found = BY_ID["table2_recalls"].judge(invented(splits, perfect, gammas=[0.01], cost=1))
    reasons = [
        "1 of the ten flaws",
        "18 positives, not 1,000",
        "2 articles per",
        "C is 1",
        "Table 5's gammas",
    ]
    assert found.verdict == UNTESTABLE and all(reason in found.why for reason in reasons)


@pytest.mark.parametrize(("better_js", "verdict"), [((2, 3), HOLDS), ((0, 1), FAILS)])
def test_the_sets_are_compared_by_their_size(ten_flaws, better_js, verdict):
    found = np.where(np.isin(np.arange(40) % 4, better_js), 99, 88)[:, None]
    evidence = invented(ten_flaws, lambda *model: found - np.arange(len(model[-1])))
    judged = BY_ID["larger_sets_better"].judge(evidence)
    assert (judged.verdict, abs(judged.estimate)) == (verdict, pytest.approx(0.1))


@pytest.fixture(scope="module")
def noisy(ten_flaws):
    """Makes evidence in which an article's difficulty is shared by all models, and each model and fit adds noise."""
    rng = np.random.default_rng(0)
    shared = {flaw: rng.normal(size=len(folds[0].test.rows)) for flaw, folds in ten_flaws.folds.items()}

    def decide(kernel, flaw, strategy, tagged):
        return (
            1.5 * tagged
            - 0.5
            + shared[flaw]
            + rng.normal(0, 0.5, len(tagged))
            + (rng.normal(0, 0.5, (40, len(tagged))))
        )

    return invented(ten_flaws, decide)


@pytest.mark.parametrize("claim", BY_ID)
def test_every_control_passes_and_plants_the_value_that_it_names(noisy, as_if_full_size, claim):
    table = run_controls([BY_ID[claim]], noisy, DRAWS, 0)
    assert len(table) == 3 and table["passed"].all()
    # Noise makes a distance positive, and the worse of two equal strategies worse than either.
    assert table["median_estimate"].tolist() == pytest.approx(table["planted_value"].tolist(), abs=0.04)


def test_the_controls_of_every_claim_catch_a_broken_decision(noisy, as_if_full_size, mutated_rules):
    assert not run_controls(CLAIMS, noisy, DRAWS, 0).groupby("id")["passed"].all().any()


@pytest.mark.parametrize("claim", BY_ID)
def test_the_controls_catch_a_biased_measurement(noisy, as_if_full_size, claim):
    def biased(evidence):
        found = BY_ID[claim].measure(evidence)
        return found._replace(value=found.value + 0.05, low=found.low + 0.05, high=found.high + 0.05)

    assert not run_controls([replace(BY_ID[claim], measure=biased)], noisy, DRAWS, 0)["passed"].all()
