"""Rank statements by agreement among their sources, and let the shared learner correct that with labels."""

from collections.abc import Sequence

import numpy as np

from credflow.certification.oracle import FALSE, UNLABELLED
from credflow.claims.graph import ClaimGraph
from credflow.claims.ranking.predictors import build_regression, far_ahead
from credflow.claims.ranking.rivalry import among_rivals, rivals_exclude, settled, users_choose_one
from credflow.errors import InputError
from credflow.learning.batches import NO_ITEMS, USUAL_BATCH, Round, item_batch
from credflow.learning.learner import ActiveLearner, ModelOf
from credflow.learning.logistic import hedged
from credflow.learning.regression import Columns

ROUNDS = 3  # Agreement gives a good start, so training takes at most this many batches.
MOST_PROBES, LABELS_PER_PROBE = 4, 40
LABELS_PER_CHECK = 16  # At least one label in this many goes to the first batch.
RULED_OUT = -100.0  # These are the log-odds of a statement whose exclusive rival is labelled true.


class Learner(ActiveLearner):
    """Learns rankings of one graph's statements. What needs no label is computed once.

    Args:
        exclusive: whether the user says that at most one statement of a subject is true.
        learned: further columns to learn from, such as the statements' text.
    """

    def __init__(self, graph: ClaimGraph, exclusive: bool = False, learned: Sequence[Columns] = ()) -> None:
        if exclusive and not graph.has_subjects:
            raise InputError(
                "exclusive means one true statement a subject, but the mentions name no subjects"
            )
        self.graph, self.exclusive, self._has_learned = graph, exclusive, bool(learned)
        self._chooses_one, self._far_ahead = users_choose_one(graph), far_ahead(graph)
        super().__init__(build_regression(graph, exclusive or self._chooses_one, learned))

    def excludes(self, labels: np.ndarray) -> bool:
        """Return whether rivals exclude each other, as the user says or as the data suggest."""
        return self.exclusive or rivals_exclude(self.graph, labels, self._chooses_one)

    def likelihood(self, labels: np.ndarray, known: np.ndarray) -> tuple[ModelOf, np.ndarray]:
        if known.any() and self.excludes(labels):
            # A list of true answers alone would teach nothing, but it also says that their rivals are false.
            answered = settled(self.graph.subject, np.where(known, labels, UNLABELLED))
            implied = answered & (labels == UNLABELLED)
            labels, known = np.where(implied, FALSE, labels), known | implied
        return super().likelihood(labels, known)

    def open_rows(self, labels: np.ndarray) -> np.ndarray:
        return (labels == UNLABELLED) & ~(settled(self.graph.subject, labels) & self.excludes(labels))

    def next_batch(self, now: Round) -> np.ndarray:
        batch = item_batch(now) if self._has_learned else self._agreement_batch(now)
        if self.exclusive:  # A true answer would settle its rivals, so a batch asks about each subject once.
            batch = batch[np.unique(self.graph.subject[now.rows[batch]], return_index=True)[1]]
        return batch

    def _agreement_batch(self, now: Round) -> np.ndarray:
        """Return a part of the labels that the forecast asks for, so that each batch can learn from the last."""
        rounds_left, budget = min(ROUNDS - now.oracle.batches, now.rounds_left), now.oracle.remaining
        if rounds_left <= 0:
            return NO_ITEMS
        queue, count = now.forecast()
        batch = queue[: max(-(-count // rounds_left), min(count, USUAL_BATCH))]
        if not now.oracle.batches:
            # The forecast trusts the model, so a few labels always test the model.
            check = queue[: max(len(batch), min(USUAL_BATCH, budget // LABELS_PER_CHECK))]
            batch = np.append(self._probes(now.rows, budget), check)
        return batch[: now.allowance]

    def _probes(self, statements: np.ndarray, budget: int) -> np.ndarray:
        """Return the positions of a few statements that are far ahead in support, to expose a campaign."""
        far = np.flatnonzero(self._far_ahead[statements])
        far = far[np.argsort(-self.graph.supporters[statements[far]], kind="stable")]
        count = min(budget // LABELS_PER_PROBE, MOST_PROBES, len(far))
        return np.unique(far[(len(far) * ((np.arange(count) + 0.5) / max(count, 1)) ** 2).astype(int)])

    def final_log_odds(self, log_odds: np.ndarray, labels: np.ndarray) -> np.ndarray:
        # Labels near the cut say little about the order at the very top, so agreement decides there.
        log_odds = hedged(log_odds, self.regression.prior)
        if self.excludes(labels):
            log_odds = among_rivals(log_odds, self.graph.subject, labels)
            log_odds[settled(self.graph.subject, labels)] = RULED_OUT
        return log_odds
