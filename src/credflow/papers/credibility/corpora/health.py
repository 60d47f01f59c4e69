"""Readers for the first paper's health forum: the public excerpt and the full "People on Drugs" layout."""

import json
from pathlib import Path

import pandas as pd

from credflow.claims.extraction import extract_mentions
from credflow.claims.text.features import text_features
from credflow.errors import InputError
from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.public import public_files, read_plain_tsv
from credflow.papers.credibility.corpora.side_effects import (
    label_statements,
    read_side_effects,
    vocabulary_of,
)

DESCRIPTION = (
    "An excerpt of the credibility paper's own health forum. A statement is a drug and a side effect."
)
CREDIT = "Mukherjee et al.; excerpt by Nguyen et al.; labels from Mayo Clinic's lists"
NAME = "healthboards"
POSTS_FILE = "Author-Doc-Review.tsv"
FULL_LAYOUT = [
    POSTS_FILE,
    "Author-Drug-Docs.tsv",
    "Author-Details.tsv",
    "Expert-Drug-SideEffects.tsv",
    "Affective-Features.tsv",
]


def _mentions_and_labels(posts: pd.DataFrame, expert_table: Path) -> tuple[pd.DataFrame, pd.Series]:
    side_effects = read_side_effects(expert_table)
    mentions = extract_mentions(posts, vocabulary_of(side_effects))
    # The paper's model has no place for a post that denies a statement.
    mentions = mentions.loc[mentions["stance"] > 0, ["user", "post", "text", "subject", "statement"]]
    mentions = mentions.astype("str").reset_index(drop=True)
    return mentions, label_statements(mentions, side_effects)


def load(data_dir: str, scale: float, seed: int) -> Corpus:
    files = public_files(NAME, data_dir)
    *drug_files, expert_table = files
    rows = [
        (post["a"], f"{name}/{number}", file.stem.removeprefix("test_"), post["t"])
        for file in drug_files
        for name, thread in json.loads(file.read_bytes()).items()
        for number, post in thread["doc_content"].items()
    ]
    posts = pd.DataFrame(rows, columns=["user", "post", "subject", "text"])
    posts["subject"] = posts["subject"].replace("metoformin", "metformin")  # the publisher's spelling
    return Corpus(*_mentions_and_labels(posts, expert_table), files=files)


def _user_features(path: Path) -> pd.DataFrame:
    counts = ["posts", "questions", "replies", "thanks"]
    details = read_plain_tsv(path, ["user", "gender", "location", "posts", "membership", *counts[1:]])
    details = details.drop_duplicates("user")
    users = details[counts].apply(lambda column: pd.to_numeric(column.str.replace(",", ""), errors="coerce"))
    # Membership grades have no documented order, so each is valued by its members' typical post count.
    users["membership"] = users["posts"].groupby(details["membership"]).transform("median")
    return users.assign(user=details["user"])


def read_people_on_drugs(folder: Path) -> Corpus:
    files = [folder / name for name in FULL_LAYOUT]
    for file in files:
        if not file.is_file():
            raise InputError(f"{folder} is laid out like People on Drugs but lacks {file.name}")
    posts_file, drugs_file, details_file, expert_table, affect_file = files
    posts = read_plain_tsv(posts_file, ["user", "doc", "text"])
    drugs = read_plain_tsv(drugs_file, ["user", "subject", "doc"])
    drugs = drugs.assign(subject=drugs["subject"].str.lower(), doc=drugs["doc"].str.findall(r"[^\[\],\s]+"))
    drugs = drugs.explode("doc").astype(str).drop_duplicates()
    posts = posts.assign(post=posts.index.astype(str)).merge(drugs, "left", ["user", "doc"])
    mentions, labels = _mentions_and_labels(posts, expert_table)

    affect = read_plain_tsv(affect_file, ["category", "words"])["words"].str.lower().str.findall(r"[^,\s]+")
    written = mentions.drop_duplicates("post")
    features = text_features(written["text"], sorted(set(affect.explode().dropna())))
    features["post"] = written["post"].to_numpy()
    return Corpus(mentions.drop(columns="text"), labels, _user_features(details_file), features, files)
