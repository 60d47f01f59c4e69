"""Each rule gives the known answer where there is one."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from credflow.papers.credibility.claims import catalogue
from credflow.papers.credibility.claims.measured import Measured
from credflow.papers.credibility.corpora.simulate import simulate_forum
from credflow.papers.credibility.experiment.feature_bins import count_by_feature
from credflow.papers.credibility.experiment.grid_precision import largest_output, precision_falls
from credflow.papers.credibility.experiment.outputs import Outputs
from credflow.papers.credibility.task import label_graph
from credflow.papers.verdicts import FAILS, HOLDS, UNTESTABLE

CLAIMS = {claim.id: claim for claim in catalogue.CLAIMS}
TAUS = np.array([0.8, 0.82, 0.85, 0.9, 0.96])
FALLING = np.array([9000, 8000, 7000, 6000, 5000])
NOTHING = Measured({}, "MIRA with votes", 271, {}, np.zeros(0), np.zeros(0), np.zeros(0), 1)


def outputs(size, above_tau=0.0, labels=1000):
    """Fifty draws with a little noise, on 20,000 statements of which half are true."""
    noise = np.random.default_rng(int(np.sum(size))).normal(size=(2, 50, len(TAUS)))
    sizes, precision = size * (1 + 0.02 * noise[0]), TAUS + above_tau + 0.003 * noise[1]
    unlabelled, labels = np.maximum(sizes - labels, 0), np.full(sizes.shape, labels)
    return Outputs(TAUS, sizes, sizes * precision, unlabelled, labels, 20_000, 10_000)


@pytest.mark.parametrize(
    ("name", "search", "baseline", "verdict"),
    [
        ("guarantee", outputs(FALLING, 0.02), None, HOLDS),
        ("guarantee", outputs(FALLING), None, FAILS),  # right on average, and so short half of the time
        ("guarantee", outputs(100), None, UNTESTABLE),  # labelled in full
        ("shortfall_negligible", outputs(FALLING, -0.005), None, HOLDS),
        ("shortfall_negligible", outputs(FALLING, -0.019), None, FAILS),  # the mean alone would pass
        ("precision_near_tau", outputs(FALLING, -0.04), None, HOLDS),
        ("precision_near_tau", outputs(FALLING, -0.06), None, FAILS),
        ("most_true_found", outputs(FALLING), None, HOLDS),
        ("most_true_found", outputs(19_000, -0.4), None, FAILS),  # It returns nearly everything.
        ("most_true_found", outputs(5000), None, FAILS),
        ("most_true_found", outputs(0), None, FAILS),  # Returning nothing is a result.
        ("few_labels", outputs(FALLING, labels=5000), None, HOLDS),
        ("few_labels", outputs(FALLING, labels=6000), None, FAILS),
        ("beats_baseline", outputs(FALLING), outputs(4000), HOLDS),
        ("beats_baseline", outputs(FALLING), outputs(5500), FAILS),  # at one threshold only
        ("beats_baseline", outputs(FALLING), outputs(FALLING), FAILS),
        ("beats_baseline", outputs(FALLING), outputs(0), HOLDS),
        ("beats_baseline", outputs(0), outputs(FALLING), FAILS),
        ("beats_baseline", outputs(5), outputs(0), UNTESTABLE),
        ("six_times_baseline", outputs(FALLING), outputs(1400), HOLDS),
        ("six_times_baseline", outputs(FALLING), outputs(2000), FAILS),
    ],
)
def test_known_outputs_get_their_verdict(name, search, baseline, verdict):
    judged = CLAIMS[name].judge(
        replace(NOTHING, outputs={"paper search": search, "MIRA with votes": baseline})
    )
    assert judged.verdict == verdict and judged.why


def test_a_lead_that_needs_votes_withheld_from_the_baseline_is_not_the_papers():
    methods = {"paper search": outputs(FALLING), "MIRA": outputs(0), "MIRA with votes": outputs(FALLING)}
    measured = replace(NOTHING, outputs=methods)
    assert CLAIMS["six_times_baseline"].judge(measured).verdict == FAILS
    assert CLAIMS["votes_explain_lead"].judge(measured).verdict == HOLDS


@pytest.mark.parametrize(("size", "verdict"), [(500, UNTESTABLE), (1020, UNTESTABLE), (5000, HOLDS)])
def test_an_output_that_is_nothing_but_labels_cannot_show_a_guarantee(size, verdict):
    measured = replace(NOTHING, outputs={"certified": outputs(size, 0.03)})
    assert CLAIMS["certified_guarantee"].judge(measured).verdict == verdict


def test_figure_2_follows_the_trend_that_the_corpus_was_given():
    forum = simulate_forum(0.1, seed=0)

    def verdict(posts):
        bins = count_by_feature(label_graph(replace(forum, posts=posts)))
        return CLAIMS["features_monotone"].judge(replace(NOTHING, bins=bins)).verdict

    assert verdict(forum.posts) == HOLDS
    assert verdict(forum.posts.eval("affect = 1 - affect")) == FAILS
    assert verdict(forum.posts.eval("length = 1 / length")) == FAILS
    assert verdict(None) == UNTESTABLE


@pytest.mark.parametrize("seed", range(5))
def test_a_fall_is_measured_against_every_looser_setting(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(50, 400, (2, 3, 4))
    true = rng.binomial(size, 0.7)
    precision, falls = np.where(size >= 100, true / size, np.nan), precision_falls(size, true)
    for strength, first, second in zip(*np.nonzero(size >= 100), strict=True):
        best = np.nanmax(precision[strength, : first + 1, : second + 1])
        assert falls[strength, first, second] == pytest.approx(best - precision[strength, first, second])
    assert np.isnan(falls[size < 100]).all()


@pytest.mark.parametrize("seed", range(10))
def test_the_largest_output_is_the_best_mixture_of_two_settings(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 1000, 12)
    true, share = rng.binomial(size, 1 - size / 2500), np.linspace(0, 1, 2001)
    best = 0
    for pair in map(list, product(range(12), repeat=2)):
        sizes, trues = (counts[pair] @ [share, 1 - share] for counts in (size, true))
        best = max(best, sizes[trues >= 0.85 * sizes].max(initial=0))
    assert largest_output(size, true, 0.85) == pytest.approx(best, abs=0.5)
