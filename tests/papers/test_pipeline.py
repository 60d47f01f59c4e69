"""Code hashes, plug-ins, cache files and the points of a sweep, without Snakemake."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from credflow import InputError
from credflow.papers.credibility.methods import METHODS
from credflow.papers.pipeline import cache, code_hash
from credflow.papers.pipeline.cache_paths import CachePaths, Stage
from credflow.papers.pipeline.experiments import Experiments
from credflow.papers.pipeline.sweep_points import sweep_points

DEFAULTS = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_text())


def fresh_hash(file):
    code_hash.code_hash.cache_clear()
    code_hash._content.cache_clear()
    return code_hash.code_hash(file)


@pytest.mark.parametrize(
    ("edited", "matters"),
    [
        ("helper.py", True),
        ("deeper.py", True),  # imported by the helper, inside a function
        ("tools/__init__.py", True),
        ("tools/votes.py", True),
        ("tools/shared.py", True),  # by a relative import
        ("plain/part.py", True),  # in a folder without __init__.py
        ("elsewhere/far.py", True),  # on PYTHONPATH
        ("unrelated.py", False),
    ],
)
def test_a_users_file_is_hashed_with_all_that_it_imports(tmp_path, monkeypatch, edited, matters):
    files = {
        "mine.py": "import numpy, helper, far\nfrom tools import votes\nfrom plain.part import value",
        "helper.py": "def late():\n    import deeper, mine",
        "tools/votes.py": "from . import shared",
    }
    for name, text in ({edited: ""} | files).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "elsewhere"))
    before = fresh_hash(tmp_path / "mine.py")
    with (tmp_path / edited).open("a") as file:
        file.write("\n# edited")
    assert (fresh_hash(tmp_path / "mine.py") != before) == matters


def test_a_syntax_error_is_named_with_its_line(tmp_path):
    (tmp_path / "mine.py").write_text("\ndef select(:")
    with pytest.raises(InputError, match=r"mine\.py, line 2"):
        fresh_hash(tmp_path / "mine.py")


def called(tmp_path, monkeypatch, code):
    monkeypatch.syspath_prepend(tmp_path / "restored afterwards")
    (tmp_path / "mine.py").write_text(code)
    return METHODS.call(METHODS.load(str(tmp_path / "mine.py")), task=1, searcher=2, draws=3, seed=4)


def test_a_method_keeps_its_own_defaults(tmp_path, monkeypatch):
    code = "def select(task, searcher, draws, seed, scale=1.0, min_votes=2): return scale, min_votes, seed"
    assert called(tmp_path, monkeypatch, code) == (1.0, 2, 4)


@pytest.mark.parametrize("code", ["", "def select(task, thresholds, draws, seed): ..."])
def test_a_method_with_another_signature_is_told_the_right_one(tmp_path, monkeypatch, code):
    with pytest.raises(InputError, match=r"must define the function select\(task, searcher, draws, seed\)"):
        called(tmp_path, monkeypatch, code)


@pytest.mark.parametrize("suffix", ["pickle", "parquet", "npz"])
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"", lambda data: data[::-1]])
def test_a_damaged_cache_file_is_never_read(tmp_path, suffix, damage):
    path, result = tmp_path / f"result.{suffix}", pd.DataFrame({"x": np.arange(100)})
    cache.save(result, path)
    assert cache.load(path)["x"].sum() == 4950
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        cache.load(path)
    assert not path.exists()


@pytest.mark.parametrize(
    ("run", "corpus", "advice"),
    [("other", "simulated", "--config run=other"), ("default", "book", "setting claims")],
)
def test_a_file_that_is_not_configured_gets_advice(run, corpus, advice):
    with pytest.raises(InputError, match=advice):
        Experiments(DEFAULTS).find(run, corpus)


def swept(kind, **values):
    """The points of a sweep of two stand-in stages."""
    experiments, paths, script = Experiments(DEFAULTS | {kind: values}), CachePaths([]), Path(__file__)
    paths.stages["credibility_verdicts"] = Stage("credibility", script, ["claims_source", "mira_labels"])
    paths.stages["flaws_verdicts"] = Stage("flaws", script, ["outer_folds", "gammas"])
    points = sweep_points(getattr(experiments, kind), experiments.settings, paths)
    return [(one.paper, shown) for one, shown in points]


def test_a_sweep_runs_each_paper_once_for_the_settings_that_affect_it():
    assert swept("sweep", mira_labels=[200, 20], outer_folds=[3, 4]) == [
        ("credibility", {"mira_labels": "200"}),
        ("flaws", {"outer_folds": "3"}),
        ("flaws", {"outer_folds": "4"}),
        ("credibility", {"mira_labels": "20"}),
    ]
    assert swept("sweep", claims=["book", "simulated"], scale=[0.1, 0.2]) == [
        ("credibility", {"claims": "book"}),
        ("credibility", {"claims": "simulated", "scale": "0.1"}),
        ("credibility", {"claims": "simulated", "scale": "0.2"}),
    ]
    assert swept("sweep", gammas=[[0.1], [0.2, 0.3]]) == [
        ("flaws", {"gammas": "0.1"}),
        ("flaws", {"gammas": "0.2 0.3"}),
    ]
    assert swept("sweep", comparison_folds=[2, 3]) == []


def test_sensitivity_changes_one_setting_at_a_time_and_skips_the_main_value():
    assert swept("sensitivity", mira_labels=[200, 20], outer_folds=[3, 4]) == [
        ("credibility", {"mira_labels": "20"}),
        ("flaws", {"outer_folds": "3"}),
        ("flaws", {"outer_folds": "4"}),
    ]


def test_a_sweep_refuses_two_corpora_of_one_name(tmp_path):
    for folder in ["a/own", "b/own"]:
        (tmp_path / folder).mkdir(parents=True)
    with pytest.raises(InputError, match="two corpora have the name own"):
        swept("sweep", claims=[str(tmp_path / "a/own"), str(tmp_path / "b/own")])
