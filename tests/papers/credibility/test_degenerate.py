"""Corpora with nothing to learn from still give every artifact and verdict."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

VARIED = pd.DataFrame(np.random.default_rng(0).integers(50, size=(300, 2)), columns=["user", "statement"])
CORPORA = {
    "one user, so constant features": (pd.DataFrame({"user": 0, "statement": range(50)}), np.arange(50) % 2),
    "all true": (VARIED.assign(text="same words"), np.ones(50)),
    "all false": (VARIED.assign(text=""), np.zeros(50)),
    "one mention": (VARIED[:1], np.ones(50)),
}


# An empty output has no precision, and nothing has a ratio to one. Small outputs show no trend or error.
MAY_BE_UNDEFINED = r"published_.*|.*precision.*|ratio.*|size_extrapolated|exceptions|steps_.*|.*_error|bias"


@pytest.mark.parametrize("name", CORPORA)
def test_a_degenerate_corpus_gives_every_result(name, build, undefined_columns):
    mentions, labels = CORPORA[name]
    Path("own").mkdir()
    mentions.to_csv("own/mentions.csv", index=False)
    pd.DataFrame({"statement": range(50), "label": labels.astype(int)}).to_csv("own/labels.csv", index=False)
    small = {"grid_points": 16, "sample_size": 20, "mira_labels": 10, "budget": 30, "other_budgets": 5}
    tables = build("credibility", "results/tiny/credibility/own/verdicts.csv", claims="own", **small)
    for csv in set(Path("results/tiny").rglob("*.csv")) - set(Path().rglob("*.controls.csv")):
        assert all(re.fullmatch(MAY_BE_UNDEFINED, column) for column in undefined_columns(csv))
    table1 = tables["table1"]
    assert table1["precision"].isna().equals(table1["empty_draws"] == table1["draws"])
    assert not tables["verdicts"]["ours"].str.contains("nan").any()
