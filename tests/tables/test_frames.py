import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credflow.errors import InputError
from credflow.tables import as_features, as_frame, checksums, content_checksum, parse_stances

COLUMNS = {"user": ["a", "b", "a"], "post": [2**60 + 1, None, 3], "score": [0.5, 1.0, 2.0]}


def test_arrow_tables_and_dicts_become_frames():
    table = pa.table(COLUMNS)
    for given_table in (table, table.to_batches()[0], table.to_reader()):
        assert as_frame(given_table).to_dict("list") == COLUMNS
    assert as_frame({"user": ["a"]}).to_dict("list") == {"user": ["a"]}
    for other in ("mentions.csv", pd.Series([1]), pa.chunked_array([[1]])):
        with pytest.raises(InputError, match="the mentions"):
            as_frame(other, "the mentions")


def test_polars_tables_become_frames():
    polars = pytest.importorskip("polars")
    table = polars.DataFrame(COLUMNS)
    for given_table in (table, table.lazy(), table.cast({"user": polars.Categorical})):
        assert as_frame(given_table).to_dict("list") == COLUMNS


def test_features_given_in_python():
    days = pd.to_datetime(["2020-01-02", "2020-01-01"])
    table = pd.DataFrame(
        {"user": ["1", "2"], "n": ["3", None], "ok": [True, False], "town": ["x", ""], "day": days}
    )
    features = as_features(table, "user")
    assert features["user"].tolist() == ["1", "2"]
    np.testing.assert_array_equal(features[["n", "ok", "day"]], [[3, 1, 86400], [np.nan, 0, 0]])
    assert features["town"].cat.codes.tolist() == [0, -1]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ([1, -1], [1, -1]),
        ([1, 0], [1, -1]),
        ([1.0, 0.0, np.nan], [1, -1, 0]),
        ([True, False], [1, -1]),
        (pd.array([True, False, None]), [1, -1, 0]),
        (["+1", "\u22121", "1,0", ""], [1, -1, 1, 0]),
        ([" Yes", "NO", "neutral"], [1, -1, 0]),
        (["SUPPORTS", "denies", "REFUTES", "NOT ENOUGH INFO"], [1, -1, -1, 0]),
        (["agree", "Disagree", "true", "FALSE", "+", "-", "for", "against"], [1, -1] * 4),
        (pd.Categorical(["no", "yes", None], ["junk", "yes", "no"]), [-1, 1, 0]),
    ],
)
def test_stances(column, expected):
    assert parse_stances(pd.Series(column)).tolist() == expected


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["yes", "sort of"], "row 1: the stance 'sort of'"),
        ([1, 0, -1], "--abstain 0 or --abstain -1"),
        (["1.0", "0,0", "\u22121"], "both 0 and -1"),
        ([1, 0.7], "'0.7'"),
        (["no", ""], "some are blank"),
    ],
)
def test_unclear_stances_are_refused(column, message):
    with pytest.raises(InputError, match=message):
        parse_stances(pd.Series(column))


def test_checksums_follow_content_alone():
    table = pd.DataFrame(
        {"user": ["a", "b", "", "a long name, é"], "post": [1, 2, 3, 4], "x": [0.0, 1, 2, 3]}
    )
    same = pd.concat([table[::-1], table[:1]])[["x", "post", "user"]].astype(
        {"user": "category", "post": "str"}
    )
    assert content_checksum(same) == content_checksum(table)
    assert content_checksum(table).startswith("7c02605500aae48b")  # audit folders store it
    assert content_checksum(same, count_repeats=True) != content_checksum(table, count_repeats=True)
    changed = [
        table.assign(post=[2, 1, 3, 4]),
        table.assign(x=[0.0, 1, 2, 3 + 1e-15]),
        table.rename(columns={"x": "y"}),
        table[1:],
        table[:0],
    ]
    assert len({content_checksum(other) for other in [table, *changed]}) == 6


def slow_text_hash(text):
    data, total = text.encode(), 0
    for start in range(0, max(len(data), 1), 8):
        word = int.from_bytes(data[start : start + 8], "little") + (len(data) - start) * 0x9E3779B97F4A7C15
        total += int(checksums._mixed(np.array([word % 2**64], np.uint64))[0])
    return total % 2**64


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text("ab\0é", max_size=20)), st.sampled_from([1, 16, 1000]))
def test_text_hashes_match_a_plain_loop(texts, block_bytes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checksums, "BYTES_AT_ONCE", block_bytes)
        hashes = checksums.text_hashes(pd.Series(["skipped", *texts], dtype="str")[1:])
    assert hashes.tolist() == list(map(slow_text_hash, texts))
    assert len(set(hashes)) == len(set(texts))
