import pytest

from credflow.papers.credibility.corpora import load_corpus


@pytest.mark.parametrize(
    ("name", "counts", "features"),
    [
        ("polls", [513, 11_046, 2528], ["sample_size", "days_before", "lead", "partisan"]),
        ("perception", [57, 81_362, 57_498], ["reaction_time", "condition"]),
    ],
)
def test_readers_give_the_known_counts_and_nothing_that_tells_the_answer(shared_data, name, counts, features):
    corpus = load_corpus(name, shared_data)
    mentions = corpus.mentions
    assert mentions[["user", "post", "statement"]].nunique().tolist() == counts
    assert list(corpus.posts) == ["post", *features] and not mentions["subject"].str.match(r"n\d").any()
    assert corpus.labels.groupby(mentions.groupby("statement")["subject"].first()).sum().max() == 1
