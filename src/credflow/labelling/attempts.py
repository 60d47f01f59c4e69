"""When an audit may go on, and when it must start afresh."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.oracle import check_budget
from credflow.certification.target import (
    DEFAULT_BUDGET,
    DEFAULT_CONFIDENCE,
    DEFAULT_PRECISION,
    Target,
    chosen_seed,
)
from credflow.errors import InputError
from credflow.labelling import version_1
from credflow.labelling.folder import RESULTS, Folder
from credflow.labelling.state import Attempt, State
from credflow.labelling.task import Input, Task
from credflow.tables import content_checksum
from credflow.tables.lookup import positions_in

GROUPS = "(groups)"


@dataclass(frozen=True)
class Choices:
    """What the user chooses about an audit. None means as before, or else the default."""

    precision: float | None = None
    recall: float | None = None
    confidence: float | None = None
    budget: int | None = None
    seed: int | None = None
    question: str | None = None

    def settings(self, command: str, before: dict[str, Any] | None = None) -> dict[str, Any]:
        """Every setting, checked. A target of a new kind takes the place of the earlier one."""
        before = before or {}
        given = {name: value for name, value in vars(self).items() if value is not None}
        kinds = {"precision", "recall"}
        if any(before.get(name) is None for name in kinds & set(given)) or command == "estimate":
            before = before | dict.fromkeys(kinds)
        defaults = {"confidence": DEFAULT_CONFIDENCE, "budget": DEFAULT_BUDGET}
        chosen = {name: before.get(name, defaults.get(name)) for name in vars(self)} | given
        if chosen["precision"] is None and chosen["recall"] is None and command != "estimate":
            chosen["precision"] = DEFAULT_PRECISION
        shares = {name: share and float(share) for name, share in vars(target_of(chosen)).items()}
        question = " ".join(str(chosen["question"] or "").split()) or None
        checked = {
            "budget": check_budget(chosen["budget"]),
            "seed": chosen_seed(chosen["seed"]),
            "question": question,
        }
        return {"command": command, **shares, **checked}


def target_of(settings: dict[str, Any]) -> Target:
    return Target(settings["precision"], settings["recall"], settings["confidence"])


def _same_content(given: Input, stored: dict[str, Any]) -> bool:
    if given.table is None or (
        given.sha256 and given.sha256 == stored["sha256"] and stored.get("version") == 1
    ):
        return True
    return stored["content"] == (
        version_1.content_checksum(given.table) if stored.get("version") == 1 else given.content
    )


def same_ranking(task: Task, ranking: pd.DataFrame) -> bool:
    """Whether the task has the stored items and, if it brings scores, none that puts two of them in another order."""
    at = positions_in(task.names, ranking["id"])
    if len(at) != len(task.names) or (at < 0).any():
        return False
    if task.scores is None or np.array_equal(task.scores[at], ranking["score"]):
        return True
    order = np.argsort(ranking["score"].to_numpy())
    old, new = ranking["score"].to_numpy()[order], task.scores[at[order]]
    # Rounding may tie neighbours, but a column of equal scores is no ranking.
    kept = np.where(old[1:] == old[:-1], new[1:] == new[:-1], new[1:] >= new[:-1])
    return bool(kept.all() and (new[0] < new[-1] or old[0] == old[-1]))


def _column_checksums(task: Task, columns: list[str]) -> dict[str, str]:
    checksums = {name: task.content.checksum(name) for name in columns if name in task.content.rows}
    if task.groups is not None:
        checksums[GROUPS] = content_checksum(pd.DataFrame({"id": task.names, "group": task.groups.array}))
    return checksums


def input_changes(folder: Folder, task: Task, ranking: pd.DataFrame | None) -> list[str]:
    """How the input differs from the current attempt's. One that is left out is taken to be as before."""
    attempt, changes = folder.state.attempts[-1], []
    for name, given in task.inputs.items():
        if name not in attempt.inputs:
            changes.append(f"{name} were added")
        elif not _same_content(given, attempt.inputs[name]):
            changes.append(f"the {name} changed")
    if ranking is None and attempt.training_batches is not None:
        changes.append("its stored ranking is missing")
    elif not changes and ranking is not None and not same_ranking(task, ranking):
        changes.append(f"the {next(iter(task.inputs))} changed")
    columns = _column_checksums(task, list(attempt.columns))
    if columns.pop(GROUPS, None) != attempt.columns.get(GROUPS):
        changes.append("the groups changed")
    return changes or [
        f"the {name} of some items changed" for name in columns if columns[name] != attempt.columns[name]
    ]


def other_changes(state: State, settings: dict[str, Any]) -> list[str]:
    """Every reason but its input why the current attempt cannot go on."""
    attempt = state.attempts[-1]
    changes = [
        "the question changed"
        if name == "question"
        else f"{name} changed from {attempt.settings[name]} to {value}"
        for name, value in settings.items()
        if name != "budget" and attempt.settings[name] != value
    ]
    if any(change["used"] and change["attempt"] == len(state.attempts) for change in state.corrections):
        changes.append("a label that the audit had used was corrected")
    return changes


def label_changes(state: State, known: list[str] | None) -> list[str]:
    """Why the labels keep the current attempt from going on. `known` holds the ids of this run's known labels."""
    attempt, labels = state.attempts[-1], state.labels
    if (stored := attempt.inputs.get("known labels", {})).get("version") == 1:
        # Version 1 did not store them, and the draws depend on which they were.
        if known is not None:
            attempt.known += sorted((set(known) & labels.keys()) - {*attempt.known, *attempt.asked()})
            del stored["version"]
        elif not attempt.finished:
            raise InputError(f"give {stored['file']} as --known once more, to have its labels stored")
    taken = {*attempt.known, *attempt.asked()}
    if not labels.keys() >= taken - set(attempt.asked(-1)):
        return ["items that had labels changed"]
    # Tests take later labels as they come. Until they have one, a new attempt is free, and learns from them.
    late = labels.keys() - taken and not (attempt.extendable and attempt.charged)
    return ["known labels were added"] if late else []


def ranking_name(task: Task, ranking: pd.DataFrame | None, earlier: str | None) -> str | None:
    """Where ids are mere row numbers, only the ranking shows that the items are the same, so labels are bound to it."""
    if task.scores is None or not task.content.ids_are_row_numbers():
        return None
    if earlier and ranking is not None and same_ranking(task, ranking):
        return earlier
    return content_checksum(pd.DataFrame({"id": task.names, "rank": np.unique_inverse(task.scores)[1]}))[:10]


def start_attempt(folder: Folder, task: Task, settings: dict[str, Any], reason: str | None) -> None:
    """Begin an attempt with draws of its own, for which all labels so far are known ones."""
    state = folder.state
    for name in RESULTS:
        folder.set_aside(folder.path / name)
    draw_seed = settings["seed"]
    if state.attempts:
        draw_seed = int(np.random.SeedSequence([draw_seed, len(state.attempts)]).generate_state(1)[0])
    state.attempts.append(
        Attempt(
            settings,
            {name: given.record() for name, given in task.inputs.items()},
            _column_checksums(task, list(task.content.shown)),
            draw_seed,
            datetime.now(UTC).isoformat(timespec="seconds"),
            reason,
            list(state.labels),
        )
    )
    folder.save()


def change_budget(folder: Folder, budget: int) -> None:
    """Go on with another total. The tests do not depend on it, so this costs no risk."""
    state, attempt = folder.state, folder.state.attempts[-1]
    if not attempt.extendable:
        raise InputError(
            f"the audit in {folder.path} is of format version 1 and spent all its risk on its result, so it cannot "
            "be extended; add --seed with a new number to start another attempt, whose risk is added to its own"
        )
    used = sum(item in state.labels for item in attempt.asked())
    if budget < used:
        raise InputError(
            f"the budget is the total, and {used:,} labels are given already; it cannot be {budget:,}"
        )
    waiting = len(attempt.asked()) > used
    if len(attempt.asked()) > budget:
        kept = {
            name: [item for item in ids if item in state.labels] for name, ids in attempt.batches[-1].items()
        }
        attempt.batches[-1], waiting = kept, False
    attempt.settings["budget"], attempt.finished = budget, False
    attempt.budget_from = len(attempt.batches) - waiting
    folder.save()


def history(state: State) -> dict[str, Any]:
    """The attempts that saw a label, and a bound on the chance that any made a false claim on this question."""
    current, attempts = state.attempts[-1], []
    for attempt, following in zip(state.attempts, [*state.attempts[1:], None], strict=True):
        labelled = attempt.charged or len(attempt.batches) > 1
        if following is None or labelled or not set(following.known).isdisjoint(attempt.asked()):
            counts = attempt is current or (
                attempt.charged and attempt.settings["question"] == current.settings["question"]
            )
            attempts.append(
                {
                    name: getattr(attempt, name)
                    for name in ("started", "reason", "settings", "inputs", "draw_seed", "results")
                }
                | {
                    "labels_asked": len(attempt.asked()),
                    "finished": attempt.finished or attempt is current,
                    "error_probability": round(1 - attempt.settings["confidence"], 12) if counts else 0,
                }
            )
    total = sum(attempt["error_probability"] for attempt in attempts)
    return {"attempts": attempts, "summed_error_probability": round(min(1.0, total), 12)}
