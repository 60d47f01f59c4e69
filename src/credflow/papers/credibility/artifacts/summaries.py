"""Summaries of the trials that several figures and tables use."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from credflow.papers.credibility.experiment.trials import with_credit
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.writing.artifacts import read_numbers

BANDS = "Lines are means over {} label draws; bands span the 10th to 90th percentile."
CREDIT = (
    "With credit, an output gains the statements that its method labelled true and loses those labelled false. "
    "Only our certified method promises τ, and only with credit."
)


def spread(runs: pd.DataFrame, by: list[str], measures: list[str]) -> pd.DataFrame:
    """Return the mean, the median and the 10th and 90th percentiles of each measure over the label draws."""
    groups = runs.groupby(by, sort=False)
    columns = {"draws": groups.size(), "empty_draws": groups["empty"].sum()}
    for name in measures:
        values = groups[name]
        columns |= {
            name: values.mean(),
            f"{name}_median": values.median(),
            f"{name}_p10": values.quantile(0.1),
            f"{name}_p90": values.quantile(0.9),
        }
    return pd.DataFrame(columns).reset_index()


def with_published(table: pd.DataFrame, **values: Mapping[float, float]) -> pd.DataFrame:
    """Add published values, given by threshold, to the rows of the paper's search."""
    paper_taus = table["tau"].where(table["method"] == PAPER_SEARCH)
    return table.assign(**{f"published_{name}": paper_taus.map(by_tau) for name, by_tau in values.items()})


def search_rows(paths: Sequence[str]) -> pd.DataFrame:
    """Read one artifact's CSV for several corpora, and keep the rows of the paper's search."""
    table = pd.concat(map(read_numbers, paths), ignore_index=True)
    return table[table["method"] == PAPER_SEARCH]


def always_empty_note(table: pd.DataFrame) -> list[str]:
    always_empty = (table["empty_draws"] == table["draws"]).groupby(table["method"], sort=False).all()
    names = "; ".join(always_empty.index[always_empty])
    return [f"Returned nothing in every draw: {names}."] if names else []


def both_ways(runs: pd.DataFrame, summarise: Callable[[pd.DataFrame], pd.DataFrame]) -> pd.DataFrame:
    """Summarise the runs without credit for labels, and add the columns that credit changes as `credited_*`."""
    plain, credited = summarise(runs), summarise(with_credit(runs))
    return plain.join(
        credited.filter(regex="^(size|true|precision|recall|miss|empty|low|high)(?!_extra)").add_prefix(
            "credited_"
        )
    )


def outcomes(runs: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Summarise size, precision, labels and the miss rate with its exact interval. An empty output is not a miss."""
    from credflow.papers.intervals import share_interval  # the other summaries need no SciPy

    table, groups = spread(runs, by, ["size", "precision"]), runs.groupby(by, sort=False)
    table[["labels", "true"]] = groups[["labels", "true"]].mean().to_numpy()
    misses = groups["missed"].sum().to_numpy()
    low, high = share_interval(misses, table["draws"])
    return table.assign(misses=misses, miss_rate=misses / table["draws"], low=low, high=high)
