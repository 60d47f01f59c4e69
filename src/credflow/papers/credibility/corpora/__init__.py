"""A module per corpus, whose `load` returns a `Corpus`."""

from pathlib import Path
from typing import TYPE_CHECKING

from credflow.papers.credibility.stages import CREDIBILITY

if TYPE_CHECKING:
    from credflow.papers.credibility.corpora.corpus import Corpus


def load_corpus(name: str, data_dir: Path | str = "data", scale: float = 1.0, seed: int = 0) -> "Corpus":
    """Outside the workflow: a corpus by its name, or a folder of the user's."""
    return CREDIBILITY.corpora_of([name])[0].load(data_dir=data_dir, scale=scale, seed=seed)
