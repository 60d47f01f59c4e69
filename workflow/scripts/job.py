"""Prepares a job's process. Each script imports this before anything numerical.

A script has `settings`, which are its rule's; `read(name)` for a named input; and `save(result)` or `output`.
"""

import atexit
import gc
import json
import logging
import os
import sys
import traceback
from pathlib import Path
from types import SimpleNamespace

_snakemake = sys.modules["__main__"].snakemake
output = Path(_snakemake.output[0])
settings = SimpleNamespace(**_snakemake.params.get("settings", {}))

# Collecting garbage during imports and at exit would take a fifth of a short job's time.
gc.set_threshold(1_000_000)
atexit.register(gc.freeze)

# Jobs divide their own work among threads. A threaded BLAS would oversubscribe, and vary its rounding.
# The last of these is for Accelerate, on macOS.
for _limit in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[_limit] = "1"
os.environ["NUMBA_NUM_THREADS"] = str(_snakemake.threads)
sys.path.append(os.environ["CREDFLOW_LIBRARY"])

_log, _terminal = logging.FileHandler(_snakemake.log[0], "w", "utf-8"), logging.StreamHandler()
_log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
_terminal.setLevel(logging.WARNING)
logging.basicConfig(format="%(message)s", handlers=[_log, _terminal])
logging.captureWarnings(True)
log = logging.getLogger("credflow")
log.setLevel(logging.INFO)
log.info("Running %s on %s with %s", _snakemake.rule, list(_snakemake.input), vars(settings))


def _report_failure(kind, error, trace):
    from credflow.errors import InputError

    detail = str(error) if isinstance(error, InputError) else "".join(traceback.format_exception(error))
    log.error(detail)


sys.excepthook = _report_failure


def read(name):
    """Load the rule's input of this name. A list of files gives a list."""
    from credflow.papers.pipeline import cache

    def load(path):
        return json.loads(path.read_bytes()) if path.suffix == ".json" else cache.load(path)

    paths = _snakemake.input[name]
    return load(Path(paths)) if isinstance(paths, str) else [load(Path(path)) for path in paths]


def save(result):
    """Write the rule's first output, which is a file of the cache."""
    from credflow.papers.pipeline import cache

    cache.save(result, output)
