"""The parts that the figures share. Every method in a table is drawn, whether or not it is named here."""

from collections.abc import Callable, Sequence

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from credflow.papers.credibility.methods import CERTIFIED, MIRA, MIRA_WITH_VOTES, PAPER_SEARCH
from credflow.papers.writing.style import series_style
from credflow.plots.style import GUIDE, PUBLISHED, panels, plain, shared_legend

TAU = "precision threshold τ"
METHODS = (PAPER_SEARCH, MIRA, CERTIFIED, MIRA_WITH_VOTES)


def lines(
    axes: Axes,
    table: pd.DataFrame,
    x: str,
    y: str,
    band: Sequence[str] = (),
    by: str = "method",
    first: Sequence[str] = METHODS,
) -> None:
    """Draw a line for each value of `by`, in a band between two columns: by default the 10th and 90th percentiles.

    The series named in `first` keep their colours in a figure that lacks some of them.
    """
    columns = [y, *(band or (f"{y}_p10", f"{y}_p90"))]
    long = table.sort_values(x).dropna(subset=y).melt([by, x], columns, value_name="drawn")
    if long.empty:
        return
    styles = {
        plain(name): series_style(place) for place, name in enumerate(dict.fromkeys([*first, *table[by]]))
    }
    names = long[by].map(plain)
    # The table is already aggregated. At each x, seaborn gets the line's value and then the band's two ends.
    sns.lineplot(
        long,
        x=x,
        y="drawn",
        hue=names,
        style=names,
        palette={name: style["color"] for name, style in styles.items()},
        markers={name: style["marker"] for name, style in styles.items()},
        dashes=False,
        sort=False,
        estimator=lambda values: values.iloc[0],
        errorbar=lambda values: (values.iloc[1:].min(), values.iloc[1:].max()),
        err_kws={"linewidth": 0},
        markeredgewidth=0,
        ax=axes,
    )
    axes.legend().remove()  # The figure gets one legend for all panels.
    axes.set(xlabel="", ylabel="")


def published_points(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    if y.notna().any():
        axes.plot(x, y, label="published, on the paper's corpus", **PUBLISHED)


def say_if_empty(axes: Axes, values: pd.Series, text: str) -> None:
    if values.isna().all():
        axes.text(0.98, 0.06, text, transform=axes.transAxes, ha="right", color="0.35")


def side_by_side(
    table: pd.DataFrame,
    draw_panel: Callable[[Axes, pd.DataFrame], None],
    xlabel: str,
    ylabel: str,
    by: str = "corpus",
) -> Figure:
    """Draw a panel for each value of `by`, three to a row, with shared axes and one legend."""
    groups = table.groupby(by, sort=False)
    rows, columns = max(-(-groups.ngroups // 3), 1), min(max(groups.ngroups, 1), 3)
    figure, grid = panels(rows, columns, height=1.5 + 1.35 * rows, sharex=True, sharey=True)
    for axes, (name, of_panel) in zip(grid, groups, strict=False):
        draw_panel(axes, of_panel)
        axes.set_title(plain(name))
    for axes in grid[max(groups.ngroups, 1) :]:
        axes.remove()
    for axes in figure.axes[-columns:]:
        axes.set_xlabel(xlabel, visible=True)
        axes.tick_params(labelbottom=True)
    for axes in grid[::columns]:
        axes.set_ylabel(ylabel, visible=True)
    return shared_legend(figure, columns=4)


def outcome_panels(table: pd.DataFrame, x: str, label: str) -> Figure:
    """Draw size, precision and miss rate in three rows: without credit for labels on the left, with it on the right."""
    figure, grid = panels(3, 2, height=6.4, sharex=True, sharey="row")
    for (size, precision, misses), prefix in zip(grid.reshape(3, 2).T, ["", "credited_"], strict=True):
        size.set_title("with credit for labels" if prefix else "without credit for labels")
        lines(size, table, x, f"{prefix}size")
        lines(precision, table, x, f"{prefix}precision")
        asked = table.groupby(x)["tau"].first()
        precision.plot(asked.index, asked, label="τ, or the miss rate that our certificate allows", **GUIDE)
        lines(misses, table, x, f"{prefix}miss_rate", (f"{prefix}low", f"{prefix}high"))
        misses.axhline(table["allowed"].iloc[0], **GUIDE)
        misses.set(xlabel=label, ylim=(-0.03, 1.03))
    grid[0].set(ylabel="statements returned", ylim=(0, max(grid[0].get_ylim()[1], 1)))
    grid[2].set_ylabel("true precision")
    grid[4].set_ylabel("draws below τ")
    grid[4].yaxis.set_major_formatter(PercentFormatter(1))
    return shared_legend(figure)
