import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credflow.errors import InputError
from credflow.tables import delimited, read_table

COLUMNS = ["id", "text", "score"]


def export(delimiter, changes, rows=900):
    texts = [changes.get(row, "plain words") for row in range(rows)]
    lines = [delimiter.join([f"i{row}", text, "0.5"]) for row, text in enumerate(texts)]
    return "\n".join([delimiter.join(COLUMNS), *lines, ""]), texts


@pytest.mark.parametrize("delimiter", "\t|")
@pytest.mark.parametrize(
    "changes",
    [
        {700: '"Best', 800: '12"'},
        {700: '"Best', 701: '12"'},
        {0: '"Best'},
        {3: '"Big" opening', 4: 'said "so" once', 899: '"'},
        {3: '"Whole"', 4: 'a 12" pizza'},
    ],
)
def test_quotes_in_an_unquoted_export_are_text(delimiter, changes, saved):
    content, texts = export(delimiter, changes)
    assert read_table(saved(content), COLUMNS)["text"].tolist() == texts


def test_nor_do_they_join_two_rows_of_two_cells(saved):
    assert read_table(saved('id\ttext\na\t"Best\nb\t12"\n'), ["text"])["text"].tolist() == ['"Best', '12"']


def test_nor_do_they_swallow_rows_that_lack_their_last_cells(saved):
    content = 'id\tscore\ttext\na\t1\t"Best\n' + "b\t2\n" * 5 + 'c\t3\t12"\n'
    assert len(read_table(saved(content), ["id"])) == 7


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("also", [{}, {5: '"a,;b"'}])
def test_rows_that_a_quote_would_swallow_in_csv_are_named(delimiter, also, saved):
    content, _ = export(delimiter, {700: '"Best', 800: '12"', **also})
    with pytest.raises(InputError, match="line 702: a quote opens a cell that runs over 101 lines"):
        read_table(saved(content), COLUMNS)


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("order", [COLUMNS, ["text", "id", "score"], ["id", "text"]])
@pytest.mark.parametrize("text", ["two\nlines", "Hello\nwell, bye", 'say "so"', "code:\n\tx = 1\n\nend"])
def test_quoted_cells_stay_whole(delimiter, order, text, saved):
    table = pd.DataFrame({"id": ["a", "b"], "text": [text, "plain"], "score": "1"})[order]
    assert (
        read_table(saved(table.to_csv(sep=delimiter, index=False)), order).values.tolist()
        == table.values.tolist()
    )


cell = st.text(" ab,;\t\"'\r\né", max_size=5)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(cell, max_size=3) | st.lists(cell, min_size=3, max_size=3), max_size=12),
    st.sampled_from(",;\t"),
    st.sampled_from([100, 1000]),
)
def test_rows_of_any_length_are_read_as_the_csv_module_wrote_them(
    tmp_path_factory, rows, delimiter, block_bytes
):
    text = io.StringIO()
    text.write(delimiter.join(f'"{name}"' for name in COLUMNS) + "\n")
    csv.writer(text, delimiter=delimiter).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(text.getvalue().encode())
    padded = {number: [*map(str.strip, row), "", "", ""][:3] for number, row in enumerate(rows, 2)}
    expected = {number: row for number, row in padded.items() if any(row)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "LONGEST_ROW_BYTES", block_bytes)
        table = read_table(path, COLUMNS, may_be_blank=COLUMNS, categories=["id", "score"])
    assert dict(zip(table.index, table.values.tolist(), strict=True)) == expected
    assert sorted(table["id"].cat.categories) == sorted(set(table["id"]))


def test_empty_cells_past_the_last_column_are_dropped(saved):
    table = read_table(saved('id,text\na,"x,",\nb,y\nc,z, ,""\nd\n'), ["id"], ["text"])
    assert table.values.tolist() == [["a", "x,"], ["b", "y"], ["c", "z"], ["d", ""]]


def test_a_stray_quote_is_found_however_late_it_comes(saved):
    content, _ = export(",", dict.fromkeys(range(5000), '"a, b"') | {5100: '"Best', 5200: '12"'}, rows=6000)
    with pytest.raises(InputError, match="line 5102"):
        read_table(saved(content), COLUMNS)


def test_a_row_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(delimited, "LONGEST_ROW_BYTES", 1 << 20)
    with pytest.raises(InputError, match="a row of over 1 MB"):
        read_table(saved("id,text\na," + "x" * (3 << 20)), ["id"])


def test_a_blank_category_is_refused_with_its_row(saved):
    with pytest.raises(InputError, match="row 4: the user is empty"):
        read_table(saved("user,statement\na,s\n\n ,s\n"), ["user", "statement"], categories=["user"])


def test_the_header_alone_is_an_empty_table(saved):
    assert read_table(saved("id,score"), ["id", "score"], numbers=["score"], categories=["id"]).empty
