"""Folders that each release wrote, from each command."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pytest

from credflow.claims import extraction
from credflow.labelling.folder import Folder
from credflow.labelling.planning import stored_runs

VERSION_1, VERSION_2 = (Path(__file__).with_name(f"version_{number}") for number in (1, 2))


COMMANDS = {
    "certify": ["certify", VERSION_1 / "scores.csv"],
    "question": ["certify", VERSION_1 / "worklist.csv"],
    "estimate": ["estimate", VERSION_1 / "scores.csv"],
    "threshold": ["threshold", VERSION_1 / "scores.csv"],
    "mentions": ["extract", VERSION_1 / "mentions.csv"],
    "posts": ["extract", VERSION_1 / "posts.csv", "--vocabulary", VERSION_1 / "vocabulary.csv"],
}


def stored_folders(kind):
    folders = sorted(VERSION_1.parent.glob(f"version_*/*_{kind}"))
    return pytest.mark.parametrize("folder", folders, ids=[f"{f.parent.name}-{f.name}" for f in folders])


def spent(folder, labels, budget):
    """A threshold stops as soon as more labels could prove no lower cut-off. The others spend all."""
    return 0 < labels <= budget if folder.name.startswith("threshold") else labels == budget


def restore(desk, folder):
    shutil.copytree(folder, desk.out)
    desk.command, desk.always = COMMANDS[folder.name.partition("_")[0]], []
    desk.truth = defaultdict(lambda: "0", desk.truth)
    return json.loads((desk.out / "state" / "audit.json").read_text())


@stored_folders("unfinished")
def test_a_half_labelled_folder_goes_on_with_its_seed_and_draws(desk, folder):
    before = restore(desk, folder)
    settings, sheet = before["attempts"][0]["settings"], desk.rows_of(desk.sheet)
    on_sheet = {next(iter(row.values())): row["label"] for row in sheet if row["label"]}
    assert 0 < len(on_sheet) < len(sheet)
    assert desk.run() == 3
    assert desk.rows_of(desk.sheet) == sheet
    assert desk.stored == before["labels"] | on_sheet
    desk.finish()
    certificate = desk.certificate
    assert desk.stored.keys() >= {next(iter(row.values())) for row in sheet}
    assert (certificate["seed"], certificate["budget"]) == (settings["seed"], settings["budget"])
    assert spent(folder, certificate["labels_used"], settings["budget"])
    assert (len(certificate["attempts"]), certificate["summed_error_probability"]) == (1, 0.1)
    desk.finish("--budget", settings["budget"] + 10)
    assert desk.certificate["summed_error_probability"] == 0.1


@stored_folders("finished")
def test_a_finished_folder_keeps_its_labels_and_its_result(desk, folder):
    before = restore(desk, folder)
    results = {
        path: content for path, content in desk.files.items() if path.stem in ("selected", "certificate")
    }
    for _ in range(2):
        assert desk.run() == 0
        assert desk.certificate["claim"] in desk.said
        assert desk.stored == before["labels"] and results.items() <= desk.files.items()
    if before["version"] > 1:
        selected = {next(iter(row.values())) for row in desk.selected} if len(results) > 1 else set()
        budget = before["attempts"][0]["settings"]["budget"] + 10
        assert spent(folder, len(desk.finish("--budget", budget)), budget - len(before["labels"]))
        assert (len(desk.certificate["attempts"]), desk.certificate["summed_error_probability"]) == (1, 0.1)
        if selected:
            kept = {item for item in selected if desk.stored.get(item) != "0"}
            assert kept <= {next(iter(row.values())) for row in desk.selected}


@pytest.mark.parametrize("folder", [VERSION_2 / "posts_finished", VERSION_2 / "posts_unfinished"])
def test_a_stored_audit_keeps_its_items_when_a_release_extracts_others(desk, monkeypatch, folder):
    restore(desk, folder)
    items, extract_mentions = (
        set(pd.read_csv(desk.out / "scores.csv")["statement"]),
        extraction.extract_mentions,
    )
    monkeypatch.setattr(
        extraction, "extract_mentions", lambda posts, terms: extract_mentions(posts[:150], terms)
    )
    desk.finish("--budget", 80)
    assert (desk.certificate["labels_used"], len(desk.certificate["attempts"])) == (80, 1)
    if "unfinished" not in folder.name:
        assert desk.certificate["items"] == len(items)


def test_the_draws_of_version_1_come_first_in_its_shuffle(desk):
    drawn = restore(desk, VERSION_1 / "mentions_unfinished")["attempts"][0]["batches"][5]
    (run,) = stored_runs(Folder(desk.out))
    ranking, (group,) = run.ranking, run.procedure.groups
    positions = group.chain.draws(10_000).positions
    ids = ranking["id"].to_numpy()[group.ledger.items[positions]]
    within_the_cut = ids[positions <= positions[pd.Index(ids).isin(drawn)].max()]
    assert (
        len(set(within_the_cut[: 2 * len(drawn)]) & set(drawn))
        >= 0.75 * len(drawn)
        < 0.2 * len(within_the_cut)
    )


def test_a_finished_version_1_folder_keeps_its_result_and_says_that_its_risk_is_spent(desk):
    before = restore(desk, VERSION_1 / "certify_finished")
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
    before = restore(desk, VERSION_2 / "certify_unfinished")
    sheet = desk.rows_of(desk.sheet)
    on_sheet = {row["id"]: row["label"] for row in sheet if row["label"]}
    proved = {row["id"] for row in desk.selected}
    assert before["version"] == 2 and proved and 0 < len(on_sheet) < len(sheet)
    assert desk.run() == 3
    assert desk.rows_of(desk.sheet) == sheet and desk.stored == before["labels"] | on_sheet
    desk.finish()
    (attempt,) = json.loads((desk.out / "state" / "audit.json").read_text())["attempts"]
    assert attempt["parts"][0]["tests"] == before["attempts"][0]["tests"] is not None
    assert {item for item in proved if desk.truth[item] == "1"} <= {row["id"] for row in desk.selected}
    certificate = desk.certificate
    assert (certificate["question"], certificate["budget"]) == ("Is this true?", 80)
    assert certificate["summed_error_probability"] == 0.1


def test_version_1_labels_are_not_used_for_other_scores(desk, tmp_path):
    before = restore(desk, VERSION_1 / "certify_finished")
    pd.read_csv(VERSION_1 / "scores.csv").assign(score=range(120)).to_csv(tmp_path / "other.csv", index=False)
    desk.command = ["certify", tmp_path / "other.csv"]
    files = desk.files
    assert desk.run() == 2
    assert "--same-items" in desk.said and desk.files == files
    assert desk.run("--same-items") == 3
    assert desk.stored == before["labels"]
