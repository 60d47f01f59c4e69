"""The expert table of drugs' side effects: its vocabulary, and the labels that it implies."""

import re
from pathlib import Path

import pandas as pd

from credflow.claims.text.words import singular
from credflow.papers.credibility.corpora.public import labels_from_truth, read_plain_tsv

# Words that name no effect alone. Commas separate effects but also occur inside one ("cool, pale skin").
FRAGMENTS = frozenset(
    """abdomen abdominal ankles area arm arms back black bladder blood bloody blue body bone brown burning change
    chest clammy cloudy cold cool crawling dark decrease decreased deep difficult dry ear ears eye eyelids eyes face
    fast feet fingernails fingers flushed foot genitals gums hand hands head hip hot increase increased irregular
    irritated itchy jaw joint joints labored large leg legs lips loose loosening lower mental mood mouth muscle
    muscles neck noisy nose painful pale palms peeling pounding pulse purple racing rapid red runny scaly sex shallow
    shoulder shoulders side skin slow soles sore stomach stool stools stuffy swollen tarry throat tight toes tongue
    troubled upper urine vision warm watery weak white yellow""".split()  # noqa: SIM905
)
QUALIFIERS = re.compile(
    r"\(.*?\)|\b(?:unusual|severe|continuing|extreme|sudden|mild|general|excessive|the)\b"
)


def _pieces(listed: str) -> list[str]:
    return [" ".join(piece.split()) for piece in QUALIFIERS.sub(" ", listed.strip("[] ").lower()).split(",")]


def one_word_effects(listed: str) -> set[str]:
    """Return the words that name an effect alone, unlike "place" in "confusion about identity, place, and time"."""
    words, in_series = set(), False
    for piece in reversed(_pieces(listed)):
        if not piece.isalpha():
            in_series = piece.startswith(("or ", "and ")) or (in_series and not piece)
        elif piece in FRAGMENTS:
            in_series = False
        elif not in_series:
            words.add(piece)
    return words


def effects_in(listed: str, one_word: set[str]) -> set[str]:
    """Return the single effects in a list such as "[Fever, back, leg, or stomach pains]"."""
    effects: set[str] = set()
    waiting: list[str] = []
    for piece in re.split(r",|\b(?:and/or|or)\b", ",".join(_pieces(listed))):
        words = re.findall(r"[a-z]+", re.sub(r"^\s*and\b|'", "", piece))
        if len(words) < 2:
            effects |= one_word.intersection(words)
            waiting = [*waiting, *words] if FRAGMENTS.issuperset(words) else []
            continue
        firsts = [words[0], *waiting] if words[0] in FRAGMENTS else words[:1]
        effects |= {" ".join([first, *words[1:]]) for first in firsts}
        waiting = []
    return effects


def _singular_words(effect: str) -> str:
    return " ".join(map(singular, effect.split()))


def read_side_effects(path: Path) -> pd.DataFrame:
    """Return a row for each drug and effect. `listed` is false if the effect appears only under Overdose."""
    table = read_plain_tsv(path, ["family", "category", "effects", "umls"])
    one_word = set().union(*map(one_word_effects, table["effects"]))
    rows = pd.DataFrame(
        {
            "drug": table["family"].str.lower().str.split(","),
            "effect": table["effects"].map(lambda listed: sorted(effects_in(listed, one_word))),
            "listed": table["category"].str.strip().str.lower() != "overdose",
        }
    )
    rows = rows.explode("drug").explode("effect").reset_index(drop=True)
    rows["drug"] = rows["drug"].astype(str).str.strip()
    # Extraction matches plurals, so they must share one name here too.
    stem = rows["effect"].astype("str").map(_singular_words, na_action="ignore")
    rows["effect"] = rows["effect"].astype("str").groupby(stem).transform("min")
    return rows


def vocabulary_of(side_effects: pd.DataFrame) -> pd.DataFrame:
    """Return one vocabulary for all drugs, so that being extracted does not reveal a statement's label."""
    drugs = pd.DataFrame({"kind": "subject", "name": side_effects["drug"].unique()})
    effects = pd.DataFrame({"kind": "effect", "name": side_effects["effect"].dropna().unique()})
    return pd.concat([drugs, effects[~effects["name"].isin(drugs["name"])]], ignore_index=True)


def label_statements(mentions: pd.DataFrame, side_effects: pd.DataFrame) -> pd.Series:
    listed = side_effects[side_effects["listed"]].dropna()
    return labels_from_truth(mentions, side_effects["drug"], listed["drug"] + ": " + listed["effect"])
