import bz2
import gzip
import lzma
import os
import pickle
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from credflow.errors import InputError
from credflow.tables import MissingColumnError, read_labels, read_table, read_true_ids

SCORES = 'id,score,text\n007,0.91,café au lait\nNA,0.5,"naïve, yes"\n1e5,-0.125,Müller\n'
EXPECTED = {
    "id": ["007", "NA", "1e5"],
    "score": [0.91, 0.5, -0.125],
    "text": ["café au lait", "naïve, yes", "Müller"],
}
SEMICOLONS = "id;score;text\n007;0,91;café au lait\nNA;0,5;naïve, yes\n1e5;-0,125;Müller\n"


def read_scores(path, **options):
    return read_table(path, ["id", "score"], ["text"], numbers=["score"], **options).to_dict("list")


FORMS = {
    "plain": SCORES,
    "byte-order mark": SCORES.encode("utf-8-sig"),
    "Windows line ends": SCORES.replace("\n", "\r\n"),
    "UTF-16 without a mark": SCORES.encode("utf-16-le"),
    "UTF-32": SCORES.encode("utf-32"),
    "Markdown fence": f"```csv\n{SCORES}```\n",
    "full-width digits": SCORES.replace("0.91", "\uff10\uff0e\uff19\uff11"),
    "bars": SEMICOLONS.replace(";", "|"),
    "joined files with marks": "\ufeff" + SCORES.replace("\nNA", "\n\ufeffid,score,text\nNA"),
    "pandas index": pd.DataFrame(EXPECTED).set_index("id").rename_axis(None).to_csv(),
    "pandas row numbers": pd.DataFrame(EXPECTED).to_csv(),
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


def test_archives_parquet_and_json(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.zip", "w") as archive:
        archive.writestr("table.csv", SCORES)
    pd.DataFrame(EXPECTED).to_parquet(tmp_path / "table.parquet")
    pd.DataFrame(EXPECTED).to_json(tmp_path / "table.jsonl.gz", orient="records", lines=True)
    pd.DataFrame(EXPECTED).to_json(tmp_path / "table.json", orient="records", indent=2)
    pd.DataFrame(EXPECTED).set_index("id").rename_axis(None).to_parquet(tmp_path / "indexed.parquet")
    (tmp_path / "table.csv.zst").write_bytes(pa.compress(SCORES.encode(), "zstd", asbytes=True))
    for path in tmp_path.iterdir():
        assert read_scores(path) == EXPECTED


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
        ('id,score,"text\na,1,x\n', "line 1: a quote opens a column's name"),
        ("Title\n\nid,value\na,1\n", "row 3: no column named 'score' among 'id', 'value'"),
        ("id,score,Score\na,1,2\n", "two columns are named 'score'"),
        ("Title\nid,score\n\na,1\n,2\n", "row 5: the id is empty"),
        ("id,score\na,1\nb,NaN\n", "row 3: score 'NaN' is not a plain number"),
        ("id,score\na,0,5\n", "row 2: more cells than column names"),
        ("id,score\na,0\nb,0,5\n", "row 3: more cells than column names"),
        ("id,score\na,0,\nb,0,5\n", "row 3: more cells than column names"),
        ("id;score\na;0.5\nb;0,25\n", "row 3: score '0,25' has a comma"),
        ('id,score\na,987\nb,"1,234"\n', "row 3: score '1,234' could be a decimal or thousands"),
        ("id;score\na;987\nb;1.234\n", "row 3: score '1.234' could be a decimal or thousands"),
        ("id,score\na,0.5\nb,0.7\nTotal,1.2\n", "row 4: this is a row of totals"),
        ('id,score,text\na,1,"open\nb,2,x\n', "line 2: a quote"),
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


@pytest.mark.parametrize("cells", ["1,234.5|2,000", "1.234,5|2.000", "1 234,5|2\u202f000", "1'234.5|2'000"])
def test_grouped_thousands_are_read_where_one_cell_settles_the_mark(cells, saved):
    content = "id;score\n" + "".join(f"a;{cell}\n" for cell in cells.split("|"))
    assert read_scores(saved(content))["score"] == [1234.5, 2000]


def test_a_pipe_is_read():
    source, sink = os.pipe()
    os.write(sink, SCORES.encode())
    os.close(sink)
    assert read_scores(f"/dev/fd/{source}") == EXPECTED
    os.close(source)


def test_floats_in_parquet_read_as_python_writes_them(tmp_path):
    for values in ([7.0, -0.0, 0.1 + 0.2, 123456789.0, 0.00011], [1e15, 1e-7, 2.5]):
        pd.DataFrame({"id": values}).to_parquet(tmp_path / "ids.parquet")
        expected = [str(int(value)) if value.is_integer() else str(value) for value in values]
        assert read_table(tmp_path / "ids.parquet", ["id"])["id"].tolist() == expected


@pytest.mark.parametrize("score", [0.1, 0.99, 50])
def test_an_item_may_be_called_sum(score, saved):
    assert read_scores(saved(f"id,score\nmean,0.5\nmax,0.7\nsum,{score}\n"))["id"] == ["mean", "max", "sum"]


def test_an_unnamed_column_is_an_id_only_where_nothing_else_can_be(saved):
    assert read_scores(saved(",score,text\n0,0.5,a\n1,0.7,b\n"))["id"] == ["0", "1"]
    for content in (",doc_id,score\n0,17,0.5\n1,4,0.7\n", ",score,text\n,0.5,a\n"):
        with pytest.raises(MissingColumnError, match="no column named 'id'"):
            read_scores(saved(content))
    with pytest.raises(MissingColumnError, match="no column named 'statement'"):
        read_table(saved(",user,text\n0,ann,hello\n"), ["statement"])


def test_json_that_is_not_a_list_of_rows_is_refused(saved):
    for content in (pd.DataFrame(EXPECTED).to_json(), "[[1, 2]]", '[{"id": "a", "score": 1},\n]'):
        with pytest.raises(InputError, match="object"):
            read_scores(saved(content, "table.json"))


def test_a_missing_column_carries_those_found_and_advises_no_option(saved):
    with pytest.raises(MissingColumnError) as caught:
        read_table(saved("Export\nUser,Post,Text\na,1,hi\n"), ["user", "statement"])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.column, error.found) == ("statement", ["User", "Post", "Text"])
    assert error.has("text")
    assert "--" not in str(error)


def test_unused_columns_are_named(saved):
    path = saved(",User,Vote,statement,\n0,a,yes,s,\n")
    assert read_table(path, ["user", "statement"]).attrs["unused"] == ["Vote"]
    assert read_table(path, ["user", "statement"], others="text").attrs["unused"] == []


def test_features_are_numbers_where_they_can_be(saved):
    path = saved("user;age;grade;town\na;31,5;1;NA\nb;n/a;4+;\nc;2;2;Oslo\n")
    table = read_table(path, ["user"], others="features")
    np.testing.assert_array_equal(table["age"], [31.5, np.nan, 2])
    assert table["grade"].cat.categories.tolist() == ["1", "2", "4+"]
    assert table["town"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize("odd", ["12 kg", "#DIV/0!", "$5"])
def test_a_slip_does_not_turn_numbers_into_categories(odd, saved):
    content = "user,weight\n" + "".join(f"u{n},{n}\n" for n in range(40)) + f"x,{odd}\n"
    with pytest.raises(InputError, match=r"row 42: weight .* is not a plain number"):
        read_table(saved(content), ["user"], others="features")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("a, b\n007\n", "true.txt"),
        ('\ufeff"a, b"\r\n\r\n 007\r\n007', "true.csv"),
        ('Statement\n"a, b"\n007\n', "true.csv"),
        ("id\na, b\n007\n", "true.csv"),
        ("statement;source\na, b;book\n007;web\n", "true.csv"),
        ("id;label\na, b;1\nc;0\n007;yes\n", "true.csv"),
        ('["a, b", "007"]', "true.json"),
    ],
)
def test_lists_of_true_ids(content, name, saved):
    assert read_true_ids(saved(content, name)).tolist() == ["a, b", "007"]


def test_a_list_of_true_ids_in_a_workbook(tmp_path):
    pd.Series([7, "c"]).to_excel(tmp_path / "true.xlsx", index=False, header=False)
    assert read_true_ids(tmp_path / "true.xlsx").tolist() == ["7", "c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("statement,truth\na,1\nc,0\n", "'truth' looks like labels"),
        ("a,1\nc,0\n", "no column named"),
        ("claim,label\na,1\n", "no column named"),
    ],
)
def test_what_is_no_list_of_true_ids_is_refused(content, message, saved):
    with pytest.raises(InputError, match=message):
        read_true_ids(saved(content))
