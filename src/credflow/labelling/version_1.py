"""Opens a folder of format version 1.

An unfinished audit keeps its seed, its ranking, its batches and its shuffle. Its tests were not stored, so they
are designed again from its pilot alone, and read the labels that it has bought. A finished one has shown a result
for which it spent all its risk, so it keeps that result and cannot be extended.
"""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

from credflow.tables.blocks import row_hashes

PILOT_BATCHES = 2
# Columns that version 1 did not read.
NEWER_COLUMNS = ["value", "stance"]


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """The state in the present format."""
    labels, subjects, row_keys, attempts = stored["labels"], {}, {}, []
    for number, old in enumerate(stored["attempts"], start=1):
        training = len(old["batches"]) if old["training_batches"] is None else old["training_batches"]
        tests_from = training + PILOT_BATCHES
        batches = []
        for at, items in enumerate(old["batches"]):
            batches.append({"training" if at < training else "pilot" if at < tests_from else "audit": items})
            for item in items:
                row_keys[item] = "k" + hashlib.sha256(item.encode()).hexdigest()[:12]
                drawn_by = number if at >= tests_from else None
                subjects[row_keys[item]] = {"id": item, "question": None, "seen": None, "drawn_by": drawn_by}
        drawn = [item for items in old["batches"][tests_from:] for item in items]
        attempts.append(
            {name: old[name] for name in ("draw_seed", "started", "reason", "training_batches", "finished")}
            | {
                "settings": old["settings"] | {"recall": None, "question": None, "exclusive": False},
                "inputs": {name: entry | {"version": 1} for name, entry in old["inputs"].items()},
                "columns": {},
                "known": list(labels)[: old["earlier_labels"]],
                "batches": batches,
                "prepaid_batches": training if old["training_batches"] is None else 0,
                "first_budget": old["settings"]["budget"],
                "tests_from": tests_from if drawn else None,
                "charged": old["finished"] or any(item in labels for item in drawn),
                "extendable": not old["finished"],
            }
        )
    return stored | {"subjects": subjects, "row_keys": row_keys, "attempts": attempts}


def content_checksum(table: pd.DataFrame) -> str:
    """The checksum that version 1 stored of a table's content."""
    rows = row_hashes(table[sorted(set(table.columns) - set(NEWER_COLUMNS))])
    return hashlib.sha256(np.sort(pd.unique(rows)).astype("<u8").tobytes()).hexdigest()


def with_priority(ranking: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """A stored ranking with the order that its audit used: learned scores were tied above a cap."""
    cap = (1 + settings["precision"]) / 2 if settings["command"] == "extract" else np.inf
    return ranking.assign(priority=np.minimum(ranking["score"], cap))
