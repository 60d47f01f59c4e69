"""Our certified method beside the others when all have the same number of labels, with and without credit."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import outcome_panels
from credflow.papers.credibility.artifacts.summaries import BANDS, CREDIT, both_ways, outcomes

TITLE = "Our certified method beside the others, at equal numbers of labels"


def numbers(trials: pd.DataFrame, focus_tau: float, confidence: float) -> pd.DataFrame:
    runs = trials[trials["budget"].notna() & (trials["tau"] == focus_tau)]
    return both_ways(runs, partial(outcomes, by=["method", "tau", "budget"])).assign(allowed=1 - confidence)


def notes(table: pd.DataFrame, draws: int, focus_tau: float) -> list[str]:
    fewest = table["draws"].min()
    return [
        f"At τ = {focus_tau:g}. {BANDS.format(draws)} Miss rates have exact 95% intervals.",
        *[f"At all but its main budget, our method has {fewest} draws."] * int(fewest < draws),
        "Within a budget a search takes smaller samples and stops when its labels run out. Labels left over go to "
        "the best statements outside its output, as in our method.",
        CREDIT,
    ]


def draw(table: pd.DataFrame) -> Figure:
    figure = outcome_panels(table, "budget", "labels for each method")
    budgets = sorted(table["budget"].unique())
    figure.axes[-1].set_xscale("log")
    figure.axes[-1].set_xticks(budgets, [f"{budget:,.0f}" for budget in budgets])
    figure.axes[-1].set_xticks([], minor=True)
    return figure
