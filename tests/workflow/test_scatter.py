import re
import runpy
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
split_dump = runpy.run_path(str(Path(__file__).with_name("split_dump.py")))
SIZES = {"tagged_per_flaw": 12, "untagged": 100}


def read(folder, *options, **settings):
    """The jobs of each rule that reading the articles takes, under the overlay for a whole wiki."""
    settings = [
        f"{name}={value}" for name, value in ({"articles": folder / "dumps"} | SIZES | settings).items()
    ]
    arguments = [
        "--snakefile",
        PROJECT / "Snakefile",
        "--directory",
        folder,
        "flaws",
        "--until",
        "read_articles",
    ]
    arguments += [
        "--cores",
        1,
        *options,
        "--configfile",
        PROJECT / "config/wikipedia.yaml",
        "--config",
        *settings,
    ]
    run = subprocess.run(
        [sys.executable, "-m", "snakemake", *map(str, arguments)], capture_output=True, text=True
    )
    assert not run.returncode, run.stderr
    counts = re.findall(r"^(\w+) +(\d+)$", run.stdout + run.stderr, re.MULTILINE)
    return {rule: int(count) for rule, count in counts if rule != "total"}


def test_a_job_for_each_file_gives_the_table_of_a_single_job(tmp_path):
    split_dump["write"](tmp_path / "dumps")
    rest = {"plan_rescans": 1, "rescan_dump": 4, "read_articles": 1}
    assert read(tmp_path) == {"scan_dump": 4} | rest
    table = split_dump["check"](tmp_path / "dumps", tmp_path, **SIZES)
    assert table["untagged"].sum() == 100 and table["orphan"].sum() >= 12 and table["in_links"].max() > 5

    assert read(tmp_path, "--dry-run", seed=1) == rest
    # A changed file is scanned again, and so are the folder's files that are no dumps.
    (tmp_path / "dumps" / "wiki3.xml").write_text("<mediawiki/>")
    assert read(tmp_path, "--dry-run") == {"scan_dump": 2} | rest
