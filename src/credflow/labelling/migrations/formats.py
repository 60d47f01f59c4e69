"""Rewrites a stored state in the present format, one version at a time."""

import hashlib
from typing import Any

# Version 1 did not store the purpose of a batch. This many followed the training and came before the tests.
PILOT_BATCHES = 2


def upgraded(stored: dict[str, Any], version: int) -> dict[str, Any]:
    """Return the state of a folder of this version, as far as it can be known without the folder's input."""
    for upgrade in (_from_version_1, _from_version_2)[version - 1 :]:
        stored = upgrade(stored)
    return stored


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """A finished audit of version 1 spent all its risk on its result, so it keeps that and cannot be extended."""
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
            old
            | {
                "inputs": {name: entry | {"version": 1} for name, entry in old["inputs"].items()},
                "known": list(labels)[: old["earlier_labels"]],
                "batches": batches,
                "first_budget": old["settings"]["budget"],
                "tests_from": tests_from if drawn else None,
                "charged": old["finished"] or any(item in labels for item in drawn),
                "extendable": not old["finished"],
            }
        )
    return stored | {"subjects": subjects, "row_keys": row_keys, "attempts": attempts}


def _from_version_2(stored: dict[str, Any]) -> dict[str, Any]:
    """An attempt of version 2 becomes one with a single part."""
    settled, votes = stored.pop("settled", []), stored.get("votes", {})
    stored.pop("ranking_name", None)
    last_said = {"./labels_so_far.csv": dict(stored["labels"])}
    first_labels = stored["labels"] | {change["id"]: change["was"] for change in stored["corrections"][::-1]}
    for key, subject in stored["subjects"].items():
        subject["seen"] = subject["seen"] or ""
        label = stored.get("unused", {}).get(key) or first_labels.get(subject["id"])
        if (source := subject.pop("source", None)) and label:
            last_said.setdefault(source, {})[subject["id"]] = label
    differing = [
        key for key, sheets in votes.items() if len({answers[-1] for answers in sheets.values()}) > 1
    ]
    return stored | {
        "attempts": [_attempt(old, number) for number, old in enumerate(stored["attempts"], start=1)],
        "disputed": [key for key in differing if key not in settled],
        "last_said": last_said,
    }


def _attempt(old: dict[str, Any], number: int) -> dict[str, Any]:
    def kept(names: str) -> dict[str, Any]:
        return {name: old[name] for name in names.split() if old.get(name) is not None}

    part = kept(
        "draw_seed known batches training_batches first_budget tests tests_from draws_checksum kept budget_from"
    )
    part["budget"] = old["settings"]["budget"]
    part["ranking"] = None if old["training_batches"] is None else f"attempt-{number}-ranking.parquet"
    # The checksums of the shown columns stay with the input until it has been compared with them.
    next(iter(old["inputs"].values()))["columns"] = old.get("columns", {})
    return kept("settings inputs started results finished charged extendable") | {
        "reason": old["reason"],
        "parts": [part],
        "certified": {} if old["finished"] or old.get("results") else None,
    }
