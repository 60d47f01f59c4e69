"""`credflow threshold` as a user runs it."""

import pandas as pd
import pytest


@pytest.fixture
def desk(desk):
    desk.command, desk.always = ["threshold", desk.examples / "scores.csv"], ["--seed", 0]
    return desk


def rescored(desk, tmp_path, change):
    table = pd.read_csv(desk.examples / "scores.csv")
    table.assign(score=change(table["score"])).to_csv(tmp_path / "scores.csv", index=False)
    desk.command = ["threshold", tmp_path / "scores.csv"]


def test_sheets_lead_to_a_cutoff_that_an_extension_only_lowers(desk):
    given = desk.finish("--precision", 0.8, "--budget", 100)
    first = desk.certificate
    assert first["labels_used"] == len(given) <= 100 and first["inclusive"]
    assert f"a score of {first['cutoff']!r} or more" in desk.said and "same source" in desk.said
    assert desk.run(*desk.answers, "--budget", 300) == 0
    assert desk.certificate["cutoff"] < first["cutoff"]
    assert desk.certificate["summed_error_probability"] == 0.1
    desk.command, desk.always = ["plan"], []
    assert desk.run() == 0
    assert (pd.read_csv(desk.out / "plan.csv")["low"] >= desk.certificate["selected"]).all()


def test_the_cutoff_is_on_the_scale_of_todays_scores(desk, tmp_path):
    assert desk.run(*desk.answers, "--precision", 0.8, "--budget", 150) == 0
    rescored(desk, tmp_path, lambda score: 1000 + score)
    assert desk.run(*desk.answers, "--same-items") == 0, desk.said
    assert desk.certificate["cutoff"] > 900


def test_with_low_is_best_the_cutoff_admits_the_lower_scores(desk, tmp_path):
    rescored(desk, tmp_path, lambda score: 1000 - score)
    assert desk.run(*desk.answers, "--low-is-best", "--recall", 0.8, "--budget", 150) == 0
    certificate = desk.certificate
    assert f"{certificate['cutoff']!r} or less" in certificate["claim"]
    assert (pd.read_csv(tmp_path / "scores.csv")["score"] <= certificate["cutoff"]).sum() == certificate[
        "selected"
    ]


def test_two_targets_are_refused_before_a_folder_is_made(desk):
    assert desk.run("--precision", 0.9, "--recall", 0.9) == 2
    assert "either a precision or a recall" in desk.said and not desk.out.exists()
