"""Table 3: the recall of each strategy on each flaw, with the RBF kernel."""

import pandas as pd

from credflow.papers.flaws.artifacts.summaries import as_text, metrics
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import HEADINGS, RECALL_PER_FLAW

TITLE = "Table 3. Recall per flaw, RBF kernel"
NOTES = [
    "Recall of each strategy on each flaw with the RBF kernel, averaged over the 40 training sets: ours, then the "
    "slides'. OR is Original research, PS is Primary sources, Ref is Refimprove and Wiki is Wikify."
]


def numbers(evidence: Evidence) -> pd.DataFrame:
    table = pd.concat(metrics(evidence, "rbf", [flaw]).assign(flaw=flaw) for flaw in evidence.flaws)
    theirs = [RECALL_PER_FLAW[strategy][flaw] for strategy, flaw in table[["strategy", "flaw"]].to_numpy()]
    sizes = {"training_positives": evidence.positives, "test_positives": evidence.test_positives}
    return table.assign(
        published_recall=theirs, **{name: table["flaw"].map(of) for name, of in sizes.items()}
    )


def _across(table: pd.DataFrame, rows: dict[str, str]) -> pd.DataFrame:
    """Lay out a column per flaw. Each strategy has a row for each of the table's columns in `rows`, with its label."""
    cells = [
        [f"{strategy}{label}", *as_text(of_strategy[column])]
        for strategy, of_strategy in table.groupby("strategy")
        for column, label in rows.items()
    ]
    return pd.DataFrame(cells, columns=["Strategy", *map(HEADINGS.get, table["flaw"].unique())])


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {
        "": _across(table, {"recall": " ours", "published_recall": " slides"}),
        "The 95% interval of our recall": _across(table, {"recall_low": " from", "recall_high": " to"}),
        "The share of untagged articles flagged": _across(table, {"flagged": ""}),
    }
