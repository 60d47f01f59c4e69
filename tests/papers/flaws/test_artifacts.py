"""The flaw paper's tables and figures show the numbers that they are said to."""

import numpy as np
import pytest

from credflow.articles.schema import FEATURES
from credflow.errors import InputError
from credflow.papers.flaws.artifacts import (
    kernel_grid,
    learning_curve,
    table2_strategies_rbf,
    table3_recall_per_flaw,
    table4_strategies_linear,
    table5_best_gamma,
    training_sets,
)
from credflow.papers.flaws.artifacts.summaries import NOT_RUN, PARTIAL_DUMP, run_notes
from credflow.papers.flaws.claims.catalogue import CLAIMS
from credflow.papers.flaws.experiment.evidence import gather
from credflow.papers.verdicts import UNTESTABLE
from credflow.papers.writing.artifacts import write_artifact

TABLES = [table2_strategies_rbf, table3_recall_per_flaw, table4_strategies_linear, table5_best_gamma]
ABOUT = {"name": "made", "simulated": False, "summary": {"partial": True}}
SMALLER = [("advert", kernel, 10, recall, 0.2) for kernel in ("rbf", "linear") for recall in (0.4, 0.6)]


def write_all(evidence, folder):
    for artifact in [*TABLES, kernel_grid, training_sets, learning_curve]:
        table = artifact.numbers(evidence, []) if artifact is learning_curve else artifact.numbers(evidence)
        notes = artifact.NOTES + run_notes(evidence, ABOUT, "rbf", "linear")
        write_artifact(artifact, table, notes, [ABOUT], folder / f"{artifact.__name__.split('.')[-1]}.csv")


@pytest.fixture(scope="module")
def evidence(articles, split, experiment):
    splits = split(articles(2000, advert=250, orphan=250), positives=20)
    return experiment(splits, gammas=[2.0**-7, 0.1, 1], costs=[1, 2.0**15])


def test_constant_features_still_give_every_artifact(
    articles, split, experiment, tmp_path, undefined_columns
):
    splits = split(articles(400, orphan=15).assign(**dict.fromkeys(FEATURES, 1.0)))
    write_all(experiment(splits), tmp_path)
    assert [undefined_columns(csv) for csv in tmp_path.glob("*.csv")] == [set()] * 7
    text = (tmp_path / "table3_recall_per_flaw.md").read_text()
    for note in (
        PARTIAL_DUMP,
        "Advert is skipped: 0 distinct",
        "5 training positives, blocks of 25 and 15 test",
    ):
        assert note in text
    with pytest.raises(InputError, match="advert has 0 distinct tagged"):
        gather(splits, ["advert"])


@pytest.mark.parametrize(("kept", "missing"), [("linear", [2, 3, 5]), ("rbf", [4])])
def test_a_kernel_that_is_left_out_is_neither_shown_nor_judged(evidence, tmp_path, kept, missing):
    fits = [one for one in evidence.fits.values() if one.kernel == kept]
    evidence = gather(evidence.splits, evidence.flaws, fits)
    write_all(evidence, tmp_path)
    assert [
        int(path.name[5]) for path in sorted(tmp_path.glob("table*.md")) if NOT_RUN in path.read_text()
    ] == missing
    verdicts = {claim.id: claim.judge(evidence) for claim in CLAIMS}
    assert verdicts["rbf_beats_linear"].verdict == UNTESTABLE != verdicts["larger_sets_better"].verdict


def test_the_tables_agree_with_each_other_and_with_the_verdicts(evidence):
    table2, table3, table4, _ = (artifact.numbers(evidence) for artifact in TABLES)
    recalls, per_flaw = table2.set_index("strategy")["recall"], table3.groupby("strategy")["recall"]
    assert per_flaw.mean().tolist() == pytest.approx(recalls.tolist())
    found = {claim.id: claim.judge(evidence).estimate for claim in CLAIMS}
    assert found["strategy_3_beats_1"] == pytest.approx(recalls[3] - recalls[1])
    assert found["rbf_beats_linear"] == pytest.approx(recalls[[2, 3, 4]].mean() - table4["recall"].mean())
    assert found["flags_a_minority"] == pytest.approx(table2["flagged"][1:].mean())
    medians = per_flaw.median()
    assert found["strategies_2_and_4_beat_3"] == pytest.approx(medians[[2, 4]].min() - medians[3])


def test_the_tables_put_our_values_beside_the_slides(evidence):
    table2, table3, _, table5 = (artifact.numbers(evidence) for artifact in TABLES)
    assert table2_strategies_rbf.show(table2)[""]["Recall average"][0] == f"{table2['recall'][0]:.2f} (0.80)"
    ours = table3.set_index(["flaw", "strategy"])["recall"]["orphan", 3]
    shown = table3_recall_per_flaw.show(table3)[""].set_index("Strategy")["Orphan"]
    assert (shown["3 ours"], shown["3 slides"]) == (f"{ours:.2f}", "0.99")
    cells = kernel_grid.numbers(evidence).query("flaw == 'orphan' and log2_cost == 15")
    shown = table5_best_gamma.show(table5)["Orphan"]
    assert (shown[0], shown[2]) == ("2^-9", f"{cells['recall'].max():.2f}")


def test_the_grid_figure_plots_recall_with_gamma_upwards_and_marks_the_choices(evidence):
    table = kernel_grid.numbers(evidence)
    advert, orphan, _ = kernel_grid.draw(table).axes
    for axes, flaw in [(advert, "advert"), (orphan, "orphan")]:
        rows, (mesh, *marks) = table[table["flaw"] == flaw], axes.collections
        np.testing.assert_allclose(mesh.get_array(), rows["recall"].to_numpy().reshape(2, 3).T)
        marked = {mark.get_label(): mark.get_offsets().tolist() for mark in marks}
        assert marked["best by balanced F1"] == [[place + 0.5 for place in divmod(rows["f1"].argmax(), 3)]]
        assert marked["the slides' choice"] == ([[1.5, 0.5]] if flaw == "advert" else [])
        assert (axes.get_title().lower(), axes.get_ylim()) == (flaw, (0, 3))


def test_the_figure_of_the_sets_plots_each_kernels_recall_less_its_mean(evidence):
    figure = training_sets.draw(training_sets.numbers(evidence))
    for axes, kernel in zip(figure.axes[:2], ["rbf", "linear"], strict=True):
        recall = [
            evidence.fits[kernel, flaw].tagged.by_set[-3:].mean(axis=0).ravel() for flaw in evidence.flaws
        ]
        np.testing.assert_allclose(
            axes.collections[0].get_array(), [row - row.mean() for row in recall], atol=1e-9
        )
        assert axes.get_title().lower().startswith(kernel)


def test_the_learning_curve_plots_recall_in_its_band_and_the_share_flagged(evidence):
    table = learning_curve.numbers(evidence, SMALLER)
    axes = learning_curve.draw(table).axes[0]
    for place, kernel in enumerate(["rbf", "linear"]):
        fits, (recall, flagged) = evidence.fits[kernel, "advert"], axes.lines[2 * place : 2 * place + 2]
        np.testing.assert_allclose(recall.get_xydata(), [[10, 0.5], [20, fits.tagged.by_set[-3:].mean()]])
        np.testing.assert_allclose(flagged.get_xydata(), [[10, 0.2], [20, fits.untagged.by_set[-3:].mean()]])
        ends = table.query("flaw == 'advert' and kernel == @kernel")[["recall_low", "recall_high"]]
        band = axes.collections[place].get_paths()[0].vertices[:, 1]
        np.testing.assert_allclose(np.unique(band), np.unique(ends))
        assert recall.get_label().lower() == kernel
    np.testing.assert_allclose(axes.lines[-1].get_xydata(), [[1000, (0.9 + 0.95 + 0.9) / 3]])
