"""The one audit driver, for the commands and for Python, in memory and in a folder.

It decides whether the current attempt goes on, fixes each ranking and test before the labels that test it, and asks
the labellers for one batch after another. Where they leave an item unanswered, it raises `LabelsNeeded`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from credflow.certification.audit import Audit
from credflow.certification.items import TrueRivalsError
from credflow.certification.oracle import CountedOracle
from credflow.certification.outlook import shortfall
from credflow.certification.procedure import Batch
from credflow.errors import InputError, quoted
from credflow.labelling import replay
from credflow.labelling.finished import Finished, FullCertificate, divide_labels, history, result_of
from credflow.labelling.labellers import Labeller, Request
from credflow.labelling.settings import AuditSettings
from credflow.labelling.state import Attempt, Name, Part
from credflow.labelling.store import Store
from credflow.labelling.task import Task
from credflow.tables.labels import MEANINGS

# The fields of each result that an attempt keeps on record.
SUMMARISED = ("budget", "labels_used", "selected", "low", "high", "cutoff")


class LabelsNeeded(Exception):
    """The audit waits for a person to label `items`. The message says for what."""

    def __init__(self, message: str, items: Sequence[Name] = ()) -> None:
        super().__init__(message)
        self.items = items


@dataclass
class Driver:
    """Runs a task's audit in a store. `say` receives what the user should be told on the way."""

    store: Store
    task: Task
    settings: AuditSettings
    labellers: Sequence[Labeller]
    say: Callable[[str], None]

    def __post_init__(self) -> None:
        self.task.low_is_best = self.settings.low_is_best

    @property
    def attempt(self) -> Attempt:
        return self.store.state.attempts[-1]

    def prepare(self, reasons: Sequence[str] = (), new: np.ndarray | None = None) -> None:
        """Go on with the current attempt, or start one if the settings, the labels or the `reasons` call for it.

        `new` is given if the attempt's items have changed. Those at these positions become a new part. The caller
        saves the store.
        """
        before, settings = self.store.state.settings, self.settings
        if before is None:
            self._start_attempt(None)
        elif reasons := [*reasons, *settings.changes_since(before)] or self._reasons_in_the_store():
            self._start_attempt("; ".join(reasons))
        elif new is not None and len(new):
            self.add_part(new)
        elif settings.budget != before.budget or new is not None:
            self._set_budget()
        else:
            for part in self.attempt.parts if settings.batches < before.batches else ():
                # What is left of the budget gets one more batch at least.
                part.budget_from = max(part.budget_from, len(part.batches) + 1 - settings.batches)
            self.attempt.settings = settings
            return
        warning = shortfall(settings.target, settings.budget, len(self.task.ids))
        if warning and settings.command != "threshold":  # A threshold's result says so itself.
            self.say(warning)

    def _reasons_in_the_store(self) -> list[str]:
        state, attempt = self.store.state, self.attempt
        if any(change["used"] and change["attempt"] == len(state.attempts) for change in state.corrections):
            return ["a label that the audit had used was corrected"]
        for part in attempt.parts:
            if part.ranking and self.store.table(part.ranking) is None:
                return ["its stored ranking is missing"]
            taken = {*part.known, *part.asked()} - set(part.asked(-1) if not attempt.finished else ())
            if not taken <= state.labels.keys() | part.removed_labels.keys():
                return ["items that had labels changed"]
        # Tests take unasked labels as they come. Until they have a label, a new attempt is free, and learns from them.
        unasked = state.labels.keys() - {*attempt.parts[0].known, *attempt.asked()}
        if unasked and not (attempt.charged and attempt.extendable):
            return ["known labels were added"]
        before = attempt.settings.budget
        if (
            self.settings.budget != before
            and not attempt.charged
            and state.labels.keys().isdisjoint(attempt.asked())
        ):
            return [f"budget changed from {before} to {self.settings.budget}"]
        return []

    def _new_part(self, known: list[Name], *seed_key: int) -> Part:
        seed = self.settings.seed
        if any(seed_key):
            seed = int(np.random.SeedSequence([seed, *seed_key]).generate_state(1)[0])
        state = self.store.state
        shown = [name.casefold() for name in self.task.content.shown] if state.snapshot else []
        return Part(seed, known, snapshot=state.snapshot, shown=shown)

    def _start_attempt(self, reason: str | None) -> None:
        """Begin an attempt with draws of its own, for which all labels so far are known ones."""
        state = self.store.state
        if reason and state.labels | state.unused:
            counts = self.attempt.charged and self.attempt.same_rows
            self.say(
                f"Starting again with fresh draws, because {reason}. {len(state.labels):,} labels carry over. "
                + ("The certificate will list every attempt." if counts else "This adds nothing to the risk.")
            )
        part = self._new_part(list(state.labels), len(state.attempts))
        part.budget = self.settings.budget
        inputs = {name: given.record() for name, given in self.task.inputs.items() if state.snapshot}
        state.attempts.append(Attempt(self.settings, inputs, self.store.now(), reason, [part]))
        for note in self.task.notes:
            self.say(note)

    def add_part(self, rows: np.ndarray) -> None:
        """Rank the items at `rows` from the labels so far, and give them draws and labels of their own."""
        state, names = self.store.state, self.store.names(self.task)
        known = [item for item in names[rows] if item in state.labels]
        part = self._new_part(known, len(state.attempts), len(self.attempt.parts))
        ranked = replay.rank_without_asking(
            self.task, names, state.labels, self.settings.target, part.draw_seed
        )
        part.ranking = self.store.add_table("ranking", replay.ranking_table(self.task, names, ranked, rows))
        self.attempt.parts.append(part)
        self._set_budget()
        part.first_budget = part.budget
        self.say(
            f"{len(rows):,} new or edited rows form part {len(self.attempt.parts)}, which gets {part.budget:,} labels "
            "of the budget. The budget is the total, so raise it to give them more."
        )

    def _set_budget(self) -> None:
        """Go on with another total. The tests do not depend on it, so this costs no risk."""
        attempt, budget = self.attempt, self.settings.budget
        if not attempt.extendable:
            raise InputError(
                "this audit spent all its risk on its result, so it cannot be extended; add --seed with a new number "
                "to start another attempt, whose risk is added to its own"
            )
        waiting = set(self._unanswered())
        if budget < (used := len(attempt.asked()) - len(waiting)):
            raise InputError(
                f"the budget is the total, and {used:,} labels are given already; it cannot be {budget:,}"
            )
        if budget < len(attempt.asked()):
            for part in attempt.parts:
                part.withdraw(waiting)
        for part, share in zip(attempt.parts, self._shares(), strict=True):
            part.budget = share
            part.budget_from = len(part.batches) - (not waiting.isdisjoint(part.asked(-1)))
        attempt.settings, attempt.finished = self.settings, False

    def _shares(self) -> list[int]:
        """Return each part's share of the budget. Winning back what removed rows have cost comes first."""
        if len(self.attempt.parts) == 1:
            return [self.settings.budget]
        runs = replay.resume_all(self.store, self.settings, self.task)
        have = np.array([len(part.asked()) for part in self.attempt.parts])
        for number, run in enumerate(runs):
            repair = run.procedure.labels_to_repair() if isinstance(run.procedure, Audit) else 0
            have[number] += repair if have.sum() + repair <= self.settings.budget else 0
        sizes = [len(run.at) - len(run.part.removed) for run in runs]
        return (have + divide_labels(have.tolist(), sizes, self.settings.budget - have.sum())).tolist()

    def _unanswered(self, part: Part | None = None) -> list[Name]:
        labels = self.store.state.labels
        parts = [part] if part else self.attempt.parts
        return [
            item for p in parts for item in p.asked(-1) if item not in labels and item not in p.removed_labels
        ]

    def _batches_left(self, part: Part) -> int:
        return self.settings.batches - (len(part.batches) - part.budget_from)

    def advance(self) -> Finished:
        """Spend the budget."""
        self._collect()
        attempt, state = self.attempt, self.store.state
        if attempt.parts[0].ranking is None:
            self._fix_ranking(attempt.parts[0])
        try:
            runs = replay.resume_all(self.store, self.settings, self.task)
        except replay.DrawsDiffer:
            self._start_attempt("this installation of credflow draws other items than the last")
            return self.advance()
        try:
            going = [] if attempt.finished else runs
            while batches := [(run, batch) for run in going if (batch := self._next_batch(run))]:
                self.store.save()
                self._collect()
                for run, batch in batches:
                    run.take_in(state.labels)
                    run.procedure.take(batch)
                going = [run for run, _ in batches]
            return self._conclude(runs)
        except TrueRivalsError as error:
            pair = runs[0].names[list(error.pair)] if state.snapshot else self.task.ids[list(error.pair)]
            raise InputError(f"{quoted(pair[0])} and {quoted(pair[1])} are both true, but {error}") from None

    def _conclude(self, runs: list[replay.Run]) -> Finished:
        attempt, state = self.attempt, self.store.state
        for run in runs:
            run.credit_unasked_labels()
        result = result_of(runs, history(state)["summed_error_probability"], self.settings.low_is_best)
        for run in runs:
            run.part.kept, run.part.passed_over = run.procedure.kept, run.procedure.passed_over
            attempt.charged |= run.part.tests is not None
        own = getattr(result, "certificate", result)
        summary = {name: getattr(own, name) for name in SUMMARISED if hasattr(own, name)}
        if attempt.results[-1:] != [summary]:
            attempt.results.append(summary)
        attempt.finished = True
        return Finished(runs, result, FullCertificate(own, self.settings.question, **history(state)))

    def _next_batch(self, run: replay.Run) -> Batch | None:
        """Choose a part's next batch, and record it with the tests that it serves."""
        part, procedure, left = run.part, run.procedure, self._batches_left(run.part)
        procedure.oracle.most_batches = procedure.oracle.batches + left
        batch = procedure.next_batch(left) if left > 0 else None
        if procedure.tests is not None and part.tests is None:
            part.tests, part.tests_from = procedure.tests, len(part.batches)
            part.draws_checksum = procedure.draws_checksum
        if batch:
            part.batches.append({purpose: run.names[items].tolist() for purpose, items in batch.items()})
            self.store.register(
                self.task, self.settings.question, part.asked(-1), drawn=part.tests is not None
            )
        return batch

    def _fix_ranking(self, part: Part) -> None:
        """Learn the ranking and store it, before any label tests it."""
        names, labels = self.store.names(self.task), self.store.state.labels

        def ask(indices: np.ndarray) -> list[bool | None]:
            items = names[indices].tolist()
            if not labels.keys() >= set(items):
                part.batches.append({"training": items})
                self.store.register(self.task, self.settings.question, items)
                self.store.save()
                self._collect()
            return [MEANINGS[labels[item]] for item in items]

        known = replay.by_position(names, {item: labels[item] for item in part.known})
        oracle = CountedOracle(ask, len(names), part.budget, known)
        for batch in part.batches:
            at = replay.positions(names, batch["training"])
            oracle(at[at >= 0])
        oracle.most_batches = oracle.batches + self._batches_left(part)
        ranked = self.task.rank(oracle, self.settings.target, part.draw_seed)
        ranking = replay.ranking_table(self.task, names, ranked, np.arange(len(names)))
        part.ranking = self.store.add_table("ranking", ranking)
        part.training_batches, part.first_budget = len(part.batches), part.budget
        self.store.save()

    def _collect(self) -> None:
        """Get a label for every item of the open batches, from the first labeller that gives one."""
        attempt, store, question = self.attempt, self.store, self.settings.question
        parts = [part for part in attempt.parts if self._unanswered(part)]
        if not parts:
            return
        batch = [item for part in parts for item in part.asked(-1) if item not in part.removed_labels]
        store.register(self.task, question, batch)
        # Row keys are hashes, so their order gives nothing of the ranking away.
        batch.sort(key=lambda item: store.state.row_keys.get(item, item))
        request = Request(
            batch,
            question,
            labels=store.state.labels,
            earlier=len(attempt.asked()) - len(batch),
            budget=self.settings.budget,
            context=lambda: self.task.content.context(batch),
            answer=store.answer,
        )
        for labeller in self.labellers:
            if request.pending:
                labeller(request)
        if request.pending:
            number = max(len(part.batches) - part.budget_from for part in parts)
            raise LabelsNeeded(
                f"batch {number} of at most {self.settings.batches}; "
                f"{request.done:,} of at most {request.budget:,} labels done",
                request.pending,
            )
