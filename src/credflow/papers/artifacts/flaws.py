"""From the fits to each flaw artifact's files."""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from credflow.articles.schema import FLAWS
from credflow.papers.figures import flaws_tables
from credflow.papers.figures.output import Heading, write_figure, write_table
from credflow.papers.flaws import summaries
from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.results import load, load_validation
from credflow.papers.flaws.splits import Splits

_METRICS = (
    "Flagged is the share of held-out untagged articles flagged; precision and F1 assume a balanced prior, "
    "at which flagging everything has F1 = 0.67. Brackets are 95% intervals over test articles."
)
_MISSES = "False negatives (fn) are per 110 test positives, over all flaws and the 40 training sets. "
_TUNING = "Validation articles only; the mean over sets {sets}, strategies {strategies} and any folds."
CAPTIONS = {
    "table2_strategies_rbf": (
        "Table 2. Strategies for choosing negatives, RBF kernel",
        _MISSES + "C = 2^15, with each flaw's best gamma on validation articles. " + _METRICS,
    ),
    "table3_recall_per_flaw": (
        "Table 3. Recall per flaw, RBF kernel",
        "Means over the 40 training sets. " + _METRICS,
    ),
    "table4_strategies_linear": (
        "Table 4. Strategies for choosing negatives, linear kernel",
        _MISSES + "C = 1. " + _METRICS,
    ),
    "table5_best_gamma": (
        "Table 5. Best gamma and C",
        _TUNING + " Tables 2 and 3 use the gamma that each fold chose by balanced F1 at C = 2^15. "
        "A tie goes to the smaller C, then the smaller gamma.",
    ),
    "training_sets": (
        "The 40 training sets",
        "Test articles; the mean of strategies 2 to 4. The best sets are descriptive: nothing is chosen by "
        "them. Blocks are drawn at random, so block 6 here is not the paper's block 6.",
    ),
    "kernel_grid": (
        "Balanced F1 over gamma and C",
        _TUNING + " The RBF figure is the best of 110 cells, and so optimistic. "
        "Flagging everything has F1 = 0.67.",
    ),
}
SIMULATED_RANKINGS = "On simulated articles, the ranking of kernels and strategies reflects the generator."
PARTIAL_DUMP = "The corpus is part of a wiki, so in-link counts, and with them Orphan's results, mean little."


def load_evidence(splits: Splits, scores: list[str]) -> Evidence:
    return Evidence(splits, [load(path) for path in scores])


def is_partial(summary: str) -> bool:
    return bool(json.loads(Path(summary).read_text())["partial"])


def corpus_notes(splits: Splits, incidents: Counter[str], simulated: bool, partial: bool) -> list[str]:
    """The sizes used, and everything that qualifies the results."""
    notes = [flaws_tables.sizes_note(summaries.sizes(splits))]
    notes += [f"{FLAWS[flaw]} is skipped: {reason}." for flaw, reason in splits.skipped.items()]
    notes += [f"{count:,} fits {cause}." for cause, count in sorted(incidents.items()) if count]
    if partial and "orphan" not in splits.skipped:
        notes.append(PARTIAL_DUMP)
    return [*notes, SIMULATED_RANKINGS] if simulated else notes


def write_artifact(
    stem: str, inputs: Mapping[str, Any], settings: Mapping[str, Any], corpus: str, csv: str
) -> None:
    splits, validation = load(inputs["splits"]), load_validation(inputs["validation"])
    incidents = validation.incidents
    if stem == "table5_best_gamma":
        numbers, show = summaries.best_gamma(splits, validation), flaws_tables.best_gamma
    elif stem == "kernel_grid":
        numbers, show = summaries.kernel_grid(splits, validation), None
    else:
        evidence = load_evidence(splits, inputs["scores"])
        incidents = incidents + evidence.incidents
        if stem == "training_sets":
            numbers, show = summaries.training_sets(evidence), None
        elif stem == "table3_recall_per_flaw":
            numbers, show = summaries.recall_per_flaw(splits, evidence), flaws_tables.recall_per_flaw
        else:
            numbers, show = summaries.strategies(evidence, stem.rpartition("_")[2]), flaws_tables.strategies

    title, note = CAPTIONS[stem]
    sets = "U1.0 to U10.3" if settings["full_grid"] else ", ".join(settings["tuned_sets"])
    note = note.format(sets=sets, strategies=", ".join(map(str, settings["tuned_strategies"])))
    simulated = corpus == "simulated"
    notes = corpus_notes(splits, incidents, simulated, is_partial(inputs["summary"]))
    heading = Heading(title, corpus, simulated, [note, *notes])
    if show:
        write_table(numbers, show(numbers), heading, csv)
        return
    from credflow.papers.figures import flaws as figures  # the tables need no Matplotlib

    write_figure(numbers, getattr(figures, stem), heading, csv)
