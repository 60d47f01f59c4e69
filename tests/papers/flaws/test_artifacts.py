"""The flaw paper's jobs, from a corpus to its files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from credflow.articles.schema import FEATURES
from credflow.papers.flaws.artifacts.summaries import PARTIAL_DUMP
from credflow.papers.verdicts import UNTESTABLE

FOLDER = Path("results/tiny/flaws")
PAPERS_OWN = [
    "table2_strategies_rbf",
    "table3_recall_per_flaw",
    "table4_strategies_linear",
    "table5_best_gamma",
    "training_sets",
    "kernel_grid",
    "learning_curve",
    FOLDER / "verdicts.csv",
]
CORPUS = """
import pandas as pd
from credflow.papers.flaws.corpora.corpus import Articles

def load(data_dir, scale, seed, tagged_per_flaw, untagged, threads):
    return Articles(pd.read_parquet("articles.parquet"), {"partial": True})
"""


def test_constant_features_still_give_every_artifact_with_its_notes(articles, build, undefined_columns):
    table = articles(400, orphan=15)
    table[FEATURES] = 1.0
    table.to_parquet("articles.parquet")
    Path("given.py").write_text(CORPUS)
    assert len(build(*PAPERS_OWN, articles="given.py", flaws="all", gammas=[0.1, 1], costs=[1, 100])) == 9
    assert not set().union(
        *(undefined_columns(csv) for csv in FOLDER.glob("*.csv") if "controls" not in csv.name)
    )
    assert not [log for log in Path("results").rglob("*.log") if "Warning" in log.read_text()]
    text = (FOLDER / "table3_recall_per_flaw.md").read_text()
    for note in (PARTIAL_DUMP, "Advert is skipped: 0 distinct", "5 / 25 / 15 in 3 folds"):
        assert note in text
    with pytest.raises(RuntimeError, match="advert has 0 distinct tagged"):
        build("table2_strategies_rbf", articles="given.py", flaws="advert", run="other")


def test_a_kernel_that_is_left_out_is_neither_fitted_nor_judged(build):
    tables = build(*PAPERS_OWN, kernels="linear", flaws="advert")
    assert not Path("results/cache/rbf_fits").exists()
    assert tables["table2_strategies_rbf"]["recall"].isna().all()
    assert tables["table4_strategies_linear"]["recall"].notna().all()
    row = tables["verdicts"].set_index("id").loc["rbf_beats_linear"]
    assert row["verdict"] == UNTESTABLE and "leaves out the RBF kernel" in row["why"]


def test_a_few_flaws_on_a_grid_of_ones_own(build):
    tables = build(
        *PAPERS_OWN, flaws=["advert", "Notability"], gammas=[0.1, 0.01], costs=["2^3", 100], scale=0.02
    )
    grid, table2, table3 = (
        tables[stem] for stem in ["kernel_grid", "table2_strategies_rbf", "table3_recall_per_flaw"]
    )
    assert len(grid) == 8 and set(grid["flaw"]) == {"advert", "notability"}
    assert np.exp2(grid["log2_gamma"].unique()) == pytest.approx([0.01, 0.1], rel=1e-5)
    assert table3.groupby("strategy")["recall"].mean().tolist() == pytest.approx(
        table2["recall"].tolist(), abs=1e-5
    )
    assert "| Strategy | Advert | Notab |" in (FOLDER / "table3_recall_per_flaw.md").read_text()
    assert "C = 100" in json.loads((FOLDER / "table2_strategies_rbf.json").read_text())["notes"][0]

    curve = tables["learning_curve"].query("tuned_by == 'recall' and flaw == 'advert'")
    assert curve["positives"].tolist() == [10, 20]
    balanced = table3.query("flaw == 'advert' and strategy > 1")["recall"].mean()
    by_set = tables["training_sets"].query("flaw == 'advert' and kernel == 'rbf'")["recall"]
    assert [curve["recall"].iloc[-1], by_set.mean()] == pytest.approx([balanced] * 2, abs=1e-5)


def test_every_rule_passes_both_controls(build):
    """A grid with cells inside and outside the published ranges, and enough flaws to share a best block."""
    flaws = ["advert", "notability", "orphan", "refimprove", "wikify"]
    grid = {"gammas": ["2^-7", "2^-1"], "costs": [1, "2^15"], "tuning_sets": ["U1.1", "U5.2"]}
    verdicts = build(FOLDER / "verdicts.csv", flaws=flaws, scale=0.06, control_draws=20, **grid)["verdicts"]
    controls = pd.read_csv(FOLDER / "verdicts.controls.csv")
    assert len(controls) == 2 * len(verdicts)
    assert controls["wrong"].max() <= 0.1
    # The worlds differ: each rule leans the way that was planted, unless its flaw is left out.
    leaning = controls.assign(lean=controls["holds"] - controls["fails"]).pivot(
        index="id", columns="planted"
    )["lean"]
    left_out = verdicts.loc[verdicts["why"] == "The setting flaws leaves it out.", "id"]
    assert set(leaning.index[leaning[True] <= leaning[False]]) == set(left_out) and len(left_out) == 5
