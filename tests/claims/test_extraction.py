import re

import pandas as pd
import pyarrow as pa
import pytest

from credflow import InputError
from credflow.claims.extraction import extract_mentions, quotes
from credflow.claims.text import terms, tokens
from credflow.papers.credibility.corpora.side_effects import effects_in, one_word_effects

VOCABULARY = pd.DataFrame(
    [
        ("subject", "alphex", "Alpha-X"),
        ("Subject", "betol", ""),
        ("effect", "headache", "sore head"),
        ("effect", "pain", ""),
        ("effect", "chest pain", ""),
        ("effect", "no appetite", ""),
    ],
    columns=["kind", "name", "synonym"],
)


def vocabulary_of(*effects, subjects=("alphex",)):
    rows = [("subject", name) for name in subjects] + [("effect", name) for name in effects]
    return pd.DataFrame(rows, columns=["kind", "name"])


def statements(text, vocabulary=VOCABULARY, **columns):
    """The statements that a post supports."""
    vocabulary = pd.concat([vocabulary, vocabulary_of("filler", subjects=["other"])])
    posts = pd.DataFrame([{"user": "a", "text": text, **columns}, {"user": "b", "text": "other filler"}])
    return set(extract_mentions(posts, vocabulary).query("user == 'a' and stance == 1")["statement"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ALPHEX gives me Headaches!", {"alphex: headache"}),
        ("A sore head, after alpha-x.", {"alphex: headache"}),
        ("alphex: chest pain", {"alphex: chest pain"}),
        ("alphex and my chest. Pain too", {"alphex: pain"}),
        ("On alphex I don\u2019t get headaches or pain", set()),
        ("No headache on alphex but pain", {"alphex: pain"}),
        ("Not sure about alphex. Headache today", {"alphex: headache"}),
        ("alphex left me no appetite", {"alphex: no appetite"}),
        ("alphex gave pain. betol gave a headache", {"alphex: pain", "betol: headache"}),
        ("Such a headache. It must be betol", {"betol: headache"}),
        ("a headache, painting", set()),
        ("alphex and my sore", set()),
        ("", set()),
        (None, set()),
        ("alphex: my chest, pain", {"alphex: pain"}),
        ("alphex and betol gave pain", {"alphex: pain", "betol: pain"}),
        ("alphex gave pain but betol gave a headache", {"alphex: pain", "betol: headache"}),
        ("alphex gave me pain and betol gave a headache", {"alphex: pain", "betol: headache"}),
        ("I get pain from alphex, and headaches from betol", {"alphex: pain", "betol: headache"}),
        ("I took alphex but it gave me pain", {"alphex: pain"}),
        ("Unlike alphex, betol gave me pain", {"betol: pain"}),
        ("I switched from alphex to betol and got a headache", {"betol: headache"}),
        ("Unlike alphex, this gave me pain", set()),
        ("alphex&#39;s <b>headache</b>", {"alphex: headache"}),
    ],
)
def test_statements_in_a_post(text, expected):
    assert statements(text) == expected


def test_a_posts_own_subject_yields_only_to_one_in_the_sentence():
    found = statements("Headache. betol gave pain", subject="ALPHA-X")
    assert found == {"alphex: headache", "betol: pain"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Unlike betol, this gave me pain", {"alphex: pain"}),
        ("More pain than with betol", {"alphex: pain"}),
        ("Compared to betol it gives me pain", {"alphex: pain"}),
        ("betol was fine, but this one gave me pain", {"alphex: pain"}),
        ("Unlike betol, which gave me a headache, this gave me pain", {"betol: headache", "alphex: pain"}),
    ],
)
def test_a_subject_named_for_contrast_does_not_take_the_effect(text, expected):
    assert statements(text, subject="alphex") == expected


def subjects_found(given, vocabulary=VOCABULARY, text="betol is fine. pain"):
    posts = pd.DataFrame({"text": text, "subject": given})
    return extract_mentions(posts, vocabulary)["subject"].tolist()


def test_thread_titles_are_no_subjects():
    assert subjects_found(["Re: help!", "Re: Alpha-X side effects?", "gammol"]) == [
        "betol",
        "alphex",
        "gammol",
    ]
    assert subjects_found(["Re: help!", "Anyone else", "Day three", None]) == ["betol"] * 4
    only_effects = vocabulary_of("pain", subjects=())
    assert subjects_found(["Jeopardy!", "gammol", 7], only_effects) == ["Jeopardy!", "gammol", "7"]
    with pytest.raises(InputError, match="look like titles"):
        subjects_found(["Re: help!"], only_effects)


@pytest.mark.parametrize(
    ("effects", "text", "expected"),
    [
        (["itch", "injury", "rash"], "itches, injuries and rashes", ["itch", "injury", "rash"]),
        (["itches", "injuries"], "an itch and an injury", ["itches", "injuries"]),
        (["swollen foot", "yellow leaf"], "swollen feet, yellow leaves", ["swollen foot", "yellow leaf"]),
        (["swelling", "swell", "UTI"], "swellings and utis", ["swelling", "UTI"]),
        (["C#", "C++", "C"], "c#, not bad. C++17", ["C#", "C++"]),
        (["C"], "C# and C++", []),
        (["pain", "nausea"], "pain++ and pain+nausea", ["pain", "nausea"]),
        (["Microsoft .NET", "Node.js", "net"], "Microsoft .NET, node.js", ["Microsoft .NET", "Node.js"]),
        (["AIDS"], "a sleep aid, or sleep aids", []),
        (["aids"], "a sleep aid", []),
        (["AIDS", "hearing aid"], "AIDS and hearing aids", ["AIDS", "hearing aid"]),
        (["RASH", "HEADACHE", "VOMITING"], "a rash", ["RASH"]),
        (["cool, pale skin"], "cool pale skin", ["cool, pale skin"]),
        (["Übelkeit", "दर्द"], "U\u0308BELKEIT, दर्द", ["Übelkeit", "दर्द"]),
    ],
)
def test_word_forms(effects, text, expected):
    assert statements(f"alphex: {text}", vocabulary_of(*effects)) == {f"alphex: {name}" for name in expected}


def test_columns_counts_and_quotes():
    long = "word " * 100 + "é alphex gave me no headache, but some pain " + "word " * 100
    posts = pa.table(
        {"user": list("abcd"), "post": [1, 2, 3, 4], "text": [long, "hello", long, "pain betol"]}
    )
    mentions = extract_mentions(posts, VOCABULARY)
    assert mentions.attrs == {"posts": 4, "posts_without_mentions": 1}
    assert mentions[["user", "post", "subject", "statement", "value", "stance"]].values.tolist()[:2] == [
        ["a", 1, "alphex", "alphex: pain", "pain", 1],
        ["a", 1, "alphex", "alphex: headache", "headache", -1],
    ]
    assert mentions["text"].tolist() == [long] * 4 + ["pain betol"]
    assert len(mentions["text"].cat.categories) == 2
    first, last = quotes(mentions.iloc[[0, 4]])
    assert re.fullmatch(r"\.\.\. (word )+é alphex gave me no headache, but some pain (word )+\.\.\.", first)
    assert (len(first) < 220, last) == (True, "pain betol")


def test_a_post_that_has_and_denies_an_effect_has_it():
    posts = pd.DataFrame({"text": ["No pain on alphex at first. Then pain"]})
    assert extract_mentions(posts, VOCABULARY)["stance"].tolist() == [1]


def test_a_long_post_is_held_once_however_many_statements_it_makes():
    effects, subjects = [f"e{n}" for n in range(200)], [f"s{n}" for n in range(100)]
    text = " ".join([*subjects, *effects] * 100)
    mentions = extract_mentions(pd.DataFrame({"text": [text]}), vocabulary_of(*effects, subjects=subjects))
    assert len(mentions) == 20_000
    assert mentions.memory_usage(deep=True).sum() < len(text) + 100 * len(mentions)


def test_batches_and_row_order_do_not_change_the_result(monkeypatch):
    texts = ["no", "pain alphex", "", "betol sore", "head", "betol no pain", "pain"]
    posts = pd.DataFrame({"user": list("abcdefg"), "text": texts})
    whole = extract_mentions(posts, VOCABULARY)
    assert whole["stance"].tolist() == [1, -1]
    assert extract_mentions(posts[::-1], VOCABULARY).values.tolist() == whole.values.tolist()[::-1]
    monkeypatch.setattr(tokens, "BATCH_BYTES", 1)
    monkeypatch.setattr(terms, "MOST_REMEMBERED", 0)
    pd.testing.assert_frame_equal(whole, extract_mentions(posts, VOCABULARY))
    monkeypatch.setattr(terms, "WORDS_AT_ONCE", 1)
    pd.testing.assert_frame_equal(whole, extract_mentions(posts, VOCABULARY))


@pytest.mark.parametrize(
    ("row", "message"),
    [(("drug", "x", ""), "not 'drug'"), (("effect", "migraine", "sore head"), "means both")],
)
def test_a_bad_vocabulary_is_named(row, message):
    vocabulary = pd.concat([VOCABULARY, pd.DataFrame([row], columns=VOCABULARY.columns)])
    with pytest.raises(InputError, match=message):
        extract_mentions(pd.DataFrame({"user": ["a"], "text": ["alphex pain"]}), vocabulary)


def test_all_clashes_are_reported_at_once():
    names = [f"term{number}" for number in range(250)]
    with pytest.raises(InputError, match="250 clashes") as caught:
        extract_mentions(pd.DataFrame({"text": ["x"]}), vocabulary_of(*names, subjects=names))
    assert all(f"the subject {name!r} and the effect {name!r}" in str(caught.value) for name in names)


def test_expert_lists_split_into_single_effects():
    listed = "[Fever (high), back, leg, or stomach pains, confusion about identity, place, and time, unusual thirst]"
    expected = {"fever", "back pains", "leg pains", "stomach pains", "confusion about identity", "thirst"}
    assert effects_in(listed, one_word_effects(listed)) == expected
