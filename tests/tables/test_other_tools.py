"""Tables as survey tools, databases, classifiers and reference managers export them."""

import json
import uuid
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from credflow.errors import InputError
from credflow.tables import as_frame, read_labels, read_table, read_true_ids

JUDGED = [
    {"id": "a", "judge": {"score": 0.97, "by": {"name": "x"}}, "votes": [{"user": "u"}], "tags": ["p", "q"]},
    {"id": "b", "judge": {"score": 0.04, "by": None}, "votes": [], "tags": []},
]


def test_nested_fields_are_columns(saved, tmp_path):
    pq.write_table(pa.Table.from_pylist(JUDGED), tmp_path / "items.parquet")
    lines = "\n".join(map(json.dumps, JUDGED))
    for path in (
        saved(lines, "items.jsonl"),
        saved(json.dumps(JUDGED), "items.json"),
        tmp_path / "items.parquet",
    ):
        table = read_table(
            path, ["id", "score"], rename={"score": "judge.score"}, numbers=["score"], others="text"
        )
        assert table[["score", "judge.by.name", "votes.0.user", "tags"]].values.tolist() == [
            [0.97, "x", "u", "['p', 'q']"],
            [0.04, "", "", "[]"],
        ]


def test_a_mapping_with_many_keys_stays_one_column(saved):
    records = [{"id": f"i{n}", "votes": {f"user{n}": 1}} for n in range(200)]
    assert list(read_table(saved(json.dumps(records), "t.json"), ["id"], others="text")) == ["id", "votes"]


def test_a_field_may_first_appear_late_in_a_file(saved, monkeypatch):
    monkeypatch.setattr("credflow.tables.formats.JSON_RECORDS_AT_ONCE", 2)
    path = saved('{"id": 1}\n\n\n\n{"id": 2, "a": {"b": "x"}}\n', "t.jsonl")
    assert read_table(path, ["id"], ["a.b"]).to_dict("index") == {
        1: {"id": "1", "a.b": ""},
        5: {"id": "2", "a.b": "x"},
    }


KEY = uuid.UUID(int=2**127 + 5)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pa.array([Decimal(7), Decimal(0), Decimal(10**28)], pa.decimal128(38, 9)), ["7", "0", str(10**28)]),
        (pa.array([b"\xff\x00", b"a"]), ["ff00", "61"]),
        (pa.array([b"plain"]), ["plain"]),
        (pa.array([KEY.bytes], pa.uuid()), [str(KEY)]),
        (pa.array([float("inf"), 1e20]), ["inf", str(10**20)]),
        (pa.array(["a", "b", "a"]).dictionary_encode(), ["a", "b", "a"]),
    ],
)
def test_ids_of_any_type_in_parquet(column, expected, tmp_path):
    pq.write_table(pa.table({"id": column}), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet", ["id"])["id"].tolist() == expected


def test_a_range_index_in_parquet(tmp_path):
    pd.DataFrame({"score": [0.5, 0.7]}, pd.RangeIndex(10, 14, 2, name="id")).to_parquet(
        tmp_path / "t.parquet"
    )
    assert read_table(tmp_path / "t.parquet", ["id", "score"])["id"].tolist() == ["10", "12"]


def test_polars_lists_and_structs(tmp_path):
    polars = pytest.importorskip("polars")
    table = polars.DataFrame(
        {"id": ["a"], "tags": [["p", "q"]], "judge": [{"says": "yes"}], "raw": [b"\xff"]}
    )
    frame = as_frame(table)
    assert (list(frame["tags"][0]), frame["judge"][0]) == (["p", "q"], {"says": "yes"})
    table.write_parquet(tmp_path / "t.parquet")
    read = read_table(tmp_path / "t.parquet", ["id", "tags", "judge.says", "raw"])
    assert read.values.tolist() == [["a", "['p', 'q']", "yes", "ff"]]


@pytest.mark.parametrize(
    "headers",
    [
        'ResponseId,Q1\nResponse ID,"Which\npest?"\n"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"\n',
        "V1,Q1\nResponseID,Which pest?\n{'ImportId': 'responseId'},{'ImportId': 'QID1'}\n",
        "ResponseId,Q1\nResponse ID,Which pest?\n",
        "Collector ID,Q1\n,Open-Ended Response\n",
    ],
)
def test_the_further_header_rows_of_a_survey_are_skipped(headers, saved):
    assert read_table(saved(headers + "R_1,mites\nR_2,slugs\n"), ["Q1"])["Q1"].tolist() == ["mites", "slugs"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("topic  id rank score\nT1  d7 1 0.9\n", "separated by spaces"),
        ("topic document rank\nT1 d7 1\n", "separated by spaces"),
        ("TY  - JOUR\nID  - 4\nTI  - Moss, on walls\nER  - \n", "is RIS, not a table; export it as CSV"),
        ("@article{doe,\n title = {Moss},\n}\n", "is BibTeX"),
        (",".join(f"c{n}" for n in range(15)), "'c14'"),
        (",".join(f"c{n}" for n in range(50)), "'c39' and 10 more"),
    ],
)
def test_what_is_no_such_table_is_named(content, message, saved):
    with pytest.raises(InputError, match=message):
        read_table(saved(content), ["id", "score"])


@pytest.mark.parametrize(
    "pair", ["Yes.|No.", "accept|reject", "Included|Excluded", "['yes']|[\"no\"]", "1,00|-0"]
)
def test_labels_as_other_tools_spell_them(pair, saved):
    true, false = pair.split("|")
    assert read_labels(saved(f"id;label\na;{true}\nb;{false}\nc;[]\n")).to_dict() == {"a": True, "b": False}


def test_any_other_pair_of_labels_can_be_named(saved):
    path = saved("id,label\na,2\nb,1\nc,?\n")
    assert read_labels(path, label_values=["2", "1"]).to_dict() == {"a": True, "b": False, "c": None}
    assert read_true_ids(path, label_values=["2", "1"]).tolist() == ["a"]
    with pytest.raises(InputError, match="two different words"):
        read_labels(path, label_values=["x", "X"])
    with pytest.raises(InputError, match="'no', 'yes'"):
        read_labels(saved("id;label\na;['no', 'yes']\n"))
