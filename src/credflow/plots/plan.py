"""A forecast of what further labels would return."""

from pathlib import Path

import pandas as pd
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from credflow.plots.style import panels, styled


def save_plan(plan: pd.DataFrame, title: str, path: Path) -> None:
    """Draw a table from `certification.outlook.plan`."""
    with styled():
        figure, (axes,) = panels()
        budget = plan["budget"]
        if "half_width" in plan:
            axes.plot(budget, plan["half_width"], marker="o")
            axes.set_ylabel("Half the interval's width")
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        else:
            axes.fill_between(
                budget, plan["low"], plan["high"], alpha=0.2, linewidth=0, label="10 to 90% band"
            )
            axes.plot(budget, plan["median"], marker="o", label="median")
            axes.set_ylabel("Labels still needed for both targets" if "chance" in plan else "Items selected")
            axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.legend()
        axes.set(title=title, xlabel="Budget: labels in all", xlim=(0, None), ylim=(0, None))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        figure.savefig(path)
