"""From the value of the `claims` setting to a corpus."""

import csv
from pathlib import Path

from credflow.downloads import fetch
from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.folder import read_folder
from credflow.papers.credibility.corpora.health import read_healthboards
from credflow.papers.credibility.corpora.perception import read_perception
from credflow.papers.credibility.corpora.polls import read_polls
from credflow.papers.credibility.corpora.public import read_book, read_snopes, read_weather
from credflow.papers.credibility.corpora.simulate import simulate_forum

SOURCES = Path(__file__).with_name("sources.tsv")
READERS = {
    "book": read_book,
    "weather": read_weather,
    "snopes": read_snopes,
    "healthboards": read_healthboards,
    "polls": read_polls,
    "perception": read_perception,
}


def public_files(name: str, data_dir: Path) -> list[Path]:
    """A public corpus's checked files under `data_dir`, in the order that its reader expects."""
    rows = csv.DictReader(SOURCES.read_text().splitlines(), delimiter="\t")
    wanted = [row for row in rows if row["path"].startswith(f"claims/{name}/")]
    return [fetch(row["url"], data_dir / row["path"], row["sha256"]) for row in wanted]


def load_corpus(name: str, data_dir: Path | str = "data", scale: float = 1.0, seed: int = 0) -> Corpus:
    """The simulated forum, a public corpus by name, or a folder of the user's."""
    if name == "simulated":
        return simulate_forum(scale, seed)
    if name in READERS:
        return READERS[name](public_files(name, Path(data_dir)))
    return read_folder(Path(name))
