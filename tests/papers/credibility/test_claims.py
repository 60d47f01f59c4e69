"""The rules: each has its controls and prose, and gives the known answer where there is one."""

from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from credflow.papers.controls import run_controls
from credflow.papers.credibility.claims import catalogue
from credflow.papers.credibility.corpora.simulate import simulate_forum
from credflow.papers.credibility.experiment.diagnosis import largest_output, precision_falls
from credflow.papers.credibility.experiment.feature_bins import count_by_feature
from credflow.papers.credibility.experiment.outputs import Outputs, Progress
from credflow.papers.credibility.task import label_graph
from credflow.papers.verdicts import FAILS, HOLDS, UNTESTABLE

CLAIMS = {claim.id: claim for claim in catalogue.CLAIMS}
TAUS = np.array([0.8, 0.82, 0.85, 0.9, 0.96])


def test_every_claim_passes_both_controls_and_has_its_prose(build):
    tables = build(
        "results/tiny/credibility/simulated/verdicts.csv",
        methods=["paper_search", "mira"],
        scale=0.03,
        draws=50,
        control_draws=20,
        curve_taus=[0.82, 0.96],
    )
    verdicts = tables["verdicts"].set_index("id")
    assert verdicts[["says", "finding", "why"]].notna().all(axis=None)
    controls = tables["verdicts.controls"].set_index("id")
    assert controls.index.tolist() == [name for name in CLAIMS for _ in range(2)]
    controls = controls.drop("certified_guarantee")  # not in this run; its rule is that of "guarantee"
    assert (controls["wrong"] <= 0.1).all()
    right = controls["holds"].where(controls["planted"], controls["fails"])
    assert (right[verdicts["source"] != "Figure 2"] >= 0.5).all()  # which needs a larger corpus, as below


def outputs(size, above_tau=0.0, labels=1000):
    """Fifty draws with a little noise, on 20,000 statements of which half are true."""
    noise = np.random.default_rng(int(np.sum(size))).normal(size=(2, 50, len(TAUS)))
    sizes, precision = size * (1 + 0.02 * noise[0]), TAUS + above_tau + 0.003 * noise[1]
    return Outputs(TAUS, sizes, precision, np.full(sizes.shape, labels), 20_000, 10_000)


FALLING = np.array([9000, 8000, 7000, 6000, 5000])


@pytest.mark.parametrize(
    ("name", "search", "baseline", "verdict"),
    [
        ("guarantee", outputs(FALLING, 0.02), None, HOLDS),
        ("guarantee", outputs(FALLING), None, FAILS),  # right on average, and so short half of the time
        ("guarantee", outputs(100), None, UNTESTABLE),  # labelled in full
        ("shortfall_negligible", outputs(FALLING, -0.005), None, HOLDS),
        ("shortfall_negligible", outputs(FALLING, -0.019), None, FAILS),  # the mean alone would pass
        ("precision_at_main_tau", outputs(FALLING, 0.02), None, HOLDS),
        ("precision_at_main_tau", outputs(FALLING, 0.004), None, FAILS),
        ("output_shrinks", outputs(FALLING), None, HOLDS),
        ("output_shrinks", outputs(FALLING[::-1]), None, FAILS),
        ("few_labels", outputs(FALLING, labels=5000), None, HOLDS),
        ("few_labels", outputs(FALLING, labels=6000), None, FAILS),
        ("beats_baseline", outputs(FALLING), outputs(4000), HOLDS),
        ("beats_baseline", outputs(FALLING), outputs(5500), FAILS),  # at one threshold only
        ("beats_baseline", outputs(FALLING), outputs(0), UNTESTABLE),
        ("six_times_baseline", outputs(FALLING), outputs(1400), HOLDS),
        ("six_times_baseline", outputs(FALLING), outputs(2000), FAILS),
        ("six_times_baseline", outputs(FALLING), outputs(4000), UNTESTABLE),  # beyond a perfect selector
        ("baseline_oversatisfies", None, outputs(4000, 0.05), HOLDS),
        ("baseline_oversatisfies", None, outputs(4000), FAILS),
        ("baseline_catches_up", outputs(FALLING), outputs(4000), HOLDS),
        ("baseline_catches_up", outputs(9000), outputs(FALLING), FAILS),
    ],
)
def test_known_outputs_get_their_verdict(name, search, baseline, verdict):
    judged = CLAIMS[name].judge({"outputs": {"paper search": search, "MIRA": baseline}, "sample_size": 271})
    assert judged.verdict == verdict and judged.why


@pytest.mark.parametrize(
    ("ends_at", "late", "verdict"), [(0.5, 1010, HOLDS), (0.5, 1200, FAILS), (0.02, 1200, UNTESTABLE)]
)
def test_levelling_off_needs_a_search_that_goes_on(ends_at, late, verdict):
    progress = Progress(np.tile([0.01, ends_at], (9, 1)), np.tile([1000, late], (9, 1)), np.full(9, ends_at))
    assert CLAIMS["output_levels_off"].judge({"progress": progress}).verdict == verdict


def test_figure_2_follows_the_trend_that_the_corpus_was_given():
    forum = simulate_forum(0.1, seed=0)

    def binned(affect):
        return {
            "bins": count_by_feature(label_graph(replace(forum, posts=forum.posts.assign(affect=affect))))
        }

    affect, claim = forum.posts["affect"], CLAIMS["affect_monotone"]
    rising, falling, tied = map(binned, [affect, 1 - affect, (affect > 0.9995).astype(float)])
    assert (claim.judge(rising).verdict, claim.judge(falling).verdict) == (HOLDS, FAILS)
    assert "tied in one bin" in claim.judge(tied).why
    controls = run_controls([one for one in CLAIMS.values() if one.source == "Figure 2"], rising, 30, 0)
    assert (controls["holds"].where(controls["planted"], controls["fails"]) >= 0.5).all()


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


@pytest.mark.parametrize(("coupled", "verdict"), [(20_000, HOLDS), (5000, FAILS)])
def test_the_coupling_is_judged_against_none(coupled, verdict):
    size = np.outer([10_000, coupled], np.linspace(0, 1, 30))
    diagnosis = SimpleNamespace(strengths=np.array([0, 2]), size=size, true=size * np.linspace(1, 0.5, 30))
    assert CLAIMS["coupling_adds_output"].judge({"diagnosis": diagnosis}).verdict == verdict


def test_an_output_that_is_nothing_but_labels_cannot_show_a_guarantee():
    both = {"paper search": outputs(0), "paper search, with credit": outputs(500, 0.03)}
    assert CLAIMS["guarantee_with_credit"].judge({"outputs": both, "sample_size": 271}).verdict == UNTESTABLE
