"""Markup, quotations, addresses, line breaks and lists in raw posts."""

import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from credflow import InputError
from credflow.claims.extraction import extract_mentions, quotes
from credflow.claims.text.authors import named_authors
from credflow.claims.text.markup import plain_text

EFFECTS = ["mites", "mould", "rust", "leaf curl"]
VOCABULARY = pd.DataFrame(
    [("subject", name) for name in ("rose", "peony", "Seeds.com")] + [("effect", name) for name in EFFECTS],
    columns=["kind", "name"],
)
# Each post is about a rose, unless it says otherwise. A minus sign marks a denial.
POSTS = {
    # Inline markup
    "It has <b>no</b> mites": "-mites",
    'It has <span style="color: rust">no</span> <A HREF="/mould">mites</A>': "-mites",
    "It has [b]no[/b] mould": "-mould",
    'It has [COLOR="Red"][size=3]no[/size][/COLOR] [b:1x2y]mould[/b:1x2y]': "-mould",
    "It has **no** _mould_": "-mould",
    "It has &lt;b&gt;no&lt;/b&gt; mites": "-mites",
    "It has <em>leaf</em>&nbsp;curl and <b>m</b>ites": "leaf curl, mites",
    "It has <s>no</s> mites and ~~rust~~ [s]leaf curl[/s] mould": "mites, mould",
    "It has no rust<br /><br />Mites and mould all summer": "-rust, mites, mould",
    "<p>no rust</p><p>mites</p>": "-rust, mites",
    "<div>\n\n      It has <b>no</b> mites</div>": "-mites",
    "<style>.rust {}</style><!-- mould --><img alt='rust'>mites": "mites",
    "I <3 the plant[s], though [rust] and <b>mites</b> came at <10 degrees": "rust, mites",
    "<font>" * 500 + "mites": "mites",
    # Quotations
    "[quote=u1]It got mites.[/quote] No mites here.": "-mites",
    "[QUOTE=O'Brien;12]rust\n\n[quote]mould[/quote]\n\nleaf curl[/QUOTE]mites": "mites",
    '[quote="ann [mod]" post=3]rust[/quote]mites': "mites",
    '[quote name="ann"]no[/quote] mites': "mites",
    "> It got mites.\n\nIt never had mites.": "-mites",
    "> It got mites.\r\n>> And rust.\r\nIt never had mites.": "-mites",
    "&gt; It got mites.\n\nIt never had mites.": "-mites",
    "<blockquote><p>mites</p><blockquote>rust</blockquote>mould</blockquote>No mites": "-mites",
    '<div class="bbcode_quote"><div>ann</div>mites</div>No mites': "-mites",
    "&gt; It got mites.<p>It never had mites.": "-mites",
    "Hello<br>&gt; It got mites.<br>It never had mites.": "-mites",
    "Ann said <blockquote>rust<br><br>mould</blockquote> but I got mites": "mites",
    '<div class="post noquote">mites</div>': "mites",
    ">5 leaves have rust": "rust",
    # Addresses
    "See https://example.org/tips/mites-and-mould. It has rust": "rust",
    "No rust, see www.example.org/mites. Mould too": "-rust, mould",
    "Ask mites@example.org or example.org/mould or example.de/leaf-curl about rust": "rust",
    "It has no [rust](https://example.org/wiki/mites) ![mould](a.png)": "-rust",
    "It has no [url=/mites]rust[/url] [img]/mould[/img]": "-rust",
    "It got rust.mould/mites followed": "rust, mould, mites",
    "Seeds.com sent mites": "Seeds.com: mites",
    # Line breaks
    "It did not have any\nmites at all": "-mites",
    "It did not have any<br>\nmites at all": "-mites",
    "It has leaf\r\ncurl": "leaf curl",
    "No sign of\nRust": "-rust",
    "It did not have any\n\nmites came later": "mites",
    "no rust\nmites": "-rust, mites",
    "Rust? I saw none, no\nMites came": "rust, mites",
    "rust: no\nmites: yes": "-rust, mites",
    "my rose is fine\nmy peony got rust": "peony: rust",
    # Lists
    "It did not get:\n- rust\n- mould": "-rust, -mould",
    "It did not get:\n\n1. Rust.\n2. Black spot;\n3. Mould.\n\nMites came.": "-rust, -mould, mites",
    "It had none of the following:\n* rust\n* mould\nMites came": "-rust, -mould, mites",
    "It never had\n-rust\n-mould": "-rust, -mould",
    "It did not get:\nRust\nMould\nMites were everywhere": "-rust, -mould, mites",
    "It did not get: rust, mould": "-rust, -mould",
    "<p>No signs of:</p>\n<ul>\n<li><p>rust</p></li>\n<li>mould</li>\n</ul>mites": "-rust, -mould, mites",
    "It did not get:[list][*]rust\n[*]mould[/list]mites": "-rust, -mould, mites",
    "It got:\n- no rust\n- mould": "-rust, mould",
    "It did not get rust\n- mould": "-rust, mould",
    "Not happy:\n- rust": "rust",
    "It did not help with:\n- rust": "rust",
    "My peony did not get:\n- rust\n- mould": "-peony: rust, -peony: mould",
    "Mine:\n- peony: rust\n- rose: mould": "peony: rust, mould",
}


def stances(texts):
    posts = pd.DataFrame({"post": range(len(texts)), "text": texts, "subject": "rose"})
    found = [set() for _ in texts]
    for post, statement, stance in extract_mentions(posts, VOCABULARY)[
        ["post", "statement", "stance"]
    ].values:
        found[post].add("-" * (stance < 0) + statement.removeprefix("rose: "))
    return found


@pytest.fixture(scope="module")
def found():
    return dict(zip(POSTS, stances(list(POSTS)), strict=True))


@pytest.mark.parametrize("post", POSTS, ids=lambda post: post[:60])
def test_stances(post, found):
    assert found[post] == set(POSTS[post].split(", "))


@pytest.mark.parametrize(
    "sentence",
    [
        "This year my peony did not show the slightest sign of leaf curl, mites or rust at all",
        "My peony no longer has any visible mites, but it got rust",
        "Mites and mould have never been a problem",
    ],
)
def test_wrapping_a_sentence_at_any_space_changes_nothing(sentence):
    wrapped = [
        f"{sentence[: space.start()]}\n{sentence[space.end() :]}" for space in re.finditer(" ", sentence)
    ]
    whole, *others = stances([sentence, *wrapped])
    assert any(stance.startswith("-") for stance in whole)
    assert dict(zip(wrapped, others, strict=True)) == dict.fromkeys(wrapped, whole)


def test_nothing_runs_on_into_the_next_post():
    texts = ["It did not have any", "mites", "It did not get:", "\n- rust", "[quote]open", "<b>mould</b>"]
    assert stances(texts) == [set(), {"mites"}, set(), {"rust"}, set(), {"mould"}]


def test_missing_posts_keep_their_place_among_those_with_markup():
    assert stances([None, "<b>no</b> rust", None, "mites"]) == [set(), {"-rust"}, set(), {"mites"}]


def test_a_quote_shows_the_plain_text_around_the_effect():
    posts = pd.DataFrame({"text": ["[quote]" + "é " * 200 + "[/quote]My rose has <b>no</b> mites."]})
    assert quotes(extract_mentions(posts, VOCABULARY)).tolist() == ["My rose has no mites."]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([*"<>[]/\n\r\0&-é ", "b", "quote", "<li>", "</html>", "<?xml ", "&#0;"])))
def test_broken_markup_keeps_the_words_before_it_and_the_next_post(parts):
    first, second = plain_text(pd.Series(["rust. " + "".join(parts), "<b>mites</b>"]))
    assert first.startswith("rust.") and second == "mites"


def test_a_post_with_too_many_pairs_is_refused():
    names = {kind: [f"{kind}{number}" for number in range(4000)] for kind in ("subject", "effect")}
    posts = pd.DataFrame({"text": ["subject1 effect1", " ".join(names["subject"] + names["effect"])]})
    with pytest.raises(InputError, match=r"post 2 .* 16,000,000 times, and the limit .* 100,000"):
        extract_mentions(posts, pd.DataFrame(names).melt(var_name="kind", value_name="name"))


@pytest.mark.parametrize("dtype", ["str", "category", object])
def test_placeholders_are_no_authors(dtype):
    users = pd.Series(
        ["[deleted]", "Deleted User", "[removed]", "Anonymous", None, "guest7", "ann"], dtype=dtype
    )
    assert named_authors(users).dropna().tolist() == ["guest7", "ann"]
