"""Rank statements from no labels, and buy labels to correct that for as long as they pay."""

from dataclasses import dataclass

import numpy as np

from credflow.certification.oracle import FALSE, TRUE, UNLABELLED, CountedOracle
from credflow.claims.graph import ClaimGraph
from credflow.claims.ranking.logistic import Posterior, fit_posterior, hedged
from credflow.claims.ranking.odds import chance, log_odds
from credflow.claims.ranking.predictors import build_regression, far_ahead
from credflow.claims.ranking.regression import Excerpt
from credflow.claims.ranking.rivalry import among_rivals, rivals_exclude, settled, users_choose_one
from credflow.claims.ranking.training import Pool, plan_training, sample_pool
from credflow.errors import InputError

ROUNDS = 3  # the most batches that training takes
POOL_SIZE, POOL_PER_LABEL, LARGEST_POOL = 1500, 3, 8000
MOST_PROBES, LABELS_PER_PROBE = 4, 40
SMALLEST_BATCH, LABELS_PER_CHECK = 40, 16
TIED_SHARE = 0.25  # of the statements that are well above the target precision
MOST_TRAINING = 0.5  # of the budget
WIDEST_SHIFT = 6.0  # log-odds
RULED_OUT = -100.0  # log-odds


@dataclass(frozen=True)
class Ranking:
    """`scores` and `priority` have an entry for each of the oracle's items."""

    scores: np.ndarray  # the chance of being true; 1 or 0 once labelled
    priority: np.ndarray  # what the audit should sort by, highest first
    exclusive: bool  # whether rivals exclude each other, as told or as it appears


def _priority(scores: np.ndarray, labels: np.ndarray, precision: float) -> np.ndarray:
    """The log-odds, which never saturate into ties, with the best few tied on purpose.

    Tied statements mix, so that a false pocket at the very top cannot block the audit. They are a fixed share
    of the sure ones, so that scores which are all too high keep their order.
    """
    sure = scores[(chance(scores) > (1 + precision) / 2) & (labels == UNLABELLED)]
    return np.minimum(scores, np.quantile(sure, 1 - TIED_SHARE, method="higher")) if len(sure) else scores


class Learner:
    """Holds what needs no label, so that many rankings of one graph cost little."""

    def __init__(self, graph: ClaimGraph, exclusive: bool = False) -> None:
        if exclusive and not graph.has_subjects:
            raise InputError(
                "exclusive means one true statement a subject, but the mentions name no subjects"
            )
        self.graph, self.exclusive = graph, exclusive
        self._chooses_one, self._far_ahead = users_choose_one(graph), far_ahead(graph)
        self.regression = build_regression(graph, exclusive or self._chooses_one)

    def _posterior(self, labels: np.ndarray, given: np.ndarray) -> Posterior:
        """Labels in hand may have been picked for their outcome, which shifts only a logistic intercept.

        So they get an intercept of their own, the freer the more their balance surprises.
        """
        if given.any() and self._excludes(labels):
            # A list of true answers alone would teach nothing, but it also says which answers are false.
            implied = settled(self.graph.subject, np.where(given, labels, UNLABELLED)) & (
                labels == UNLABELLED
            )
            labels, given = np.where(implied, FALSE, labels), given | implied
        labelled = np.flatnonzero(labels != UNLABELLED)
        true, in_hand, shift = labels[labelled] == TRUE, given[labelled], 0.0
        if in_hand.any():
            found = (true[in_hand].sum() + 0.01) / (in_hand.sum() + 0.02)
            expected = chance(self.regression.prior[labelled[in_hand]]).mean().clip(0.01, 0.99)
            shift = min(float(log_odds(found) - log_odds(expected)) ** 2 / 2, WIDEST_SHIFT)

        def model_of(some: np.ndarray) -> Excerpt:
            return self.regression.excerpt(labelled[some]).with_column(shift * in_hand[some])

        return fit_posterior(model_of, true.astype(float), self.regression.group)

    def _excludes(self, labels: np.ndarray) -> bool:
        return self.exclusive or rivals_exclude(self.graph, labels, self._chooses_one)

    def _worth_asking(
        self,
        posterior: Posterior,
        statements: np.ndarray,
        budget: int,
        precision: float,
        confidence: float,
        rng: np.random.Generator,
    ) -> tuple[np.ndarray, int]:
        """Places among `statements` in the order to ask, and how many would pay as training labels."""
        size = min(max(POOL_SIZE, POOL_PER_LABEL * budget), LARGEST_POOL)
        places, stands_for = sample_pool(self.regression.scores(posterior.weights)[statements], size, rng)
        model = self.regression.excerpt(statements[places])
        pool = Pool(model.scores(posterior.weights), model.slopes(posterior.weights), stands_for)
        queue, count = plan_training(pool, posterior, budget, precision, confidence, rng)
        return places[queue], count

    def _probes(self, statements: np.ndarray, budget: int) -> np.ndarray:
        """The places of a few `statements` that are far ahead in support, and would block the audit if false."""
        far = np.flatnonzero(self._far_ahead[statements])
        far = far[np.argsort(-self.graph.supporters[statements[far]], kind="stable")]
        count = min(budget // LABELS_PER_PROBE, MOST_PROBES, len(far))
        return np.unique(far[(len(far) * ((np.arange(count) + 0.5) / max(count, 1)) ** 2).astype(int)])

    def learn(
        self,
        oracle: CountedOracle,
        seed: int,
        candidates: np.ndarray,
        precision: float = 0.9,
        confidence: float = 0.9,
    ) -> Ranking:
        """Rank `candidates`, which are the oracle's items, asking it in at most `ROUNDS` batches."""
        rng = np.random.default_rng([seed, 1])
        labels = np.full(len(self.graph.statements), UNLABELLED, dtype=np.int8)
        labels[candidates] = oracle.labels
        given, kept_for_audit = labels != UNLABELLED, (1 - MOST_TRAINING) * oracle.remaining
        posterior = self._posterior(labels, given)
        for rounds_left in range(ROUNDS, 0, -1):
            closed = settled(self.graph.subject, labels)[candidates] & self._excludes(labels)
            items, budget = np.flatnonzero((oracle.labels == UNLABELLED) & ~closed), oracle.remaining
            if not 0 < budget < len(items):
                break
            queue, count = self._worth_asking(
                posterior, candidates[items], budget, precision, confidence, rng
            )
            # The plan is spread over the rounds, so that each can learn from the last.
            places = queue[: max(-(-count // rounds_left), min(count, SMALLEST_BATCH))]
            if rounds_left == ROUNDS:
                # The forecast trusts the model, so a few labels always test that.
                check = queue[: max(len(places), min(SMALLEST_BATCH, budget // LABELS_PER_CHECK))]
                places = np.append(self._probes(candidates[items], budget), check)
            batch = items[places[: int(budget - kept_for_audit)]]
            if not len(batch):
                break
            if self.exclusive:  # one question a subject, since a true answer would settle the rest
                batch = batch[np.unique(self.graph.subject[candidates[batch]], return_index=True)[1]]
            oracle(batch)
            labels[candidates] = oracle.labels
            posterior = self._posterior(labels, given)
        return self._ranking(self.regression.scores(posterior.weights), labels, candidates, precision)

    def _ranking(
        self, scores: np.ndarray, labels: np.ndarray, candidates: np.ndarray, precision: float
    ) -> Ranking:
        # Labels near the cut say little of the order at the very top. There, agreement decides.
        exclusive, scores = self._excludes(labels), hedged(scores, self.regression.prior)
        if exclusive:
            scores = among_rivals(scores, self.graph.subject, labels)
            scores[settled(self.graph.subject, labels)] = RULED_OUT
        chances = np.select([labels == TRUE, labels == FALSE], [1.0, 0.0], chance(scores))
        priority = _priority(scores[candidates], labels[candidates], precision)
        return Ranking(chances[candidates], priority, exclusive)
