"""Prepares a job's process. Each script imports this before anything numerical."""

import atexit
import gc
import logging
import os
import sys
import traceback
from pathlib import Path

_snakemake = sys.modules["__main__"].snakemake
output = Path(_snakemake.output[0])

# Collecting garbage during imports and at exit would take a fifth of a short job's time.
gc.set_threshold(1_000_000)
atexit.register(gc.freeze)

# Jobs divide their own work among threads. A threaded BLAS would oversubscribe, and vary its rounding.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ["NUMBA_NUM_THREADS"] = str(_snakemake.threads)
sys.path.append(os.environ["CREDFLOW_LIBRARY"])

_log, _terminal = logging.FileHandler(_snakemake.log[0], "w", "utf-8"), logging.StreamHandler()
_log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
_terminal.setLevel(logging.WARNING)
logging.basicConfig(format="%(message)s", handlers=[_log, _terminal])
logging.getLogger("credflow").setLevel(logging.INFO)
logging.captureWarnings(True)


def _report_failure(kind, error, trace):
    from credflow import InputError

    detail = str(error) if isinstance(error, InputError) else "".join(traceback.format_exception(error))
    logging.getLogger("credflow").error(detail)


sys.excepthook = _report_failure
