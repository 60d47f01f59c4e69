"""Writes the invented example tables: a gardening forum's claims about what troubles which plant.

Run it from anywhere; it writes beside itself. No row describes a real person or a real fact.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from credflow.tables import write_sheet

PLANTS = """aster azalea basil begonia bean beet cabbage camellia carrot celery chard clematis clover dahlia
daisy dill fennel fern fig garlic geranium hosta iris ivy jasmine kale lavender leek lettuce lilac lily
lupin marigold melon mint onion orchid pansy parsley peony pepper petunia poppy potato pumpkin radish
rose sage spinach squash thyme tomato tulip turnip violet zinnia"""
TROUBLES = """aphids beetles blight canker caterpillars clubroot cutworms earwigs frost mealybugs mildew mites
mould nematodes rabbits rot rust scab scale scorch slugs smut thrips weevils whitefly wilt"""
SYNONYMS = {"aphids": "greenfly", "mould": "mold", "slugs": "snails", "pepper": "capsicum"}
CAREFUL = ["I found {1} on my {0}.", "Our {0} had {1} again.", "My {0} got {1}, but no {2}."]
CARELESS = ["Maybe {0} could get {1}?", "They say {0} gets awful {1}!", "Our {0} had {1} again."]
USERS, POSTS = 60, 3000


def main():
    rng = np.random.default_rng(0)
    plants, troubles = PLANTS.split(), np.array(TROUBLES.split())
    is_true = rng.random((len(plants), len(troubles))) < 0.5
    reliability = np.where(rng.random(USERS) < 0.65, 0.97, 0.2)
    rows = []
    for number in range(POSTS):
        user, plant = rng.integers(USERS), rng.integers(len(plants))
        right = rng.random() < reliability[user]
        trouble = rng.choice(troubles[is_true[plant] == right])
        words = [plants[plant], trouble, rng.choice(troubles[troubles != trouble])]
        written = [SYNONYMS.get(word, word) if rng.random() < 0.3 else word for word in words]
        text = rng.choice(CAREFUL if reliability[user] > 0.5 else CARELESS).format(*written)
        rows.append((f"user{user:02}", f"p{number}", f"{plants[plant]}: {trouble}", text, right))
    forum = pd.DataFrame(rows, columns=["user", "post", "statement", "text", "label"])

    truth = forum.groupby("statement")["label"].first()
    scores = 1 / (1 + np.exp(-rng.normal(np.where(truth, 1.5, -1.5), 1.2)))
    # Posts also deny statements that nobody makes, so every pair has an answer.
    pairs = [f"{plant}: {trouble}" for plant in plants for trouble in troubles]
    answers = pd.Series(is_true.ravel(), pd.Index(pairs, name="statement"), name="label")
    terms = [("subject", name) for name in plants] + [("effect", name) for name in troubles]
    tables = {
        "mentions": forum[["user", "post", "statement"]],
        "posts": forum[["user", "post", "text"]],
        "answers": pd.concat([truth, answers.drop(truth.index)]).astype(int).reset_index(),
        "scores": pd.DataFrame({"id": truth.index, "score": scores.round(3)}),
        "vocabulary": pd.DataFrame(
            [(kind, name, SYNONYMS.get(name, "")) for kind, name in terms],
            columns=["kind", "name", "synonym"],
        ),
    }
    for name, table in tables.items():
        write_sheet(table, Path(__file__).with_name(f"{name}.csv"))


if __name__ == "__main__":
    main()
