"""The columns and notes that several artifacts share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import balanced_f1, balanced_precision
from credflow.papers.flaws.experiment.design import KERNEL_STRATEGIES, KERNELS
from credflow.papers.flaws.experiment.evidence import Evidence, span
from credflow.papers.flaws.experiment.resampling import interval

GAMMA = "\u03b3"
NOT_RUN = "not run"
SIMULATED_RANKINGS = "On simulated articles, rankings reflect the generator."
PARTIAL_DUMP = "The corpus is part of a wiki, so in-link counts, and with them Orphan's results, mean little."
_METRICS = [name + end for name in ("recall", "flagged", "precision", "f1") for end in ("", "_low", "_high")]
_CHOSEN = {"recall": "chosen by recall", "f1": "chosen by balanced F1", "slides": "as in the slides' Table 5"}


def metrics(evidence: Evidence, kernel: str, flaws: Sequence[str]) -> pd.DataFrame:
    """Return a row per strategy, of its means over `flaws`. They are undefined if the kernel was not run."""
    strategies = KERNEL_STRATEGIES[kernel]
    table = pd.DataFrame(np.nan, index=pd.Index(strategies, name="strategy"), columns=[*_METRICS, "auc"])
    if kernel in evidence.kernels:
        recall, flagged = (evidence.draws(rate, kernel, flaws) for rate in ("recall", "flagged"))
        for strategy in strategies:
            rates = recall[strategy], flagged[strategy]
            draws = [*rates, balanced_precision(*rates), balanced_f1(*rates)]
            table.loc[strategy, _METRICS] = np.ravel([interval(rows.mean(axis=0)) for rows in draws])
        table["auc"] = np.mean([evidence.fits[kernel, flaw].auc for flaw in flaws], axis=0)
    return table.reset_index()


def as_text(values: pd.Series, form: str = ".2f") -> pd.Series:
    return values.map(lambda value: NOT_RUN if pd.isna(value) else format(value, form))


def power(log2: float) -> str:
    """Write a value of the grid, as a power of two if it is one."""
    if np.isnan(log2):
        return NOT_RUN
    return f"2^{round(log2)}" if abs(log2 - round(log2)) < 1e-6 else f"{2.0**log2:.4g}"


def run_notes(evidence: Evidence, about: Mapping[str, Any], *kernels: str) -> list[str]:
    """Say how the models of these kernels were tuned, what went wrong, and on which articles they were run."""
    flaws, folds = evidence.flaws, [evidence.splits.folds[flaw][0] for flaw in evidence.flaws]
    left_out = [kernel for kernel in kernels if kernel not in evidence.kernels]
    notes = [f"The setting kernels leaves out the {KERNELS[kernel]} kernel." for kernel in left_out]
    if fits := evidence.fits.get(("rbf", flaws[0])):
        cost = power(np.log2(fits.grids[0].costs[-1]))
        notes.append(f"The RBF kernel has C = {cost}, and each flaw's {GAMMA} is {_CHOSEN[fits.gamma_by]}.")
    if failed := sum(fits.without_negatives for fits in evidence.fits.values()):
        notes.append(f"{failed:,} training sets have no reliable negatives, and so flag every article.")
    notes.append(
        f"Each of {len(flaws)} flaws has {span(map(evidence.positives, flaws))} training positives, blocks of "
        f"{span(fold.blocks.shape[1] for fold in folds)} and {span(map(evidence.test_positives, flaws))} test "
        "positives. The slides have 10 flaws, with 1,000, 5,000 and 110."
    )
    notes += [f"{FLAWS[flaw]} is skipped: {reason}." for flaw, reason in evidence.skipped.items()]
    notes += [PARTIAL_DUMP] * (about["summary"]["partial"] and "orphan" in flaws)
    return notes + [SIMULATED_RANKINGS] * about["simulated"]
