"""What several artifacts compute from the trials."""

from collections.abc import Mapping

import pandas as pd

from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.verdicts import Estimate, UntestableError

NEGLIGIBLE = 0.02  # the paper's own word for a shortfall of this size
NO_RUN = "The run has no such threshold."
NO_OUTPUT = "The search returned nothing."
BANDS = "Lines are means over {} label draws; bands span the 10th to 90th percentile."


def spread(runs: pd.DataFrame, by: list[str], measures: list[str]) -> pd.DataFrame:
    """Each measure's mean and its 10th and 90th percentiles."""
    groups = runs.groupby(by, sort=False)
    columns = {"draws": groups.size(), "empty_draws": groups["empty"].sum()}
    for name in measures:
        values = groups[name]
        columns |= {
            name: values.mean(),
            f"{name}_p10": values.quantile(0.1),
            f"{name}_p90": values.quantile(0.9),
        }
    return pd.DataFrame(columns).reset_index()


def with_published(table: pd.DataFrame, **values: Mapping[float, float]) -> pd.DataFrame:
    """Add published values, given by threshold, to the rows of the paper's search."""
    paper_taus = table["tau"].where(table["method"] == PAPER_SEARCH)
    return table.assign(**{f"published_{name}": paper_taus.map(by_tau) for name, by_tau in values.items()})


def always_empty_note(table: pd.DataFrame) -> list[str]:
    always_empty = (table["empty_draws"] == table["draws"]).groupby(table["method"], sort=False).all()
    names = "; ".join(always_empty.index[always_empty])
    return [f"Returned nothing in every draw: {names}."] if names else []


def search_results(trials: pd.DataFrame, tau: float) -> pd.DataFrame:
    """The final output of the paper's search at `tau`, by draw."""
    runs = trials[(trials["method"] == PAPER_SEARCH) & trials["final"] & (trials["tau"] == tau)]
    if runs.empty:
        raise UntestableError(NO_RUN)
    return runs.set_index("draw")


def mean_over_draws(values: pd.Series) -> Estimate:
    """Draws with no output have no value."""
    from credflow.papers.intervals import mean_interval  # only verdicts need SciPy

    if values.isna().all():
        raise UntestableError(NO_OUTPUT)
    return Estimate(*mean_interval(values.dropna()))


def measure_precision(trials: pd.DataFrame, *, tau: float) -> Estimate:
    return mean_over_draws(search_results(trials, tau)["precision"])
