import csv
import os
import re
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credflow.errors import InputError
from credflow.labelling.sheets import sheet_table
from credflow.tables import read_table, write_sheet

SHEET = pd.DataFrame(
    {
        "id": ["plain", "a,b", "c;d", "-17", "@name", 'say "hi"', "tab\there", "é日"],
        "label": "",
        "text": ["x; y", "=1+1", "two\nlines", "a;=1+1;b", 'p;"q";r', "ends;", "a, b; c", "-"],
        "row_key": [f"k{row}" for row in range(8)],
    }
)


def read_sheet(path):
    return sheet_table(path)[["id", "label"]].to_dict("list")


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text("=+-@'\",;\t\r\n aé日1", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_sheets_hold_no_formula_and_come_back_unchanged(tmp_path_factory, ids):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    write_sheet(pd.DataFrame({"id": ids, "score": -1.5}), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        pieces = [piece for row in csv.reader(file) for cell in row for piece in re.split("[;\r\n]", cell)]
    assert all(re.fullmatch("[+-]1+([.]5)?", piece) for piece in pieces if piece.startswith(tuple("=+-@")))
    table = read_table(path, ["id", "score"], numbers=["score"])
    assert table.to_dict("list") == {"id": ids, "score": [-1.5] * len(ids)}


def test_plain_numbers_get_no_guard_and_guards_are_counted(tmp_path):
    ids = ["-17", "+4", "-0.5", "-1e5", "@name", "-a", "=1", "-1-1"]
    assert write_sheet(pd.DataFrame({"id": ids}), tmp_path / "sheet.csv") == 4
    assert (tmp_path / "sheet.csv").read_text().split()[1:] == [*ids[:4], *("'" + cell for cell in ids[4:])]


def test_cells_of_every_type_are_written_exactly(tmp_path):
    frame = pd.DataFrame(
        {"id": pd.Categorical(["a;", None]), "n": [2**60, -1], "x": [0.1 + 0.2, None], "ok": [True, False]}
    )
    write_sheet(frame, tmp_path / "sheet.csv")
    assert (tmp_path / "sheet.csv").read_text() == f'id,n,x,ok\n"a;",{2**60},{0.1 + 0.2},True\n,-1,,False\n'
    write_sheet(frame[:0], tmp_path / "sheet.csv")
    assert (tmp_path / "sheet.csv").read_text() == "id,n,x,ok\n"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(file):
        raise OSError(28, "No space left on device")

    write_sheet(pd.DataFrame({"id": ["old"]}), tmp_path / "sheet.csv")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        write_sheet(pd.DataFrame({"id": ["new"]}), tmp_path / "sheet.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["id\nold\n"]


@pytest.mark.parametrize(
    "content",
    [
        '"id,label,text"\n"a,1,""x, y"""\n"b,0,z"\n',
        'id,label,text\n"a,1,""x, y"""\nb,0,z\n',
        'id,label,text;\n"a,,""x, y""";1\nb,,z;0\n',
        'id,label,text;Label\n"a,,""x, y""";1\nb,,z;0\n',
        '"id,label,text",,\n"a,,""x, y""",,1\n"b,0,z",,\n',
    ],
)
def test_a_sheet_saved_as_one_column_with_labels_in_or_beside_its_lines(content, saved):
    assert read_sheet(saved(content)) == {"id": ["a", "b"], "label": ["1", "0"]}


@pytest.mark.parametrize("row", ['"a,1,z";0', '"a,,""x";1', '"a"",,""x, y";'])
def test_a_damaged_line_of_one_column_is_refused(row, saved):
    with pytest.raises(InputError, match="saved as one column"):
        read_sheet(saved(f'"id,label,text";\n{row}\n'))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize(
    ("separators", "saved_as"),
    [
        ("44/59/9", "csv:Text - txt - csv (StarCalc):44,34,76"),
        ("59", "csv:Text - txt - csv (StarCalc):44,34,76"),
        ("59", "csv:Text - txt - csv (StarCalc):59,34,76"),
        ("59", "xlsx"),
    ],
)
def test_round_trip_through_libreoffice(separators, saved_as, tmp_path, tmp_path_factory):
    sheets = {"all": SHEET, "single_lines": SHEET.drop(index=2), "plain": SHEET[:1].assign(text="words")}
    for name, sheet in sheets.items():
        write_sheet(sheet, tmp_path / f"{name}.csv")
    profile = (tmp_path_factory.getbasetemp() / "libreoffice").as_uri()
    options = [f"-env:UserInstallation={profile}", "--headless", f"--infilter=CSV:{separators},34,76,1"]
    files = [f"{name}.csv" for name in sheets]
    command = ["soffice", *options, "--convert-to", saved_as, "--outdir", "saved", *files]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    for name, sheet in sheets.items():
        (path,) = (tmp_path / "saved").glob(f"{name}.*")
        assert read_sheet(path) == sheet[["id", "label"]].to_dict("list")
        assert sheet_table(path)["row_key"].tolist() == sheet["row_key"].tolist()
        if saved_as == "xlsx":
            assert all(cell.data_type != "f" for row in openpyxl.load_workbook(path).active for cell in row)


def test_categories_are_written_as_the_same_text_would_be(tmp_path, monkeypatch):
    monkeypatch.setattr("credflow.tables.writing.ROWS_AT_ONCE", 7)
    cells = pd.DataFrame({"cell": ["=1+1", None, 'a "b", c', "", "-3", "é\nx"] * 9, "row": range(54)})
    plain, coded = tmp_path / "plain.csv", tmp_path / "coded.csv"
    assert write_sheet(cells.astype({"cell": "category"}), coded) == write_sheet(cells, plain) == 9
    assert coded.read_bytes() == plain.read_bytes()
