"""Each corpus is a module whose `load(data_dir, scale, seed)` returns a `Corpus`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from credflow.papers.pipeline.plugins import Plugins

if TYPE_CHECKING:
    from credflow.papers.credibility.corpora.corpus import Corpus

PUBLIC = {name: name for name in ("book", "weather", "snopes", "polls", "perception")} | {
    "healthboards": "health"
}
CORPORA = Plugins(__name__, "load", {"simulated": "simulate", **PUBLIC})


def read_corpus(
    source: str, data_dir: Path | str, scale: float, seed: int
) -> tuple["Corpus", dict[str, Any]]:
    """Read a corpus by its name, its module's path or its folder. Also return what its reader defines."""
    if CORPORA.file(source):
        reader = CORPORA.load(source)
        return CORPORA.call(reader, data_dir=data_dir, scale=scale, seed=seed), reader
    reader = CORPORA.load("own")
    return reader["read"](Path(source)), reader


def load_corpus(name: str, data_dir: Path | str = "data", scale: float = 1.0, seed: int = 0) -> "Corpus":
    """Read a corpus outside the workflow."""
    return read_corpus(name, data_dir, scale, seed)[0]
