"""Corpora with nothing to learn from still give every artifact and verdict."""

import re

import numpy as np
import pandas as pd
import pytest

from credflow.papers.controls import run_controls
from credflow.papers.credibility.artifacts import (
    calibration,
    coupling,
    equal_labels,
    estimation,
    figure2,
    figure3,
    figure4,
    figure5,
    guarantee,
    monotone_weights,
    monotonicity,
    ratio_to_baseline,
    recall_vs_labels,
    table1,
    table1_by_corpus,
)
from credflow.papers.credibility.claims.catalogue import CLAIMS
from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.writing.artifacts import read_numbers, write_numbers

VARIED = pd.DataFrame(np.random.default_rng(0).integers(50, size=(300, 2)), columns=["user", "statement"])
CORPORA = {
    "one user, so constant features": (pd.DataFrame({"user": 0, "statement": range(50)}), np.arange(50) % 2),
    "all true": (VARIED.assign(text="same words"), np.ones(50)),
    "all false": (VARIED.assign(text=""), np.zeros(50)),
    "one mention": (VARIED[:1], np.ones(50)),
}


# An empty output has no precision, and nothing has a ratio to one. Small outputs show no trend or error.
MAY_BE_UNDEFINED = r"published_.*|.*precision.*|ratio.*|size_extrapolated|exceptions|.*_error|bias"


@pytest.mark.parametrize(
    ("name", "votes"), [*((name, "both") for name in CORPORA), ("one mention", "neither")]
)
def test_a_degenerate_corpus_gives_every_result(name, votes, run_experiment, undefined_columns, tmp_path):
    mentions, labels = CORPORA[name]
    run = run_experiment(Corpus(mentions, pd.Series(labels == 1)), 2, sample_size=20, budget=30, votes=votes)
    trials, grid, truth = run.trials, run.grid, run.labelled.truth

    def write(artifact, *arguments):
        csv = tmp_path / f"{artifact.__name__}.csv"
        write_numbers(artifact.numbers(*arguments).assign(corpus="own"), csv)
        assert all(re.fullmatch(MAY_BE_UNDEFINED, column) for column in undefined_columns(csv))
        (artifact.draw if hasattr(artifact, "draw") else artifact.show)(read_numbers(csv))
        return [csv]

    write(figure2, write(monotonicity, run.measured.bins))
    write(figure3, write(recall_vs_labels, trials, 0.9))
    write(figure4, write(ratio_to_baseline, trials), votes)
    write(figure5, write(calibration, trials))
    write(table1_by_corpus, write(table1, trials, [0.8, 0.9]))
    write(guarantee, trials, 0.9)
    write(equal_labels, trials, 0.9, 0.9)
    write(coupling, grid, truth, [0.9])
    write(monotone_weights, grid, truth)
    write(estimation, run.labelled, grid, 20, 2, 0)
    means = table1.numbers(trials, [0.9])
    assert means["precision"].isna().equals(means["empty_draws"] == means["draws"])
    assert not any("nan" in claim.judge(run.measured).ours for claim in CLAIMS)
    assert len(run_controls(CLAIMS, run.measured, 10, 0)) > len(CLAIMS)
