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
import yaml
from lxml import html

from credflow import InputError
from credflow.papers.article.page import PAGES, write_article
from credflow.papers.article.publish import publish
from credflow.papers.article.redraw import redraw
from credflow.papers.verdicts import FAILS, HOLDS
from credflow.papers.writing.artifacts import read_numbers, write_numbers

PROJECT = Path(__file__).parents[2]
TINY = Path(__file__).with_name("tiny.yaml")
FIGURES = [
    *(f"credibility/simulated/{stem}" for stem in ["monotonicity", "recall_vs_labels", "ratio_to_baseline"]),
    *(f"credibility/simulated/{stem}" for stem in ["calibration", "guarantee", "equal_labels"]),
    *(f"flaws/{stem}" for stem in ["training_sets", "kernel_grid", "learning_curve", "beyond_the_paper"]),
]
TABLES = [
    "replication",
    *(f"credibility/simulated/{stem}" for stem in ["table1", "monotone_weights", "coupling", "estimation"]),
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


def planned(folder, *arguments, **options):
    """The number of jobs of each rule that would run."""
    counts = re.findall(
        r"^(\w+) +(\d+)$", snakemake(folder, "--dry-run", *arguments, **options), re.MULTILINE
    )
    return {rule: int(count) for rule, count in counts if rule != "total"}


def contents(folder, pattern="*.csv"):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob(pattern) if file.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    snakemake(folder)
    return folder


# Only these may lack a value: the papers publish few, and an empty output has no precision or ratio.
MAY_BE_UNDEFINED = {
    "replication": "estimate|low|high",
    "monotonicity": ".*precision",
    "recall_vs_labels": "precision.*",
    "ratio_to_baseline": "published_ratio|ratio.*|precision.*",
    "calibration": ".*precision.*",
    "monotone_weights": "steps_falling_.*|exceptions",
    "estimation": ".*_error|bias",
    "guarantee": "precision.*",
    "equal_labels": "precision.*",
    "table1": "published_.*|size_extrapolated",
}


def test_every_artifact_is_written_and_says_simulated(finished, undefined_columns):
    results = finished / "results/tiny"
    for stem in FIGURES + TABLES:
        assert set(pd.read_csv(results / f"{stem}.csv")["corpus"]) == {"simulated"}, stem
        allowed = MAY_BE_UNDEFINED.get(Path(stem).name, "")
        assert [
            name for name in undefined_columns(results / f"{stem}.csv") if not re.fullmatch(allowed, name)
        ] == []
    for stem in FIGURES:
        assert (results / f"{stem}.png").read_bytes().startswith(b"\x89PNG")
        assert (results / f"{stem}.pdf").read_bytes().startswith(b"%PDF")
    for text in [(results / f"{stem}.{suffix}").read_text() for stem in TABLES for suffix in ("md", "tex")]:
        assert "SIMULATED" in text and not re.search(r"\b(nan|undefined)\b", text, re.IGNORECASE)
    record = json.loads((results / "record.json").read_text())
    assert record["settings"]["draws"] == 2 and "numba" in record["packages"]
    assert set(record["inputs"]) == {"claims: simulated", "articles"}
    assert pd.read_csv(results / "replication.csv")["note"].str.startswith("Simulated").all()


@pytest.mark.skipif(not (PROJECT / ".git").exists(), reason="not a git checkout")
def test_the_record_names_the_commit(finished):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=PROJECT, text=True).strip()
    assert json.loads((finished / "results/tiny/record.json").read_text())["commit"] == commit


def test_every_job_logs_what_it_did_and_is_benchmarked(finished):
    logs = list((finished / "results").rglob("*.log"))
    assert len(logs) > 30
    for log in logs:
        assert re.search("Wrote|Made|Recorded", log.read_text()), log
        assert pd.read_csv(log.with_suffix(".benchmark.tsv"), sep="\t")["s"].item() > 0
    assert any("'mira_labels': 200" in log.read_text() for log in logs if log.name == "mira_runs.log")


def test_an_artifact_is_redrawn_from_its_numbers_alone(finished, tmp_path):
    for stem, suffix in [("flaws/kernel_grid", "png"), ("credibility/simulated/table1", "tex")]:
        stored = finished / "results/tiny" / stem
        csv, _ = (Path(shutil.copy(f"{stored}.{kept}", tmp_path)) for kept in ("csv", "json"))
        redraw(csv)
        assert csv.with_suffix(f".{suffix}").read_bytes() == Path(f"{stored}.{suffix}").read_bytes()


def test_every_table_compiles_as_latex_and_fits_the_page(finished, compile_latex):
    tables = [file.read_text(encoding="utf-8") for file in (finished / "results/tiny").rglob("*.tex")]
    assert len(tables) >= len(TABLES) and "Overfull \\hbox" not in compile_latex(tables)


def page_of(run, name="article.html"):
    return html.parse(run / name).getroot()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_stands_alone(finished, name):
    page = page_of(finished / "results/tiny", name)
    assert "SIMULATED" in page.find(".//header").text_content()
    assert all(link.startswith(("#", "data:", *PAGES)) for _, _, link, _ in page.iterlinks())
    places = page.xpath("//@id")
    assert len(places) == len(set(places))
    assert {link[1:] for link in page.xpath("//@href") if link.startswith("#")} <= set(places)


def test_the_supplement_has_every_claim_and_artifact(finished):
    run = finished / "results/tiny"
    page = page_of(run, "supplement.html")
    for row in read_numbers(run / "replication.csv").itertuples():
        assert row.why in page.get_element_by_id(f"{row.paper}-{row.id}").text_content()
    assert len(page.findall(".//figure")) == len(
        [*run.glob("flaws/*.json"), *run.glob("credibility/**/*.json")]
    )
    assert "--config run=tiny scale=0.01" in page.find(".//pre").text


def test_a_published_run_is_redrawn_and_keeps_text_as_text(finished, tmp_path):
    publish(finished / "results/tiny", published := tmp_path / "published")
    assert not [
        name for name, content in contents(published, "*").items() if str(finished).encode() in content
    ]
    redraw(published)
    for name in PAGES:
        assert (published / name).read_text() == (finished / "results/tiny" / name).read_text()

    verdicts, markup = read_numbers(published / "replication.csv"), "<script>alert(1)</script>"
    write_numbers(verdicts.assign(why=markup), published / "replication.csv")
    write_article(published)
    page = page_of(published, "supplement.html")
    assert markup in page.text_content() and page.find(".//script") is None

    with pytest.raises(InputError, match="something other than a published run"):
        publish(published, finished / "results")


def test_a_sentence_is_shown_only_while_the_verdicts_support_it(finished, tmp_path):
    run = Path(shutil.copytree(finished / "results/tiny", tmp_path / "run"))
    table = read_numbers(run / "sensitivity.csv")
    claim, other_choice = table["id"] == "beats_baseline", table["choice"] != "main"

    def prose(main, otherwise):
        table.loc[claim, "verdict"] = main
        table.loc[claim & other_choice, "verdict"] = otherwise
        write_numbers(table, run / "sensitivity.csv")
        write_article(run)
        return " ".join(page_of(run).text_content().split())

    ahead = "The search is ahead at every threshold on simulated"
    assert f"{ahead}." in prose(HOLDS, HOLDS)
    assert f"{ahead} (this changes with mira_labels = 20" in prose(HOLDS, FAILS)
    assert ahead not in prose(FAILS, FAILS)


def test_only_what_a_setting_affects_is_rerun(finished):
    assert planned(finished) == {}
    jobs = planned(finished, "--config", "mira_labels=50")
    assert jobs["run_mira"] == jobs["table1_learning_process"] == 1
    assert not {"gibbs_grid", "run_method", "run_certified", "figure2_monotonicity", "fit_rbf"} & set(jobs)


def test_a_target_builds_only_what_it_needs(tmp_path):
    needed = {"read_claims", "gibbs_grid", "run_method", "run_mira", "run_certified"}
    assert planned(tmp_path, "table1") == dict.fromkeys([*needed, "table1_learning_process", "table1"], 1)


def test_a_file_of_another_run_gives_a_message(tmp_path):
    output = snakemake(tmp_path, "results/public/flaws/kernel_grid.png", fails=True)
    assert "add --config run=public" in output and "Traceback" not in output


def test_a_truncated_cache_file_is_left_by_a_dry_run_and_never_read(finished, tmp_path):
    shutil.copytree(finished / "results/cache/labelled", tmp_path / "results/cache/labelled")
    (corpus,) = tmp_path.glob("results/cache/labelled/*/labelled.pickle")
    corpus.write_bytes(corpus.read_bytes()[:1000])
    assert "read_claims" not in planned(tmp_path, "monotonicity") and corpus.exists()
    assert "was damaged" in snakemake(tmp_path, "monotonicity", fails=True)
    snakemake(tmp_path, "monotonicity")
    assert contents(tmp_path / "results/tiny").items() < contents(finished / "results/tiny").items()


def test_another_run_leaves_the_first_untouched(finished):
    before = contents(finished / "results/tiny", "*")
    snakemake(finished, "monotonicity", "--config", "seed=1", "run=other")
    assert contents(finished / "results/tiny", "*") == before
    ((name, other),) = contents(finished / "results/other").items()
    assert other != before[name] and planned(finished) == {}


def test_a_killed_run_resumes_on_one_core_to_the_same_numbers(finished, tmp_path):
    # One target a run. Snakemake picks the order of jobs, and an earlier run's log would not show that this one began.
    targets = {
        "table1": "results/cache/grid/*/*.log",
        "table2_strategies_rbf": "results/cache/rbf_fits/*/*.log",
    }
    for target, sign in targets.items():
        assert not any(tmp_path.glob(sign))
        run = subprocess.Popen(
            command(tmp_path, target, cores=1), stderr=subprocess.DEVNULL, start_new_session=True
        )
        while not any(tmp_path.glob(sign)) and run.poll() is None:
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGSTOP)  # or it might finish first
        assert "another run" in snakemake(tmp_path, "monotonicity", fails=True)
        os.killpg(run.pid, signal.SIGKILL)
        assert run.wait() == -signal.SIGKILL
    snakemake(tmp_path, *targets, cores=1)
    resumed = contents(tmp_path / "results/tiny")
    assert len(resumed) == 2 and resumed.items() <= contents(finished / "results/tiny").items()


def test_a_sweep_runs_and_plots_only_what_its_settings_affect(finished):
    sweep = ["sweep", "--config", "sweep={mira_labels: [200, 20]}"]
    assert planned(finished, *sweep) == {"table1_learning_process": 2, "sweep": 1}  # the rest is cached
    snakemake(finished, *sweep)
    table = pd.read_csv(finished / "results/tiny/sweep.csv")
    assert set(table["metric"]) == {
        "size",
        "precision",
        "labels",
        "miss_rate",
        "credited_size",
        "credited_miss_rate",
    }
    verdicts = pd.read_csv(finished / "results/tiny/sweep_verdicts.csv")
    choices = pd.read_csv(finished / "results/tiny/sensitivity.csv").query("choice == 'mira_labels'")
    assert verdicts.query("mira_labels == 20")["verdict"].tolist() == choices["verdict"].tolist() != []
    labels = table.query("metric == 'labels' and tau == 0.9").pivot(
        index="series", columns="mira_labels", values="value"
    )
    assert (labels[200] != labels[20]).to_dict() == {
        "MIRA": True,
        "MIRA with votes": True,
        "certified": False,
        "paper search": False,
    }


def test_the_report_opens_with_the_verdict(finished):
    snakemake(finished, "--report", finished / "report.html")
    front_page = re.search(r"var workflow_desc = (.*);", (finished / "report.html").read_text())[1]
    assert read_numbers(finished / "results/tiny/replication.csv")["claim"][0] in front_page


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
    assert not list((tmp_path / "results").rglob("*.pickle")) and not contents(tmp_path / "results")


def test_use_as_a_module(tmp_path):
    (tmp_path / "Snakefile").write_text(
        f'module credflow:\n    snakefile: "{PROJECT / "Snakefile"}"\n    config: config\n    prefix: "papers"\n'
        "use rule * from credflow as credflow_*\n"
    )
    assert "credflow_all" in planned(tmp_path, snakefile=tmp_path / "Snakefile")
    parent = 'rule mine:\n    output: touch("mine")\n' + (tmp_path / "Snakefile").read_text()
    (tmp_path / "Snakefile").write_text(parent)
    assert planned(tmp_path, snakefile=tmp_path / "Snakefile") == {"mine": 1}
    snakemake(tmp_path, "credflow_monotonicity", snakefile=tmp_path / "Snakefile")
    assert (tmp_path / "papers/results/tiny/credibility/simulated/monotonicity.png").exists()


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the package that Snakemake and its jobs import instead. It keeps Numba's cache."""
    shutil.copytree(PROJECT / "src/credflow", tmp_path / "src/credflow")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    return tmp_path / "src/credflow"


@pytest.mark.parametrize(
    ("file", "rerun", "kept"),
    [
        ("kernels/gibbs.py", {"gibbs_grid": 1}, {"read_claims", "fit_rbf"}),
        ("papers/credibility/methods/mira.py", {"run_mira": 2}, {"gibbs_grid", "figure2_monotonicity"}),
        ("papers/flaws/artifacts/kernel_grid.py", {"draw_kernel_grid": 1}, {"gibbs_grid", "fit_rbf"}),
        ("papers/flaws/corpora/data/moments.npz", {"read_articles": 1}, {"read_claims"}),
    ],
)
def test_editing_the_package_reruns_only_what_reaches_the_file(finished, package, file, rerun, kept):
    with (package / file).open("a") as edited:
        edited.write("# edited\n")
    jobs = planned(finished)
    assert rerun.items() <= jobs.items() and not kept & set(jobs)


def test_the_examples_of_the_page_on_extending(package, tmp_path):
    page = (PROJECT / "docs/extending.md").read_text()
    for name, code in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    (tmp_path / "helper.py").write_text("")
    with (tmp_path / "most_votes.py").open("a") as method:
        method.write("import helper\n")
    methods = re.search(r"'(methods=.*)'", page)[1]
    run = ["table1", "calibration", "beyond_the_paper", "--config", methods, "claims=quiz.py"]
    run.append("learners=[two_stage, logistic.py]")
    snakemake(tmp_path, *run)

    quiz = tmp_path / "results/tiny/credibility/quiz"
    assert "most votes" in set(pd.read_csv(quiz / "calibration.csv")["method"])
    assert re.search("SIMULATED.*most votes", (quiz / "table1.md").read_text(), re.DOTALL)
    assert "logistic" in (tmp_path / "results/tiny/flaws/beyond_the_paper.csv").read_text()

    # A user's files are rerun for what they import, and for nothing else of the package.
    with (package / "papers/flaws/artifacts/kernel_grid.py").open("a") as edited:
        edited.write("# edited\n")
    assert planned(tmp_path, *run) == {}
    (tmp_path / "helper.py").write_text("# edited")
    jobs = planned(tmp_path, *run)
    assert jobs["run_method"] == jobs["table1_learning_process"] == 1 and "gibbs_grid" not in jobs


def test_an_interpreter_and_a_folder_with_a_space_in_their_paths(tmp_path):
    folder = tmp_path / "My Projects"
    folder.mkdir()
    (folder / "venv").symlink_to(sys.prefix)
    python = folder / "venv" / Path(sys.executable).relative_to(sys.prefix)
    subprocess.run([python, *command(folder, "monotonicity")[1:]], capture_output=True, check=True)
    assert (folder / "results/tiny/credibility/simulated/monotonicity.png").exists()


def test_the_slurm_profile_names_real_rules(tmp_path):
    groups = yaml.safe_load((PROJECT / "profiles/slurm/config.yaml").read_text())["groups"]
    assert set(groups) <= set(planned(tmp_path))
