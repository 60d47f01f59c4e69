"""The prose kernels against regular expressions and sets."""

import random
import re
from itertools import pairwise

import numpy as np
import pytest

from credflow.articles.features.lexicon import CLASSES, lexicon, word_classes
from credflow.kernels import prose

WORD = re.compile(r"[^\W_]+(?:(?:['-]|(?<=\d)[.,](?=\d))[^\W_]+)*")
VOCABULARY = "the It was is not opened built Dr J some people say famous well-known 3.5 1,200 1999 université"


def split(text):
    return prose.split_prose(text.encode())


def tally(text):
    counts = prose.tally_words(split(text)[1], *lexicon()).tolist()
    return [
        dict(zip(names, row, strict=False))
        for names, row in zip((prose.TALLIES, CLASSES, CLASSES), counts, strict=True)
    ]


def reference_sentences(text):
    sentences = []
    for line in text.splitlines():
        words = list(WORD.finditer(line))
        current = []
        for word, following in zip(words, [*words[1:], None], strict=False):
            current.append(word[0].lower())
            gap = line[word.end() : following.start() if following else None]
            is_short_form = current[-1] in word_classes()["abbreviation"] or re.fullmatch(r"\D", word[0])
            if (
                not following
                or "?" in gap
                or ("." in gap and not is_short_form and not re.match("[a-z]", following[0]))
            ):
                sentences.append(current)
                current = []
    return sentences


def test_tallies_match_the_reference():
    rng, classes = random.Random(0), word_classes()
    gaps = [" "] * 12 + [", ", ". ", "? ", "\n", " — ", "\x01 "]
    for _ in range(200):
        text = "".join(rng.choice(VOCABULARY.split()) + rng.choice(gaps) for _ in range(rng.randint(1, 120)))
        sentences = reference_sentences(text)
        words = [word for sentence in sentences for word in sentence]
        lengths = list(map(len, sentences))
        tallies, members, starts = tally(text)
        expected = {
            "sentences": len(sentences),
            "letters": sum(character.isalnum() for character in text),
            "longest_sentence_length": max(lengths),
            "shortest_sentence_length": min(lengths),
            "short_sentences": sum(length <= 10 for length in lengths),
            "long_sentences": sum(length >= 30 for length in lengths),
            "questions": text.count("?"),
            "distinct_content_words": len(set(words) - classes["stop"]),
            "passive_sentences": sum(
                bool(re.search(r"\b(is|was) (\S+ )?(opened|built)", " ".join(sentence)))
                for sentence in sentences
            ),
        }
        assert {name: tallies[name] for name in expected} == expected
        for name in CLASSES:
            pairs = sum(f"{a}_{b}" in classes[name] for one in sentences for a, b in pairwise(one))
            assert members[name] == sum(word in classes[name] for word in words) + pairs
            assert starts[name] == sum(sentence[0] in classes[name] for sentence in sentences)


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (1, "the make makes baked free strength 1999"),
        (2, "table boxes dated happy pages"),
        (3, "beautiful company"),
    ],
)
def test_syllables(count, words):
    assert set(split(words)[1][:, prose.SYLLABLES]) == {count}


def test_lines_have_levels_and_only_running_text_has_words():
    lines, _ = split("a b\n == C == \n===D==\n* e\n| f\n=\né\x01\x01")
    assert lines[:, prose.LEVEL].tolist() == [0, 2, 2, -1, -2, 0, 0]
    assert lines[:, prose.LINE_WORDS].tolist() == [2, 0, 0, 1, 0, 0, 1]
    assert lines[-1, prose.MARKS + 1] == 2
    assert lines[:, prose.CHARACTERS].tolist() == [2, 5, 6, 2, 2, 1, 1]


def test_signatures_agree_at_the_share_of_common_shingles():
    agreements = []
    for trial in range(60):
        words = [f"w{trial}x{number}" for number in range(403)]
        first, second = (prose.min_hash(split(" ".join(part))[1]) for part in (words[:303], words[100:]))
        agreements.append(np.mean(first == second))
    assert np.mean(agreements) == pytest.approx(200 / 400, abs=0.04)
