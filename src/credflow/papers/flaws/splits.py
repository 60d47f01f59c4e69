"""Which articles train, validate and test each flaw's models."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from credflow.articles.schema import COUNT_FEATURES, FEATURES, FLAWS
from credflow.errors import InputError
from credflow.flaws.protocol import TEST_POSITIVES
from credflow.flaws.scaling import log_counts
from credflow.papers.flaws.design import BLOCK_RATIO, BLOCKS, TRAINING_SETS

if TYPE_CHECKING:  # the 40 jobs that read the splits need no pandas
    import pandas as pd

    from credflow.papers.flaws.corpora.corpus import Articles

HELD_OUT_UNTAGGED = 1100  # for validation, and as many for the test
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


@dataclass(frozen=True)
class Fold:
    flaw: str
    number: int
    positives: np.ndarray
    blocks: np.ndarray
    """A row of untagged articles for each of U_1 to U_10."""
    validation: HeldOut
    test: HeldOut

    def unlabelled(self, training_set: str) -> np.ndarray:
        i, j = TRAINING_SETS[training_set]
        return self.blocks.take(range(i - 1, i + j), axis=0, mode="wrap").ravel()


@dataclass(frozen=True)
class Splits:
    features: np.ndarray
    """The 73 features of every article, with `log1p` of the counts."""
    folds: list[Fold]
    skipped: dict[str, str]
    """The reason for each flaw that has no fold."""
    seed: int

    def by_flaw(self) -> dict[str, list[int]]:
        """The places in `folds` of each flaw that is not skipped."""
        places: dict[str, list[int]] = {}
        for place, fold in enumerate(self.folds):
            places.setdefault(fold.flaw, []).append(place)
        return places


def _one_per_group(members: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shuffled rows, one of each group, so that no split can put a group on two sides."""
    rows = rng.permutation(np.flatnonzero(members))
    return rows[np.sort(np.unique(groups[rows], return_index=True)[1])]


def _folds(
    flaw: str, tagged: np.ndarray, untagged: list[np.ndarray], most_positives: int, outer_folds: int
) -> list[Fold]:
    validation_untagged, test_untagged, blocks = untagged
    if len(tagged) >= most_positives + 2 * TEST_POSITIVES:
        parts = np.split(tagged, [TEST_POSITIVES, 2 * TEST_POSITIVES])
        untagged_parts = [test_untagged]
    else:
        # Too few to set a test aside: every article is tested once, and validates the fold before it.
        parts = np.array_split(tagged, outer_folds)
        untagged_parts = np.array_split(test_untagged, outer_folds)
    size = min(most_positives, len(tagged) - len(parts[0]) - len(parts[1]))
    folds = []
    for number, untagged_part in enumerate(untagged_parts):
        test, validation, *rest = parts[number:] + parts[:number]
        held_out = HeldOut(validation, validation_untagged), HeldOut(test, untagged_part)
        positives = np.concatenate(rest)[:size]
        folds.append(Fold(flaw, number, positives, blocks[:, : BLOCK_RATIO * size], *held_out))
    return folds


def split_articles(table: "pd.DataFrame", training_positives: int, outer_folds: int, seed: int) -> Splits:
    """Split an article table. Where it is small, P and the blocks shrink together and the test rotates."""
    groups, flaws = table["group"].to_numpy(), table[list(FLAWS)].to_numpy(bool)
    # An untagged revision of a tagged article is neither a fair negative nor independent of it.
    eligible = table["untagged"].to_numpy(bool) & ~np.isin(groups, groups[flaws.any(axis=1)])
    pool = _one_per_group(eligible, groups, np.random.default_rng([seed, len(FLAWS)]))
    held_out = min(HELD_OUT_UNTAGGED, len(pool) // 6)
    block_size = (len(pool) - 2 * held_out) // BLOCKS
    if block_size < BLOCK_RATIO * FEWEST_POSITIVES:
        needed = BLOCKS * BLOCK_RATIO * FEWEST_POSITIVES * 3 // 2
        raise InputError(
            f"the corpus has {len(pool):,} distinct untagged articles; the protocol needs {needed}"
        )
    validation, test, rest = np.split(pool, [held_out, 2 * held_out])
    untagged = [validation, test, rest[: BLOCKS * block_size].reshape(BLOCKS, block_size)]
    most_positives = min(max(training_positives, FEWEST_POSITIVES), block_size // BLOCK_RATIO)

    fewest_tagged = max(_FEWEST_PER_FOLD * outer_folds, 3 * FEWEST_POSITIVES)
    folds, skipped = [], {}
    for index, flaw in enumerate(FLAWS):
        tagged = _one_per_group(flaws[:, index], groups, np.random.default_rng([seed, index]))
        if len(tagged) < fewest_tagged:
            skipped[flaw] = f"{len(tagged)} distinct tagged articles, where {fewest_tagged} are needed"
        else:
            folds += _folds(flaw, tagged, untagged, most_positives, outer_folds)
    if not folds:
        raise InputError(f"no flaw has the {fewest_tagged} distinct tagged articles that the protocol needs")
    features = log_counts(table[FEATURES].to_numpy(float), np.isin(FEATURES, COUNT_FEATURES))
    return Splits(features, folds, skipped, seed)


def split_corpus(articles: "Articles", training_positives: int, outer_folds: int, seed: int) -> Splits:
    return split_articles(articles.table, round(training_positives * articles.scale), outer_folds, seed)
