"""When an audit may go on, and when it must start afresh."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np

from credflow.labelling.folder import RESULTS, Folder
from credflow.labelling.state import Attempt, State

Inputs = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Settings:
    """What the user chooses about an audit."""

    command: str
    precision: float
    confidence: float
    budget: int
    seed: int


def what_changed(state: State, settings: Settings, inputs: Inputs) -> list[str]:
    """Every reason why the current attempt cannot go on."""
    attempt = state.attempts[-1]
    changes = [
        f"{name} changed from {attempt.settings[name]} to {value}"
        for name, value in asdict(settings).items()
        if attempt.settings[name] != value
    ]
    for name in dict.fromkeys([*attempt.inputs, *inputs]):
        if name not in inputs:
            changes.append(f"the {name} are no longer given")
        elif name not in attempt.inputs:
            changes.append(f"{name} were added")
        elif attempt.inputs[name]["content"] != inputs[name]["content"]:
            changes.append(f"the {name} changed")
    if any(change["used"] and change["attempt"] == len(state.attempts) for change in state.corrections):
        changes.append("a label that the audit had used was corrected")
    drawn = {item for batch in attempt.batches for item in batch}
    if not drawn.issuperset(list(state.labels)[attempt.earlier_labels :]):
        changes.append("labels for an earlier attempt came in")
    return changes


def start_attempt(folder: Folder, settings: Settings, inputs: Inputs, reason: str | None) -> None:
    """Begin an attempt with draws of its own, for which all labels so far are known ones."""
    state = folder.state
    for name in RESULTS:
        if (folder.path / name).exists():
            folder.set_aside(folder.path / name)
    draw_seed = settings.seed
    if state.attempts:
        draw_seed = int(np.random.SeedSequence([settings.seed, len(state.attempts)]).generate_state(1)[0])
    started = datetime.now(UTC).isoformat(timespec="seconds")
    state.attempts.append(Attempt(asdict(settings), inputs, draw_seed, started, reason, len(state.labels)))
    folder.save()


def history(state: State) -> dict[str, Any]:
    """Every attempt, and a bound on the chance that any of them made a false claim."""
    attempts = [
        {
            "started": attempt.started,
            "reason": attempt.reason,
            "settings": attempt.settings,
            "inputs": attempt.inputs,
            "draw_seed": attempt.draw_seed,
            "labels_asked": sum(map(len, attempt.batches)),
            "finished": attempt.finished or attempt is state.attempts[-1],
            "error_probability": round(1 - attempt.settings["confidence"], 12),
        }
        for attempt in state.attempts
    ]
    total = sum(1 - attempt.settings["confidence"] for attempt in state.attempts)
    return {"attempts": attempts, "summed_error_probability": round(min(1.0, total), 12)}
