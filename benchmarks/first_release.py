"""Release 0.1.0, taken from this checkout's history, as a peer."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
COMMIT = "720cfc2"


def unpack(folder):
    """Put the release's files into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(
        ["git", "-C", PROJECT, "archive", COMMIT], check=True, capture_output=True
    ).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def importing(source):
    """The environment of a process that imports credflow from the folder `source`."""
    path = os.pathsep.join(filter(None, [str(source), os.environ.get("PYTHONPATH")]))
    return os.environ | {"PYTHONPATH": path}


def evaluate(folder, expression, data):
    """The value of `expression` in a process with the release, in which `data`, `credflow` and `numpy` are named."""
    program = (
        "import pickle, sys, time, numpy, credflow; data = pickle.load(sys.stdin.buffer);"
        f"pickle.dump({expression}, sys.stdout.buffer)"
    )
    environment = importing(unpack(folder) / "src")
    return pickle.loads(
        subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(data), env=environment)
    )


def true_items_returned(folder, runs):
    """For each (scores, truth, budget, seeds), the mean true items that the release's `certify` returns."""
    found = "t[credflow.certify(s, t.__getitem__, budget=b, seed=seed).selected].sum()"
    return evaluate(folder, f"[numpy.mean([{found} for seed in seeds]) for s, t, b, seeds in data]", runs)
