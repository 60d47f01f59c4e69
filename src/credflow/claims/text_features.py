"""The linguistic features of posts, after Mukherjee et al. (2014)."""

from pathlib import Path

import numpy as np
import pandas as pd

from credflow.claims.tokens import SENTENCE_END, tokenize

STYLE_WORDS = {
    "strong_modals": "must will shall can cannot cant wont",
    "weak_modals": "may might could would should ought maybe perhaps possibly",
    "conditionals": "if unless whether suppose supposing provided",
    "negation": "no not never neither nor none nothing without dont doesnt didnt isnt wasnt arent werent "
    "havent hasnt hadnt",
    "inferential": "therefore thus hence consequently because furthermore moreover accordingly",
    "contrasting": "until despite although though whereas unlike spite",
    "following": "but however nevertheless otherwise yet nonetheless",
    "first_person": "i im ive me my mine myself we us our ours ourselves",
    "second_person": "you youre youve your yours yourself yourselves",
    "third_person": "he she it they him her them his hers its their theirs",
    "determiners": "the this that these those",
    "question_words": "why what when which who whom whose where how",
}


def _affective_words() -> list[str]:
    lines = Path(__file__).with_name("affective_words.txt").read_text().splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def text_features(texts: pd.Series, affective_words: list[str] | None = None) -> pd.DataFrame:
    """A row per text: its `length` in words, and the share of them in each style class and in `affect`."""
    classes = {name: words.split() for name, words in STYLE_WORDS.items()}
    classes["affect"] = affective_words or _affective_words()
    # A word counts toward the first class that lists it. The last two slots take sentence ends and all else.
    listed = [*classes.values(), [SENTENCE_END]]
    vocabulary = [word for words in listed for word in words]
    slot_of = np.append(np.repeat(np.arange(len(listed)), [len(words) for words in listed]), len(listed))
    slots = len(listed) + 1
    counts = np.zeros((len(texts), slots), dtype=np.float32)
    for tokens in tokenize(texts):
        if len(tokens.post):
            first, stop = tokens.post[0], tokens.post[-1] + 1
            cells = (tokens.post - first) * slots + slot_of[tokens.positions_in(vocabulary)]
            counts[first:stop] = np.bincount(cells, minlength=(stop - first) * slots).reshape(-1, slots)
    length = counts.sum(axis=1) - counts[:, -2]
    rates = counts[:, :-2]
    rates /= np.maximum(length, 1)[:, None]
    return pd.DataFrame(rates, columns=list(classes), copy=False).assign(length=length)
