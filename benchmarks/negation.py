"""Denials on the public NegEx test sentences, beside negspacy. `ratio` is its errors over ours.

The sentences are rsAnnotations-1-120-random.txt in https://github.com/chapmanbe/negex, labelled by the authors
of NegEx and ConText. Each system gets a sentence and its one concept. The rules were written with lines 1 to
202 in view.
"""

import side_by_side  # isort: skip

import csv
import re
from pathlib import Path

import pandas as pd

from credflow import InputError
from credflow.claims.extraction import extract_mentions


def read_sentences(path, first, last):
    """The rows whose concept occurs in their sentence, which all systems can judge."""
    columns = ["line", "concept", "text", "status"]
    table = pd.read_csv(
        path, sep="\t", header=0, names=columns, usecols=range(4), quoting=csv.QUOTE_NONE, encoding="latin-1"
    )
    table = table[table["line"].between(first, last)].dropna()
    for name in ("concept", "text"):
        table[name] = table[name].str.split().str.join(" ").str.lower()
    return table[[row.concept in row.text for row in table.itertuples()]]


def ours(text, concept):
    vocabulary = pd.DataFrame({"kind": ["effect", "subject"], "name": [concept, "the_record"]})
    try:
        mentions = extract_mentions(
            pd.DataFrame({"user": "a", "text": [text], "subject": "the_record"}), vocabulary
        )
    except InputError:
        return True  # releases before denials dropped a negated mention, and an unmatched one looks the same
    return "stance" in mentions and bool((mentions["stance"] < 0).all())


def negspacy_judge():
    import spacy
    from negspacy.negation import Negex  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    negex = nlp.add_pipe("negex")  # with its default, clinical, terms

    def judge(text, concept):
        document = nlp(text)
        places = (match.span() for match in re.finditer(re.escape(concept), text))
        spans = [document.char_span(*place, "EFFECT", alignment_mode="expand") for place in places]
        document.ents = spacy.util.filter_spans(spans)
        return all(entity._.negex for entity in negex(document).ents)

    return judge


if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("sentences", type=Path)
    options.add_argument("--lines", type=int, nargs=2, default=(203, 10_000), metavar=("FIRST", "LAST"))
    options.add_argument("--errors", action="store_true", help="print the line numbers of the errors")
    given = options.parse_args()
    table = read_sentences(given.sentences, *given.lines)
    negated, errors = table["status"] == "Negated", {}
    for name, judge in {"credflow": ours, "negspacy": negspacy_judge()}.items():
        denied = pd.Series([judge(row.text, row.concept) for row in table.itertuples()], table.index)
        missed, wrong = negated & ~denied, denied & ~negated
        errors[name] = int(missed.sum() + wrong.sum())
        print(f"{name}: misses {missed.sum()} of {negated.sum()} negations", end="; ")
        print(f"{wrong.sum()} of its {denied.sum()} denials are wrong")
        if given.errors:
            print("  missed", table["line"][missed].tolist(), "wrong", table["line"][wrong].tolist())
    side_by_side.finish(errors["negspacy"] / max(errors["credflow"], 1), errors=errors)
