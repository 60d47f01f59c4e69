"""The training loop: buy labels that improve the ranking, and leave the rest of the budget to the audit.

Each decision depends only on the state of the oracle and on the seed. Training therefore resumes from an oracle into
which its earlier batches have been replayed. Nothing here bears on the guarantee.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from credflow.certification.oracle import FALSE, TRUE, UNLABELLED, CountedOracle
from credflow.certification.target import DEFAULT_CONFIDENCE, DEFAULT_PRECISION, Target
from credflow.learning.batches import Round, item_batch
from credflow.learning.logistic import evenly, fit_posterior, fit_weights, log_evidence
from credflow.learning.regression import Excerpt, Regression

TIED_SHARE = 0.25  # This share of the items that are well above the target precision is tied at the top.
WIDEST_SHIFT = 6.0  # This limits the prior standard deviation of the known labels' intercept, in log-odds.
PRIOR_EVIDENCE = -1.5  # These are the prior log-odds that optional columns help.
NEGLIGIBLE = 1e-9  # A prior variance this small leaves a weight out.

ModelOf = Callable[[np.ndarray], Excerpt]


@dataclass(frozen=True)
class Ranking:
    """A learned ranking, with one entry in each array for each of the oracle's items.

    Attributes:
        scores: from 0 to 1, and exactly 0 or 1 for a labelled item.
        priority: what the audit sorts by, highest first.
    """

    scores: np.ndarray
    priority: np.ndarray


def _priority(log_odds: np.ndarray, labels: np.ndarray, precision: float) -> np.ndarray:
    """Return the log-odds with the best few tied on purpose.

    The audit shuffles tied items, so a pocket of false items at the very top cannot block it.
    """
    sure = log_odds[(expit(log_odds) > (1 + precision) / 2) & (labels == UNLABELLED)]
    return np.minimum(log_odds, np.quantile(sure, 1 - TIED_SHARE, method="higher")) if len(sure) else log_odds


class ActiveLearner:
    """Fits a Bayesian logistic regression to labels that it chooses in batches.

    A subclass may override `likelihood`, `open_rows`, `next_batch` and `final_log_odds`. Their arrays have one entry
    for each row of the regression.
    """

    def __init__(self, regression: Regression) -> None:
        self.regression = regression

    def learn(
        self,
        oracle: CountedOracle,
        seed: int,
        rows: np.ndarray | None = None,
        precision: float = DEFAULT_PRECISION,
        confidence: float = DEFAULT_CONFIDENCE,
        recall: float | None = None,
    ) -> Ranking:
        """Train and return the ranking. The oracle's items are the regression's `rows`, by default all."""
        size, target = len(self.regression.prior), Target(precision, recall, confidence)
        rows = np.arange(size) if rows is None else rows
        labels, known = np.full(size, UNLABELLED, dtype=np.int8), np.zeros(size, dtype=bool)
        known[rows] = oracle.known
        while True:
            labels[rows] = oracle.labels
            model_of, true = self.likelihood(labels, known)
            posterior = fit_posterior(model_of, true, self.regression.group, self.regression.alike)
            evidence = self._evidence(model_of, true)
            log_odds = self.regression.scores(posterior.weights)
            items = np.flatnonzero(self.open_rows(labels)[rows])
            if not (oracle.batches_left and 0 < oracle.remaining < len(items)):
                break
            rng = np.random.default_rng([seed, 1, oracle.batches])
            now = Round(
                self.regression, posterior, rows[items], log_odds[rows[items]], evidence, oracle, target, rng
            )
            batch = items[self.next_batch(now)]
            if not len(batch):
                break
            oracle(batch)
        if evidence < 0:
            variances = np.where(self.regression.optional, NEGLIGIBLE, posterior.variances)
            weights = fit_weights(model_of(np.arange(len(true))), true, variances, np.zeros(len(variances)))
            log_odds = self.regression.scores(np.where(self.regression.optional, 0, weights))
        log_odds = self.final_log_odds(log_odds, labels)[rows]
        scores = np.select([oracle.labels == TRUE, oracle.labels == FALSE], [1.0, 0.0], expit(log_odds))
        return Ranking(scores, _priority(log_odds, oracle.labels, precision))

    def _evidence(self, model_of: ModelOf, true: np.ndarray) -> float:
        """Return the posterior log-odds of the regression with its optional columns against the one without."""
        optional, some = self.regression.optional, evenly(len(true))
        if not (optional.any() and len(some)):
            return 0.0
        full, without = (
            log_evidence(model_of(some), true[some], np.where(optional, variance, 1.0))
            for variance in (1, NEGLIGIBLE)
        )
        return PRIOR_EVIDENCE + full - without

    def likelihood(self, labels: np.ndarray, known: np.ndarray) -> tuple[ModelOf, np.ndarray]:
        """Return a function that gives the model for some of the labelled rows, and those rows' labels.

        Known labels may have been picked for their outcome, which in a logistic model shifts only the intercept.
        They therefore get an intercept of their own, whose prior is wider the more their balance surprises.
        """
        labelled = np.flatnonzero(labels != UNLABELLED)
        true, in_hand, shift = labels[labelled] == TRUE, known[labelled], 0.0
        if in_hand.any():
            found = (true[in_hand].sum() + 0.01) / (in_hand.sum() + 0.02)
            expected = expit(self.regression.prior[labelled[in_hand]]).mean().clip(0.01, 0.99)
            shift = min(float(logit(found) - logit(expected)) ** 2 / 2, WIDEST_SHIFT)

        def model_of(some: np.ndarray) -> Excerpt:
            return self.regression.excerpt(labelled[some]).with_column(shift * in_hand[some])

        return model_of, true.astype(float)

    def open_rows(self, labels: np.ndarray) -> np.ndarray:
        """Return a mask of the rows whose label is still worth asking for."""
        return labels == UNLABELLED

    def next_batch(self, now: Round) -> np.ndarray:
        """Return the positions among `now.rows` to label next, or none to end the training."""
        return item_batch(now)

    def final_log_odds(self, log_odds: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Return the log-odds to rank by, given the regression's."""
        return log_odds
