import re
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

PROJECT = Path(__file__).parents[1]


def test_planning_a_run_loads_nothing_heavy():
    script = (
        "import sys, yaml; from credflow.papers.pipeline import experiments, sweep_points;"
        "experiments.Experiments(yaml.safe_load(open('config.yaml')));"
        "print({'numpy', 'pandas', 'numba', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=PROJECT).strip() == "set()"


def test_the_conda_environment_has_every_dependency_of_the_jobs():
    *conda, pip = yaml.safe_load((PROJECT / "workflow/envs/credflow.yaml").read_text())["dependencies"]
    wanted = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    present = {package.replace("-base", "") for package in [*conda, *pip["pip"]]}
    assert {re.match(r"\w+", package)[0] for package in set(wanted) - present} <= {
        "grimp",
        "snakemake",
        "typer",
        "flask",
        "werkzeug",
    }
