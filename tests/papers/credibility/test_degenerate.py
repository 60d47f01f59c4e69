"""Corpora with nothing to learn from still give every artifact and verdict."""

import re

import numpy as np
import pandas as pd
import pytest

from credflow.claims.factor_graph import FactorGraph
from credflow.claims.graph import build_graph
from credflow.papers.artifacts.credibility import CAPTIONS, write_artifact
from credflow.papers.credibility.certified_trials import certified_trials
from credflow.papers.credibility.findings import as_printed, precision_by_feature
from credflow.papers.credibility.grid import check_convergence, compute_grid
from credflow.papers.credibility.summaries import read_trials
from credflow.papers.credibility.trials import Bench, mira_trials, paper_search_trials
from credflow.papers.replication.credibility import credibility_verdicts

GIBBS = {"strengths": [0, 2], "grid_points": 16, "burn_in": 1, "sweeps": 2, "seed": 0}
TRIALS = {"thresholds": [0.8, 0.9], "focus_tau": 0.9, "draws": 2, "seed": 0}
SEARCH = TRIALS | {"sample_size": 20, "max_estimates": 100}
AUDITS = {"budget": 30, "other_budgets": [5], "confidence": 0.9}
VARIED = pd.DataFrame(np.random.default_rng(0).integers(50, size=(300, 2)), columns=["user", "statement"])
CORPORA = {
    "one user, so constant features": (pd.DataFrame({"user": 0, "statement": range(50)}), np.arange(50) % 2),
    "all true": (VARIED.assign(text="same words"), np.ones(50)),
    "all false": (VARIED.assign(text=""), np.zeros(50)),
    "one mention": (VARIED[:1], np.ones(50)),
}


@pytest.mark.parametrize("name", CORPORA)
def test_a_degenerate_corpus_gives_results_without_nan(name, tmp_path):
    mentions, labels = CORPORA[name]
    bench = Bench(build_graph(mentions), pd.Series(labels))
    model = FactorGraph(bench.graph)
    rows = [
        *paper_search_trials(bench, compute_grid(model, bench.candidates, **GIBBS), **SEARCH),
        *mira_trials(bench, mira_labels=10, **SEARCH),
        *certified_trials(bench, **TRIALS, **AUDITS),
    ]
    inputs = {
        "trials": [tmp_path / "trials"],
        "bins": tmp_path / "bins",
        "convergence": tmp_path / "convergence",
    }
    bench.table(rows).to_parquet(inputs["trials"][0])
    bins = precision_by_feature(bench)
    bins.to_parquet(inputs["bins"])
    check_convergence(model, **GIBBS).to_csv(inputs["convergence"])
    for stem in ["table1", *CAPTIONS]:
        write_artifact(stem, inputs, TRIALS | AUDITS | {"taus": [0.9]}, "own", tmp_path / f"{stem}.csv")
    verdicts = credibility_verdicts(read_trials(inputs["trials"]), bins, as_printed(bench, "prose", 20, 0))
    written = [file.read_text() for pattern in ("*.csv", "*.md") for file in tmp_path.glob(pattern)]
    assert len(written) == 7 and not re.search(r"\bnan\b", " ".join([*written, str(verdicts)]), re.IGNORECASE)
