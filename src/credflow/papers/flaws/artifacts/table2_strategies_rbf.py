"""Table 2: the false negatives and recall of each strategy for choosing negatives, with the RBF kernel."""

from collections.abc import Callable
from functools import partial

from credflow.papers.flaws.artifacts import strategy_tables

TITLE = "Table 2. Strategies for choosing negatives, RBF kernel"
NOTES = [strategy_tables.CAPTION.format("RBF"), strategy_tables.METRICS_NOTE]

numbers = partial(strategy_tables.numbers, kernel="rbf")
headlines: Callable = partial(strategy_tables.headlines, label="strategy {}")
show = strategy_tables.show
