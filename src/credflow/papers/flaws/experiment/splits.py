"""Which articles train, validate and test each flaw's models."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from credflow.articles.schema import COUNT_FEATURES, FEATURES, FLAWS
from credflow.errors import InputError
from credflow.flaws.pu.first_stage import log_counts
from credflow.papers.flaws.experiment.design import BLOCKS, TRAINING_SETS

if TYPE_CHECKING:  # the jobs that fit need no pandas
    import pandas as pd

    from credflow.papers.flaws.corpora.corpus import Articles

HELD_OUT_UNTAGGED = 1100  # for validation, and as many for the test
VALIDATION_POSITIVES = 110
FEWEST_POSITIVES = 5
_FEWEST_PER_FOLD = 3


@dataclass(frozen=True)
class HeldOut:
    """Rows of the article table."""

    tagged: np.ndarray
    untagged: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate([self.tagged, self.untagged])

    @property
    def is_tagged(self) -> np.ndarray:
        return np.arange(len(self.tagged) + len(self.untagged)) < len(self.tagged)


@dataclass(frozen=True)
class Fold:
    flaw: str
    number: int
    positives: np.ndarray
    blocks: np.ndarray
    """A row of untagged articles for each of U_1 to U_10."""
    validation: HeldOut
    test: HeldOut
    seed: int

    @property
    def entropy(self) -> list[int]:
        return [self.seed, list(FLAWS).index(self.flaw), self.number]

    def shrunk(self, size: int, part: int) -> "Fold":
        """With one of the disjoint samples of `size` positives, and the blocks in proportion."""
        blocks = self.blocks[:, : self.blocks.shape[1] // len(self.positives) * size]
        return replace(self, positives=self.positives[part * size : (part + 1) * size], blocks=blocks)

    def unlabelled(self, training_set: str) -> np.ndarray:
        i, j = TRAINING_SETS[training_set]
        return self.blocks.take(range(i - 1, i + j), axis=0, mode="wrap").ravel()


@dataclass(frozen=True)
class Splits:
    features: np.ndarray
    """The 73 features of every article, with `log1p` of the counts."""
    folds: dict[str, list[Fold]]
    """By flaw."""
    skipped: dict[str, str]
    """The reason for each flaw that has no fold."""
    seed: int


@dataclass(frozen=True)
class Sizes:
    """What the settings ask for. A corpus may allow less."""

    training_positives: int
    untagged_ratio: int
    test_positives: int
    outer_folds: int


def _one_per_group(members: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shuffled rows, one of each group, so that no split can put a group on two sides."""
    rows = rng.permutation(np.flatnonzero(members))
    return rows[np.sort(np.unique(groups[rows], return_index=True)[1])]


def _folds(flaw: str, tagged: np.ndarray, untagged: list[np.ndarray], sizes: Sizes, seed: int) -> list[Fold]:
    validation_untagged, test_untagged, blocks = untagged
    if len(tagged) >= sizes.training_positives + VALIDATION_POSITIVES + sizes.test_positives:
        # The test comes from the far end, so that its size changes no training or validation article.
        validation, rest, test = np.split(tagged, [VALIDATION_POSITIVES, -sizes.test_positives])
        parts, untagged_parts = [test, validation, rest], [test_untagged]
    else:
        # Too few to set a test aside: every article is tested once, and validates the fold before it.
        parts = np.array_split(tagged, sizes.outer_folds)
        untagged_parts = np.array_split(test_untagged, sizes.outer_folds)
    size = min(sizes.training_positives, len(tagged) - len(parts[0]) - len(parts[1]))
    folds = []
    for number, untagged_part in enumerate(untagged_parts):
        test, validation, *others = parts[number:] + parts[:number]
        held_out = HeldOut(validation, validation_untagged), HeldOut(test, untagged_part)
        positives = np.concatenate(others)[:size]
        folds.append(Fold(flaw, number, positives, blocks[:, : sizes.untagged_ratio * size], *held_out, seed))
    return folds


def split_articles(table: "pd.DataFrame", sizes: Sizes, seed: int) -> Splits:
    """Split an article table. Where it is small, P and the blocks shrink together and the test rotates."""
    groups, flaws = table["group"].to_numpy(), table[list(FLAWS)].to_numpy(bool)
    # An untagged revision of a tagged article is neither a fair negative nor independent of it.
    eligible = table["untagged"].to_numpy(bool) & ~np.isin(groups, groups[flaws.any(axis=1)])
    pool = _one_per_group(eligible, groups, np.random.default_rng([seed, len(FLAWS)]))
    held_out = min(HELD_OUT_UNTAGGED, len(pool) // 6)
    block_size = (len(pool) - 2 * held_out) // BLOCKS
    if block_size < sizes.untagged_ratio * FEWEST_POSITIVES:
        needed = BLOCKS * sizes.untagged_ratio * FEWEST_POSITIVES * 3 // 2
        raise InputError(
            f"the corpus has {len(pool):,} distinct untagged articles; the protocol needs {needed}"
        )
    validation, test, rest = np.split(pool, [held_out, 2 * held_out])
    untagged = [validation, test, rest[: BLOCKS * block_size].reshape(BLOCKS, block_size)]
    most_positives = min(max(sizes.training_positives, FEWEST_POSITIVES), block_size // sizes.untagged_ratio)
    sizes = replace(sizes, training_positives=most_positives)

    fewest_tagged = max(_FEWEST_PER_FOLD * sizes.outer_folds, 3 * FEWEST_POSITIVES)
    folds, skipped = {}, {}
    for index, flaw in enumerate(FLAWS):
        tagged = _one_per_group(flaws[:, index], groups, np.random.default_rng([seed, index]))
        if len(tagged) < fewest_tagged:
            skipped[flaw] = f"{len(tagged)} distinct tagged articles, where {fewest_tagged} are needed"
        else:
            folds[flaw] = _folds(flaw, tagged, untagged, sizes, seed)
    if not folds:
        raise InputError(f"no flaw has the {fewest_tagged} distinct tagged articles that the protocol needs")
    features = log_counts(table[FEATURES].to_numpy(float), np.isin(FEATURES, COUNT_FEATURES))
    return Splits(features, folds, skipped, seed)


def split_corpus(
    articles: "Articles",
    training_positives: int,
    untagged_ratio: int,
    test_positives: int,
    outer_folds: int,
    seed: int,
) -> Splits:
    sizes = Sizes(round(training_positives * articles.scale), untagged_ratio, test_positives, outer_folds)
    return split_articles(articles.table, sizes, seed)
