"""A user's own corpus: a folder of tables."""

from pathlib import Path

from credflow.claims.corpus import Corpus
from credflow.claims.health import POSTS_FILE, read_people_on_drugs


def read_folder(folder: Path) -> Corpus:
    if (folder / POSTS_FILE).exists():
        return read_people_on_drugs(folder)
    raise NotImplementedError
