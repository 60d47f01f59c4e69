"""Release 0.1.0, taken from this checkout's history, as a peer."""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
COMMIT = "720cfc2"


def unpack(folder, commit=COMMIT):
    """Put the release's files, or those of another commit, into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(
        ["git", "-C", PROJECT, "archive", commit], check=True, capture_output=True
    ).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def importing(source):
    """The environment of a process that imports credflow from the folder `source`."""
    path = os.pathsep.join(filter(None, [str(source), os.environ.get("PYTHONPATH")]))
    return os.environ | {"PYTHONPATH": path}


def evaluate(folder, expression, data=None, setup="pass"):
    """The value of `expression` in a process with the release, after the statements `setup`. Both may use `data`."""
    program = (
        "import pickle, sys, time, timeit, numpy, credflow; data = pickle.load(sys.stdin.buffer);"
        f"{setup}; pickle.dump({expression}, sys.stdout.buffer)"
    )
    environment = importing(unpack(folder) / "src")
    return pickle.loads(
        subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(data), env=environment)
    )


def cpu_seconds(calls, data=None, setup="pass"):
    """The best of three runs, in the release, of each function in the expression `calls`."""
    best = "min(timeit.repeat(call, timer=time.process_time, number=1, repeat=3))"
    with tempfile.TemporaryDirectory() as scratch:
        return evaluate(Path(scratch), f"[{best} for call in {calls}]", data, setup)


def true_items_returned(folder, runs):
    """For each (scores, truth, budget, seeds), the mean true items that the release's `certify` returns."""
    found = "t[credflow.certify(s, t.__getitem__, budget=b, seed=seed).selected].sum()"
    return evaluate(folder, f"[numpy.mean([{found} for seed in seeds]) for s, t, b, seeds in data]", runs)
