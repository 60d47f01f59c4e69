"""Booksellers' listings of books' authors."""

import pandas as pd

from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.public import labels_from_truth, public_files, read_plain_tsv

CREDIT = "Yin, Han and Yu; Dong. The labels partly come from fusion methods, and so favour voting."


def _author_statements(table: pd.DataFrame) -> pd.DataFrame:
    # ISBN-10 and ISBN-13 share nine digits, and sellers order and punctuate names freely.
    subject = table["isbn"].str.strip().str[-10:-1]
    names = (
        table["authors"].str.lower().str.findall(r"[a-z]{2,}").map(lambda words: " ".join(sorted(set(words))))
    )
    return table.assign(subject=subject, statement=subject + ": " + names)[names != ""]


def load(data_dir: str, scale: float, seed: int) -> Corpus:
    files = public_files("book", data_dir)
    listings_file, truth_file = files
    listings = read_plain_tsv(listings_file, ["user", "isbn", "title", "authors"])
    listings = _author_statements(listings[listings["authors"].str.strip() != "Not Available"])
    mentions = listings.assign(post=listings.index.astype(str))[["user", "post", "statement", "subject"]]
    truth = _author_statements(read_plain_tsv(truth_file, ["isbn", "authors"]))
    return Corpus(mentions, labels_from_truth(mentions, truth["subject"], truth["statement"]), files=files)
