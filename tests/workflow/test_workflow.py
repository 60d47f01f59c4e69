import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

PROJECT = Path(__file__).parents[2]
TINY = Path(__file__).with_name("tiny.yaml")
FIGURES = [
    *(f"credibility/simulated/{stem}" for stem in ["monotonicity", "recall_vs_labels", "ratio_to_baseline"]),
    *(f"credibility/simulated/{stem}" for stem in ["calibration", "guarantee"]),
    *(f"flaws/{stem}" for stem in ["training_sets", "kernel_grid", "beyond_the_paper"]),
]
TABLES = [
    "replication",
    "credibility/simulated/table1",
    *(
        f"flaws/table{stem}"
        for stem in ["2_strategies_rbf", "3_recall_per_flaw", "4_strategies_linear", "5_best_gamma"]
    ),
]


def command(folder, *arguments, cores=2, snakefile=PROJECT / "Snakefile"):
    options = ["--snakefile", snakefile, "--directory", folder, "--configfile", TINY, "--cores", cores]
    return [sys.executable, "-m", "snakemake", *map(str, [*options, *arguments])]


def snakemake(folder, *arguments, fails=False, **options):
    run = subprocess.run(command(folder, *arguments, **options), capture_output=True, text=True, cwd=folder)
    assert bool(run.returncode) == fails, run.stderr
    return run.stdout + run.stderr


def planned(folder, *arguments):
    """The number of jobs of each rule that would run."""
    counts = re.findall(r"^(\w+) +(\d+)$", snakemake(folder, "--dry-run", *arguments), re.MULTILINE)
    return {rule: int(count) for rule, count in counts if rule != "total"}


def contents(folder, pattern="*.csv"):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob(pattern) if file.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    snakemake(folder)
    return folder


def test_every_artifact_is_written_and_says_simulated(finished):
    results = finished / "results/tiny"
    for stem in FIGURES + TABLES:
        numbers = pd.read_csv(results / f"{stem}.csv", keep_default_na=False, na_values=["nan", "NaN", "inf"])
        assert set(numbers["corpus"]) == {"simulated"} and numbers.notna().all(axis=None), stem
    for stem in FIGURES:
        assert (results / f"{stem}.png").read_bytes().startswith(b"\x89PNG")
        assert (results / f"{stem}.pdf").read_bytes().startswith(b"%PDF")
    for text in [(results / f"{stem}.{suffix}").read_text() for stem in TABLES for suffix in ("md", "tex")]:
        assert "SIMULATED" in text and not re.search(r"\bnan\b", text, re.IGNORECASE)
    record = json.loads((results / "record.json").read_text())
    assert record["settings"]["draws"] == 2 and "numba" in record["packages"]


def test_only_what_a_setting_affects_is_rerun(finished):
    assert planned(finished) == {}
    assert set(planned(finished, "--config", "mira_labels=50")) >= {"mira_baseline", "make_table1"}
    assert planned(finished, "flaws", "--config", "strengths=[1]", "draws=3") == {}
    assert planned(finished, "credibility", "--config", "outer_folds=4") == {}
    assert "gibbs_grid" not in planned(finished, "--config", "taus=[0.7]")


def test_a_target_builds_only_what_it_needs(tmp_path):
    methods = {"paper_search", "mira_baseline", "certified_method"}
    assert set(planned(tmp_path, "table1")) == {
        "read_claims",
        "gibbs_grid",
        *methods,
        "make_table1",
        "table1",
    }
    assert planned(tmp_path, "table2_strategies_rbf")["score_on_set"] == 40


def test_another_run_leaves_the_first_untouched(finished):
    before = contents(finished / "results/tiny", "*")
    snakemake(finished, "monotonicity", "--config", "seed=1", "run=other")
    assert contents(finished / "results/tiny", "*") == before
    (name, other), *_ = contents(finished / "results/other").items()
    assert other != before[name] and planned(finished) == {}


def test_a_killed_run_resumes_on_one_core_to_the_same_numbers(finished, tmp_path):
    targets = ["table1", "table2_strategies_rbf"]
    for sign in ["results/cache/grid/*/*.log", "results/cache/scores/*/*.log"]:
        run = subprocess.Popen(
            command(tmp_path, *targets, cores=1), stderr=subprocess.DEVNULL, start_new_session=True
        )
        while not any(tmp_path.glob(sign)) and run.poll() is None:
            time.sleep(0.02)
        assert "another run" in snakemake(tmp_path, "monotonicity", fails=True)
        os.killpg(run.pid, signal.SIGKILL)
        assert run.wait() == -signal.SIGKILL
    snakemake(tmp_path, *targets, cores=1)
    resumed = contents(tmp_path / "results/tiny")
    assert len(resumed) == 2 and resumed.items() <= contents(finished / "results/tiny").items()


def test_a_sweep_shares_unaffected_work(finished):
    sweep = ["sweep", "--config", "sweep={mira_labels: [200, 20], taus: [0.9]}"]
    jobs = planned(finished, *sweep)
    assert jobs["make_table1"] == 2 and jobs["make_table2_strategies_rbf"] == jobs["paper_search"] == 1
    assert not {"gibbs_grid", "score_on_set"} & set(jobs)
    snakemake(finished, *sweep)
    table = pd.read_csv(finished / "results/tiny/sweep.csv").query("metric == 'labels'")
    labels = table.pivot(index="series", columns="mira_labels", values="value")
    assert (labels[200] != labels[20]).to_dict() == {"MIRA": True, "certified": False, "paper search": False}


def test_the_report_opens_with_the_verdict(finished):
    snakemake(finished, "--report", finished / "report.html")
    front_page = re.search(r"var workflow_desc = (.*);", (finished / "report.html").read_text())[1]
    assert "The literal model returns everything" in front_page


def test_a_bad_setting_stops_before_any_job(tmp_path):
    output = snakemake(tmp_path, "--config", "taus=[1.5]", fails=True)
    assert output.strip().splitlines()[-1].startswith("config: taus: ") and "Traceback" not in output
    assert not (tmp_path / "results").exists()


def test_a_failed_job_names_the_cause_and_leaves_no_output(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/mentions.csv").write_text("user,statement\nann,a\nbob,b\n")
    (tmp_path / "own/labels.csv").write_text("statement,label\nz,1\n")
    assert "no statement in the mentions has a label" in snakemake(
        tmp_path, "table1", "--config", "claims=own", fails=True
    )
    assert not list((tmp_path / "results").rglob("trials.parquet")) and not contents(tmp_path / "results")


def test_use_as_a_module(tmp_path):
    (tmp_path / "Snakefile").write_text(
        f'module credflow:\n    snakefile: "{PROJECT / "Snakefile"}"\n    config: config\n    prefix: "papers"\n'
        "use rule * from credflow as credflow_*\n"
    )
    snakemake(tmp_path, "credflow_monotonicity", snakefile=tmp_path / "Snakefile")
    assert (tmp_path / "papers/results/tiny/credibility/simulated/monotonicity.png").exists()


def test_editing_the_package_reruns_only_what_reaches_the_file(finished, tmp_path, monkeypatch):
    shutil.copytree(
        PROJECT / "src/credflow", tmp_path / "credflow", ignore=shutil.ignore_patterns("__pycache__")
    )
    with (tmp_path / "credflow/kernels/gibbs.py").open("a") as kernel:
        kernel.write("# edited\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    jobs = planned(finished)
    assert "gibbs_grid" in jobs and not {"read_claims", "score_on_set"} & set(jobs)
