"""Whether today's items are those that a folder has audited.

An input with the same content is the same audit. In any other input, a label carries over only if the labeller saw
something that tells its item apart, and that is unchanged. Where that cannot be known, the user has to say so with
--same-items. Ids alone show nothing, since two exports may use the same ids for different items.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd

from credflow.errors import InputError, quoted
from credflow.labelling.folder import Folder
from credflow.labelling.state import Part, Subject
from credflow.labelling.task import GROUP, Task
from credflow.tables import content_checksum
from credflow.tables.lookup import positions_in

WAYS_ON = (
    "If the ids still name the same items, add --same-items (same_items=True); otherwise use a new folder"
)
# If more than this share of the rows has new scores, the input is a new ranking, and not one with edited rows.
MOST_RESCORED = 0.1


@dataclass
class Changes:
    """How the input differs from the current attempt's.

    Attributes:
        reasons: why the attempt cannot go on, if it cannot.
        new: the positions of the items that are in none of its parts, or None if its items are all as they were.
    """

    reasons: list[str] = field(default_factory=list)
    new: np.ndarray | None = None


def close(then: np.ndarray, now: np.ndarray) -> np.ndarray:
    """Return which numbers are equal but for the rounding of a file that was saved again."""
    largest = np.abs(then[np.isfinite(then)]).max(initial=0)
    return np.isclose(now, then, rtol=1e-12, atol=1e-15 * min(largest, 1))


def stamp_of(task: Task) -> str:
    """Return the word that names the task's input in the record of what a labeller saw."""
    content = next(iter(task.inputs.values())).content
    if content is None:
        rounded = task.snapshot.drop(columns=GROUP, errors="ignore")
        content = content_checksum(rounded.astype(dict.fromkeys(rounded.columns.drop("id"), "float32")))
    return f"input.{content[:10]}"


def same_files(folder: Folder, task: Task) -> bool:
    """Return whether the files are byte for byte the last run's, and read with the same options.

    The audit then goes on with its stored items, whatever this release reads from those files.
    """
    stored = folder.state.attempts[-1].inputs
    return folder.state.options.get("read_as") == task.read_as and all(
        given.sha256 and given.sha256 == stored.get(name, {}).get("sha256")
        for name, given in task.inputs.items()
    )


def _same_content(folder: Folder, task: Task) -> bool:
    """Return whether the items are those of the last input, in any order and perhaps with further columns."""
    then, now = folder.table(folder.state.snapshot), task.snapshot
    name, given = next(iter(task.inputs.items()))
    if then is None or given.content != folder.state.attempts[-1].inputs.get(name, {}).get("content"):
        return False
    at = positions_in(task.names, then["id"])
    return (len(at) == len(now) and bool((at >= 0).all())) and all(
        column in now and close(then[column].to_numpy(), now[column].to_numpy()[at]).all()
        for column in then.columns.difference(["id", GROUP])
    )


def recognise(
    task: Task,
    stamp: str,
    subjects: Sequence[Subject],
    at_stake: Sequence[bool],
    same_items: bool,
    whose: str,
) -> tuple[list[bool], set[str]]:
    """Return which subjects are today's items, and the columns that were left out of the comparison.

    Every subject's id must be in the input. Doubt about a label that is `at_stake` raises an error that begins with
    `whose`. Any other doubt counts as a change.
    """
    content = task.content
    known = [stamp in subject.seen.split() for subject in subjects]
    others = [at for at, is_known in enumerate(known) if not is_known]
    records = content.compare([subjects[at].id for at in others], [subjects[at].seen for at in others])
    compared = dict(zip(others, records, strict=True))
    labelled = [at for at in others if at_stake[at]]
    seen_columns = {column for at in labelled for column in compared[at]}
    everywhere = {column for column in seen_columns if not any(compared[at].get(column) for at in labelled)}
    if (named := everywhere & set(content.shown)) and not same_items and len(labelled) == sum(at_stake):
        raise InputError(
            f"{whose}: the column {quoted(min(named))} differs for every labelled item, so all {len(labelled):,} "
            f"labels would go out of use. {WAYS_ON}"
        )
    ignored = everywhere if same_items else everywhere - named

    @cache
    def signatures(columns: frozenset[str]) -> tuple[pd.Series, pd.Series]:
        hashes = content.signatures(columns - ignored - set(content.id_columns))
        return hashes != 0, ~hashes.duplicated(keep=False)

    alike = [at for at in others if all(same or column in ignored for column, same in compared[at].items())]
    shows_something, told_apart = set(), set()
    for at in alike:
        if same_items or content.named_by_text:
            known[at] = True
        elif compared[at]:
            filled, unique = signatures(frozenset(compared[at]))
            shows_something |= {at} if filled[subjects[at].id] else set()
            told_apart |= {at} if filled[subjects[at].id] and unique[subjects[at].id] else set()
    # Real texts repeat now and then. A repeated text under its old id counts where most labels are told apart.
    mostly = 2 * len(told_apart.intersection(labelled)) > len(labelled)
    for at in shows_something if mostly else told_apart:
        known[at] = True
    if doubtful := [at for at in alike if at_stake[at] and not known[at]]:
        raise InputError(
            f"{whose}: {len(doubtful):,} labels, such as that of {quoted(subjects[doubtful[0]].id)}, were given for "
            f"another input, and nothing that the labeller saw tells their items apart. {WAYS_ON}"
        )
    return known, ignored


def _review_labels(folder: Folder, task: Task, question: str | None, same_items: bool) -> set[str]:
    """Put each label in or out of use, and return the columns that were left out of the comparison."""
    state = folder.state
    keys = [key for key, subject in state.subjects.items() if subject.question == question]
    present = positions_in(task.names, [state.subjects[key].id for key in keys]) >= 0
    absent = {key for key, is_present in zip(keys, present, strict=True) if not is_present}
    keys = [key for key in keys if key not in absent]
    subjects = [state.subjects[key] for key in keys]
    in_use = {state.row_keys[item] for item in state.labels}
    known, ignored = recognise(
        task, state.stamp, subjects, [key in in_use for key in keys], same_items, str(folder.path)
    )
    recognised = {
        key: subject for key, subject, is_known in zip(keys, subjects, known, strict=True) if is_known
    }
    for item, key in list(state.row_keys.items()):
        if key not in recognised and key not in absent:
            del state.row_keys[item]
            if item in state.labels:
                state.unused[key] = state.labels.pop(item)
    for key, subject in recognised.items():
        if key in state.unused and subject.id not in state.labels:
            state.labels[subject.id], state.row_keys[subject.id] = state.unused.pop(key), key
    outdated = [subject for subject in recognised.values() if state.stamp not in subject.seen.split()]
    for subject, now in zip(outdated, task.content.seen([subject.id for subject in outdated]), strict=True):
        words = (
            now if same_items else [word for word in subject.seen.split() if not word.startswith("input.")]
        )
        subject.seen = " ".join([*words, state.stamp])
    state.disputed = [key for key in state.disputed if state.row_keys.get(state.subjects[key].id) == key]
    return {column.casefold() for column in ignored}


def _same_order(then: np.ndarray, now: np.ndarray) -> bool:
    """Return whether new scores put no two items in another order. Rounding may tie neighbours, but not all."""
    order = np.argsort(then)
    then, now = then[order], now[order]
    kept = np.where(then[1:] == then[:-1], now[1:] == now[:-1], now[1:] >= now[:-1])
    return bool(kept.all() and (now[:1] < now[-1:]).all())


def _compare_part(
    folder: Folder, task: Task, part: Part, at: np.ndarray, ids: pd.Series, ignored: set[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Return which of a part's items look as they did, and which of those have another score or group.

    `at` holds their positions in today's input, or -1.
    """
    stored = folder.table(part.snapshot)
    assert stored is not None
    then, now = stored.iloc[positions_in(pd.Index(stored["id"]), ids)], task.snapshot.iloc[at]

    def equal(column: str) -> np.ndarray:
        if column in then and column in now:
            return close(then[column].to_numpy(), now[column].to_numpy())
        return np.full(len(at), column not in then and column not in now)

    shown = [column for column in part.shown if column in then and column in now]
    alike = np.all([at >= 0, *(equal(column) for column in shown if column not in ignored)], axis=0)
    if renewed := {
        column: np.where(alike, now[column], then[column]) for column in ignored.intersection(shown)
    }:
        part.snapshot = folder.add_table("input", then.assign(**renewed))
    ranked_alike = equal("score") | (task.command == "estimate")  # An estimate reads no score.
    # An audit needs only the order of the scores, but a threshold is stated on their scale.
    if task.command != "threshold" and "score" in then and "score" in now and not ranked_alike[alike].all():
        ranked_alike |= _same_order(then["score"].to_numpy()[alike], now["score"].to_numpy()[alike])
    return alike, alike & ~(ranked_alike & equal(GROUP))


def _place_items(
    folder: Folder, task: Task, ignored: set[str], labels_before: dict[str, str], in_parts: bool
) -> Changes:
    """Find each of today's items in the first part that has it unchanged, and mark the parts' other rows removed."""
    state, attempt = folder.state, folder.state.attempts[-1]
    changed = Changes([f"the {next(iter(task.inputs))} changed"])
    is_new, rescored, removed = np.ones(len(task.ids), dtype=bool), np.zeros(len(task.ids), dtype=bool), []
    retired = list(labels_before.keys() - state.labels.keys())
    for part in attempt.parts:
        ranking = folder.table(part.ranking or part.snapshot)
        if ranking is None or folder.table(part.snapshot) is None:
            return changed
        at = positions_in(task.names, ranking["id"])
        alike, moved = _compare_part(folder, task, part, at, ranking["id"], ignored)
        lost_label = (
            ranking["id"].isin([*retired, *part.removed_labels.keys() - state.labels.keys()]).to_numpy()
        )
        stays = alike & ~moved & ~lost_label & is_new[at]
        is_new[at[stays]], rescored[at[moved]] = False, True
        removed.append((ranking["id"], np.flatnonzero(~stays)))
    if not is_new.any() and [part.removed for part in attempt.parts] == [
        rows.tolist() for _, rows in removed
    ]:
        return Changes()
    # Before any test has a label, a new attempt is free.
    in_parts = in_parts and attempt.charged and attempt.extendable and not is_new.all()
    if not in_parts or np.count_nonzero(rescored & is_new) > MOST_RESCORED * np.count_nonzero(
        rescored | ~is_new
    ):
        return changed
    attempt.certified = None
    for part, (ids, rows) in zip(attempt.parts, removed, strict=True):
        newly = ids.iloc[np.setdiff1d(rows, part.removed)]
        labels = part.removed_labels | {item: labels_before[item] for item in newly if item in labels_before}
        part.removed = rows.tolist()
        part.removed_labels = {item: labels[item] for item in ids.iloc[rows] if item in labels}
        part.withdraw(set(newly) - labels.keys())
    return Changes([], np.flatnonzero(is_new))


def admit(folder: Folder, task: Task, question: str | None, same_items: bool) -> Changes:
    """Bring the folder's state up to date with today's input and question. Nothing is saved."""
    state = folder.state
    attempt = state.attempts[-1] if state.attempts else None
    untouched = attempt is not None and state.snapshot and same_files(folder, task)
    same = untouched or (attempt is not None and _same_content(folder, task))
    if not same:
        state.stamp = stamp_of(task)
    if not (untouched or (same and task.snapshot.equals(folder.table(state.snapshot)))):
        state.snapshot = folder.add_table("input", task.snapshot)
    labels_before = dict(state.labels)
    ignored = _review_labels(folder, task, question, same_items)
    if attempt is None or untouched:
        return Changes()
    if not same:
        for earlier in state.attempts:
            tables = (folder.table(part.ranking or part.snapshot) for part in earlier.parts)
            earlier.same_rows = any(table is None or task.names.isin(table["id"]).any() for table in tables)
    # An input that is left out is taken to be as before.
    reasons = [
        f"the {name} changed"
        for name, given in task.inputs.items()
        if given.content != attempt.inputs.get(name, {}).get("content")
    ]
    # A statement's mentions change as data comes in, so it stays in its part only if its id is known to name it.
    named = (same_items or task.content.named_by_text) and not attempt.settings.exclusive
    in_parts = task.command in ("certify", "estimate") or (task.command == "extract" and named)
    if reasons and not (in_parts and reasons[0] == f"the {next(iter(task.inputs))} changed"):
        return Changes(reasons)
    changes = _place_items(folder, task, ignored, labels_before, in_parts)
    if reasons and changes.new is None:  # Other evidence on the same items makes a new ranking of them.
        return Changes(reasons)
    if not changes.reasons:
        attempt.inputs |= {name: given.record() for name, given in task.inputs.items()}
    return changes
