"""Nothing of the user's is lost or cut short, and no input can hang the command or drive the terminal."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from credflow.labelling import labellers


def program(tmp_path, source):
    (tmp_path / "labeller.py").write_text("import json, subprocess, sys, time\n" + source)
    return shlex.join([sys.executable, str(tmp_path / "labeller.py")])


def few_items(desk, tmp_path, **columns):
    pd.DataFrame({"id": list("abc"), "score": [0.9, 0.5, 0.1], **columns}).to_csv(
        tmp_path / "items.csv", index=False
    )
    desk.command = ["certify", tmp_path / "items.csv"]


ANSWER_ALL = (
    'for line in sys.stdin: print(json.dumps({"id": json.loads(line)["id"], "label": 1}), flush=True)\n'
)


@pytest.mark.parametrize("batches", [1, 2, 3])
@pytest.mark.parametrize("command", [("certify", "scores.csv"), ("extract", "mentions.csv")])
def test_batches_limit_the_sheets_of_each_budget(desk, command, batches):
    desk.command = [command[0], desk.examples / command[1]]
    for options in (["--batches", batches], ["--budget", 200]):
        sheets = 0
        while desk.run(*options) == 3:
            sheets += bool(desk.fill())
        assert 0 < sheets <= batches
    assert desk.certificate["labels_used"] == 200


def test_batches_can_be_lowered_in_a_folder_that_has_begun(desk):
    desk.run()
    for _ in range(3):
        desk.fill()
        status = desk.run("--batches", 3)
    assert (status, desk.certificate["labels_used"], len(desk.certificate["attempts"])) == (0, 150, 1)


def test_long_text_is_shown_whole(desk, tmp_path):
    texts = ["word " * 400 + "end", "x" * 70_000 + "end", "\N{GRINNING FACE}" * 20_000]
    few_items(desk, tmp_path, text=texts)
    assert desk.run() == 3
    sheet = pd.read_csv(desk.sheet, index_col="id", keep_default_na=False).filter(like="text").sort_index()
    assert all(len(cell.encode("utf-16-le")) // 2 <= 32_767 for cell in sheet.to_numpy().ravel())
    note = " [too long for one cell: continued in the next column]"
    assert ["".join(row).replace(note, "") for row in sheet.to_numpy()] == texts
    source = 'for item in map(json.loads, sys.stdin): print(json.dumps(item | {"label": len(item["text"]) > 2000}))'
    assert desk.run("--labeller", program(tmp_path, source)) == 0
    assert set(desk.stored.values()) == {"1"}


@pytest.mark.parametrize(
    ("name", "respell"), [("Item {}", str.upper), ("{:04}", lambda item: str(int(item)))]
)
def test_a_complete_list_with_other_spellings_is_refused(desk, tmp_path, name, respell):
    ids = [name.format(number) for number in range(1, 40)]
    pd.DataFrame({"id": ids, "score": range(39)}).to_csv(tmp_path / "items.csv", index=False)
    (tmp_path / "true.txt").write_text("\n".join([*ids[:10], *map(respell, ids[10:20])]))
    desk.command = ["certify", tmp_path / "items.csv"]
    assert desk.run("--answers", tmp_path / "true.txt", "--answers-complete") == 2
    assert "spells 10 ids differently" in desk.said and not desk.stored


def test_no_command_replaces_or_moves_its_input(desk, tmp_path, monkeypatch):
    desk.run(*desk.answers)
    shutil.copy(desk.examples / "scores.csv", desk.out / "plan.csv")
    before, desk.always = desk.files, []
    for command, table in (("estimate", "selected.csv"), ("plan", "plan.csv")):
        desk.command = [command, desk.out / table]
        assert desk.run() == 2
        assert "is an input" in desk.said and desk.files == before
    desk.command = ["plan", desk.out]
    assert desk.run() == desk.run() == 0
    assert [file.read_bytes() for file in desk.out.glob("earlier/*plan*")] == [before[desk.out / "plan.csv"]]


def test_the_selection_carries_the_other_columns(desk, tmp_path):
    few_items(
        desk,
        tmp_path,
        text=["=1+1", "two", "three"],
        verified=["no", "maybe", "yes"],
        price=["1.50", "", "3"],
    )
    assert desk.run("--labeller", program(tmp_path, ANSWER_ALL)) == 0
    assert pd.read_parquet(desk.out / "selected.parquet").iloc[0].to_dict() == {
        "id": "a",
        "score": 0.9,
        "verified": True,
        "text": "=1+1",
        "input_verified": "no",
        "price": "1.50",
    }
    assert desk.selected[0]["text"] == "'=1+1"


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (ANSWER_ALL + "time.sleep(1000)", 0),
        # The helper holds the program's output open until the test's folder has a certificate.
        (
            'wait = "import glob, time\\nfor _ in range(600): time.sleep(0.1 * (not glob.glob(%r)))"\n'
            'subprocess.Popen([sys.executable, "-c", wait % (sys.path[0] + "/out/certificate.json")])\n'
            + ANSWER_ALL,
            0,
        ),
        ('while True: print("Let me think.")', 2),
        ('while True: print("x" * 1000, end="")', 2),
        ('while True: print(json.dumps({"id": "a", "label": 1}))', 2),
    ],
    ids=["never ends", "leaves a helper", "junk lines", "one endless line", "one answer for ever"],
)
def test_no_program_keeps_the_command_waiting(desk, tmp_path, monkeypatch, source, status):
    monkeypatch.setattr(labellers, "SECONDS_TO_END", 0.2)
    few_items(desk, tmp_path)
    assert desk.run("--labeller", program(tmp_path, source)) == status
    assert status or len(desk.stored) == 3


def test_windows_gets_the_labellers_command_line_as_typed(monkeypatch):
    monkeypatch.setattr(labellers, "os", SimpleNamespace(name="nt"))
    assert labellers.from_program(r"python C:\tools\label.py").args[0] == r"python C:\tools\label.py"


def test_answers_that_come_one_at_a_time_do_not_rewrite_the_state(tmp_path, monkeypatch):
    from credflow import estimate

    saves, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda path, target: saves.append(target) or replace(path, target))
    assert (
        estimate(range(5000), lambda ids: (True for _ in ids), budget=300, folder=tmp_path).labels_used == 300
    )
    assert len(saves) < 30


def test_remembered_features_can_be_dropped(desk, tmp_path):
    (tmp_path / "users.csv").write_text("user,years\nuser01,2\nuser02,10\n")
    desk.command, desk.always = ["extract", desk.examples / "mentions.csv"], ["--budget", 0]
    assert desk.run("--users", tmp_path / "users.csv") == 0
    (tmp_path / "users.csv").unlink()
    assert desk.run() == 2
    assert "--forget users" in desk.said
    assert desk.run("--forget", "users") == desk.run() == 0
    assert desk.certificate["attempts"][-1]["reason"] == "the user features changed"


@pytest.mark.parametrize("damage", ["folder", {"labels": []}, {"attempts": [{}]}, {"labels": {"a": "7"}}])
def test_an_unreadable_state_gets_one_line(desk, damage):
    desk.run()
    file = desk.out / "state" / "audit.json"
    if damage == "folder":
        file.unlink()
        file.mkdir()
    else:
        file.write_text(json.dumps(json.loads(file.read_text()) | damage))
    assert desk.run() == 2
    assert "audit.json" in desk.said and desk.said.count("\n") == 1


def test_a_question_that_is_not_utf_8_is_refused(desk):
    assert desk.run("--question", "Caf\udce9?") == 2
    assert "UTF-8" in desk.said


@pytest.mark.parametrize("table", ["id,score\na,{}\n", "id,{}\na,1\n", "id,score\n{0},1\n{0},2\n"])
def test_an_error_is_short_and_holds_no_escape_code(desk, tmp_path, table):
    (tmp_path / "items.csv").write_text(table.format("\x1b[2J\x1b]0;title\x07" + "a long post " * 500))
    desk.command = ["certify", tmp_path / "items.csv"]
    assert desk.run() == 2
    assert desk.said.strip().isprintable() and len(desk.said) < 750


def test_a_blank_row_of_an_estimate_is_named(desk):
    desk.command = ["estimate", desk.examples / "scores.csv"]
    desk.run()
    given = desk.fill(149)
    assert desk.run("--budget", 149) == 0
    (blank,) = {
        row["id"] for row in desk.rows_of(next(desk.out.glob("earlier/*to_label.csv")))
    } - given.keys()
    assert repr(blank) in desk.said
    assert desk.certificate["high"] - desk.certificate["low"] < 0.2
