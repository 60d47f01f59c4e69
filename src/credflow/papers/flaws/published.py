"""The numbers on the slides."""

from typing import NamedTuple

from credflow.articles.schema import FLAWS

HEADINGS = dict(
    zip(
        FLAWS,
        ["Advert", "Empty", "No-foot", "Notab", "OR", "Orphan", "PS", "Ref", "Unref", "Wiki"],
        strict=True,
    )
)

# Tables 2 (RBF) and 4 (linear), by strategy.
STRATEGY_COLUMNS = ("fn_mean", "fn_median", "fn_min", "fn_max", "recall", "recall_median")
_STRATEGY_ROWS: dict[str, dict[int, tuple[float, ...]]] = {
    "rbf": {
        1: (22.17, 3, 0, 110, 0.80, 0.97),
        2: (4.48, 1, 0, 26, 0.96, 0.99),
        3: (4.00, 4, 0, 10, 0.96, 0.96),
        4: (4.17, 1, 0, 30, 0.96, 0.99),
    },
    "linear": {
        2: (21, 21.5, 4, 49, 0.81, 0.80),
        3: (6.20, 6, 0, 20, 0.94, 0.94),
        4: (20, 21, 1, 44, 0.82, 0.81),
    },
}
STRATEGY_TABLES = {
    kernel: {strategy: dict(zip(STRATEGY_COLUMNS, row, strict=True)) for strategy, row in rows.items()}
    for kernel, rows in _STRATEGY_ROWS.items()
}

# Table 3, by strategy and flaw.
RECALL_PER_FLAW = {
    strategy: dict(zip(FLAWS, row, strict=True))
    for strategy, row in {
        1: [0.58, 0.98, 0.57, 0.99, 0.30, 1.00, 0.74, 0.61, 0.99, 0.97],
        2: [0.90, 0.99, 0.86, 0.99, 1.00, 1.00, 0.90, 0.99, 0.99, 0.98],
        3: [0.95, 0.98, 0.94, 0.99, 0.97, 0.99, 0.95, 0.96, 0.97, 0.95],
        4: [0.90, 0.99, 0.89, 0.99, 1.00, 1.00, 0.89, 0.99, 0.99, 0.99],
    }.items()
}

# Table 5.
LOG2_GAMMA = dict(zip(FLAWS, [-7, -7, -5, -11, -9, -9, -5, -9, -9, -9], strict=True))
LEAST_LOG2_GAMMA, GREATEST_LOG2_GAMMA = min(LOG2_GAMMA.values()), max(LOG2_GAMMA.values())
LOG2_COST = 15

# The conclusions.
BEST_BLOCK = {"rbf": 6, "linear": 4}
BEST_BLOCK_SHARE = 0.6
BEST_J = (2, 3)


class Slides(NamedTuple):
    """The tables that are checked against each other."""

    strategy_tables: dict[str, dict[int, dict[str, float]]]
    recall_per_flaw: dict[int, dict[str, float]]


def printed_tables() -> Slides:
    return Slides(STRATEGY_TABLES, RECALL_PER_FLAW)
