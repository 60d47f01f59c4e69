"""A flaw model has one member for each corpus that it was trained on, and averages their log-odds."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from credflow.articles.features.terms import CATEGORY_WORDS, TEMPLATES, WORDS, unpack
from credflow.articles.schema import ALL_FEATURES
from credflow.flaws.model.learner import Learner, fit_learner
from credflow.flaws.model.training_data import FOLDS, TrainingData
from credflow.flaws.pu.ranks import Ranks
from credflow.flaws.sampling import deal_folds

_COMMON_TERMS = {WORDS: 500, CATEGORY_WORDS: 200, TEMPLATES: 60}
_BLOCK_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Member:
    """The model of one corpus. It has a learner for each fold, trained without that fold's articles."""

    features: list[str]
    ranks: Ranks
    term_bits: np.ndarray
    """The numbers of the term bits that its networks read."""
    learners: list[Learner]
    title_keys: np.ndarray
    """The sorted keys of the training articles' titles. `folds` has the fold of each."""
    folds: np.ndarray
    weights: dict[str, float]
    """The member's weight in the model's average, for each flaw."""

    def _shares(
        self, title_keys: np.ndarray, average: bool
    ) -> Iterator[tuple[Learner, np.ndarray, np.ndarray]]:
        """Yield each learner, the rows that it scores, and its weight in the score of each of them."""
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
        """Return the log-odds by flaw and row, and the contributions of ALL_FEATURES to them.

        A training article is scored by the learner that held it out. Any other article is scored by one learner,
        or by the mean of all if `average` is set.
        """
        columns = [ALL_FEATURES.index(name) for name in self.features]
        ranks, terms = self.ranks.transform(features[:, columns]), unpack(terms, self.term_bits)
        scores = np.zeros((len(flaws), len(ranks)))
        parts = np.zeros((*scores.shape, len(columns)), np.float32)
        for learner, rows, shares in self._shares(title_keys, average):
            for place, (log_odds, own_parts) in enumerate(learner.explain(ranks[rows], terms[rows], flaws)):
                scores[place, rows] += shares * log_odds
                parts[place, rows] += shares[:, None] * own_parts
        # A model from an earlier release may lack some of today's features. Those contribute nothing.
        all_parts = np.zeros((*scores.shape, len(ALL_FEATURES)), np.float32)
        all_parts[..., columns] = parts
        return scores, all_parts


def common_terms(terms: np.ndarray) -> np.ndarray:
    """Return the commonest term bits of each kind. Rarer words would reveal the topic more than the quality."""
    blocks = (terms[start : start + _BLOCK_ROWS] for start in range(0, len(terms), _BLOCK_ROWS))
    counts = np.sum([np.unpackbits(block, axis=1).sum(axis=0, dtype=int) for block in blocks], axis=0)
    chosen = np.concatenate(
        [kind.start + (-counts[kind]).argsort(kind="stable")[:size] for kind, size in _COMMON_TERMS.items()]
    )
    return np.union1d(chosen[counts[chosen] > 0], chosen[:1])


def fit_member(training: TrainingData, flaws: Sequence[str], seed: int, workers: int = 1) -> Member | None:
    """Train a member on a corpus, or return None if the corpus has too few tags of any kind.

    A flaw that has too few tags is scored by how much an article looks like one with any banner.
    """
    rarest_first = sorted(training.labels.items(), key=lambda item: (training.distinct(item[1]), item[0]))
    labels = {name: y for name, y in rarest_first if training.can_teach(y)}
    if not labels and not training.can_teach(~training.untagged):
        return None
    strata = np.column_stack([*labels.values(), ~training.untagged])
    folds = deal_folds(strata, training.groups, FOLDS, np.random.default_rng(seed))
    # The rarest tag is spread evenly, but all the articles of another rare tag may fall into one fold.
    labels = {name: y for name, y in labels.items() if len(np.unique(folds[y])) > 1}
    learnt = [flaw for flaw in flaws if flaw in labels]
    transform = Ranks.fit(training.features)
    term_bits = common_terms(training.terms)
    ranks = transform.transform(training.features).astype(np.float32)
    terms = unpack(training.terms, term_bits)

    def fit(fold: int) -> Learner:
        kept = folds != fold
        kept_labels = {name: y[kept] for name, y in labels.items()}
        untagged, typical = training.untagged[kept], training.typical[kept]
        return fit_learner(ranks[kept], terms[kept], kept_labels, untagged, typical, learnt, [seed, fold])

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
    """Each is the slug of one of the ten flaws, or the name of a template."""
    members: list[Member]

    def explain(
        self, features: np.ndarray, terms: np.ndarray, title_keys: np.ndarray, local: Member | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return, by flaw and row, the log-odds, the features' contributions, and the log-odds without `local`.

        `local` is the member that was trained on these articles. It uses one learner for each article, so that
        its training articles and the others get scores on the same scale.
        """
        weights = np.array([[member.weights.get(flaw, 0) for flaw in self.flaws] for member in self.members])
        scores, without_local = np.zeros((2, len(self.flaws), len(features)))
        parts = np.zeros((*scores.shape, len(ALL_FEATURES)), np.float32)
        for member, shares in zip(self.members, (weights / weights.sum(axis=0))[..., None], strict=True):
            own, own_parts = member.explain(features, terms, title_keys, self.flaws, member is not local)
            scores += shares * own
            without_local += shares * own * (member is not local)
            parts += shares[..., None].astype(np.float32) * own_parts
        return scores, parts, without_local
