"""What every benchmark shares. Import it first: the thread limits must precede NumPy."""

import argparse
import json
import os
import statistics
import time
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"


def parser(description):
    """Command-line options, starting with the folder that holds the real corpora."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--data-dir", type=Path, default=Path("data"), help="the workflow's data_dir")
    return options


def timed(work, repeats=1):
    """The result of `work()` and its best wall time in seconds."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return result, best


def finish(ratio, **details):
    """Print the closing JSON line."""
    print(json.dumps({"ratio": round(float(ratio), 3), **details}))


def geometric_mean(values):
    return round(statistics.geometric_mean(values), 3)
