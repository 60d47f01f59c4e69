"""Readers for the book, weather and snopes corpora."""

import csv
import json
from pathlib import Path

import pandas as pd

from credflow.papers.credibility.corpora.corpus import Corpus


def read_plain_tsv(path: Path, columns: list[str]) -> pd.DataFrame:
    """A published table with a fixed layout: tabs, no header, no quoting, ISO-8859-1."""
    return pd.read_csv(
        path,
        sep="\t",
        names=columns,
        index_col=False,
        dtype=str,
        quoting=csv.QUOTE_NONE,
        keep_default_na=False,
        encoding="latin-1",
    )


def labels_from_truth(mentions: pd.DataFrame, subjects: pd.Series, true_statements: pd.Series) -> pd.Series:
    """Statements on one of `subjects` are true if listed and false otherwise. The rest stay unlabelled."""
    covered = mentions.loc[mentions["subject"].isin(subjects), "statement"].drop_duplicates()
    return pd.Series(covered.isin(true_statements).to_numpy(), index=covered.to_numpy())


def _author_statements(table: pd.DataFrame) -> pd.DataFrame:
    # ISBN-10 and ISBN-13 share nine digits, and sellers order and punctuate names freely.
    subject = table["isbn"].str.strip().str[-10:-1]
    names = (
        table["authors"].str.lower().str.findall(r"[a-z]{2,}").map(lambda words: " ".join(sorted(set(words))))
    )
    return table.assign(subject=subject, statement=subject + ": " + names)[names != ""]


def read_book(files: list[Path]) -> Corpus:
    listings_file, truth_file = files
    listings = read_plain_tsv(listings_file, ["user", "isbn", "title", "authors"])
    listings = _author_statements(listings[listings["authors"].str.strip() != "Not Available"])
    mentions = listings.assign(post=listings.index.astype(str))[["user", "post", "statement", "subject"]]
    truth = _author_statements(read_plain_tsv(truth_file, ["isbn", "authors"]))
    return Corpus(mentions, labels_from_truth(mentions, truth["subject"], truth["statement"]), files=files)


def _readings(files: list[Path]) -> pd.DataFrame:
    table = pd.concat(
        (pd.read_csv(file, dtype=str, keep_default_na=False) for file in files), ignore_index=True
    )
    written = table["PropertyValue"].str.strip().str.lower()
    number = pd.to_numeric(written, errors="coerce")
    value = written.where(number.isna(), number.astype(float).astype(str))
    subject = table["ObjectID"] + " " + table["PropertyID"]
    return table.assign(subject=subject, statement=subject + ": " + value)


def read_weather(files: list[Path]) -> Corpus:
    readings = _readings(files[:-1])
    readings = readings.assign(
        user=readings["SourceID"], post=readings["SourceID"] + " " + readings["ObjectID"]
    )
    mentions = readings[["user", "post", "statement", "subject"]]
    truth = _readings(files[-1:])
    return Corpus(mentions, labels_from_truth(mentions, truth["subject"], truth["statement"]), files=files)


def read_snopes(files: list[Path]) -> Corpus:
    claims = {name: claim for file in files for name, claim in json.loads(file.read_bytes()).items()}
    rows = [
        (domain, str(post), name, text)
        for name, claim in claims.items()
        for post, text, domain in claim["evidences"]
    ]
    labels = pd.Series({name: str(claim["cred_label"]).lower() == "true" for name, claim in claims.items()})
    return Corpus(pd.DataFrame(rows, columns=["user", "post", "statement", "text"]), labels, files=files)
