"""Split a corpus into the articles that train, validate and test each flaw's models."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from credflow.articles.schema import COUNT_FEATURES, FEATURES, FLAWS
from credflow.errors import InputError
from credflow.flaws.pu.first_stage import log_counts
from credflow.papers.flaws.experiment.design import BLOCKS, TRAINING_SETS

HELD_OUT_UNTAGGED = 1100  # This many validate, and as many others test.
VALIDATION_POSITIVES = 110
FEWEST_POSITIVES = 5
_FEWEST_PER_FOLD = 3


@dataclass(frozen=True)
class HeldOut:
    """Articles that no model is trained on, as row numbers in the article table."""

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
    """The training, validation and test articles of one flaw. No article has two of these roles."""

    flaw: str
    number: int
    positives: np.ndarray
    blocks: np.ndarray
    """The untagged training articles, with a row for each of the blocks U_1 to U_10."""
    validation: HeldOut
    test: HeldOut
    seed: int

    @property
    def entropy(self) -> list[int]:
        return [self.seed, list(FLAWS).index(self.flaw), self.number]

    def shrunk(self, size: int, part: int) -> "Fold":
        """Return the fold with the `part`-th disjoint sample of `size` positives, and blocks cut in proportion."""
        blocks = self.blocks[:, : self.blocks.shape[1] // len(self.positives) * size]
        return replace(self, positives=self.positives[part * size : (part + 1) * size], blocks=blocks)

    def unlabelled(self, training_set: str) -> np.ndarray:
        i, j = TRAINING_SETS[training_set]
        return self.blocks.take(range(i - 1, i + j), axis=0, mode="wrap").ravel()


@dataclass(frozen=True)
class Splits:
    features: np.ndarray
    """The 73 features of every article. Counts are replaced by their `log1p` if `scaling` says so."""
    scaling: str
    folds: dict[str, list[Fold]]
    skipped: dict[str, str]
    """For each flaw that has no folds, the reason."""
    seed: int

    def studied(self, flaws: list[str]) -> list[str]:
        return [flaw for flaw in flaws if flaw in self.folds]


@dataclass(frozen=True)
class Sizes:
    """The sizes that the settings ask for. A small corpus may allow less."""

    training_positives: int
    untagged_ratio: int
    test_positives: int
    outer_folds: int


def _one_per_group(members: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return one row of each group, shuffled, so that no split can put a group on both of its sides."""
    rows = rng.permutation(np.flatnonzero(members))
    return rows[np.sort(np.unique(groups[rows], return_index=True)[1])]


def _folds(flaw: str, tagged: np.ndarray, untagged: list[np.ndarray], sizes: Sizes, seed: int) -> list[Fold]:
    validation_untagged, test_untagged, blocks = untagged
    if len(tagged) >= sizes.training_positives + VALIDATION_POSITIVES + sizes.test_positives:
        # The test comes from the far end, so that its size changes no training or validation article.
        validation, rest, test = np.split(tagged, [VALIDATION_POSITIVES, -sizes.test_positives])
        parts, untagged_parts = [test, validation, rest], [test_untagged]
    else:
        # There are too few to set a test aside. Each article is tested in one fold and validates another.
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


def split_articles(table: pd.DataFrame, sizes: Sizes, seed: int, scaling: str = "log_minmax") -> Splits:
    """Split an article table. If it is small, the positives and the blocks shrink in proportion."""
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
    logged = np.isin(FEATURES, COUNT_FEATURES) & scaling.startswith("log_")
    return Splits(log_counts(table[FEATURES].to_numpy(float), logged), scaling, folds, skipped, seed)
