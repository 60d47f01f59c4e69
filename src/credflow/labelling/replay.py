"""Brings a stored attempt back to where it stood, by taking its recorded batches again."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from credflow.certification.audit import Audit
from credflow.certification.estimation import Estimation
from credflow.certification.items import Items
from credflow.certification.oracle import CountedOracle
from credflow.certification.procedure import Procedure
from credflow.certification.target import Target
from credflow.labelling.attempts import target_of
from credflow.labelling.state import Attempt
from credflow.tables.labels import MEANINGS
from credflow.tables.lookup import positions_in


class DrawsDiffer(Exception):
    """This installation would not draw what the stored tests were run on."""


def new_procedure(items: Items, oracle: CountedOracle, target: Target, seed: int) -> Procedure:
    """An audit, or an estimate if the target names nothing to prove."""
    return (Audit if target.shares else Estimation)(items, oracle, target, seed)


def by_position(names: pd.Index, labels: dict[str, str], ids: list[str]) -> dict[int, bool | None]:
    """The labels of those `ids` that have one and are among `names`."""
    positions = positions_in(names, ids).tolist() if ids else []
    return {
        at: MEANINGS[labels[item]]
        for at, item in zip(positions, ids, strict=True)
        if at >= 0 and item in labels
    }


def starting_oracle(
    attempt: Attempt, names: pd.Index, labels: dict[str, str], ask: Callable
) -> CountedOracle:
    """The oracle as it was when the attempt began."""
    budget = max(attempt.settings["budget"], attempt.first_budget or 0)
    return CountedOracle(ask, len(names), budget, by_position(names, labels, attempt.known))


def ranking_table(names: pd.Index, scores: np.ndarray, items: Items) -> pd.DataFrame:
    """All that `resume` and a plan need to know of the items."""
    table = pd.DataFrame({"id": names, "score": scores, "priority": items.scores})
    if items.group is not None:
        table["group"] = pd.Categorical.from_codes(items.group, items.group_names)
    return table.assign(subject=items.subject) if items.exclusive else table


def stored_items(ranking: pd.DataFrame, learned: bool) -> Items:
    """The items of a `ranking_table`."""
    items = Items(ranking["priority"].to_numpy(), chances=ranking["score"].to_numpy() if learned else None)
    if "group" in ranking:
        items = replace(
            items, group=ranking["group"].array.codes, group_names=ranking["group"].cat.categories.tolist()
        )
    return (
        replace(items, subject=ranking["subject"].to_numpy(), exclusive=True)
        if "subject" in ranking
        else items
    )


def resume(attempt: Attempt, names: pd.Index, items: Items, oracle: CountedOracle) -> Procedure:
    """The attempt's procedure after its last batch. `oracle` comes from `starting_oracle`."""
    training, budget = attempt.training_batches or 0, oracle.budget
    for batch in attempt.batches[:training]:
        oracle(positions_in(names, batch["training"]))
    oracle.budget = attempt.first_budget or 0
    procedure = new_procedure(items, oracle, target_of(attempt.settings), attempt.draw_seed)
    oracle.budget = budget
    if attempt.draws_checksum not in (None, procedure.draws_checksum):
        raise DrawsDiffer
    for number in range(training, len(attempt.batches) + 1):
        if number == attempt.tests_from:
            if attempt.tests is None:  # version 1 stored none
                assert isinstance(procedure, Audit)
                attempt.tests = procedure.design(oracle.remaining, procedure.planning_rng())
            procedure.start(attempt.tests)
        if number < len(attempt.batches):
            procedure.take(
                {purpose: positions_in(names, ids) for purpose, ids in attempt.batches[number].items()}
            )
    oracle.budget = max(attempt.settings["budget"], oracle.labels_used)
    procedure.kept = attempt.kept or procedure.kept
    return procedure
