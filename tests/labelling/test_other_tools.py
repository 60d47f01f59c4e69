"""The commands and calls on tables as crowds, classifiers and review tools export them."""

import json
import sys

import numpy as np
import pandas as pd
import pytest

import credflow
from credflow.errors import InputError


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return save


def ranking(desk):
    return [row["statement"] for row in desk.rows_of(desk.out / "scores.csv")]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("worker,task,label", []),
        ("Export, March\nuser,subject,value", []),
        ("who,image,says", ["--column", "user=who", "--column", "subject=image", "--column", "value=says"]),
    ],
)
def test_a_crowd_table_gives_statements_of_subject_and_value(header, options, desk, saved):
    desk.command = [
        "extract",
        saved("votes.csv", f"{header}\nw1,t1,cat\nw2,t1,cat\nw4,t1,CAT\nw3,t1,dog\nw1,t2,dog\n"),
    ]
    assert desk.run("--budget", 0, *options) == 0, desk.said
    assert [name for name in ranking(desk) if name != "t2: dog"] == ["t1: cat", "t1: dog"]


def test_a_crowd_table_in_python():
    votes = pd.DataFrame({"worker": ["a", "b", "c"], "task": [7, 7, 7], "label": [1, 1, 0]})
    result = credflow.extract(votes, list, budget=0)
    assert result.scores["7: 1"] > result.scores["7: 0"]
    assert sorted(result.trust.index) == ["a", "b", "c"]


VOTES = pd.DataFrame(
    {"statement": [*"aaabbb"], "user": [*"uvwuvw"], "stance": [1, -1, -1, 1, 0, 0]},
)


def test_the_user_says_which_stance_abstains(desk, saved):
    desk.command = ["extract", saved("votes.csv", VOTES.to_csv(index=False))]
    assert desk.run("--budget", 0) == 2 and "--abstain -1" in desk.said
    assert desk.run("--budget", 0, "--abstain", "-1") == 0 and ranking(desk) == ["a", "b"]
    assert desk.run("--budget", 0) == 0 and ranking(desk) == ["a", "b"]
    assert desk.run("--budget", 0, "--abstain", "0") == 0 and ranking(desk) == ["b", "a"]


def test_the_caller_says_which_stance_abstains():
    with pytest.raises(InputError, match="both 0 and -1"):
        credflow.extract(VOTES, list, budget=0)
    best = [credflow.extract(VOTES, list, budget=0, abstain=stance).scores.idxmax() for stance in (-1, 0)]
    assert best == ["a", "b"]


@pytest.mark.parametrize(
    ("classes", "options", "shown"),
    [
        (["POSITIVE", "NEGATIVE"], [], True),
        (["yes", "no"], [], False),
        (["1", "0"], ["--show", "label"], True),
    ],
)
def test_a_predicted_class_is_shown_under_another_heading(classes, options, shown, desk, saved):
    table = f"id,text,label,score\na,great,{classes[0]},0.9\nb,dull,{classes[1]},0.8\n"
    desk.command = ["certify", saved("items.csv", table)]
    assert desk.run(*options) == 3
    rows = {row["id"]: (row["label"], row.get("label_in_input")) for row in desk.rows_of(desk.sheet)}
    assert rows == {item: ("", name if shown else None) for item, name in zip("ab", classes, strict=True)}
    desk.truth = {"a": "0", "b": "1"}
    desk.finish()
    assert [row["id"] for row in desk.selected] == ["b"]


def test_a_sheet_shows_no_nested_score_or_verdict(desk, saved):
    items = [
        {
            "id": item,
            "response": {"text": f"words of {item}", "correct": score > 0.5, "score": score},
            "judges": [{"verdict": "Yes." if score > 0.5 else "No.", "reasons": "plain"}],
            "raw": json.dumps({"score": score}),
        }
        for item, score in [("a", 0.97), ("b", 0.04)]
    ]
    desk.command = ["certify", saved("items.json", json.dumps(items)), "--column", "score=response.score"]
    assert desk.run() == 3
    assert list(desk.rows_of(desk.sheet)[0]) == ["id", "label", "response.text", "row_key"]


def test_one_option_names_any_other_pair_of_labels(desk, saved):
    desk.command = ["certify", saved("scores.csv", "id,score\na,0.9\nb,0.2\nc,0.1\n")]
    known = ["--known", saved("known.csv", "id,label\na,Keep\nb,drop\n")]
    assert desk.run(*known) == 2 and "--label-values" in desk.said
    program = saved("judge.py", 'print(\'{"id": "c", "label": ["keep"]}\')')
    assert (
        desk.run(*known, "--label-values", "keep,drop", "--labeller", f'"{sys.executable}" "{program}"') == 0
    )
    assert desk.stored == {"a": "1", "b": "0", "c": "1"}


@pytest.mark.parametrize(("name", "options"), [("id", []), ("doc", ["--column", "id=doc"])])
def test_known_labels_may_have_another_id_column(name, options, desk, saved):
    desk.command = ["certify", saved("scores.csv", f"{name},score\n1,0.9\n2,0.3\n3,0.5\n")]
    known = ["--known", saved("screened.csv", "record_id,label\n1,1\n2,0\n"), *options]
    assert desk.run(*known) == 2 and "--column id=NAME" in desk.said
    assert desk.run(*known, "--column", "id=recrd_id") == 2
    assert desk.run(*known, "--column", "id=record_id") == 3, desk.said
    assert desk.run() == 3, desk.said
    assert [row["id"] for row in desk.rows_of(desk.sheet)] == ["3"]


def test_low_scores_may_be_best(desk, saved):
    ranks = pd.DataFrame({"id": [f"r{n}" for n in range(1000)], "score": range(1000)})
    answers = ranks.assign(label=ranks["score"] < 400).to_csv(index=False)
    desk.command = [
        "certify",
        saved("ranks.csv", ranks.to_csv(index=False)),
        "--answers",
        saved("a.csv", answers),
    ]
    assert desk.run() == 0 and "--low-is-best" in desk.said
    assert desk.run("--low-is-best") == 0
    selected = desk.selected
    assert len(selected) > 350 and [float(row["score"]) for row in selected[:3]] == [0, 1, 2]
    assert desk.run() == 0 and desk.selected == selected


def test_low_scores_in_python_select_what_their_negatives_would():
    ranks = np.arange(1000.0)
    low, high = (
        credflow.certify(scores, lambda at: at < 400, budget=80, seed=1, low_is_best=flag).selected
        for scores, flag in [(ranks, True), (-ranks, False)]
    )
    assert len(low) > 300 and np.array_equal(low, high)


@pytest.mark.parametrize("encoding", ["mac_roman", "cp1251", "cp932", "utf-16"])
def test_a_sheet_comes_back_in_any_encoding(encoding, desk, saved):
    desk.command = ["certify", saved("scores.csv", "id,score,text\nBjörk,0.9,Åsa 表\nЮлия,0.2,è ソ\n")]
    desk.truth = {"Björk": "1", "Юлия": "0"}
    assert desk.finish(encoding=encoding) == desk.stored == desk.truth
