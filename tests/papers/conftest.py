from pathlib import Path

import pandas as pd
import pytest
import yaml

from credflow.papers.plan import Plan
from credflow.papers.steps import run_steps

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """Makes plans of the tiny run with some settings changed, in an empty working folder."""
    monkeypatch.chdir(tmp_path)
    defaults, tiny = (
        yaml.safe_load((PROJECT / name).read_text()) for name in ("config.yaml", "tests/workflow/tiny.yaml")
    )
    return lambda **changes: Plan(defaults | tiny | changes)


@pytest.fixture
def build():
    """Runs jobs, and those before them, in this process. Returns each one's CSV by its stem."""

    def build(jobs):
        for job in (job for wanted in jobs for job in wanted.lineage.values()):
            output = Path(job.outputs[0])
            if not output.exists():
                output.parent.mkdir(parents=True, exist_ok=True)
                run_steps(job.steps, job.inputs, output)
        paths = [Path(job.outputs[0]) for job in jobs]
        return {
            path.stem: pd.read_csv(path, na_values="undefined") for path in paths if path.suffix == ".csv"
        }

    return build
