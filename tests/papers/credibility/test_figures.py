"""Each panel of each figure plots the numbers that its labels name."""

import numpy as np
import pandas as pd
import pytest

from credflow.papers.credibility.artifacts import (
    calibration,
    equal_labels,
    figure2,
    figure3,
    figure4,
    figure5,
    guarantee,
    monotonicity,
    ratio_to_baseline,
    recall_vs_labels,
    table1,
    table1_by_corpus,
)
from credflow.papers.credibility.corpora.simulate import simulate_forum
from credflow.papers.writing.artifacts import write_numbers

SEARCH, MIRA, WITH_VOTES = "paper search", "MIRA", "MIRA with votes"


@pytest.fixture(scope="module")
def experiments(run_experiment):
    corpora = {"first": simulate_forum(0.02, seed=1), "second": simulate_forum(0.02, seed=2)}
    return {
        name: run_experiment(corpus, draws=4, sample_size=60, budget=200) for name, corpus in corpora.items()
    }


@pytest.fixture
def csvs(experiments, tmp_path):
    """Write one artifact's CSV for each corpus, and return the paths."""

    def write(numbers):
        for name, experiment in experiments.items():
            write_numbers(numbers(experiment).assign(corpus=name), tmp_path / f"{name}.csv")
        return [tmp_path / f"{name}.csv" for name in experiments]

    return write


def plotted(axes, label):
    """Return the points of the line that has this label's colour in the legend, and the heights of its band."""
    (key,) = (line for line in axes.lines if line.get_label() == label)
    drawn = [line for line in axes.lines if len(line.get_xdata()) and line.get_label().startswith("_")]
    (place,) = (place for place, line in enumerate(drawn) if line.get_color() == key.get_color())
    return drawn[place].get_xydata(), axes.collections[place].get_paths()[0].vertices[:, 1]


def assert_plots(axes, label, expected):
    points, _ = plotted(axes, label)
    np.testing.assert_allclose(points, expected.dropna().reset_index(), atol=1e-5)


def by_tau(experiment, method, column):
    return experiment.trials.query("final and method == @method").groupby("tau")[column]


def ratio(experiment, baseline):
    theirs = by_tau(experiment, baseline, "size")
    return by_tau(experiment, SEARCH, "size").mean() / theirs.mean().where(theirs.median() >= 20)


def test_figure_2_plots_the_share_true_in_each_fifth(experiments, csvs):
    figure = figure2.draw(figure2.numbers(csvs(lambda one: monotonicity.numbers(one.measured.bins))))
    for axes, (name, experiment) in zip(figure.axes, experiments.items(), strict=True):
        assert axes.get_title() == name
        for feature in ("affect", "post length up to 0.8"):
            cells = experiment.measured.bins[feature, "percentile"]
            shares = cells.true.sum(axis=0) / cells.statements.sum(axis=0)
            assert_plots(axes, feature, pd.Series(shares, [10, 30, 50, 70, 90]))


def test_each_panel_of_the_supplements_figure_2_shows_the_feature_in_its_title(experiments):
    bins = experiments["first"].measured.bins
    figure = monotonicity.draw(monotonicity.numbers(bins).assign(corpus="first"))
    panels = {axes.get_title(): axes for axes in figure.axes}
    for (feature, scale), cells in bins.items():
        count, true = cells.statements.sum(axis=0), cells.true.sum(axis=0)
        points, _ = plotted(panels[f"{feature} ({scale})"], "first")
        assert points[:, 1] == pytest.approx(true[count >= 5] / count[count >= 5])


def test_figure_3_rises_from_nothing_to_the_final_recall(experiments, csvs):
    figure = figure3.draw(figure3.numbers(csvs(lambda one: recall_vs_labels.numbers(one.trials, 0.9))))
    for axes, experiment in zip(figure.axes, experiments.values(), strict=True):
        points, _ = plotted(axes, SEARCH)
        labels, recall = (by_tau(experiment, SEARCH, name) for name in ("label_share", "recall"))
        assert points[0].tolist() == [0, 0]
        assert points[-1] == pytest.approx([labels.max()[0.9], recall.mean()[0.9]], abs=1e-5)


@pytest.mark.parametrize(("votes", "baseline"), [("both", WITH_VOTES), ("neither", MIRA)])
def test_figure_4_divides_by_the_baseline_with_the_same_features(experiments, csvs, votes, baseline):
    figure = figure4.draw(figure4.numbers(csvs(lambda one: ratio_to_baseline.numbers(one.trials)), votes))
    for axes, (name, experiment) in zip(figure.axes, experiments.items(), strict=True):
        assert axes.get_title() == name
        assert_plots(axes, SEARCH, ratio(experiment, baseline))


def test_each_panel_of_the_supplements_figure_4_is_what_it_says(experiments):
    experiment = experiments["first"]
    figure = ratio_to_baseline.draw(ratio_to_baseline.numbers(experiment.trials))
    panels = {axes.get_title() or axes.get_ylabel(): axes for axes in figure.axes}
    for baseline in (MIRA, WITH_VOTES):
        assert_plots(panels[f"over {baseline}"], SEARCH, ratio(experiment, baseline))
    for method in (SEARCH, MIRA, WITH_VOTES):
        assert_plots(panels["statements returned"], method, by_tau(experiment, method, "size").mean())
        assert_plots(panels["true precision"], method, by_tau(experiment, method, "precision").mean())


def test_figure_5_plots_precision_between_its_percentiles(experiments, csvs):
    figure = figure5.draw(figure5.numbers(csvs(lambda one: calibration.numbers(one.trials))))
    for axes, experiment in zip(figure.axes, experiments.values(), strict=True):
        precision = by_tau(experiment, SEARCH, "precision")
        assert_plots(axes, SEARCH, precision.mean())
        ends = np.concatenate([precision.quantile(0.1), precision.quantile(0.9)])
        assert np.unique(plotted(axes, SEARCH)[1]) == pytest.approx(np.unique(ends.round(6)))


@pytest.mark.parametrize(("artifact", "x"), [(guarantee, "tau"), (equal_labels, "budget")])
def test_our_method_is_shown_without_and_with_credit(experiments, artifact, x):
    trials = experiments["first"].trials
    table = (
        guarantee.numbers(trials, 0.9) if artifact is guarantee else equal_labels.numbers(trials, 0.9, 0.9)
    )
    rows = np.reshape(artifact.draw(table).axes, (3, 2))
    assert [axes.get_title() for axes in rows[0]] == ["without credit for labels", "with credit for labels"]
    columns = {"statements returned": "size", "true precision": "precision", "draws below τ": "miss_rate"}
    for method, runs in table.set_index(x).sort_index().groupby("method"):
        for plain, credited in rows:
            assert_plots(credited, method, runs[f"credited_{columns[plain.get_ylabel()]}"])
            if (expected := runs[columns[plain.get_ylabel()]]).notna().any():
                assert_plots(plain, method, expected)


def test_table_1_has_the_published_row_and_one_for_each_corpus(experiments, csvs):
    table = table1_by_corpus.numbers(csvs(lambda one: table1.numbers(one.trials, [0.8, 0.9])))
    published, first, _ = table1_by_corpus.show(table).to_numpy().tolist()
    assert published == ["published", "91,700 / 84,200", "0.82 / 0.91", "21% / 24%"]
    sizes = by_tau(experiments["first"], SEARCH, "size").mean()
    assert first[:2] == ["first", f"{sizes[0.8]:,.0f} / {sizes[0.9]:,.0f}"]
