"""`extract`: learn a ranking of statements and certify it, from one budget of labels."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from credflow.api.call import Call, Oracle, options_among
from credflow.api.naming import ByIds
from credflow.api.results import Result
from credflow.claims.task import MentionsTask, mentions_task
from credflow.labelling.finished import Finished
from credflow.labelling.settings import settings_for
from credflow.labelling.task import Input
from credflow.tables import as_frame


class Extracted(Result):
    """`selected` and `verified` list statement ids. `scores` holds each statement's learned score."""

    def __init__(self, call: Call, finished: Finished) -> None:
        super().__init__(call, finished)
        assert isinstance(call.task, MentionsTask)
        self._task, outcome, ids = call.task, finished.result, call.task.ids
        self._selected = np.sort(finished.at[outcome.selected])
        self.selected: list[Any] = ids[self._selected].tolist()
        self.verified: list[Any] = ids[np.sort(finished.at[outcome.selected[outcome.verified]])].tolist()
        self.scores = pd.Series(finished.by_position(len(ids))[0], ids.rename("statement"), name="score")
        self.curve = outcome.curve

    @cached_property
    def users(self) -> pd.DataFrame:
        """By user: `trust`, its 90% interval from `low` to `high`, and the `statements` behind it."""
        return self._task.trust(*self._finished.by_position(len(self._task.ids))).set_index("user")

    @property
    def trust(self) -> pd.Series:
        """By user, the share of their statements expected to be right."""
        return self.users["trust"]

    @cached_property
    def evidence(self) -> pd.DataFrame:
        """Each selected statement's supporters and deniers, and a quote where there is text."""
        return self._task.evidence(self._selected, self.users.reset_index())


def extract(
    mentions: Any,
    oracle: Oracle,
    precision: float | None = None,
    confidence: float | None = None,
    budget: int | None = None,
    seed: int | None = None,
    users: Any = None,
    posts: Any = None,
    known: Mapping[Any, Any] | pd.Series | None = None,
    *,
    statements: Any = None,
    exclusive: bool = False,
    abstain: int | str | None = None,
    recall: float | None = None,
    groups: str | Mapping[Any, Any] | pd.Series | None = None,
    learn: str | Sequence[str] = (),
    embeddings: str | PathLike[str] | None = None,
    folder: str | PathLike[str] | None = None,
    question: str | None = None,
    batches: int | None = None,
    same_items: bool = False,
) -> Extracted:
    """Select statements so that, with probability `confidence`, at least `precision` of them are true.

    Args:
        mentions: a pandas, polars or Arrow table with a column `statement`, and optionally `user`, `post`,
            `text`, `subject` (statements on one subject may be rivals), `value` (a statement's answer for its
            subject) and `stance` (1 supports, -1 or 0 denies). Without `statement`, it needs `subject` and
            `value`, or a crowd's `task` and `label` with `worker`.
        oracle: takes a list of statement ids and returns their labels.
        budget: the most labels to ask for, learning and audit together; 1,000. With 0, the ranking alone.
        users: a table with a column `user` and numeric or categorical features.
        posts: the same by `post`.
        known: labels in hand, by statement id. They cost nothing, teach the ranking and count as verified.
        statements: features by `statement`.
        exclusive: whether at most one statement of a subject is true.
        abstain: the stance that takes no side. It must be given if the stances include both 0 and -1.
        groups: a column of `mentions` or `statements`, or a group by statement id.
        learn: the names of columns of `statements` or `mentions`, such as their text, to learn from too.

    The other arguments are those of `certify`.
    """
    options = options_among(locals()) | {"exclusive": bool(exclusive)}
    settings_for("extract", options)  # A bad setting is refused before the work.
    given = {"user": users, "post": posts, "statement": statements}
    features = {
        key: Input(as_frame(table, f"the {key} features"))
        for key, table in given.items()
        if table is not None
    }
    column = groups if isinstance(groups, str) else None
    task = mentions_task(
        as_frame(mentions, "the mentions"), features, exclusive=bool(exclusive), group=column, abstain=abstain
    )
    task.learn_from([learn] if isinstance(learn, str) else learn, embeddings)
    naming = ByIds(task.ids)
    if groups is not None and column is None:
        task.groups = naming.per_item(groups, "groups")
    call = Call(task, naming, options, {} if known is None else naming.known(known), folder)
    return Extracted(call, call.run(oracle))
