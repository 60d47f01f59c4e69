"""The flaw paper's tables as they are shown."""

import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import STRATEGIES

_GAMMA = "\u03b3"
_METRIC_NAMES = {"recall": "recall", "flagged": "flagged", "precision": "precision", "f1": "F1", "auc": "AUC"}


def _two_places(values: pd.Series) -> pd.Series:
    return values.map("{:.2f}".format)


def _power(exponents: pd.Series) -> pd.Series:
    return exponents.map("2^{}".format)


def _metrics(numbers: pd.DataFrame, with_interval: set[str]) -> dict[str, pd.Series]:
    shown = {}
    for metric, name in _METRIC_NAMES.items():
        value, low, high = (_two_places(numbers[metric + end]) for end in ("", "_low", "_high"))
        shown[name] = value + " [" + low + ", " + high + "]" if metric in with_interval else value
    return {"published recall": _two_places(numbers["published_recall"]), **shown}


def strategies(numbers: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "strategy": numbers["strategy"].map(lambda strategy: f"{strategy} {STRATEGIES[strategy]}"),
            "fn mean": numbers["fn_mean"].map("{:.1f}".format),
            **{name: numbers[f"fn_{name}"].map("{:.0f}".format) for name in ("median", "min", "max")},
            **_metrics(numbers, {"recall", "flagged", "f1"}),
        }
    )


def recall_per_flaw(numbers: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "flaw": numbers["flaw"].map(FLAWS).mask(numbers["flaw"].duplicated(), ""),
            "strategy": numbers["strategy"],
            **_metrics(numbers, {"recall", "flagged", "f1"}),
        }
    )


def best_gamma(numbers: pd.DataFrame) -> pd.DataFrame:
    by_f1, at_highest, by_recall = (
        numbers[numbers["chosen_by"] == way].reset_index() for way in ("f1", "at_highest_cost", "recall")
    )
    least, greatest = (_power(by_f1[f"tested_log2_gamma_{end}"]) for end in ("min", "max"))
    return pd.DataFrame(
        {
            "flaw": by_f1["flaw"].map(FLAWS),
            f"published {_GAMMA}": _power(by_f1["published_log2_gamma"]),
            f"{_GAMMA} at C = 2^15": least.where(least == greatest, least + " to " + greatest),
            "its F1": _two_places(at_highest["f1"]),
            f"best {_GAMMA}, C": _power(by_f1["log2_gamma"]) + ", " + _power(by_f1["log2_cost"]),
            "best F1": _two_places(by_f1["f1"]),
            "by recall alone": _power(by_recall["log2_gamma"]) + ", " + _power(by_recall["log2_cost"]),
            "its recall": _two_places(by_recall["recall"]),
            "flagged": _two_places(by_recall["flagged"]),
        }
    )


def sizes_note(sizes: pd.DataFrame) -> str:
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
