"""What several artifacts compute or say."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.experiment.design import (
    KERNELS,
    ONE_OF_EACH_SIZE,
    OWN_GAMMA_SET,
    TRAINING_SETS,
    Model,
    model,
)
from credflow.papers.flaws.experiment.evidence import METRICS, Evidence
from credflow.papers.flaws.experiment.resampling import with_intervals
from credflow.papers.flaws.experiment.splits import Splits

GAMMA = "\u03b3"
NOT_RUN = "not run"
BY_F1 = "by_f1_"  # starts the columns of a model whose gamma was chosen by F1
METRICS_NOTE = (
    "Flagged is the share of held-out untagged articles flagged; precision and F1 assume a balanced prior, at which "
    "flagging everything has F1 = 0.67. Square brackets are 95% intervals over test articles and training data."
)
SIMULATED_RANKINGS = "On simulated articles, the ranking of kernels and strategies reflects the generator."
PARTIAL_DUMP = "The corpus is part of a wiki, so in-link counts, and with them Orphan's results, mean little."


def metrics_of(
    evidence: Evidence, kernel: str, strategy: int, flaws: Sequence[str] | None = None
) -> dict[str, float]:
    """Every metric with its interval, and for RBF again with gamma chosen by F1. Undefined if it was not run."""

    def columns(one: Model, prefix: str) -> dict[str, float]:
        run = kernel in evidence.kernels
        draws = {name: evidence.draws(name, [one], flaws) if run else np.full(2, np.nan) for name in METRICS}
        return {prefix + name: value for name, value in with_intervals(draws).items()}

    by_f1 = columns(model(kernel, strategy, "f1"), BY_F1) if kernel == "rbf" else {}
    return columns(model(kernel, strategy), "") | by_f1


def sizes(splits: Splits, flaws: Sequence[str]) -> pd.DataFrame:
    """The numbers of articles used for each flaw. Validation and test counts are over all its folds."""
    return pd.DataFrame(
        {
            "flaw": flaw,
            "folds": len(folds),
            "training_positives": len(folds[0].positives),
            "block_size": folds[0].blocks.shape[1],
            "validation_positives": sum(len(fold.validation.tagged) for fold in folds),
            "test_positives": sum(len(fold.test.tagged) for fold in folds),
            "test_untagged": sum(len(fold.test.untagged) for fold in folds),
        }
        for flaw, folds in splits.folds.items()
        if flaw in flaws
    )


def as_text(values: pd.Series, form: str = ".2f") -> pd.Series:
    return values.map(lambda value: NOT_RUN if pd.isna(value) else format(value, form))


def bracketed(table: pd.DataFrame, metric: str) -> pd.Series:
    value, low, high = (as_text(table[metric + end]) for end in ("", "_low", "_high"))
    return (value + " [" + low + ", " + high + "]").mask(table[metric].isna(), NOT_RUN)


def beside(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    return ours + " (" + theirs + ")"


def power(log2: float) -> str:
    """A value of the grid, as a power of two if it is one."""
    if np.isnan(log2):
        return NOT_RUN
    return f"2^{round(log2)}" if abs(log2 - round(log2)) < 1e-6 else f"{2.0**log2:.4g}"


def _sizes_note(sizes: pd.DataFrame) -> str:
    """The sizes used, once if every flaw has the same."""
    text = pd.Series(
        f"{row['training_positives']:,} / {row['block_size']:,} / {row['test_positives']:,}"
        + (f" in {row['folds']} folds" if row["folds"] > 1 else "")
        for row in sizes.to_dict("records")
    )
    listed = (
        f"{text[0]} for each flaw"
        if text.nunique() == 1
        else "; ".join(sizes["flaw"].map(FLAWS) + " " + text)
    )
    return (
        f"Training positives / articles per block / test positives (the paper has 1,000 / 5,000 / 110): {listed}. "
        f"Untagged test articles: {sizes['test_untagged'][0]:,}."
    )


def describe_corpus(splits: Splits, flaws: Sequence[str], simulated: bool, partial_wiki: bool) -> list[str]:
    """The sizes used, and what qualifies every result."""
    notes = [_sizes_note(sizes(splits, flaws))]
    if len(flaws) < len(FLAWS):
        chosen = ", ".join(FLAWS[flaw] for flaw in flaws)
        notes.append(f"This run covers {chosen}; the slides' means are over all ten flaws.")
    notes += [
        f"{FLAWS[flaw]} is skipped: {splits.skipped[flaw]}." for flaw in flaws if flaw in splits.skipped
    ]
    if partial_wiki and "orphan" in flaws and "orphan" in splits.folds:
        notes.append(PARTIAL_DUMP)
    return [*notes, SIMULATED_RANKINGS] if simulated else notes


def describe_tuning(
    gammas: Sequence[float], costs: Sequence[float], tuned_sets: list[str], tuned_strategies: list[int]
) -> str:
    least, greatest, cost = map(power, np.log2([gammas[0], gammas[-1], costs[-1]]))
    if len(gammas) == 1:
        return f"C = {cost} and {GAMMA} = {least}, the only one in the setting gammas."
    sets = "all 40 sets" if len(tuned_sets) == len(TRAINING_SETS) else ", ".join(tuned_sets)
    untuned = [one for one in STRATEGIES if one not in tuned_strategies]
    others = "".join(f" Strategy {one} chooses its own, on {OWN_GAMMA_SET}." for one in untuned)
    return (
        f"C = {cost}. Each flaw's {GAMMA} is chosen among {len(gammas)}, from {least} to {greatest}, on validation "
        f"articles, with {sets} and strategies {', '.join(map(str, tuned_strategies))}.{others}"
    )


def describe_fits(evidence: Evidence, *kernels: str) -> list[str]:
    """What was not run, and what went wrong."""
    missing = [kernel for kernel in kernels if kernel not in evidence.kernels]
    notes = [f"The setting kernels leaves out the {KERNELS[kernel]} kernel." for kernel in missing]
    return notes + [
        f"{count:,} fits {cause}." for cause, count in sorted(evidence.incidents.items()) if count
    ]


def describe_f1_choice(evidence: Evidence) -> list[str]:
    tested = evidence.tested.get((evidence.flaws[0], model("rbf", 1, "f1")))
    fewer = tested and tested.sets == ONE_OF_EACH_SIZE
    return [f"With {GAMMA} by F1, strategy 1 is tested on four sets, one of each size."] if fewer else []
