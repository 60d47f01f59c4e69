import pandas as pd
import pytest

from credflow import InputError
from credflow.claims.extraction import extract_mentions
from credflow.claims.text_features import text_features
from credflow.papers.credibility.corpora.side_effects import effects_in, one_word_effects
from credflow.tables import blocks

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


def statements(text, **columns):
    posts = pd.DataFrame([{"user": "a", "text": text, **columns}, {"user": "b", "text": "betol pain"}])
    mentions = extract_mentions(posts, VOCABULARY)
    return set(mentions.loc[mentions["user"] == "a", "statement"])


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
    ],
)
def test_statements_in_a_post(text, expected):
    assert statements(text) == expected


def test_a_posts_own_subject_yields_only_to_one_in_the_sentence():
    found = statements("Headache. betol gave pain", subject="ALPHA-X")
    assert found == {"alphex: headache", "betol: pain"}


def test_batches_do_not_change_the_result(monkeypatch):
    posts = pd.DataFrame(
        {"user": list("abcde"), "text": ["no", "pain alphex", "", "betol sore head", "pain"]}
    )
    whole, features = extract_mentions(posts, VOCABULARY), text_features(posts["text"])
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 1)
    assert len(whole) == 2
    pd.testing.assert_frame_equal(whole, extract_mentions(posts, VOCABULARY))
    pd.testing.assert_frame_equal(features, text_features(posts["text"]))


@pytest.mark.parametrize(
    ("row", "message"),
    [(("drug", "x", ""), "not 'drug'"), (("effect", "migraine", "sore head"), "means both")],
)
def test_a_bad_vocabulary_is_named(row, message):
    vocabulary = pd.concat([VOCABULARY, pd.DataFrame([row], columns=VOCABULARY.columns)])
    with pytest.raises(InputError, match=message):
        extract_mentions(pd.DataFrame({"user": ["a"], "text": ["alphex pain"]}), vocabulary)


def test_expert_lists_split_into_single_effects():
    listed = "[Fever (high), back, leg, or stomach pains, confusion about identity, place, and time, unusual thirst]"
    expected = {"fever", "back pains", "leg pains", "stomach pains", "confusion about identity", "thirst"}
    assert effects_in(listed, one_word_effects(listed)) == expected


def test_text_features_are_rates_of_word_classes():
    row = text_features(pd.Series(["I don't know. If the café is awful, why?"])).iloc[0]
    assert row["length"] == 9
    counted = {"first_person", "negation", "conditionals", "determiners", "affect", "question_words"}
    assert row.drop("length").to_dict() == pytest.approx(
        {name: (name in counted) / 9 for name in row.index[:-1]}
    )
