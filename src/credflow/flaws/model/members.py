"""A flaw model: one member for each corpus that it has learnt from, averaged in log-odds."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from credflow.articles.features.terms import CATEGORY_WORDS, TEMPLATES, WORDS, unpack
from credflow.articles.schema import ALL_FEATURES
from credflow.flaws.model.learner import Learner, fit_learner
from credflow.flaws.pu.ranks import Ranks
from credflow.flaws.sampling import deal_folds

FOLDS = 5
MIN_TAGGED = 2
"""With fewer distinct tagged articles, a fold would be left without any."""
MIN_UNTAGGED = 2 * FOLDS
_COMMON_TERMS = {WORDS: 500, CATEGORY_WORDS: 200, TEMPLATES: 60}
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Training:
    """Articles to learn from."""

    features: np.ndarray
    """ALL_FEATURES."""
    terms: np.ndarray
    title_keys: np.ndarray
    groups: np.ndarray
    untagged: np.ndarray
    typical: np.ndarray
    """A uniform draw, whatever their tags."""
    labels: Mapping[str, np.ndarray]
    """For the ten flaws, and for any other that was asked for."""

    def distinct(self, marked: np.ndarray) -> int:
        return len(np.unique(self.groups[marked]))

    def can_teach(self, y: np.ndarray) -> bool:
        others = np.setdiff1d(self.groups[self.untagged], self.groups[y])
        return self.distinct(y) >= MIN_TAGGED and len(others) >= MIN_UNTAGGED


@dataclass(frozen=True, eq=False)
class Member:
    """What one corpus taught: a learner for each fold, trained without that fold's articles."""

    features: list[str]
    ranks: Ranks
    term_bits: np.ndarray
    """The terms that its networks read."""
    learners: list[Learner]
    title_keys: np.ndarray
    """Of the training articles, sorted."""
    folds: np.ndarray
    weights: dict[str, float]
    """Its weight in the average for each flaw."""

    def _shares(
        self, title_keys: np.ndarray, average: bool
    ) -> Iterator[tuple[Learner, np.ndarray, np.ndarray]]:
        """Each learner, the rows that it scores, and its share in each one's score."""
        at = np.minimum(self.title_keys.searchsorted(title_keys), len(self.title_keys) - 1)
        is_known = self.title_keys[at] == title_keys
        fold_of_row = np.where(is_known, self.folds[at], (title_keys % len(self.learners)).astype(int))
        is_averaged = ~is_known & average
        for fold, learner in enumerate(self.learners):
            rows = np.flatnonzero((fold_of_row == fold) | is_averaged)
            yield learner, rows, np.where(is_averaged[rows], 1 / len(self.learners), 1.0)

    def explain(
        self,
        features: np.ndarray,
        terms: np.ndarray,
        title_keys: np.ndarray,
        flaws: Sequence[str],
        average: bool,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Log-odds by flaw and row, and the parts in them of ALL_FEATURES and, last, of the terms.

        An article that it trained on goes to the learner that held it out. Any other goes to one learner, or
        with `average` to all.
        """
        columns = [ALL_FEATURES.index(name) for name in self.features]
        ranks, terms = self.ranks.transform(features[:, columns]), unpack(terms, self.term_bits)
        scores = np.zeros((len(flaws), len(ranks)))
        parts = np.zeros((*scores.shape, len(columns) + 1), np.float32)
        for learner, rows, shares in self._shares(title_keys, average):
            for place, (log_odds, own_parts) in enumerate(learner.explain(ranks[rows], terms[rows], flaws)):
                scores[place, rows] += shares * log_odds
                parts[place, rows] += shares[:, None] * own_parts
        if self.features == ALL_FEATURES:
            return scores, parts
        all_parts = np.zeros((*scores.shape, len(ALL_FEATURES) + 1), np.float32)
        all_parts[..., [*columns, -1]] = parts
        return scores, all_parts


def common_terms(terms: np.ndarray) -> np.ndarray:
    """The commonest bits of each kind. Rarer words would name the topic more than the writing."""
    blocks = (terms[start : start + _BLOCK_ROWS] for start in range(0, len(terms), _BLOCK_ROWS))
    counts = np.sum(
        [np.unpackbits(block, axis=1).sum(axis=0, dtype=np.uint16) for block in blocks], axis=0, dtype=int
    )
    chosen = np.concatenate(
        [kind.start + (-counts[kind]).argsort(kind="stable")[:size] for kind, size in _COMMON_TERMS.items()]
    )
    return np.union1d(chosen[counts[chosen] > 0], chosen[:1])


def fit_member(training: Training, flaws: Sequence[str], seed: int, workers: int = 1) -> Member | None:
    """None if there is nothing to learn. For a flaw with too few tags, it learns what any banner looks like."""
    counts = {name: training.distinct(y) for name, y in training.labels.items()}
    rarest_first = sorted(counts, key=lambda name: (counts[name], name))
    labels = {
        name: training.labels[name] for name in rarest_first if training.can_teach(training.labels[name])
    }
    if not labels and not training.can_teach(~training.untagged):
        return None
    strata = np.column_stack([*labels.values(), ~training.untagged])
    folds = deal_folds(strata, training.groups, FOLDS, np.random.default_rng(seed))
    # Dealing spreads the rarest tag evenly, but may leave all of another rare one in one fold.
    labels = {name: y for name, y in labels.items() if len(np.unique(folds[y])) > 1}
    learnt = [flaw for flaw in flaws if flaw in labels]
    transform = Ranks.fit(training.features)
    term_bits = common_terms(training.terms)
    ranks, terms = (
        transform.transform(training.features).astype(np.float32),
        unpack(training.terms, term_bits),
    )

    def fit(fold: int) -> Learner:
        kept = folds != fold
        kept_labels = {name: y[kept] for name, y in labels.items()}
        return fit_learner(
            ranks[kept],
            terms[kept],
            kept_labels,
            training.untagged[kept],
            training.typical[kept],
            learnt,
            [seed, fold],
        )

    with ThreadPoolExecutor(workers) as threads:
        learners = list(threads.map(fit, range(FOLDS)))
    order = training.title_keys.argsort()
    weights = dict.fromkeys(flaws, 1.0)
    return Member(
        list(ALL_FEATURES), transform, term_bits, learners, training.title_keys[order], folds[order], weights
    )


@dataclass(frozen=True, eq=False)
class Model:
    flaws: list[str]
    """Slugs of the ten flaws, or names of templates."""
    members: list[Member]

    def explain(
        self, features: np.ndarray, terms: np.ndarray, title_keys: np.ndarray, local: Member | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By flaw and row: the log-odds, the features' parts in them, and the log-odds without `local`.

        `local` is the member that these articles trained. It averages no learners, so that the articles outside
        its training draw get scores on the same scale, at a fifth of the work.
        """
        weights = np.array([[member.weights.get(flaw, 0) for flaw in self.flaws] for member in self.members])
        summands = []
        for member, shares in zip(self.members, weights / weights.sum(axis=0), strict=True):
            if not shares.any():
                continue
            scores, parts = member.explain(
                features, terms, title_keys, self.flaws, average=member is not local
            )
            parts *= shares[:, None, None].astype(np.float32)
            summands.append(
                (shares[:, None] * scores, parts, shares[:, None] * scores * (member is not local))
            )
        scores, parts, without_local = (sum(others, first) for first, *others in zip(*summands, strict=True))
        return scores, parts, without_local
