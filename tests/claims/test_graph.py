import numpy as np
import pandas as pd
import pytest

from credflow import InputError
from credflow.claims.graph import build_graph, supporting
from credflow.papers.credibility.corpora.simulate import simulate_forum

MENTIONS = pd.DataFrame(
    {
        "user": list("aabcc"),
        "post": list("11123"),
        "statement": list("xyxxz"),
        "subject": ["s", "t", "s", "", "s"],
    }
)


def test_posts_belong_to_one_user_and_rivals_share_votes():
    graph = build_graph(MENTIONS)
    assert graph.post.tolist() == [0, 0, 1, 2, 3]
    assert graph.subject.tolist() == [0, 1, 0]
    assert graph.statement_features["share"].tolist() == pytest.approx(
        [2 / 3, 1, 0]
    )  # 3/4, 1 and 1/4, rescaled


def test_missing_feature_values_take_the_median():
    users = pd.DataFrame({"user": ["c", "a", "stranger"], "thanks": [0.0, 1.0, 0.9]})
    assert build_graph(MENTIONS, users).user_features["thanks"].tolist() == [1, 0.5, 0]


@pytest.mark.parametrize(
    ("mentions", "users", "message"),
    [
        (MENTIONS.drop(columns="statement"), None, "column named statement"),
        (MENTIONS[:0], None, "no mentions"),
        (MENTIONS.assign(statement=["x", None, "x", "x", "z"]), None, "row 2"),
        (MENTIONS.assign(subject=list("stuss")), None, "'x' has two subjects"),
        (MENTIONS, pd.DataFrame({"user": [1], "age": [1]}), "no user in the user features"),
        (MENTIONS.assign(value=list("12345")), None, "'x' has two values"),
        (MENTIONS.drop(columns="user"), pd.DataFrame({"user": ["a"], "age": [1]}), "column named user"),
        (MENTIONS, pd.DataFrame({"user": ["a", "a"], "age": [1, 2]}), "two different rows"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(mentions, users, message):
    with pytest.raises(InputError, match=message):
        build_graph(mentions, users)


def test_the_forum_has_the_papers_counts_scaled_and_heavy_tails():
    corpus = simulate_forum(0.01, seed=0)
    assert corpus.mentions[["user", "post", "statement"]].nunique().tolist() == [150, 28_000, 2913]
    assert len(corpus.labels) == 728
    for column in ("user", "statement"):
        counts = corpus.mentions[column].value_counts()
        assert counts.max() > 10 * np.median(counts)
    assert corpus.mentions.equals(simulate_forum(0.01, seed=0).mentions)


def test_denials_are_kept_apart_and_the_factor_graph_can_go_without_them():
    mentions = MENTIONS.assign(stance=["yes", "no", "yes", "no", "yes"], note="unread")
    graph = build_graph(mentions)
    assert graph.supporters.tolist() == [2, 0, 1] and graph.deniers.tolist() == [1, 1, 0]
    assert graph.unused == ("note",)
    assert (
        build_graph(supporting(mentions))
        .averaged_features()
        .equals(build_graph(MENTIONS.loc[[0, 2, 4]]).averaged_features())
    )


def test_each_anonymous_post_is_a_vote():
    bare = pd.DataFrame({"statement": list("xxxy")})
    assert build_graph(bare).supporters.tolist() == [3, 1]
    assert build_graph(bare.assign(post=[1, 1, 2, 2])).supporters.tolist() == [2, 1]
    partly = build_graph(bare.assign(user=["a", "a", None, ""]))
    assert partly.supporters.tolist() == [2, 1] and partly.users.tolist() == ["a"]


@pytest.mark.parametrize(
    "pattern", ["{s}: {v}", "{s}={v}", "{s} {v}", "{s}_{v}", "{v}|{s}", "item{s}: {v}", "({s}, {v})"]
)
def test_values_are_read_from_ids(pattern):
    pairs = [(s, v) for s in (1, 2, 12) for v in ("1", "-2.5", "cat")]
    mentions = pd.DataFrame(
        [(pattern.format(s=s, v=v), s, v) for s, v in pairs], columns=["statement", "subject", "value"]
    )
    read, told = build_graph(mentions.drop(columns="value")), build_graph(mentions)
    assert read.value.tolist() == told.value.tolist() and np.nansum(read.numbers) == -1.5


def test_spellings_of_a_value_are_one_value():
    graph = build_graph(
        pd.DataFrame({"statement": list("aabcd"), "value": ["48", "48.0", "Yes", " yes", ""]})
    )
    assert graph.value.tolist() == [0, 1, 1, -1] and graph.numbers[0] == 48
