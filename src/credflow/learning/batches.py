"""Choose the next batch of training labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit

from credflow.certification.oracle import TRUE, CountedOracle
from credflow.certification.target import DEFAULT_PRECISION, Target
from credflow.learning.allocation import Pool, forecast_yield, plan_training, sample_pool
from credflow.learning.logistic import Posterior, gram
from credflow.learning.regression import Regression

NO_ITEMS = np.empty(0, dtype=np.intp)
MOST_TRAINING = 0.5  # Training takes at most this share of the budget, if there is anything to certify.
# A batch has at most 40 labels or this share of the budget, unless the forecast asks for more.
USUAL_BATCH, USUAL_SHARE = 40, 0.04
# The forecast underrates what choosing the labels gains. With no score it may therefore end the training only after
# this many labels, among which a known label counts for less than a chosen one.
LEAST_TRAINING, KNOWN_WEIGHT = 200, 0.1
# The forecast uses a sample of the items, with three for each label of the budget, within these limits.
SMALLEST_POOL, POOL_PER_LABEL, LARGEST_POOL = 1500, 3, 8000
# Beside a given ranking, the columns may be useless. Training goes on while the labels favour them. It also goes on
# while the columns' log-odds are above LEAST_EVIDENCE, if the ranking promises under POOR_YIELD true items per label.
LEAST_EVIDENCE, POOR_YIELD = -4.5, 4.0
FEW_LIKELY = (
    200  # With more likely items than this, training looks for the boundary before it labels the top.
)
CANDIDATES = 500  # A diverse batch is chosen among at most this many items.
# Candidates are drawn in proportion to p ** a * (1 - p) ** b. That peaks at p = 0.75 for a precision, where the
# selection will end, and at p = 0.5 for a recall.
POWERS_FOR_PRECISION, POWERS_FOR_RECALL = (9, 3), (6, 6)


@dataclass(frozen=True)
class Round:
    """What is known before a batch. Methods return positions among `rows`.

    Attributes:
        rows: the rows of the regression that may be asked about.
        log_odds: the posterior log-odds of those rows.
        evidence: the posterior log-odds that the regression's optional columns help.
    """

    regression: Regression
    posterior: Posterior
    rows: np.ndarray
    log_odds: np.ndarray
    evidence: float
    oracle: CountedOracle
    target: Target
    rng: np.random.Generator

    @property
    def rounds_left(self) -> int:
        """The batches left for training. It has six of ten, one of three, and none of two."""
        return max(2 * (self.oracle.most_batches - 1) // 3 - self.oracle.batches, 0)

    @property
    def allowance(self) -> int:
        """The labels left for training."""
        return max(int(MOST_TRAINING * self.oracle.budget) - self.oracle.labels_used, 0)

    def forecast(self) -> tuple[np.ndarray, int]:
        """Return positions in the order to ask, and how many of them would pay as training labels."""
        budget, weights = self.oracle.remaining, self.posterior.weights
        size = min(max(SMALLEST_POOL, POOL_PER_LABEL * budget), LARGEST_POOL)
        places, stands_for = sample_pool(self.log_odds, size, self.rng)
        model = self.regression.excerpt(self.rows[places])
        pool = Pool(model.scores(weights), model.slopes(weights), stands_for)
        precision, confidence = self.target.precision or DEFAULT_PRECISION, self.target.confidence
        queue, count = plan_training(pool, self.posterior, budget, precision, confidence, self.rng)
        return places[queue], count

    def yield_per_label(self) -> float:
        """Forecast the true items that an audit of today's ranking would return for each remaining label."""
        places, stands_for = sample_pool(self.log_odds, SMALLEST_POOL, self.rng)
        log_odds, budget = self.log_odds[places], self.oracle.remaining
        precision, confidence = self.target.precision or DEFAULT_PRECISION, self.target.confidence
        return (
            forecast_yield(log_odds, expit(log_odds)[None], stands_for, budget, precision, confidence)[0]
            / budget
        )

    def top(self, count: int) -> np.ndarray:
        """Return the `count` likeliest positions."""
        return np.argsort(-self.log_odds, kind="stable")[:count]

    def at_every_scale(self, count: int) -> np.ndarray:
        """Return up to `count` positions whose ranks grow geometrically."""
        ranks = np.geomspace(count, len(self.rows), count + 2)[1:-1].astype(int) - 1
        return self.top(len(self.rows))[np.unique(ranks)]

    def diverse(self, count: int, log_weights: np.ndarray | float, among: int = CANDIDATES) -> np.ndarray:
        """Return `count` positions that are unlike each other and unlike the labelled items.

        Candidates are drawn without replacement by their weights. Each step then takes the one that most reduces the
        candidates' squared distances to their nearest labelled item, as in greedy k-medoids.
        """
        size = min(max(min(among, CANDIDATES), count), len(self.rows))
        candidates = np.argsort(-(log_weights + self.rng.gumbel(size=len(self.rows))))[:size]
        if size <= count:
            return candidates
        slopes = self.regression.excerpt(self.rows[candidates]).slopes(self.posterior.weights)
        both, variances = sparse.vstack([slopes, self.posterior.rows], format="csr"), self.posterior.variances
        squares = both.power(2) @ variances
        distances = (squares[:, None] + squares[:size] - 2 * gram(both, slopes, variances)).astype(np.float32)
        nearest = distances[size:].min(axis=0, initial=distances.mean())
        chosen: list[int] = []
        for _ in range(count):
            gains = np.maximum(nearest - distances[:size], 0).sum(axis=1)
            gains[chosen] = -1
            chosen.append(int(np.argmax(gains)))
            nearest = np.minimum(nearest, distances[chosen[-1]])
        return candidates[chosen]


def item_batch(now: Round) -> np.ndarray:
    """Return the next batch for a regression on the items' own columns, or none to end the training."""
    oracle, scored = now.oracle, now.regression.has_prior
    exploring = not scored and not (oracle.labels == TRUE).any()
    likely = int((now.log_odds > 0).sum())
    training = now.rounds_left and now.allowance
    # Where the budget could verify every likely item, sampling has nothing to add, so the labels go to the top.
    few = min(oracle.remaining, FEW_LIKELY) if training else oracle.remaining
    finding = (exploring or likely <= few) and not now.target.recall
    if training:
        count = min(-(-now.allowance // now.rounds_left), max(USUAL_BATCH, int(USUAL_SHARE * oracle.budget)))
    elif not (scored or oracle.batches) or (finding and oracle.most_batches > 3 and oracle.batches_left > 1):
        count = -(-oracle.remaining // oracle.batches_left)
    else:
        return NO_ITEMS

    if exploring:
        return now.diverse(count, 0.0)
    if scored and not (oracle.batches or oracle.labels_known):
        return now.at_every_scale(count)  # Only the order of the scores is given, so this calibrates them.
    if finding:
        return now.top(count)
    if now.evidence < LEAST_EVIDENCE or (now.evidence < 0 and now.yield_per_label() > POOR_YIELD):
        return NO_ITEMS
    if scored or oracle.labels_used + KNOWN_WEIGHT * oracle.labels_known >= LEAST_TRAINING:
        paying = now.forecast()[1]
        if not paying:
            return NO_ITEMS
        count = max(count, min(-(-paying // max(now.rounds_left, 1)), now.allowance))
    true, false = POWERS_FOR_RECALL if now.target.recall else POWERS_FOR_PRECISION
    return now.diverse(count, true * log_expit(now.log_odds) + false * log_expit(-now.log_odds), likely // 2)
