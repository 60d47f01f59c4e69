"""A user's own corpus: a folder of tables."""

from pathlib import Path

from credflow.errors import InputError
from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.health import POSTS_FILE, read_people_on_drugs
from credflow.tables import read_labels, read_table

DESCRIPTION = "The user's own mentions and labels."
REQUIRED, FEATURES = ("mentions", "labels"), {"users": "user", "posts": "post"}


def _table_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for file in sorted(folder.glob("*.*")):
        name = file.name.split(".")[0].lower()
        if name in files:
            raise InputError(f"{folder} has two {name} tables, {files[name].name} and {file.name}; keep one")
        if name in (*REQUIRED, *FEATURES):
            files[name] = file
    for name in REQUIRED:
        if name not in files:
            raise InputError(f"{folder} has no {name} table, such as {name}.csv")
    return files


def read(folder: Path) -> Corpus:
    if (folder / POSTS_FILE).exists():
        return read_people_on_drugs(folder)
    files = _table_files(folder)
    mentions = read_table(files["mentions"], ["user", "statement"], ["post", "subject", "text"])
    features = {
        name: read_table(files[name], [key], others="numbers")
        for name, key in FEATURES.items()
        if name in files
    }
    return Corpus(mentions, read_labels(files["labels"]).astype(bool), files=list(files.values()), **features)
