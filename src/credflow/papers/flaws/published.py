"""The numbers that the slides report."""

from credflow.articles.schema import FLAWS

_HEADINGS = ["Advert", "Empty", "No-foot", "Notab", "OR", "Orphan", "PS", "Ref", "Unref", "Wiki"]
HEADINGS = dict(zip(FLAWS, _HEADINGS, strict=True))

# Tables 2 (RBF) and 4 (linear), by strategy. "fn" is the number of false negatives among 110 tagged articles.
_STRATEGY_COLUMNS = ("fn_mean", "fn_median", "fn_min", "fn_max", "recall", "recall_median")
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
    kernel: {strategy: dict(zip(_STRATEGY_COLUMNS, row, strict=True)) for strategy, row in rows.items()}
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
LOG2_COST = 15

# The conclusions name the training sets U_i.j with these j as the best.
BEST_J = (2, 3)
