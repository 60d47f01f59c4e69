"""Statements as a task for the labelling loop: their ranking is learned from who said what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.items import Items
from credflow.certification.oracle import UNLABELLED, CountedOracle
from credflow.certification.target import DEFAULT_PRECISION, Target
from credflow.claims.evidence import evidence_table
from credflow.claims.graph import COLUMNS, ClaimGraph, build_graph
from credflow.claims.learned_columns import statement_columns
from credflow.claims.ranking.items import statement_items
from credflow.claims.ranking.trust import trust_table
from credflow.errors import InputError
from credflow.labelling.content import Content
from credflow.labelling.file_tasks import Reading, find_column, require_rows
from credflow.labelling.folder import EVIDENCE, TRUST
from credflow.labelling.shown_columns import shown_columns
from credflow.labelling.task import Input, Ranked, Task
from credflow.learning.task import LEARNED, check_embeddings
from credflow.tables import MissingColumnError, read_table
from credflow.tables.reading import Rename
from credflow.tables.stances import without_abstentions

MENTIONS = "mentions.csv"
UNUSED = "The ranking does not use these columns"
# Who said it, and with what stance, is for the ranking to weigh and not the labeller.
NOT_SHOWN = ["statement", "user", "post", "stance"]
FOUND_IN_POSTS = ["value", "offset"]
# A table without statements may use the names of the standard crowdsourcing table for these columns.
CROWD_NAMES = {"user": "worker", "subject": "task", "value": "label"}
POST_COLUMNS = ["text", "user", "post", "subject"]


@dataclass(kw_only=True)
class MentionsTask(Task):
    """`from_posts` says that the mentions were found in raw posts."""

    learns = True

    graph: ClaimGraph
    mentions: pd.DataFrame
    exclusive: bool = False
    show: Sequence[str] = ()
    from_posts: bool = False
    learned: pd.DataFrame | None = None
    embeddings: str | None = None

    def learn_from(self, names: Any, embeddings: Any) -> None:
        """Have the ranking also learn from these columns of the statement features or the mentions."""
        features = getattr(self.inputs.get("statement features"), "table", None)
        self.learned = statement_columns(self.ids, self.mentions, features, names)
        check_embeddings(self.learned, embeddings)
        if self.learned is not None:
            self.notes = [note for note in self.notes if not note.startswith(UNUSED)]
            self.embeddings = embeddings and str(embeddings)
            record = self.learned.assign(**{"(id)": self.names, "(embeddings)": self.embeddings or ""})
            self.inputs[LEARNED] = Input(record, next(iter(self.inputs.values())).path)

    @cached_property
    def content(self) -> Content:
        from credflow.claims.extraction import quotes

        mentions = self.mentions.rename(columns=str)
        candidates = mentions.drop(columns=NOT_SHOWN + FOUND_IN_POSTS * self.from_posts, errors="ignore")
        ids = mentions["statement"]
        if not pd.api.types.is_string_dtype(ids.cat.categories if ids.dtype == "category" else ids):
            ids = ids.astype("str")
        shown = shown_columns("the mentions", candidates, self.show)
        # Among mentions, a column `label` is likelier to be someone's verdict than the thing to judge.
        shown = [name for name in shown if self.show or name.casefold() != "label"]
        excerpt = quotes if self.from_posts else None
        return Content(ids, mentions, shown, excerpt, ["subject", "value"], named_by_text=self.from_posts)

    def compared_columns(self) -> dict[str, np.ndarray]:
        """The input's checksum covers the columns that the ranking reads, so only the other shown ones are added."""
        others = [name for name in self.content.shown if name not in COLUMNS]
        hashes = {name.casefold(): self.content.signatures([name]).reindex(self.names) for name in others}
        return {name: (values.to_numpy() >> 28).astype(float) for name, values in hashes.items()}

    def rank(self, oracle: CountedOracle, target: Target, seed: int) -> Ranked:
        # Later rounds have the ranking, and start faster without these imports.
        from credflow.claims.ranking.learner import Learner
        from credflow.learning.columns import learned_columns

        columns = (
            [] if self.learned is None else learned_columns(self.learned, True, self.embeddings, self.cache)
        )
        learner, precision = (
            Learner(self.graph, self.exclusive, columns),
            target.precision or DEFAULT_PRECISION,
        )
        ranking = learner.learn(oracle, seed, None, precision, target.confidence, target.recall)
        return Ranked(ranking.scores, ranking.priority)

    def items(self, ranked: Ranked, rows: np.ndarray) -> Items:
        return statement_items(self.graph, ranked.priority, ranked.scores, self.exclusive, rows)

    def trust(self, scores: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
        """Return each user's trust, in the light of every label."""
        return trust_table(self.graph, np.where(labels == UNLABELLED, scores, labels))

    def evidence(self, selected: np.ndarray, trust: pd.DataFrame) -> pd.DataFrame:
        return evidence_table(self.graph, self.mentions, selected, trust)

    def other_columns(self, rows: np.ndarray) -> pd.DataFrame:
        """Return each statement's subject and value, and its columns in the table of statement features."""
        firsts = self.mentions.filter(["statement", "subject", "value"]).drop_duplicates("statement")
        features = getattr(self.inputs.get("statement features"), "table", None)
        tables = [firsts] if features is None or "statement" not in features else [firsts, features]
        by_id = [
            table.drop_duplicates("statement").set_index("statement").reindex(self.ids[rows])
            for table in tables
        ]
        columns = pd.concat(by_id, axis=1).rename(columns=str)
        return columns.loc[:, ~columns.columns.duplicated()]

    def derived_tables(self) -> dict[str, pd.DataFrame]:
        columns = ["user", "post", "subject", "statement", "stance"]
        return {MENTIONS: self.mentions.reindex(columns=columns)} if self.from_posts else {}

    def result_tables(
        self, scores: np.ndarray, labels: np.ndarray, selected: np.ndarray
    ) -> dict[str, pd.DataFrame]:
        trust = self.trust(scores, labels)
        best_first = trust.sort_values("trust", ascending=False, kind="stable").round(4)
        return {TRUST: best_first, EVIDENCE: self.evidence(selected, trust)}


def _with_statements(answers: pd.DataFrame) -> pd.DataFrame:
    """Return a table of answers with the statement "subject: value" in each row, if it has those two columns."""
    table = answers.rename(columns={name: ours for ours, name in CROWD_NAMES.items() if ours not in answers})
    if "subject" not in table or "value" not in table:
        return answers
    # Answers that differ only in case are one, and take their commonest spelling.
    values = table["value"].astype("str")
    written = values.value_counts().sort_index().sort_values(kind="stable").index
    commonest = dict(zip(written.str.casefold(), written, strict=True))
    statements = table["subject"].astype("str") + ": " + values.str.casefold().map(commonest).astype("str")
    return table.assign(statement=statements.astype("category"))


def mentions_task(
    mentions: pd.DataFrame,
    features: dict[str, Input],
    exclusive: bool,
    group: str | None,
    path: Path | None = None,
    show: Sequence[str] = (),
    abstain: object = None,
) -> MentionsTask:
    """`features` holds tables by their key: user, post or statement. `abstain` is the stance that takes no side."""
    mentions = mentions if "statement" in mentions else _with_statements(mentions)
    if abstain is not None and "stance" in mentions:
        mentions = mentions.assign(stance=without_abstentions(mentions["stance"], abstain))
    tables = [features[key].table if key in features else None for key in ("user", "post", "statement")]
    try:
        graph = build_graph(mentions, *tables)
    except InputError as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from error
    if exclusive and not graph.has_subjects:
        raise InputError("exclusive means one true statement a subject, but the mentions name no subjects")
    groups = None if group is None else _groups(graph, [mentions, tables[2]], group)
    used = Input(
        mentions[[name for name in COLUMNS if name in mentions]],
        path,
        count_repeats=graph.user_count > len(graph.users),
    )
    unused = [
        name
        for name in graph.unused
        if name.casefold() != str(group).casefold() and name not in FOUND_IN_POSTS
    ]
    return MentionsTask(
        command="extract",
        key="statement",
        ids=graph.statements,
        groups=groups,
        exclusive=exclusive,
        inputs={"mentions": used} | {f"{key} features": given for key, given in features.items()},
        notes=[f"{UNUSED}: {', '.join(unused)}. It reads {', '.join(COLUMNS)}."] if unused else [],
        graph=graph,
        mentions=mentions,
        show=show,
    )


def _groups(graph: ClaimGraph, tables: list[pd.DataFrame | None], column: str) -> pd.Series:
    """Each statement's group, from the first table that has the column."""
    found = [(table, name) for table in tables if table is not None and (name := find_column(table, column))]
    if not found:
        raise InputError(
            f"neither the mentions nor the statement features have a column {column!r} to group by"
        )
    table, name = found[0]
    table = table if "statement" in table else table.reset_index()
    pairs = pd.DataFrame({"statement": table["statement"], "group": table[name]}).drop_duplicates().dropna()
    pairs = pairs[pairs["group"] != ""]
    if (twice := pairs["statement"].duplicated()).any():
        raise InputError(
            f"statement {pairs['statement'][twice].iloc[0]!r} has more than one {name}, so no one group"
        )
    return (
        pairs["group"]
        .set_axis(pairs["statement"].to_numpy())
        .reindex(graph.statements)
        .reset_index(drop=True)
    )


def _read_columns(
    path: Path, reading: Reading, required: list[str], columns: Sequence[str], rename: Rename
) -> pd.DataFrame:
    return read_table(
        path,
        required,
        [name for name in columns if name not in required],
        rename,
        categories=["user", "statement", "subject", "value", "stance"],
        others="text",
        may_be_blank=["text"],
        encoding=reading.encoding,
    )


def _read_mentions(path: Path, reading: Reading) -> pd.DataFrame:
    """Read a table that has statements, or else a subject and a value in each row."""
    try:
        return _read_columns(path, reading, ["statement"], COLUMNS, reading.rename)
    except MissingColumnError as error:
        if error.column != "statement" or "statement" in reading.rename:
            raise
        names = {ours: [ours, name] for ours, name in CROWD_NAMES.items()}
        try:
            return _read_columns(path, reading, ["subject", "value"], COLUMNS, {**names, **reading.rename})
        except MissingColumnError as other:
            if other.column in reading.rename:
                raise
        if error.has("text"):
            raise InputError(
                f"{path} has text but no column 'statement'; give --vocabulary to find statements in raw posts, "
                "or --column statement=NAME"
            ) from error
        raise


def read_mentions_task(
    path: Path, reading: Reading, vocabulary: Path | None, feature_files: dict[str, Path], exclusive: bool
) -> MentionsTask:
    """Return the task of a file of mentions or, with a `vocabulary`, of raw posts."""
    if vocabulary:
        table = _read_columns(path, reading, ["text"], POST_COLUMNS, reading.rename)
    else:
        table = _read_mentions(path, reading)
    require_rows(path, table)
    features = {
        key: Input(
            read_table(
                file,
                [key],
                (),
                {"user": ["user", "worker"], **reading.rename},
                others="features",
                encoding=reading.encoding,
            ),
            file,
        )
        for key, file in feature_files.items()
    }
    if vocabulary is None:
        return mentions_task(table, features, exclusive, reading.group, path, reading.show, reading.abstain)

    from credflow.claims.extraction import extract_mentions

    terms = read_table(vocabulary, ["kind", "name"], ["synonym"], reading.rename, encoding=reading.encoding)
    posts = table[[name for name in POST_COLUMNS if name in table]]
    try:
        mentions = extract_mentions(posts, terms)
    except InputError as error:
        raise InputError(f"{path} with {vocabulary}: {error}") from error
    task = mentions_task(mentions, features, exclusive, reading.group, path, reading.show)
    del task.inputs["mentions"]
    inputs = {"posts": Input(posts, path), "vocabulary terms": Input(terms, vocabulary)} | task.inputs
    silent = mentions.attrs["posts_without_mentions"]
    notes = [
        f"Found {len(mentions):,} mentions of {len(task.ids):,} statements; "
        f"{silent:,} of {mentions.attrs['posts']:,} posts gave nothing. See {MENTIONS}."
    ]
    if unused := [name for name in table if name not in posts]:
        notes.append(f"These columns of {path} are not used: {', '.join(unused)}.")
    return replace(task, inputs=inputs, notes=notes, from_posts=True)
