from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from credflow import InputError
from credflow.papers import cache
from credflow.papers.config import PAPERS, Settings
from credflow.papers.jobs import result_rule
from credflow.papers.output import read_numbers
from credflow.papers.sweep import panel_rows, write_sweep
from credflow.papers.verdicts import claims_in, parameters_of

PROJECT = Path(__file__).parents[2]
METHODS = ["paper_search", "mira"]


def new_jobs(before, after):
    """The rules of the cached jobs that `after` does not share with `before`."""
    return sorted(job.rule.name for path, job in after.jobs.items() if path not in before.jobs)


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"mira_labels": 50}, ["run_method"]),
        ({"taus": [0.7]}, ["run_method"] * 3),
        ({"taus": [0.8, 0.82, 0.85]}, []),  # the same thresholds in all
        ({"strengths": [1]}, ["diagnose_model", "gibbs_grid", "run_method"]),
        ({"data_dir": "elsewhere", "untagged": 7}, []),  # simulated corpora read neither
        ({"tuning_sets": ["U1.1", "U2.0"]}, ["fit_rbf"] * 2),
        ({"gammas": [0.1]}, ["fit_learning_curve", *["fit_rbf"] * 2]),
        ({"kernels": "rbf"}, ["fit_learning_curve", "fit_linear"]),
        ({"flaws": "advert"}, [*["compare_learners"] * 3, "fit_learning_curve", "fit_linear"]),
        ({"comparison_repeats": 3}, ["compare_learners"] * 3),
    ],
)
def test_a_setting_changes_only_the_jobs_that_read_it(plan, changes, rules):
    assert new_jobs(plan(), plan(**changes)) == rules


def test_a_job_knows_which_settings_affect_it(plan):
    assert plan().stage("labelled")[0].affected_by == {"claims", "scale", "seed"}
    assert plan(claims="book").stage("labelled")[0].affected_by == {"claims", "data_dir"}
    (table2,) = plan().targets["table2_strategies_rbf"]
    assert {
        "full_grid",
        "tuning_sets",
        "outer_folds",
    } <= table2.affected_by and "draws" not in table2.affected_by


def test_every_setting_affects_some_job(plan):
    plans = [plan(), plan(articles="dang-ignat")]
    read = {name for one in plans for job in one.jobs.values() for name in job.affected_by}
    assert set(Settings.model_fields) - read == {"run", "sweep"}


def test_rules_have_names_and_paths_of_their_own_and_the_slurm_profile_names_real_ones(plan):
    rules = list(plan().rules())
    assert len({rule.name for rule in rules}) == len({rule.path for rule in rules}) == len(rules)
    groups = yaml.safe_load((PROJECT / "profiles/slurm/config.yaml").read_text())["groups"]
    assert set(groups) <= {rule.name for rule in rules}


def test_each_claim_is_distinct_and_gets_what_it_measures(plan):
    for paper, job in zip(PAPERS, plan().targets["verdicts"], strict=True):
        claims, step = claims_in(module.name for module in paper.claim_modules), job.steps["measured"]
        assert len({claim.claim for claim in claims}) == len(claims) > 10
        functions = [function for claim in claims for function in (claim.measure, claim.control) if function]
        assert {name for one in functions for name in parameters_of(one)} == {
            *step["inputs"],
            *step["values"],
        }


@pytest.mark.parametrize(
    ("run", "corpus", "advice"),
    [("other", "simulated", "--config run=other"), ("tiny", "book", "setting claims")],
)
def test_a_file_that_is_not_configured_gets_advice(plan, run, corpus, advice):
    with pytest.raises(InputError, match=advice):
        plan().job(result_rule(PAPERS[0], "table1"), {"run": run, "corpus": corpus})


def test_a_users_files_change_the_version_of_every_later_job(plan):
    Path("own").mkdir()
    versions = set()
    for text in ["a", "bb"]:
        Path("own/mentions.csv").write_text(text)
        versions.add(plan(claims="own").targets["table1"][0].version)
    assert len(versions) == 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def select(task, sede): ...", "asks for sede, which is neither"),
        ("def select(:", "line 1"),
        ("", "no function"),
    ],
)
def test_a_faulty_method_is_named_before_any_job(plan, code, message):
    Path("mine.py").write_text(code)
    with pytest.raises(InputError, match=message):
        plan(methods=[*METHODS, "mine.py"])


@pytest.mark.parametrize("suffix", ["pickle", "parquet", "npz"])
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: b"", lambda data: data[::-1]])
def test_a_damaged_cache_file_is_never_read_and_is_asked_for_again(tmp_path, suffix, damage):
    path, result = tmp_path / f"result.{suffix}", pd.DataFrame({"x": np.arange(100)})
    assert not cache.remove_if_damaged(path)  # a cache that was deleted on purpose is not rebuilt
    cache.save(result, path)
    assert not cache.remove_if_damaged(path) and cache.load(path)["x"].sum() == 4950
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        cache.load(path)
    assert cache.remove_if_damaged(path)


def swept(plan, **sweep):
    return [(point["paper"], point["settings"]) for point in plan(sweep=sweep).sweep().values()]


def test_a_sweep_plans_each_table_once_for_the_settings_that_affect_it(plan):
    assert swept(plan, mira_labels=[10, 20], outer_folds=[3, 4]) == [
        ("credibility", {"mira_labels": "10"}),
        *[("flaws", {"outer_folds": "3"})] * 2,  # Tables 2 and 4
        *[("flaws", {"outer_folds": "4"})] * 2,
        ("credibility", {"mira_labels": "20"}),
    ]
    assert (
        swept(plan, claims=["book", "simulated"], scale=[0.1, 0.2]).count(("credibility", {"claims": "book"}))
        == 1
    )
    assert len(swept(plan, seed=[4])) == 3
    assert swept(plan, gammas=[[0.1], [0.2, 0.3]]) == [
        ("flaws", {"gammas": "0.1"}),
        ("flaws", {"gammas": "0.2 0.3"}),
    ]
    with pytest.raises(InputError, match="depends on comparison_folds"):
        swept(plan, comparison_folds=[2, 3])


def test_a_sweep_refuses_two_corpora_of_one_name(plan):
    for folder in ["a/own", "b/own"]:
        Path(folder).mkdir(parents=True)
    with pytest.raises(InputError, match="two corpora have the name own"):
        swept(plan, claims=["a/own", "b/own"])


def test_no_point_of_a_sweep_mixes_corpora(plan, build):
    Path("other.py").write_text(
        "from credflow.papers.credibility.corpora import simulate\ndef load(): return simulate.load(0.002, 1)"
    )
    sweep = {"claims": ["simulated", "other.py"], "mira_labels": [10, 20]}
    points = plan(sweep=sweep, methods=METHODS, scale=0.002, grid_points=16).sweep()
    build(list(points))
    write_sweep(list(points.values()), [job.outputs[0] for job in points], Path("sweep.csv"))
    rows = list(panel_rows(read_numbers("sweep.csv")))
    assert [setting for setting, _, _ in rows] == ["claims", "mira_labels", "mira_labels"]
    for setting, _, table in rows:
        assert set(table.groupby(setting)["corpus"].nunique()) == {1} and set(table["tau"]) == {0.9}
