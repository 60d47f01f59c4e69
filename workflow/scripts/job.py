"""Prepares a job's process. Each script imports this before anything numerical."""

import logging
import os
import sys
import traceback
from pathlib import Path

_snakemake = sys.modules["__main__"].snakemake
_log = Path(_snakemake.log[0])

settings = dict(getattr(_snakemake.params, "settings", {}))

# Jobs divide their own work among threads. A threaded BLAS would oversubscribe, and vary its rounding.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ["NUMBA_NUM_THREADS"] = str(_snakemake.threads)
sys.path.append(os.environ["CREDFLOW_LIBRARY"])

logging.basicConfig(level=logging.WARNING, handlers=[logging.FileHandler(_log, "w"), logging.StreamHandler()])
logging.captureWarnings(True)


def _report_failure(kind, error, trace):
    from credflow import InputError

    detail = str(error) if isinstance(error, InputError) else "".join(traceback.format_exception(error))
    logging.getLogger("credflow").error(detail)


sys.excepthook = _report_failure
