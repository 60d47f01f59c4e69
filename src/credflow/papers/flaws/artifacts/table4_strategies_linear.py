"""Table 4: the false negatives and recall of each strategy for choosing negatives, with the linear kernel."""

from collections.abc import Callable
from functools import partial

from credflow.papers.flaws.artifacts import strategy_tables

TITLE = "Table 4. Strategies for choosing negatives, linear kernel"
NOTES = [strategy_tables.CAPTION.format("linear"), strategy_tables.METRICS_NOTE]

numbers = partial(strategy_tables.numbers, kernel="linear")
headlines: Callable = partial(strategy_tables.headlines, label="linear, strategy {}")
show = strategy_tables.show
