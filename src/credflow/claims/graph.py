"""Mentions as integer arrays, with the features of every user, post and statement."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from credflow.claims.text_features import text_features
from credflow.errors import InputError
from credflow.tables.blocks import row_hashes


@dataclass(frozen=True)
class ClaimGraph:
    """Distinct mentions, sorted by user, post and statement. Nothing in it depends on the input's row order."""

    users: pd.Index
    statements: pd.Index
    user: np.ndarray  # this and the next two: one entry per mention
    post: np.ndarray
    statement: np.ndarray
    subject: np.ndarray  # per statement; a statement without a subject has one to itself
    voter: np.ndarray  # this and the next: one entry per distinct pair of user and statement
    voted: np.ndarray
    user_features: pd.DataFrame
    post_features: pd.DataFrame
    statement_features: pd.DataFrame

    def per_statement(self, post_values: np.ndarray) -> np.ndarray:
        """The mean, for each statement, of a value that its posts have."""
        return group_mean(self.statement, post_values[self.post])

    def over_voters(self, user_values: np.ndarray) -> np.ndarray:
        """The mean, for each statement, of a value that its users have."""
        return group_mean(self.voted, user_values[self.voter])

    def averaged_features(self) -> pd.DataFrame:
        """Every feature, with a row per statement."""
        columns = {f"user_{name}": self.over_voters(v.to_numpy()) for name, v in self.user_features.items()}
        columns |= {
            f"post_{name}": self.per_statement(v.to_numpy()) for name, v in self.post_features.items()
        }
        return self.statement_features.assign(**columns)


def group_mean(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(group, values) / np.maximum(np.bincount(group), 1)


def _codes(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Sorted ids and each row's position among them, or -1 where the cell is empty."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    codes, ids = pd.factorize(column.mask(column == ""), sort=True)
    return codes.astype(np.int64), ids


def _required_codes(mentions: pd.DataFrame, name: str) -> tuple[np.ndarray, pd.Index]:
    if name not in mentions:
        raise InputError(f"mentions need a column named {name}; they have {', '.join(map(str, mentions))}")
    codes, ids = _codes(mentions[name])
    if (codes < 0).any():
        raise InputError(f"row {np.argmin(codes) + 1} of the mentions has no {name}")
    return codes, ids


def _text_codes(mentions: pd.DataFrame) -> np.ndarray:
    """A number for each row's text, or -1. Sorting hashes spares a sorted copy of all the text."""
    if "text" not in mentions:
        return np.full(len(mentions), -1)
    text = mentions["text"].astype(str)
    return np.where(text.str.len() > 0, np.unique_inverse(row_hashes(text))[1], -1)


def _post_codes(
    mentions: pd.DataFrame, user: np.ndarray, statement: np.ndarray, text: np.ndarray
) -> np.ndarray:
    """Posts, numbered user by user. Without an id, a post is a user's text, or else a user's statement."""
    key = np.where(text >= 0, statement.max() + 1 + text, statement)
    if "post" in mentions:
        named = _codes(mentions["post"])[0]
        key = np.where(named >= 0, key.max() + 1 + named, key)
    return np.unique(user * (key.max() + 1) + key, return_inverse=True)[1]


def _subjects(mentions: pd.DataFrame, statement: np.ndarray, statements: pd.Index) -> np.ndarray:
    subject = np.full(len(statements), -1)
    if "subject" in mentions:
        codes, names = _codes(mentions["subject"])
        np.maximum.at(subject, statement, codes)
        clashes = np.flatnonzero((codes >= 0) & (codes != subject[statement]))
        if len(clashes):
            row = clashes[0]
            raise InputError(
                f"statement {statements[statement[row]]!r} has two subjects, {names[codes[row]]!r} and "
                f"{names[subject[statement[row]]]!r}; a statement's id must be its own, as in 'subject: value'"
            )
    alone = subject < 0
    subject[alone] = subject.max() + 1 + np.arange(alone.sum())
    return subject


def _given_features(table: pd.DataFrame | None, key: str, ids: pd.Index | pd.Series) -> dict[str, np.ndarray]:
    """The columns of a feature table in the order of `ids`, with the median wherever a value is missing."""
    if table is None:
        return {}
    if key not in table and table.index.name != key:
        raise InputError(f"the {key} features need a column named {key}")
    table = table if key in table else table.reset_index()
    if not table[key].is_unique:
        table = table.drop_duplicates()
        if not table[key].is_unique:
            repeated = table.loc[table[key].duplicated(), key].iloc[0]
            raise InputError(f"the {key} features have two different rows for {repeated!r}")
    rows = pd.Index(table[key]).get_indexer(ids)
    if (rows < 0).all():
        raise InputError(f"no {key} in the {key} features occurs in the mentions; are the ids of one type?")
    features = {}
    for name, column in table.drop(columns=key).items():
        if not pd.api.types.is_numeric_dtype(column):
            raise InputError(f"the {key} feature {name!r} is not numeric")
        values = np.where(rows >= 0, column.to_numpy(np.float64, na_value=np.nan)[rows], np.nan)
        known = np.isfinite(values)
        if known.any():
            features[str(name)] = np.where(known, values, np.median(values[known]))
    return features


def _unit_features(columns: dict[str, np.ndarray], rows: int) -> pd.DataFrame:
    """Features in [0, 1], after log1p for those that exceed it. Constant ones say nothing and are dropped."""
    scaled = {}
    for name in list(columns):
        values = columns.pop(name)  # frees each column as it goes
        if np.abs(values).max() > 1:
            values = np.sign(values) * np.log1p(np.abs(values))
        if np.ptp(values) > 1e-9:
            scaled[name] = ((values - values.min()) / np.ptp(values)).astype(np.float32)
    return pd.DataFrame(scaled, index=pd.RangeIndex(rows), copy=False)


def _post_features(
    mentions: pd.DataFrame, post: np.ndarray, text: np.ndarray, posts: pd.DataFrame | None
) -> pd.DataFrame:
    # A row for each post. Where its rows differ in text, the choice must not depend on their order.
    last = np.full(post.max() + 1, -1)
    np.maximum.at(last, post, (text + 1) * len(post) + np.arange(len(post)))
    a_row = last % len(post)
    columns = {}
    if "text" in mentions:
        columns = {name: values.to_numpy()[a_row] for name, values in text_features(mentions["text"]).items()}
    if posts is not None:
        if "post" not in mentions:
            raise InputError("post features need a column named post in the mentions")
        columns |= _given_features(posts, "post", mentions["post"].iloc[a_row])
    return _unit_features(columns, len(a_row))


def _distinct_pairs(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    width = second.max() + 1
    pairs = np.sort(first * width + second)
    first, second = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], width)
    return first.astype(np.int32), second.astype(np.int32)


def build_graph(
    mentions: pd.DataFrame, users: pd.DataFrame | None = None, posts: pd.DataFrame | None = None
) -> ClaimGraph:
    """The graph of `mentions`: `user`, `statement`, and optionally `post`, `subject` and `text`."""
    user, user_ids = _required_codes(mentions, "user")
    statement, statement_ids = _required_codes(mentions, "statement")
    if not len(mentions):
        raise InputError("there are no mentions")
    text = _text_codes(mentions)
    post = _post_codes(mentions, user, statement, text)
    subject = _subjects(mentions, statement, statement_ids)
    post_features = _post_features(mentions, post, text, posts)
    author = np.empty(post.max() + 1, dtype=np.int32)
    author[post] = user
    voter, voted = _distinct_pairs(user, statement)
    post, statement = _distinct_pairs(post, statement)

    votes = np.bincount(voted)
    subject_votes = np.bincount(subject, votes)[subject]
    support = {"users": votes, "posts": np.bincount(statement), "share": votes / subject_votes}
    # Agreement leaves out the user's own vote. Without rivals, it is how often others say the same.
    has_rivals = subject.max() + 1 < len(subject)
    others_agreeing = (votes - 1) / (np.maximum(subject_votes - 1, 1) if has_rivals else votes)
    behaviour = {"activity": np.bincount(author), "agreement": group_mean(voter, others_agreeing[voted])}
    return ClaimGraph(
        users=user_ids,
        statements=statement_ids,
        user=author[post],
        post=post,
        statement=statement,
        subject=subject,
        voter=voter,
        voted=voted,
        user_features=_unit_features(behaviour | _given_features(users, "user", user_ids), len(user_ids)),
        post_features=post_features,
        statement_features=_unit_features(support, len(statement_ids)),
    )
