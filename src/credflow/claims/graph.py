"""Hold the mentions as integer arrays, with the features of every user, post and statement."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from credflow.claims.codes import (
    BLANK,
    content_codes,
    dense_ranks,
    distinct_pairs,
    group_sum,
    id_codes,
    pair_keys,
)
from credflow.claims.features import Features, given_features, unit_features
from credflow.claims.text.authors import named_authors
from credflow.claims.values import distinct_values, values_in_ids
from credflow.errors import InputError
from credflow.tables import as_features, as_frame, parse_stances
from credflow.tables.threads import in_threads

COLUMNS = ("user", "statement", "post", "subject", "value", "stance", "text", "offset")


@dataclass(frozen=True)
class ClaimGraph:
    """The distinct mentions, sorted by user, post and statement, whatever the order of the input's rows.

    Each anonymous post has a user of its own, numbered after those in `users`.

    Attributes:
        author: the user of each post.
        post, statement: the post and the statement of each supporting mention.
        voter, voted: each distinct pair of a user and a statement that the user supports.
        denier, denied: each distinct pair of a user and a statement that the user denies.
        subject: each statement's subject. A statement without one has a subject to itself.
        value: a code for each statement's answer, or BLANK.
        numbers: the number that each value code stands for, or NaN.
        unused: the columns of the mentions that were not read.
    """

    users: pd.Index
    statements: pd.Index
    author: np.ndarray
    post: np.ndarray
    statement: np.ndarray
    voter: np.ndarray
    voted: np.ndarray
    denier: np.ndarray
    denied: np.ndarray
    subject: np.ndarray
    has_subjects: bool
    value: np.ndarray
    numbers: np.ndarray
    post_features: pd.DataFrame
    post_categories: dict[str, np.ndarray]
    given_for_users: Features
    given_for_statements: Features
    unused: tuple[str, ...]

    @property
    def user(self) -> np.ndarray:
        """The user of each supporting mention."""
        return self.author[self.post]

    @property
    def user_count(self) -> int:
        """The number of users, including the anonymous ones."""
        return int(self.author[-1]) + 1

    @cached_property
    def supporters(self) -> np.ndarray:
        return group_sum(self.voted, 1, len(self.statements))

    @cached_property
    def deniers(self) -> np.ndarray:
        return group_sum(self.denied, 1, len(self.statements))

    @cached_property
    def posts(self) -> np.ndarray:
        """The number of posts that support each statement."""
        return group_sum(self.statement, 1, len(self.statements))

    @cached_property
    def subject_votes(self) -> np.ndarray:
        """For each statement, the number of votes for it and for its rivals."""
        return np.bincount(self.subject, self.supporters)[self.subject]

    @cached_property
    def user_features(self) -> pd.DataFrame:
        """The user features of the paper's factor graph: activity, agreement and the given numbers."""
        # Agreement leaves out the user's own vote. Without rivals, it is how often others say the same.
        has_rivals = self.subject.max() + 1 < len(self.subject)
        others = self.subject_votes - 1 if has_rivals else self.supporters
        agreeing = (self.supporters - 1) / np.maximum(others, 1)
        behaviour = {
            "activity": np.bincount(self.author),
            "agreement": group_mean(self.voter, agreeing[self.voted], self.user_count),
        }
        return unit_features(behaviour | self.given_for_users.numbers, self.user_count)

    @cached_property
    def statement_features(self) -> pd.DataFrame:
        """The statement features of the paper's factor graph: users, posts and share of the subject's votes."""
        share = self.supporters / np.maximum(self.subject_votes, 1)
        support = {"users": self.supporters, "posts": self.posts, "share": share}
        return unit_features(support, len(self.statements))

    def per_statement(self, post_values: np.ndarray) -> np.ndarray:
        """Return each statement's mean of a value over its supporting posts."""
        return group_mean(self.statement, post_values[self.post], len(self.statements))

    def over_voters(self, user_values: np.ndarray) -> np.ndarray:
        """Return each statement's mean of a value over its supporters."""
        return group_mean(self.voted, user_values[self.voter], len(self.statements))

    def averaged_features(self) -> pd.DataFrame:
        """Return every feature of the factor graph, with a row per statement."""
        columns = {f"user_{name}": self.over_voters(v.to_numpy()) for name, v in self.user_features.items()}
        columns |= {
            f"post_{name}": self.per_statement(v.to_numpy()) for name, v in self.post_features.items()
        }
        return self.statement_features.assign(**columns)


def group_mean(group: np.ndarray, values: np.ndarray, size: int | None = None) -> np.ndarray:
    size = int(group.max()) + 1 if size is None else size
    return group_sum(group, values, size) / np.maximum(group_sum(group, 1, size), 1)


def supporting(mentions: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that support their statement. The paper's factor graph cannot represent denials."""
    return mentions[parse_stances(mentions["stance"]) > 0] if "stance" in mentions else mentions


def _optional_codes(mentions: pd.DataFrame, name: str) -> tuple[np.ndarray, pd.Index]:
    if name in mentions:
        return id_codes(mentions[name])
    return np.broadcast_to(np.int32(BLANK), len(mentions)), pd.Index([], dtype=str)


def _statement_codes(mentions: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    if "statement" not in mentions:
        found = ", ".join(map(str, mentions))
        raise InputError(f"mentions need a column named statement; they have {found}")
    codes, ids = id_codes(mentions["statement"])
    if not len(codes):
        raise InputError("there are no mentions")
    if codes.min() == BLANK:
        raise InputError(f"row {np.argmin(codes) + 1} of the mentions has no statement")
    return codes, ids


def _one_per_statement(
    kind: str, codes: np.ndarray, names: pd.Index, statement: np.ndarray, statements: pd.Index
) -> np.ndarray:
    """Return each statement's subject or value. Some of its rows may leave it blank, but none may differ."""
    chosen = np.full(len(statements), BLANK, dtype=np.int32)
    if len(names):
        np.maximum.at(chosen, statement, codes)
        clashes = np.flatnonzero((codes != BLANK) & (codes != chosen[statement]))
        if len(clashes):
            row = clashes[0]
            one, other = names[[codes[row], chosen[statement[row]]]].tolist()
            raise InputError(
                f"statement {statements[statement[[row]]].tolist()[0]!r} has two {kind}s, {one!r} and "
                f"{other!r}; a statement's id must be its own, as in 'subject: value'"
            )
    return chosen


def _subjects_and_values(
    mentions: pd.DataFrame, statement: np.ndarray, statements: pd.Index
) -> tuple[np.ndarray, bool, np.ndarray, np.ndarray]:
    codes, subjects = _optional_codes(mentions, "subject")
    subject = _one_per_statement("subject", codes, subjects, statement, statements)
    given = "value" in mentions
    codes, written = id_codes(mentions["value"]) if given else values_in_ids(statements, subjects, subject)
    same, numbers = distinct_values(written)
    value = np.append(same, np.int32(BLANK))[codes]
    if given:
        spelling = pd.Series(written, same).groupby(level=0).first().loc[0:]
        value = _one_per_statement("value", value, pd.Index(spelling), statement, statements)
    alone = subject == BLANK
    subject[alone] = len(subjects) + np.arange(alone.sum())
    return subject, len(subjects) > 0, value, numbers


def _posts(
    mentions: pd.DataFrame,
    user: np.ndarray,
    text: np.ndarray | None,
    statement: np.ndarray,
    stance: np.ndarray,
) -> np.ndarray:
    """Number the posts, user by user. A post without an id is identified by its text, or else its statement."""
    key = named = content_codes(mentions["post"]) if "post" in mentions else np.full(len(user), BLANK)
    if named.min() == BLANK:
        key = statement if text is None else np.where(text != BLANK, statement.max() + 1 + text, statement)
        # Anonymous rows with neither a post id nor text cannot be matched, so each is a post of its own.
        bare = np.flatnonzero((user == BLANK) & (named == BLANK) & (key == statement))
        key = np.where(named != BLANK, key.max() + 1 + named, key)
        bare = bare[np.argsort(pair_keys(statement[bare], stance[bare] + 1))]
        key[bare] = key.max() + 1 + np.arange(len(bare))
    if user.min() == BLANK:
        user = np.where(user == BLANK, user.max() + 1, user)
    keys = pair_keys(user, key)
    del key, named
    return dense_ranks(keys)


def _post_features(
    mentions: pd.DataFrame, post: np.ndarray, text: np.ndarray | None, given: Features
) -> pd.DataFrame:
    columns = {}
    if text is not None:
        from credflow.claims.text.features import text_features

        # Where a post's rows differ in text, the choice must not depend on their order.
        last = np.full(post.max() + 1, -1)
        np.maximum.at(last, post, pair_keys(text + 1, np.arange(len(post))))
        a_row = last.astype(np.int32)
        del last
        of_rows = text_features(mentions["text"])
        names = list(of_rows)
        gathered = in_threads(lambda values: values[a_row], (of_rows.pop(name).to_numpy() for name in names))
        columns = dict(zip(names, gathered, strict=True))
    columns |= given.numbers
    given.numbers.clear()
    return unit_features(columns, post.max() + 1)


def _per_post(post: np.ndarray, codes: np.ndarray) -> np.ndarray:
    found = np.empty(post.max() + 1, dtype=np.int32)
    found[post] = codes
    return found


def _feature_table(table: pd.DataFrame | None, key: str) -> pd.DataFrame | None:
    name = f"the {key} features"
    return None if table is None else as_features(as_frame(table, name), key, name)


def build_graph(
    mentions: pd.DataFrame,
    users: pd.DataFrame | None = None,
    posts: pd.DataFrame | None = None,
    statements: pd.DataFrame | None = None,
) -> ClaimGraph:
    """Build the graph of `mentions`, which has `statement` and optionally the other `COLUMNS`.

    The other tables hold numeric or categorical features, by `user`, `post` and `statement`.
    """
    mentions = as_frame(mentions, "the mentions")
    for key, table in (("user", users), ("post", posts)):
        if table is not None and key not in mentions:
            raise InputError(f"{key} features need a column named {key} in the mentions")
    statement, statement_ids = _statement_codes(mentions)
    subject, has_subjects, value, numbers = _subjects_and_values(mentions, statement, statement_ids)
    stance = parse_stances(mentions["stance"]) if "stance" in mentions else np.ones(len(mentions), np.int8)
    if not stance.any():
        raise InputError("no mention supports or denies its statement; see the stance column")
    supports, denies = slice(None) if stance.min() > 0 else stance > 0, stance < 0

    if "user" in mentions:
        mentions = mentions.assign(user=named_authors(mentions["user"]))
    user, user_ids = _optional_codes(mentions, "user")
    text = content_codes(mentions["text"]) if "text" in mentions else None
    post = _posts(mentions, user, text, statement, stance)
    author = _per_post(post, user)
    del user
    anonymous = np.flatnonzero(author == BLANK)
    author[anonymous] = len(user_ids) + np.arange(len(anonymous))
    for_posts = Features()
    if posts is not None:
        post_ids = pd.Index(mentions["post"].iloc[_per_post(post, np.arange(len(post), dtype=np.int32))])
        for_posts = given_features(_feature_table(posts, "post"), "post", post_ids)
    post_features = _post_features(mentions, post, text, for_posts)

    denier, denied = distinct_pairs(author[post[denies]], statement[denies])
    post, statement = distinct_pairs(post[supports], statement[supports])
    voter, voted = distinct_pairs(author[post], statement)
    return ClaimGraph(
        users=user_ids,
        statements=statement_ids,
        author=author,
        post=post,
        statement=statement,
        voter=voter,
        voted=voted,
        denier=denier,
        denied=denied,
        subject=subject,
        has_subjects=has_subjects,
        value=value,
        numbers=numbers,
        post_features=post_features,
        post_categories=for_posts.categories,
        given_for_users=given_features(_feature_table(users, "user"), "user", user_ids, len(anonymous)),
        given_for_statements=given_features(
            _feature_table(statements, "statement"), "statement", statement_ids
        ),
        unused=tuple(str(name) for name in mentions if name not in COLUMNS),
    )
