"""From trials to each credibility artifact's files."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from credflow.papers.credibility import summaries
from credflow.papers.figures.output import Heading, write_figure, write_table
from credflow.papers.figures.table1 import shown_table1, table1_notes

BANDS = "Lines are means over {draws} label draws; bands span the 10th to 90th percentile."
CAPTIONS = {
    "monotonicity": (
        "Figure 2. Precision by feature",
        "Bars are exact 95% intervals. Affect and length appear where the corpus has them.",
    ),
    "recall_vs_labels": (
        "Figure 3. Output against labels at τ = {focus_tau:g}",
        BANDS + " The searches' outputs passed an estimate only, and may be below τ.",
    ),
    "ratio_to_baseline": (
        "Figure 4. Output size over the baseline's",
        "Left: ratio of mean sizes over {draws} label draws, with 95% bootstrap intervals. Right: means, with "
        "the 10th to 90th percentile. Certified: {budget:,} labels.",
    ),
    "calibration": (
        "Figure 5. True precision against the threshold",
        BANDS + " Empty outputs have no precision and are left out. Certified: {budget:,} labels.",
    ),
    "guarantee": (
        "How often each method misses its threshold",
        "Exact 95% intervals over {draws} label draws. An empty output is not a miss. Right: certified has "
        "{budget:,} labels.",
    ),
}


def _figure_numbers(stem: str, inputs: Mapping[str, Any], settings: Mapping[str, Any]) -> pd.DataFrame:
    if stem == "monotonicity":
        return summaries.monotonicity(pd.read_parquet(inputs["bins"]))
    trials = summaries.read_trials(inputs["trials"])
    if stem == "recall_vs_labels":
        return summaries.recall_vs_labels(trials, settings["focus_tau"])
    if stem == "guarantee":
        return summaries.guarantee(trials, settings["focus_tau"], settings["confidence"])
    return getattr(summaries, stem)(trials)


def _empty_methods_note(numbers: pd.DataFrame) -> list[str]:
    if "method" not in numbers:
        return []
    always_empty = (numbers["empty_draws"] == numbers["draws"]).groupby(numbers["method"], sort=False).all()
    names = "; ".join(always_empty.index[always_empty])
    return [f"Returned nothing in every draw: {names}."] if names else []


def write_artifact(
    stem: str, inputs: Mapping[str, Any], settings: Mapping[str, Any], corpus: str, csv: str
) -> None:
    simulated = corpus == "simulated"
    if stem == "table1":
        numbers = summaries.table1(summaries.read_trials(inputs["trials"]), settings["taus"])
        notes = table1_notes(numbers, pd.read_csv(inputs["convergence"]))
        heading = Heading("Table 1. Characteristics of the learning process", corpus, simulated, notes)
        write_table(numbers, shown_table1(numbers), heading, csv)
        return
    from credflow.papers.figures import credibility as figures  # the table needs no Matplotlib

    title, note = (text.format_map(settings) for text in CAPTIONS[stem])
    numbers = _figure_numbers(stem, inputs, settings)
    heading = Heading(title, corpus, simulated, [note, *_empty_methods_note(numbers)])
    write_figure(numbers, getattr(figures, stem), heading, csv)
