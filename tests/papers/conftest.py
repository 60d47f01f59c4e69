import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Claim, exactly

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Runs the tiny workflow in an empty working folder, with some settings changed.

    It returns every CSV under results/tiny by its stem. A failure raises RuntimeError with Snakemake's output.
    """
    monkeypatch.chdir(tmp_path)
    tiny = yaml.safe_load((PROJECT / "tests/workflow/tiny.yaml").read_text())

    def build(*targets, **changes):
        Path("overlay.yaml").write_text(yaml.safe_dump(tiny | changes))
        options = ["--snakefile", PROJECT / "Snakefile", "--cores", "1", "--configfile", "overlay.yaml"]
        run = subprocess.run(
            [sys.executable, "-m", "snakemake", *targets, *options], capture_output=True, text=True
        )
        if run.returncode:
            raise RuntimeError(run.stderr)
        return {
            path.stem: pd.read_csv(path, na_values="undefined", dtype={"planted": str})
            for path in Path("results/tiny").rglob("*.csv")
        }

    return build


def _never(verdict):
    return lambda decide, claim, estimate: (
        INCONCLUSIVE if (found := decide(claim, estimate)) == verdict else found
    )


MUTATIONS = {
    "always inconclusive": lambda decide, claim, estimate: INCONCLUSIVE,
    "never holds": _never(HOLDS),
    "never fails": _never(FAILS),
    "ignores the interval": lambda decide, claim, estimate: decide(claim, exactly(estimate.value)),
}


@pytest.fixture(params=MUTATIONS)
def mutated_rules(request, monkeypatch):
    """Breaks how every claim is decided, in one way per run of the test. It returns the name of that way."""
    mutation, decide = MUTATIONS[request.param], Claim.decide
    monkeypatch.setattr(Claim, "decide", lambda claim, estimate: mutation(decide, claim, estimate))
    return request.param
