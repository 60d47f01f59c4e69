import bz2
import csv
import gzip
import lzma
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credflow.errors import InputError
from credflow.tables import read_labels, read_table, write_sheet

SCORES = 'id,score,text\n007,0.91,café au lait\nNA,0.5,"naïve, yes"\n1e5,-0.125,Müller\n'
EXPECTED = {
    "id": ["007", "NA", "1e5"],
    "score": [0.91, 0.5, -0.125],
    "text": ["café au lait", "naïve, yes", "Müller"],
}
SEMICOLONS = "id;score;text\n007;0,91;café au lait\nNA;0,5;naïve, yes\n1e5;-0,125;Müller\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def read_scores(path, **options):
    return read_table(path, ["id", "score"], ["text"], numbers=["score"], **options).to_dict("list")


FORMS = {
    "plain": SCORES,
    "byte-order mark": SCORES.encode("utf-8-sig"),
    "Windows": SCORES.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "old Mac line ends": SCORES.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", SCORES),
    "no-break spaces and padding": SCORES.replace(" au ", "\u00a0au\u00a0").replace("Müller", "Müller \0"),
    "decimal commas": SEMICOLONS,
    "title and empty rows": "Scores, final; do not edit\n\n"
    + SEMICOLONS.replace("\nNA", "\n;;\n\nNA")
    + ";;\n",
    "separator line": "sep=;\n" + SEMICOLONS,
    "header case and spaces": SCORES.replace("id,score,text", " ID , Score,TEXT"),
    "spaces after commas": SCORES.replace(",0", ", 0").replace(',"', ', "'),
    "quoted tabs": '"id"\t"score"\t"text"\n'
    + SCORES.split("\n", 1)[1].replace(",", "\t").replace("\t y", ", y"),
    "trailing separators": SCORES.replace("\n", ",\n"),
    "joined files": SCORES.replace("\nNA", "\nid,score,text\nNA"),
    "percentages": SCORES.replace("0.91", "91%"),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_as_people_save_it(form, saved):
    assert read_scores(saved(FORMS[form])) == EXPECTED


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed(suffix, module, saved):
    assert read_scores(saved(module.compress(SCORES.encode()), f"table.csv.{suffix}")) == EXPECTED


def test_zip_parquet_and_json_lines(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.zip", "w") as archive:
        archive.writestr("table.csv", SCORES)
    pd.DataFrame(EXPECTED).to_parquet(tmp_path / "table.parquet")
    pd.DataFrame(EXPECTED).to_json(tmp_path / "table.jsonl.gz", orient="records", lines=True)
    for name in ("table.zip", "table.parquet", "table.jsonl.gz"):
        assert read_scores(tmp_path / name) == EXPECTED


def test_typed_cells_read_as_a_person_sees_them(tmp_path, saved):
    book = openpyxl.Workbook()
    book.active.append(["Notes on another sheet"])
    sheet = book.create_sheet()
    for row in (["A title"], [], ["id", "label"], [7, True], ["007", 0], [2.5, None], [8, "?"]):
        sheet.append(row)
    book.save(tmp_path / "labels.xlsx")
    assert read_labels(tmp_path / "labels.xlsx").to_dict() == {"7": True, "007": False, "8": None}
    lines = '{"id": 1}\n{"id": 12345678901234567891, "label": true}\n\n{"id": 1e5, "label": 0}\n'
    assert read_labels(saved(lines, "labels.jsonl")).to_dict() == {"12345678901234567891": True, "1e5": False}


def test_one_foreign_letter_far_down_a_file_sets_its_encoding(saved):
    path = saved(("id,label\n" + "same,1\n" * 50_000 + "José,0\n").encode("cp1252"))
    assert read_labels(path).to_dict() == {"same": True, "José": False}


def test_encoding_can_be_given(saved):
    assert list(read_labels(saved("id,label\nŁódź,1\n".encode("cp1250")), encoding="cp1250").index) == [
        "Łódź"
    ]


def test_quotes_in_an_unquoted_export_swallow_no_rows(saved):
    path = saved('id\tscore\ttext\na\t1\t"Big opening\nb\t2\tplain\nc\t3\tsaid "so" once\n', "table.tsv")
    assert read_scores(path)["text"] == ['"Big opening', "plain", 'said "so" once']


def test_renamed_and_other_columns(saved):
    path = saved("Member,posts,thanks\nann,3,null\nbo,,2.5\n")
    table = read_table(path, ["user"], rename={"user": "member"}, others="numbers")
    assert table["user"].tolist() == ["ann", "bo"]
    np.testing.assert_array_equal(table[["posts", "thanks"]], [[3, np.nan], [np.nan, 2.5]])
    with pytest.raises(InputError, match="no column named 'bodyy'"):
        read_table(path, ["posts"], ["text"], {"text": "bodyy"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Title\n\nid,value\na,1\n", "row 3: no column named 'score' among 'id', 'value'"),
        ("id,score,Score\na,1,2\n", "two columns are named 'score'"),
        ("Title\nid,score\n\na,1\n,2\n", "row 5: the id is empty"),
        ("id,score\na,1\nb,NaN\n", "row 3: score 'NaN' is not a plain number"),
        ("id,score\na,0,5\n", "row 2: 3 cells under 2 column names"),
        ("id;score\na;0.5\nb;0,25\n", "row 3: score '0,25' has a comma"),
        ('id,score\na,987\nb,"1,234"\n', "row 3: score '1,234' could be a decimal or thousands"),
        ("id;score\na;987\nb;1.234\n", "row 3: score '1.234' could be a decimal or thousands"),
        ("id,score\na,0.5\nb,0.7\nTotal,1.2\n", "row 4: this is a row of totals"),
        ('id,score,text\na,1,"open\nb,2,x\n', "line 3: a quote"),
    ],
)
def test_refusals_name_file_row_and_cause(content, message, saved):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        read_scores(saved(content))


@pytest.mark.parametrize(
    "name", ["t.xlsx", "t.parquet", "t.csv.gz", "t.zip", "t.csv.zst", "t.jsonl", "t.csv"]
)
def test_damaged_files_are_refused(name, saved):
    with pytest.raises(InputError, match=name):
        read_scores(saved(np.random.default_rng(0).bytes(500), name))


def test_label_spellings_repeats_and_conflicts(saved):
    content = "statement,label\na,YES\nb,False\nc,?\nd,\ne, 1.00 \na,1E+00\nf\n"
    assert read_labels(saved(content)).to_dict() == {"a": True, "b": False, "c": None, "e": True}
    with pytest.raises(InputError, match="row 9: 'b' has a different label in row 3"):
        read_labels(saved(content + "b,1\n"))
    with pytest.raises(InputError, match="row 9: label 'maybe' is not one of"):
        read_labels(saved(content + "g,maybe\n"))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text("=+-@'\",;\t\r\n aé日1", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_sheets_hold_no_formula_and_come_back_unchanged(tmp_path_factory, ids):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    write_sheet(pd.DataFrame({"id": ids, "score": -1.5}), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert not any(row[0].startswith(tuple("=+-@")) or row[1][0] == "'" for row in csv.reader(file))
    assert read_scores(path) == {"id": ids, "score": [-1.5] * len(ids)}


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(self, path, **options):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    write_sheet(pd.DataFrame({"id": ["old"]}), tmp_path / "sheet.csv")
    monkeypatch.setattr(pd.DataFrame, "to_csv", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        write_sheet(pd.DataFrame({"id": ["new"]}), tmp_path / "sheet.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["id\nold\n"]
