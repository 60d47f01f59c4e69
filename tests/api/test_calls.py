"""Python oracles as people write them."""

import json
import pickle
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

from credflow import InputError, certify, estimate, extract
from credflow.cli import main

RNG = np.random.default_rng(0)
SCORES = RNG.beta(0.5, 0.5, 3000)
FRAME = pd.DataFrame({"score": SCORES, "label": RNG.random(3000) < SCORES})
TRUTH = FRAME["label"].to_numpy()
SORTED = FRAME.sort_values("score")
MENTIONS = pd.DataFrame(
    {"user": RNG.integers(30, size=2000), "statement": RNG.integers(500, size=2000).astype(str)}
)
BY_STATEMENT = pd.Series(RNG.random(500) < 0.8, RNG.permutation(500).astype(str))


@pytest.mark.parametrize(
    "oracle",
    [
        lambda ids: BY_STATEMENT[BY_STATEMENT.index.isin(ids)],
        lambda ids: BY_STATEMENT[ids].to_frame()[::-1],
        lambda ids: BY_STATEMENT[ids].to_dict(),
        lambda ids: BY_STATEMENT,
        lambda ids: pd.Series(ids).map(BY_STATEMENT),
        lambda ids: (BY_STATEMENT[item] for item in ids),
    ],
)
def test_answers_are_matched_by_their_index(oracle):
    labels = extract(MENTIONS, oracle, budget=60, seed=0).labels
    assert len(labels) == 60
    assert labels == BY_STATEMENT[list(labels)].to_dict()


def test_series_on_a_sorted_frame_are_matched_by_its_index():
    truth = SORTED["label"].to_numpy()
    known, groups = (
        SORTED["label"].where(SORTED.index % 10 == 0).sort_index(),
        (FRAME.index % 2).to_series(FRAME.index),
    )
    result = certify(
        SORTED["score"],
        lambda at: SORTED["label"].iloc[at].sort_index(),
        known=known,
        budget=100,
        groups=groups,
    )
    assert len(result.labels) == 400
    assert all(truth[at] == label for at, label in result.labels.items())
    assert result.certificate.groups["1"].selected == (SORTED.index[result.selected] % 2).to_numpy().sum()
    assert certify(SORTED["score"], truth.__getitem__, known=result.labels, budget=0).labels == result.labels


@pytest.mark.parametrize(
    "arguments",
    [
        {"scores": SORTED["score"], "oracle": lambda at: SORTED["label"][at]},
        {"scores": SORTED["score"], "known": SORTED["label"][:99].to_dict()},
        {"scores": SORTED["score"].to_numpy(), "known": SORTED["label"][:99]},
        {"scores": SORTED["score"].to_numpy(), "groups": SORTED["label"]},
        {"scores": SCORES, "oracle": lambda at: SORTED["label"].iloc[at]},
    ],
)
def test_an_index_that_could_mean_two_things_is_refused(arguments):
    with pytest.raises(InputError, match=r"index"):
        certify(**{"oracle": TRUTH.__getitem__, "budget": 100, **arguments})


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
@pytest.mark.parametrize("wrap", [list, lambda labels: pd.array(labels, dtype="boolean")])
def test_a_missing_value_means_cannot_tell(missing, wrap):
    result = certify(
        SCORES, lambda at: wrap([missing if item % 4 == 0 else TRUTH[item] for item in at]), budget=80
    )
    assert result.labels == {item: None if item % 4 == 0 else TRUTH[item] for item in result.labels}
    assert result.certificate.labels.cant_tell == list(result.labels.values()).count(None) > 0


class Failing:
    """Gives labels one at a time, and fails at the 41st."""

    def __init__(self, error):
        self.error, self.given = error, {}

    def __call__(self, positions):
        for at in positions.tolist():
            if len(self.given) == 40:
                raise self.error
            self.given[at] = TRUTH[at]
            yield TRUTH[at]


@pytest.mark.parametrize("error", [TimeoutError, KeyboardInterrupt])
@pytest.mark.parametrize("stored", [False, True])
def test_an_exception_carries_every_label(error, stored, tmp_path):
    oracle = Failing(error)
    with pytest.raises(error) as raised:
        certify(SCORES, oracle, budget=100, known={0: None}, folder=tmp_path if stored else None)
    assert raised.value.labels == oracle.given | {0: None}


def test_a_bad_answer_loses_none_of_the_good_ones_beside_it():
    with pytest.raises(InputError, match="maybe") as raised:
        certify(SCORES[:9], lambda at: ["maybe", *TRUTH[at[1:]]])
    assert raised.value.labels == dict(enumerate(TRUTH[1:9], start=1))


def test_a_folder_resumes_in_python_and_goes_on_with_the_command(tmp_path, monkeypatch):
    frame = FRAME.round(2).rename("item{}".format)
    oracle, asked = Failing(TimeoutError), []
    with pytest.raises(TimeoutError):
        certify(frame["score"], oracle, budget=100, seed=3, folder=tmp_path / "audit")
    resumed = certify(frame["score"], lambda at: asked.extend(at) or TRUTH[at], folder=tmp_path / "audit")
    undisturbed = certify(frame["score"], TRUTH.__getitem__, budget=100, seed=3)
    assert (len(asked), resumed.labels) == (60, undisturbed.labels)
    assert np.array_equal(resumed.selected, undisturbed.selected)
    assert resumed.extend(TRUTH.__getitem__, 150).labels_used == 150

    frame[["score"]].to_csv(tmp_path / "scores.csv")
    frame[["label"]].to_csv(tmp_path / "answers.csv", index_label="id")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        sys,
        "argv",
        [
            "credflow",
            "certify",
            "scores.csv",
            "--answers",
            "answers.csv",
            "--budget",
            "200",
            "--out",
            "audit",
        ],
    )
    with pytest.raises(SystemExit, match="0"):
        main()
    assert len(json.loads((tmp_path / "audit" / "certificate.json").read_text())["attempts"]) == 1
    expected = undisturbed.extend(TRUTH.__getitem__, 150).extend(TRUTH.__getitem__, 200)
    assert set(pd.read_parquet(tmp_path / "audit" / "selected.parquet")["id"]) == set(
        frame.index[expected.selected]
    )


def test_a_selection_of_everything_asks_for_no_more_labels():
    result = certify(SCORES, np.ones(len(SCORES), dtype=bool).__getitem__, budget=300, seed=0)
    assert len(result.selected) == len(SCORES) and "would add none" in result.advice


def test_extract_extends_in_memory_in_a_folder_and_after_pickling(tmp_path):
    def oracle(ids):
        return BY_STATEMENT[ids]

    results = [
        extract(MENTIONS, oracle, 0.8, budget=60, seed=1, folder=folder) for folder in (None, tmp_path)
    ]
    longer = [pickle.loads(pickle.dumps(result)).extend(oracle, budget=120) for result in results]
    assert longer[0].selected == longer[1].selected
    assert [result.labels_used for result in (*results, *longer)] == [60, 60, 120, 120]
    assert longer[0].evidence["statement"].tolist() == longer[0].selected


@pytest.mark.parametrize("first_budget", [0, 20])
@pytest.mark.parametrize("call", [partial(certify, SCORES), partial(estimate, np.arange(3000))])
def test_every_extension_of_a_result_goes_on_with_the_one_audit(call, first_budget):
    asked = []

    def oracle(at):
        asked.extend(at)
        return TRUTH[at]

    base = call(oracle, budget=first_budget, seed=0)
    branches = [base.extend(oracle, budget) for budget in (100, 150, 150, 200)]
    assert len(asked) == len(set(asked)) == 200
    assert branches[0].labels.items() < branches[-1].labels.items()
    assert (len(base.labels), branches[-1].certificate.summed_error_probability) == (first_budget, 0.1)
    with pytest.raises(InputError, match="200 labels are given already"):
        base.extend(oracle, 120)


def test_batches_limit_the_calls_to_the_oracle():
    calls = []
    result = certify(SCORES, lambda at: calls.append(at) or TRUTH[at], budget=200, batches=3)
    assert len(calls) <= 3 and result.labels_used == 200
