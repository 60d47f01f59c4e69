"""The two things a person can audit: a table of scores, and a table of mentions."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from credflow.certification.audit import audit
from credflow.certification.certificate import Certified
from credflow.certification.oracle import CountedOracle
from credflow.downloads import checksum
from credflow.errors import InputError
from credflow.labelling.attempts import Inputs
from credflow.labelling.sheets import ROW_KEY
from credflow.tables import read_table
from credflow.tables.blocks import row_hashes
from credflow.tables.numbers import NUMBER
from credflow.tables.reading import one_row_each

EXAMPLES_SHOWN, LONGEST_CONTEXT = 3, 600
# Columns that the sheet has already, or that would tell the labeller what to answer.
NEVER_SHOWN = {"id", "label", ROW_KEY, "score"}
LIKELY_VERDICTS = {"truth", "gold", "answer", "prediction", "predicted", "verified"}


@dataclass(frozen=True)
class Ranked:
    """A score for each item and, for mentions, a table of `user`, `trust` and `statements`."""

    scores: np.ndarray
    trust: pd.DataFrame | None = None


@dataclass(frozen=True)
class Task:
    """Items to audit.

    Attributes:
        key: what an item's id is called in sheets and results.
        ids: sorted, so that the order of the input's rows does not matter.
        rank: given the oracle and a seed, ranks the items; it may ask for labels.
        audit: certifies a ranking, given the oracle, the precision, the confidence and a seed.
        context: for some ids, what a person needs to judge them, indexed by id.
    """

    key: str
    ids: pd.Index
    inputs: Inputs
    rank: Callable[[CountedOracle, int], Ranked]
    audit: Callable[[np.ndarray, CountedOracle, float, float, int], Certified]
    context: Callable[[list[str]], pd.DataFrame]


@dataclass(frozen=True)
class Reading:
    """The options that say how to read the user's tables."""

    rename: dict[str, str]
    encoding: str | None
    show: Sequence[str]


def fingerprint(path: Path, table: pd.DataFrame) -> dict[str, str]:
    """Checksums of a file and of its content, which ignores format, row order and repeated rows."""
    rows = row_hashes(table[sorted(table.columns)])
    content = hashlib.sha256(np.sort(pd.unique(rows)).astype("<u8").tobytes())
    return {"file": path.name, "sha256": checksum(path), "content": content.hexdigest()}


def scores_task(path: Path, reading: Reading) -> Task:
    """Items with a score from any model."""
    rename = {"id": ["id", "statement"], **reading.rename}
    table = read_table(
        path, ["id", "score"], rename=rename, numbers=["score"], others="text", encoding=reading.encoding
    )
    _require_rows(path, table)
    table = one_row_each(path, table, "id", "score").sort_values("id")
    shown = table.set_index("id")[_shown_columns(path, table, reading.show)]
    return Task(
        key="id",
        ids=shown.index,
        inputs={"scores": fingerprint(path, table[["id", "score"]])},
        rank=lambda oracle, seed: Ranked(table["score"].to_numpy()),
        audit=audit,
        context=lambda ids: _shortened(shown.loc[ids]),
    )


def mentions_task(
    path: Path, reading: Reading, vocabulary: Path | None, users: Path | None, posts: Path | None
) -> Task:
    """Statements to be ranked by learned trust. With a `vocabulary`, `path` holds raw posts."""
    from credflow.claims.extract import audit_ranking
    from credflow.claims.graph import build_graph
    from credflow.claims.ranking.learner import learn_ranking

    mentions, inputs = _read_mentions(path, reading, vocabulary)
    features = {}
    for key, file in (("user", users), ("post", posts)):
        if file is not None:
            features[key] = read_table(
                file, [key], (), reading.rename, others="numbers", encoding=reading.encoding
            )
            inputs[f"{key} features"] = fingerprint(file, features[key])
    try:
        graph = build_graph(mentions, features.get("user"), features.get("post"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    # Who said it is for the ranking to weigh, not the labeller.
    content = mentions.drop(columns=["statement", "user", "post"], errors="ignore")
    shown = mentions[["statement", *_shown_columns(path, content, reading.show)]]

    def rank(oracle: CountedOracle, seed: int) -> Ranked:
        ranking = learn_ranking(graph, oracle, seed)
        return Ranked(ranking.priority, ranking.trust)

    return Task("statement", graph.statements, inputs, rank, audit_ranking, lambda ids: _examples(shown, ids))


def _read_mentions(path: Path, reading: Reading, vocabulary: Path | None) -> tuple[pd.DataFrame, Inputs]:
    required = ["user", "text" if vocabulary else "statement"]
    optional = [name for name in ("post", "subject", "text") if name not in required]
    table = read_table(
        path,
        required,
        optional,
        reading.rename,
        others="text",
        may_be_blank=["text"],
        encoding=reading.encoding,
    )
    _require_rows(path, table)
    used = table[[name for name in (*required, *optional) if name in table]]
    if vocabulary is None:
        return table, {"mentions": fingerprint(path, used)}

    from credflow.claims.extraction import extract_mentions

    terms = read_table(vocabulary, ["kind", "name"], ["synonym"], reading.rename, encoding=reading.encoding)
    inputs = {"posts": fingerprint(path, used), "vocabulary terms": fingerprint(vocabulary, terms)}
    try:
        return extract_mentions(used, terms).drop(columns=["value", "offset"]).astype("str"), inputs
    except InputError as error:
        raise InputError(f"{vocabulary}: {error}") from error


def _require_rows(path: Path, table: pd.DataFrame) -> None:
    if table.empty:
        raise InputError(f"{path} has no rows below its header")


def _shown_columns(path: Path, table: pd.DataFrame, show: Sequence[str]) -> list[str]:
    """The columns named by --show, or else those with words in them: a number may be a score in disguise."""
    allowed = {name.casefold(): name for name in table.columns if name.casefold() not in NEVER_SHOWN}
    for name in show:
        if name.casefold() not in allowed:
            raise InputError(
                f"--show {name}: {path} can show only {', '.join(allowed.values()) or 'its ids'}"
            )
    if show:
        return list(dict.fromkeys(allowed[name.casefold()] for name in show))
    return [
        name
        for folded, name in allowed.items()
        if folded not in LIKELY_VERDICTS
        and (name == "subject" or not table[name].str.fullmatch(f"(?i)({NUMBER}%?|true|false|na|nan)?").all())
    ]


def _examples(mentions: pd.DataFrame, ids: list[str]) -> pd.DataFrame:
    """Per statement, a few distinct values of each column."""
    rows = mentions[mentions["statement"].isin(ids)]
    examples = pd.DataFrame(index=pd.Index(ids))
    for name in rows.columns.drop("statement"):
        values = rows.loc[rows[name] != "", ["statement", name]].drop_duplicates().sort_values(name)
        values = _shortened(values.groupby("statement").head(EXAMPLES_SHOWN).set_index("statement"))
        examples[name] = values[name].groupby("statement").agg(" | ".join)
    return examples.fillna("")


def _shortened(context: pd.DataFrame) -> pd.DataFrame:
    def shorten(text: str) -> str:
        text = " ".join(text.split())
        return text if len(text) <= LONGEST_CONTEXT else text[:LONGEST_CONTEXT] + " [...]"

    return context.map(shorten)
