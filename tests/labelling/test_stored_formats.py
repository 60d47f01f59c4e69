"""Folders that earlier releases wrote."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

VERSION_1, VERSION_2 = (Path(__file__).with_name(f"version_{number}") for number in (1, 2))


def restore(desk, folder, command, table):
    shutil.copytree(folder, desk.out)
    desk.command, desk.always = [command, VERSION_1 / table], []
    return json.loads((desk.out / "state" / "audit.json").read_text())


@pytest.mark.parametrize(
    ("name", "command", "table"), [("out", "certify", "scores.csv"), ("extract", "extract", "mentions.csv")]
)
def test_a_half_labelled_version_1_folder_goes_on_with_its_seed_and_draws(desk, name, command, table):
    before = restore(desk, VERSION_1 / name, command, table)
    (attempt,), sheet = before["attempts"], desk.rows_of(desk.sheet)
    on_sheet = {next(iter(row.values())): row["label"] for row in sheet if row["label"]}
    assert 0 < len(on_sheet) < len(sheet)
    assert desk.run() == 3
    assert desk.rows_of(desk.sheet) == sheet
    assert desk.stored == before["labels"] | on_sheet
    desk.finish()
    certificate = desk.certificate
    assert desk.stored.keys() >= {item for batch in attempt["batches"] for item in batch}
    assert (certificate["seed"], certificate["labels_used"]) == (0, attempt["settings"]["budget"])
    assert (len(certificate["attempts"]), certificate["summed_error_probability"]) == (1, 0.1)
    assert desk.run(*desk.answers, "--budget", attempt["settings"]["budget"] + 10) == 0
    assert desk.certificate["summed_error_probability"] == 0.1


def test_the_draws_of_version_1_come_first_in_its_shuffle(desk):
    from credflow.labelling.folder import Folder
    from credflow.labelling.stored_plan import stored_procedure

    drawn = restore(desk, VERSION_1 / "extract", "extract", "mentions.csv")["attempts"][0]["batches"][5]
    folder = Folder(desk.out)
    ranking = folder.ranking()
    (group,) = stored_procedure(folder, ranking).groups
    positions = group.chain.draws(10_000).positions
    ids = ranking["id"].to_numpy()[group.ledger.items[positions]]
    within_the_cut = ids[positions <= positions[pd.Index(ids).isin(drawn)].max()]
    assert (
        len(set(within_the_cut[: 2 * len(drawn)]) & set(drawn))
        >= 0.75 * len(drawn)
        < 0.2 * len(within_the_cut)
    )


def test_a_finished_version_1_folder_keeps_its_result_and_says_that_its_risk_is_spent(desk):
    before = restore(desk, VERSION_1 / "finished", "certify", "scores.csv")
    certificate, selected = desk.certificate, desk.selected
    assert desk.run() == 0
    assert certificate["claim"] in desk.said
    assert desk.run("--budget", 80) == 2
    assert "spent all its risk" in desk.said
    assert (desk.certificate, desk.selected, desk.stored) == (certificate, selected, before["labels"])
    assert desk.run(*desk.answers, "--budget", 40, "--seed", 5) == 0
    assert (desk.certificate["labels"]["known"], desk.certificate["summed_error_probability"]) == (60, 0.2)


def test_a_version_2_folder_keeps_its_result_labels_and_tests_through_an_extension(desk):
    """It was finished at 50 labels, raised to 80, and its next sheet is half filled."""
    before = restore(desk, VERSION_2, "certify", "scores.csv")
    sheet = desk.rows_of(desk.sheet)
    on_sheet = {row["id"]: row["label"] for row in sheet if row["label"]}
    proved = {row["id"] for row in desk.selected}
    assert before["version"] == 2 and proved and 0 < len(on_sheet) < len(sheet)
    assert desk.run() == 3
    assert desk.rows_of(desk.sheet) == sheet and desk.stored == before["labels"] | on_sheet
    desk.finish()
    (attempt,) = json.loads((desk.out / "state" / "audit.json").read_text())["attempts"]
    assert attempt["tests"] == before["attempts"][0]["tests"] is not None
    assert {item for item in proved if desk.truth[item] == "1"} <= {row["id"] for row in desk.selected}
    certificate = desk.certificate
    assert (certificate["question"], certificate["budget"]) == ("Is this true?", 80)
    assert certificate["summed_error_probability"] == 0.1


def test_version_1_labels_are_not_used_for_other_scores(desk, tmp_path):
    before = restore(desk, VERSION_1 / "finished", "certify", "scores.csv")
    pd.read_csv(VERSION_1 / "scores.csv").assign(score=range(120)).to_csv(tmp_path / "other.csv", index=False)
    desk.command = ["certify", tmp_path / "other.csv"]
    assert desk.run() == 3
    assert not desk.stored
    assert {row["id"]: row["label"] for row in desk.rows_of(desk.out / "labels_not_used.csv")} == before[
        "labels"
    ]
