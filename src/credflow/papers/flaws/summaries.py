"""What several artifacts compute or say."""

from collections import Counter

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.design import (
    TRAINING_SETS,
)
from credflow.papers.flaws.evidence import Evidence, interval
from credflow.papers.flaws.results import SetValidation
from credflow.papers.flaws.splits import Splits

METRICS_NOTE = (
    "Flagged is the share of held-out untagged articles flagged; precision and F1 assume a balanced prior, "
    "at which flagging everything has F1 = 0.67. Brackets are 95% intervals over test articles."
)
SIMULATED_RANKINGS = "On simulated articles, the ranking of kernels and strategies reflects the generator."
PARTIAL_DUMP = "The corpus is part of a wiki, so in-link counts, and with them Orphan's results, mean little."
_METRIC_NAMES = {"recall": "recall", "flagged": "flagged", "precision": "precision", "f1": "F1", "auc": "AUC"}


def with_intervals(draws: dict[str, np.ndarray]) -> dict[str, float]:
    return {
        metric + suffix: value
        for metric, values in draws.items()
        for suffix, value in zip(("", "_low", "_high"), interval(values), strict=True)
    }


def sizes(splits: Splits) -> pd.DataFrame:
    """The numbers of articles used for each flaw. Validation and test counts are over all its folds."""
    rows = []
    for flaw, places in splits.by_flaw().items():
        folds = [splits.folds[place] for place in places]
        rows.append(
            {
                "flaw": flaw,
                "folds": len(folds),
                "training_positives": len(folds[0].positives),
                "block_size": folds[0].blocks.shape[1],
                "validation_positives": sum(len(fold.validation.tagged) for fold in folds),
                "test_positives": sum(len(fold.test.tagged) for fold in folds),
                "test_untagged": sum(len(fold.test.untagged) for fold in folds),
            }
        )
    return pd.DataFrame(rows)


def two_places(values: pd.Series) -> pd.Series:
    return values.map("{:.2f}".format)


def metric_columns(table: pd.DataFrame) -> dict[str, pd.Series]:
    """The columns that Tables 2 to 4 show."""
    shown = {"published recall": two_places(table["published_recall"])}
    for metric, name in _METRIC_NAMES.items():
        value, low, high = (two_places(table[metric + end]) for end in ("", "_low", "_high"))
        shown[name] = value if metric in ("precision", "auc") else value + " [" + low + ", " + high + "]"
    return shown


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


def _caveats(splits: Splits, incidents: Counter[str], simulated: bool, partial_wiki: bool) -> list[str]:
    """The sizes used, and everything that qualifies the results."""
    notes = [_sizes_note(sizes(splits))]
    notes += [f"{FLAWS[flaw]} is skipped: {reason}." for flaw, reason in splits.skipped.items()]
    notes += [f"{count:,} fits {cause}." for cause, count in sorted(incidents.items()) if count]
    if partial_wiki and "orphan" not in splits.skipped:
        notes.append(PARTIAL_DUMP)
    return [*notes, SIMULATED_RANKINGS] if simulated else notes


def caveats_of_tests(
    splits: Splits, validation: SetValidation, evidence: Evidence, simulated: bool, partial_wiki: bool
) -> list[str]:
    return _caveats(splits, validation.incidents + evidence.incidents, simulated, partial_wiki)


def caveats_of_tuning(
    splits: Splits,
    validation: SetValidation,
    tuned_sets: list[str],
    tuned_strategies: list[int],
    simulated: bool,
    partial_wiki: bool,
) -> list[str]:
    sets = "U1.0 to U10.3" if len(tuned_sets) == len(TRAINING_SETS) else ", ".join(tuned_sets)
    strategies = ", ".join(map(str, tuned_strategies))
    scope = f"Validation articles only; the mean over sets {sets}, strategies {strategies} and any folds."
    return [scope, *_caveats(splits, validation.incidents, simulated, partial_wiki)]
