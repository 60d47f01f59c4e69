"""The columns and notes that several artifacts share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import balanced_f1, balanced_precision
from credflow.papers.flaws.experiment.design import KERNEL_STRATEGIES, KERNELS, OWN_GAMMA_SET, TRAINING_SETS
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.resampling import interval

GAMMA = "\u03b3"
NOT_RUN = "not run"
SIMULATED_RANKINGS = "On simulated articles, rankings reflect the generator."
PARTIAL_DUMP = "The corpus is part of a wiki, so in-link counts, and with them Orphan's results, mean little."
_METRICS = [name + end for name in ("recall", "flagged", "precision", "f1") for end in ("", "_low", "_high")]
_CHOSEN = {
    "recall": "chosen by recall",
    "f1": "chosen by balanced F1",
    "slides": "that of the slides' Table 5",
}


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


def sizes(evidence: Evidence) -> pd.DataFrame:
    """Return the numbers of articles used for each flaw. Test articles are counted over all of its folds."""
    return pd.DataFrame(
        {
            "flaw": flaw,
            "folds": len(folds),
            "training_positives": evidence.positives(flaw),
            "block_size": folds[0].blocks.shape[1],
            "test_positives": evidence.test_positives(flaw),
            "test_untagged": sum(len(fold.test.untagged) for fold in folds),
        }
        for flaw, folds in evidence.splits.folds.items()
        if flaw in evidence.flaws
    )


def as_text(values: pd.Series, form: str = ".2f") -> pd.Series:
    return values.map(lambda value: NOT_RUN if pd.isna(value) else format(value, form))


def power(log2: float) -> str:
    """Write a value of the grid, as a power of two if it is one."""
    if np.isnan(log2):
        return NOT_RUN
    return f"2^{round(log2)}" if abs(log2 - round(log2)) < 1e-6 else f"{2.0**log2:.4g}"


def _sizes_note(table: pd.DataFrame) -> str:
    text = pd.Series(
        f"{row['training_positives']:,} / {row['block_size']:,} / {row['test_positives']:,}"
        + (f" in {row['folds']} folds" if row["folds"] > 1 else "")
        for row in table.to_dict("records")
    )
    listed = (
        f"{text[0]} for each flaw"
        if text.nunique() == 1
        else "; ".join(table["flaw"].map(FLAWS) + " " + text)
    )
    return (
        f"Training positives / articles per block / test positives (the paper has 1,000 / 5,000 / 110): {listed}. "
        f"There are {table['test_untagged'][0]:,} untagged test articles."
    )


def _tuning_note(evidence: Evidence) -> str:
    fits = evidence.fits["rbf", evidence.flaws[0]]
    grid = fits.grids[0]
    least, greatest, cost = map(power, np.log2([grid.gammas[0], grid.gammas[-1], grid.costs[-1]]))
    sets = "all 40 sets" if len(grid.sets) == len(TRAINING_SETS) else " and ".join(grid.sets)
    others = [one for one in KERNEL_STRATEGIES["rbf"] if one not in grid.strategies]
    return (
        f"The RBF kernel has C = {cost}, and each flaw's {GAMMA} is {_CHOSEN[fits.gamma_by]}. The grid runs from "
        f"{least} to {greatest}, and is scored on validation articles with strategies "
        f"{', '.join(map(str, grid.strategies))} on {sets}."
    ) + "".join(f" Strategy {one} has a grid of its own, on {OWN_GAMMA_SET}." for one in others)


def run_notes(evidence: Evidence, about: Mapping[str, Any], *kernels: str) -> list[str]:
    """Say how the models of these kernels were tuned, what went wrong, and on which articles they were run."""
    notes = [
        f"The setting kernels leaves out the {KERNELS[one]} kernel."
        for one in kernels
        if one not in evidence.kernels
    ]
    if "rbf" in evidence.kernels:
        notes.append(_tuning_note(evidence))
    incidents = sum((fits.incidents for fits in evidence.fits.values()), Counter[str]())
    notes += [f"{count:,} fits {cause}." for cause, count in sorted(incidents.items())]
    notes.append(_sizes_note(sizes(evidence)))
    if len(evidence.flaws) < len(FLAWS):
        notes.append(
            f"This run covers {', '.join(map(FLAWS.__getitem__, evidence.flaws))}; the slides cover ten flaws."
        )
    notes += [f"{FLAWS[flaw]} is skipped: {reason}." for flaw, reason in evidence.skipped.items()]
    if about["summary"]["partial"] and "orphan" in evidence.flaws:
        notes.append(PARTIAL_DUMP)
    return [*notes, SIMULATED_RANKINGS] if about["simulated"] else notes
