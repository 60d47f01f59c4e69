"""What the readers of public corpora share."""

import csv
from pathlib import Path

import pandas as pd

from credflow.downloads import fetch

SOURCES = Path(__file__).with_name("sources.tsv")


def read_plain_tsv(path: Path, columns: list[str]) -> pd.DataFrame:
    """Read a published table that has tabs, no header, no quoting and the encoding ISO-8859-1."""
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


def public_files(name: str, data_dir: Path | str) -> list[Path]:
    """Download a corpus into `data_dir` if needed, and return its checked files in the order of sources.tsv."""
    rows = csv.DictReader(SOURCES.read_text().splitlines(), delimiter="\t")
    wanted = [row for row in rows if row["path"].startswith(f"claims/{name}/")]
    return [fetch(row["url"], Path(data_dir, row["path"]), row["sha256"]) for row in wanted]
