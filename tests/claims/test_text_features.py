import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credflow.claims.text import tokens
from credflow.claims.text.features import STYLE_WORDS, text_features
from credflow.claims.text.phrases import PhraseFinder


def test_text_features_are_rates_of_word_classes():
    row = text_features(pd.Series(["I don't know. If the café is awful, why?"])).iloc[0]
    assert row["length"] == 9
    counted = {"first_person", "negation", "conditionals", "determiners", "affect", "question_words"}
    assert row.drop("length").to_dict() == pytest.approx(
        {name: (name in counted) / 9 for name in row.index[:-1]}
    )


def slow_features(text):
    plain = (text or "").lower().replace("'", "").replace("\u2019", "")
    words = "".join(letter if unicodedata.category(letter)[0] in "LNM" else " " for letter in plain).split()
    classes = [*(listed.split() for listed in STYLE_WORDS.values()), ["é"]]
    return [*(sum(word in listed for word in words) / max(len(words), 1) for listed in classes), len(words)]


text = st.lists(st.sampled_from([*"  \n\t\0.,-_'\u2019\u00a0\u0301É1日", "I", "no", "Don", "t", "the"])).map(
    "".join
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(text | st.none(), max_size=6),
    st.sampled_from([1, 10, 1000]),
    st.sampled_from(["str", "category"]),
)
def test_text_features_match_a_plain_loop(texts, batch_bytes, dtype):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "BATCH_BYTES", batch_bytes)
        features = text_features(pd.Series(texts, dtype=dtype), ["é"])
    np.testing.assert_allclose(features, np.reshape(list(map(slow_features, texts)), (-1, 14)), rtol=1e-6)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.text("abc", min_size=1, max_size=3), unique=True), st.text("abcd", max_size=20))
def test_phrases_match_a_plain_search(phrases, words):
    finder = PhraseFinder(phrases)
    found = finder.find(np.array([finder.code.get(word, 0) for word in words + "."]))
    spans = [
        (at, at + len(phrase), number)
        for at in range(len(words))
        for number, phrase in enumerate(phrases)
        if words.startswith(phrase, at)
    ]
    outermost = [a for a in spans if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in spans)]
    assert list(zip(*found, strict=True)) == outermost
