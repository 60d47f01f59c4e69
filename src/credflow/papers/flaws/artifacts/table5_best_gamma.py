"""The gamma and C that validation articles choose for each flaw by balanced F1, and what recall alone would choose."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import balanced_f1
from credflow.flaws.protocol import LOG2_COSTS, LOG2_GAMMAS
from credflow.papers.flaws.results import SetValidation
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.summaries import sizes, two_places
from credflow.papers.intervals import mean_interval, share_interval
from credflow.papers.verdicts import AS_PRINTED, Claim, Estimate

TITLE = "Table 5. Best gamma and C"
# Published.
LOG2_GAMMA = dict(zip(FLAWS, [-7, -7, -5, -11, -9, -9, -5, -9, -9, -9], strict=True))
LOG2_COST = 15

_GAMMA = "\u03b3"
_OVER_FLAWS = "The interval is over flaws."
_LEAST, _GREATEST = min(LOG2_GAMMA.values()), max(LOG2_GAMMA.values())


def validation_cells(splits: Splits, validation: SetValidation) -> pd.DataFrame:
    """Every cell's validation results, averaged over folds. A tie goes to the smaller C, then gamma."""
    rows = []
    for flaw, places in splits.by_flaw().items():
        rates, linear = validation.rbf[places].mean(axis=0), validation.linear[places].mean(axis=0)
        rows += [
            {
                "flaw": flaw,
                "log2_gamma": log2_gamma,
                "log2_cost": log2_cost,
                "recall": rates[row, column, 0],
                "flagged": rates[row, column, 1],
                "f1": balanced_f1(*rates[row, column]),
                "linear_f1": balanced_f1(*linear),
                "published": (log2_gamma, log2_cost) == (LOG2_GAMMA[flaw], LOG2_COST),
            }
            for column, log2_cost in enumerate(LOG2_COSTS)
            for row, log2_gamma in enumerate(LOG2_GAMMAS)
        ]
    table = pd.DataFrame(rows)
    highest_cost = table[table["log2_cost"] == LOG2_COSTS[-1]]
    return table.assign(
        best_by_f1=table.index.isin(table.groupby("flaw")["f1"].idxmax()),
        best_by_recall=table.index.isin(table.groupby("flaw")["recall"].idxmax()),
        best_at_highest_cost=table.index.isin(highest_cost.groupby("flaw")["f1"].idxmax()),
    )


def numbers(splits: Splits, validation: SetValidation) -> pd.DataFrame:
    """A row per flaw and way of choosing, with the range of the gammas that its folds tested."""
    grid, chosen = validation_cells(splits, validation), validation.chosen_log2_gammas()
    cells = [
        grid[grid[column]].assign(chosen_by=column.removeprefix("best_").removeprefix("by_"))
        for column in ("best_by_f1", "best_at_highest_cost", "best_by_recall")
    ]
    flaws = pd.DataFrame(
        {
            "flaw": flaw,
            "tested_log2_gamma_min": chosen[places].min(),
            "tested_log2_gamma_max": chosen[places].max(),
            "published_log2_gamma": LOG2_GAMMA[flaw],
            "published_log2_cost": LOG2_COST,
        }
        for flaw, places in splits.by_flaw().items()
    )
    columns = ["flaw", "chosen_by", "log2_gamma", "log2_cost", "recall", "flagged", "f1"]
    return sizes(splits)[["flaw"]].merge(pd.concat(cells)[columns]).merge(flaws).merge(sizes(splits))


def notes(tuning_caveats: list[str]) -> list[str]:
    return [
        "Tables 2 and 3 use the gamma that each fold chose by balanced F1 at C = 2^15. "
        "A tie goes to the smaller C, then the smaller gamma.",
        *tuning_caveats,
    ]


def _choices(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (table[table["chosen_by"] == way].reset_index() for way in ("f1", "at_highest_cost", "recall"))


def _power(exponents: pd.Series) -> pd.Series:
    return exponents.map("2^{}".format)


def show(table: pd.DataFrame) -> pd.DataFrame:
    by_f1, at_highest, by_recall = _choices(table)
    least, greatest = (_power(by_f1[f"tested_log2_gamma_{end}"]) for end in ("min", "max"))
    return pd.DataFrame(
        {
            "flaw": by_f1["flaw"].map(FLAWS),
            f"published {_GAMMA}": _power(by_f1["published_log2_gamma"]),
            f"{_GAMMA} at C = 2^15": least.where(least == greatest, least + " to " + greatest),
            "its F1": two_places(at_highest["f1"]),
            f"best {_GAMMA}, C": _power(by_f1["log2_gamma"]) + ", " + _power(by_f1["log2_cost"]),
            "best F1": two_places(by_f1["f1"]),
            "by recall alone": _power(by_recall["log2_gamma"]) + ", " + _power(by_recall["log2_cost"]),
            "its recall": two_places(by_recall["recall"]),
            "flagged": two_places(by_recall["flagged"]),
        }
    )


def _share_of_flaws(met: pd.Series) -> Estimate:
    low, high = share_interval(met.sum(), len(met))
    return Estimate(met.mean(), float(low), float(high), _OVER_FLAWS)


def measure_gamma_in_range(splits: Splits, validation: SetValidation) -> Estimate:
    _, at_highest, _ = _choices(numbers(splits, validation))
    return _share_of_flaws(at_highest["log2_gamma"].between(_LEAST, _GREATEST))


def measure_highest_cost_best(splits: Splits, validation: SetValidation) -> Estimate:
    by_f1, at_highest, _ = _choices(numbers(splits, validation))
    # Once no coefficient is at its bound, every larger C gives the same model, so a tie counts.
    return _share_of_flaws(pd.Series(np.isclose(at_highest["f1"], by_f1["f1"])))


def measure_flagged_at_best_recall(splits: Splits, validation: SetValidation) -> Estimate:
    *_, by_recall = _choices(numbers(splits, validation))
    value, low, high = mean_interval(by_recall["flagged"])
    return Estimate(value, max(low, 0), min(high, 1), _OVER_FLAWS)


CLAIMS = [
    Claim(
        "Table 5",
        f"The best gamma is 2^{_LEAST} to 2^{_GREATEST}",
        f"2^{_LEAST} to 2^{_GREATEST}",
        f"the share of flaws with such a gamma best by balanced F1 at C = 2^{LOG2_COST}",
        measure_gamma_in_range,
        at_least=0.5,
    ),
    Claim(
        "Table 5",
        f"The best C is 2^{LOG2_COST}",
        f"2^{LOG2_COST}",
        "the share of flaws where no other C has a better balanced F1",
        measure_highest_cost_best,
        at_least=0.5,
    ),
    Claim(
        AS_PRINTED,
        "Recall alone rewards flagging everything",
        "not measured",
        "the share of untagged validation articles flagged by the cell with the best recall",
        measure_flagged_at_best_recall,
        at_least=0.5,
    ),
]
