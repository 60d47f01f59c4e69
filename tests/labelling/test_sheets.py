"""Sheets as spreadsheets and teams of people return them."""

import json
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from credflow.labelling.spreadsheet_ids import could_be
from credflow.tables import write_sheet


def use_items(desk, tmp_path, ids, **columns):
    rng = np.random.default_rng(0)
    write_sheet(pd.DataFrame({"id": ids, "score": rng.random(len(ids)), **columns}), tmp_path / "scores.csv")
    desk.command = ["certify", tmp_path / "scores.csv"]
    desk.truth = {item: str(rng.integers(2)) for item in ids}


MANGLINGS = [
    (lambda n: f"{n:05}", lambda item: str(int(item))),
    (lambda n: f"{n}.50", lambda item: item[:-1].replace(".", ",")),
    (lambda n: f"{100 + n}456789012345678", lambda item: f"{int(item):.5E}"),
    (lambda n: f"2020-{n % 12 + 1:02}-{n // 12 + 13}", lambda item: f"{int(item[5:7])}/{item[8:]}/20"),
]


@pytest.mark.parametrize(("name", "mangle"), MANGLINGS)
def test_mangled_ids_are_accepted_unless_only_some_columns_were_sorted(desk, tmp_path, name, mangle):
    use_items(desk, tmp_path, [name(number) for number in range(40)])
    desk.run()
    rows = [
        row | {"id": mangle(row["id"]), "label": desk.truth[row["id"]]} for row in desk.rows_of(desk.sheet)
    ]
    by_id = sorted(rows, key=lambda row: row["id"])
    desk.save([moved | {"row_key": row["row_key"]} for moved, row in zip(by_id, rows, strict=True)])
    assert desk.run() == 2
    assert "only some columns were sorted" in desk.said
    assert not desk.stored
    desk.save(by_id)
    assert desk.run() == 0
    assert desk.stored == desk.truth


def test_two_ids_that_become_one_number_are_told_apart_by_their_row_keys_alone(desk, tmp_path):
    use_items(desk, tmp_path, ["1,000", "1000", "7"])
    desk.truth = {"1,000": "1", "1000": "0", "7": "1"}
    desk.run()
    rows = [
        row | {"id": row["id"].replace(",", ""), "label": desk.truth[row["id"]]}
        for row in desk.rows_of(desk.sheet)
    ]
    desk.save([row | {"row_key": ""} for row in rows])
    assert desk.run() == 2
    assert "could be" in desk.said
    desk.save(rows)
    assert desk.run() == 0
    assert desk.stored == desk.truth


@pytest.mark.parametrize(
    ("cell", "item"), [("8", "007"), ("a1", "a01"), ("1.01E+17", "105456789012345678"), ("日本", "中国")]
)
def test_other_ids_are_not_taken_for_manglings(cell, item):
    assert not could_be(cell, item)


@pytest.mark.parametrize(
    "name", ["to_label.CSV", "to_label.csv.xlsx", "To_Label (1).csv", "Copy of to_label.csv"]
)
def test_a_sheet_saved_under_a_similar_name_is_read(desk, name):
    desk.run()
    sheet = pd.read_csv(desk.sheet).assign(label=lambda rows: rows["id"].map(desk.truth))
    (sheet.to_excel if name.endswith("xlsx") else sheet.to_csv)(desk.out / name, index=False)
    (desk.out / ".~lock.to_label.csv#").write_text("someone")
    (desk.out / "photo_labels.csv").write_text("not a sheet")
    assert desk.run() == 3
    assert desk.stored == dict(zip(sheet["id"], sheet["label"], strict=True))


def test_a_sheet_in_a_format_that_cannot_be_read_is_named(desk):
    desk.run()
    (desk.out / "to_label.numbers").write_bytes(b"PK")
    assert desk.run() == 2
    assert "to_label.numbers" in desk.said


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize(("separators", "saved_as"), [("44/59/9", "xlsx"), ("59", "csv")])
def test_a_round_trip_through_libreoffice(desk, tmp_path, separators, saved_as):
    ids = ["00007", "1,000", "1000", "3-4", "-17", "=1+1", "naïve", "a;b"]
    use_items(
        desk,
        tmp_path,
        ids,
        text=["one; two", "a, b", 'say "x"; y', "tab\there", "plain", "é;ü", "x;=2", "end;"],
    )
    desk.run()
    write_sheet(
        pd.read_csv(desk.sheet, dtype=str).assign(
            label=lambda rows: rows["id"].str.lstrip("'").map(desk.truth)
        ),
        desk.sheet,
    )
    subprocess.run(
        [
            *("soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"),
            *(
                f"--infilter=CSV:{separators},34,76",
                "--convert-to",
                saved_as,
                "--outdir",
                tmp_path,
                desk.sheet,
            ),
        ],
        check=True,
        capture_output=True,
    )
    desk.sheet.unlink()
    shutil.move(tmp_path / f"to_label.{saved_as}", desk.out)
    assert desk.run() == 0, desk.said
    assert desk.stored == desk.truth


def test_sheets_show_the_thing_to_judge_and_hide_the_view_of_the_model(desk, tmp_path):
    scores = np.random.default_rng(0).random(300)
    columns = {
        "question": [f"What is {n} + {n}?" for n in range(300)],
        "answer": 2 * np.arange(300),
        "Prediction": ["cat", "dog", "bird"] * 100,
        "p_true": ["N/A", *scores[1:].round(3)],
        "predicted_probability": scores.round(2),
        "certainty": np.where(scores > 0.5, "high", "low"),
        "stands_out": "short",
        "reasons": "no references",
    }
    use_items(desk, tmp_path, [f"q{n}" for n in range(300)], **columns)
    desk.run("--question", "Is the answer right?")
    assert list(desk.rows_of(desk.sheet)[0]) == [
        "id",
        "label",
        "labelling_question",
        "question",
        "answer",
        "Prediction",
        "row_key",
    ]


def test_selected_ids_join_back_exactly(desk, tmp_path):
    use_items(desk, tmp_path, ["-17", "+3", "@name", "007"])
    desk.truth = dict.fromkeys(desk.truth, "1")
    desk.run()
    desk.save([row | {"label": "1"} for row in desk.rows_of(desk.sheet)])
    assert desk.run() == 0
    assert {row["id"] for row in desk.selected} == {"-17", "+3", "'@name", "007"}
    assert set(pd.read_parquet(desk.out / "selected.parquet")["id"]) == set(desk.truth)
    assert "apostrophe" in desk.said


def test_disagreements_get_a_sheet_of_their_own_and_the_certificate_reports_the_agreement(desk):
    desk.run()
    rows = [row | {"label": desk.truth[row["id"]]} for row in desk.rows_of(desk.sheet)]
    desk.save(rows, name="to_label_first.csv")
    desk.save([row | {"label": "?"} for row in rows[:2]] + rows[2:], name="to_label_second.csv")
    assert desk.run(*desk.answers) == 3
    disputed = desk.rows_of(desk.out / "disagreements.csv")
    assert (
        {row["id"] for row in disputed}
        == {row["id"] for row in rows[:2]}
        == {row["id"] for row in rows} - set(desk.stored)
    )
    desk.save([row | {"label": desk.truth[row["id"]]} for row in disputed], name="disagreements.csv")
    assert desk.run(*desk.answers) == 0
    assert desk.certificate["agreement"] == {
        "items": len(rows),
        "agreed": len(rows) - 2,
        "share": 1 - 2 / len(rows),
    }

    desk.save([*rows[2:4], rows[4] | {"label": "?"}], name="to_label_late.csv")
    assert desk.run() == 3
    assert [row["id"] for row in desk.rows_of(desk.out / "disagreements.csv")] == [rows[4]["id"]]


PROGRAM = """
import json, sys
truth, fault = json.load(open(sys.argv[1])), sys.argv[2]
for number, line in enumerate(sys.stdin):
    item = json.loads(line)
    assert item["question"] == "True?" and "$(touch" in item["text"]
    if number == 3 and fault == "crash":
        sys.exit(1)
    reply = json.dumps({"id": item["id"], "label": truth[item["id"]] == "1"})
    print("Sure!" if number == 3 and fault == "chat" else reply)
"""


@pytest.mark.parametrize(("fault", "stored"), [("crash", 3), ("chat", 9)])
def test_a_program_labels_and_its_faults_lose_nothing(desk, tmp_path, fault, stored):
    use_items(
        desk, tmp_path, [f"i{n}" for n in range(10)], text=f"$(touch {tmp_path}/ran); `touch {tmp_path}/ran`"
    )
    (tmp_path / "truth.json").write_text(json.dumps(desk.truth))
    (tmp_path / "a labeller.py").write_text(PROGRAM)
    command = shlex.join([sys.executable, str(tmp_path / "a labeller.py"), str(tmp_path / "truth.json")])
    assert desk.run("--question", "True?", "--labeller", f"{command} {fault}") == 2
    assert len(desk.stored) == stored
    assert desk.run("--labeller", f"{command} none") == 0
    assert desk.stored == desk.truth
    assert not (tmp_path / "ran").exists()
