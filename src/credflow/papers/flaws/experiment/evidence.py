"""Gather the test results of a run, from which its tables, figures and verdicts are all computed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from credflow.errors import InputError
from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES, EVERY_J, KERNEL_STRATEGIES, KERNELS
from credflow.papers.flaws.experiment.outcomes import Fits
from credflow.papers.flaws.experiment.resampling import Resampling
from credflow.papers.flaws.experiment.splits import Splits

_SIDE_OF = {"recall": "tagged", "flagged": "untagged"}


@dataclass(frozen=True)
class Evidence:
    """A rate is "recall" on the tagged test articles, or the share of the untagged ones that is "flagged"."""

    splits: Splits
    flaws: list[str]
    skipped: dict[str, str]  # These flaws were asked for, but have too few articles.
    fits: dict[tuple[str, str], Fits]  # The key is the kernel and the flaw.
    resampling: Resampling

    @property
    def kernels(self) -> list[str]:
        return [kernel for kernel in KERNELS if (kernel, self.flaws[0]) in self.fits]

    def positives(self, flaw: str) -> int:
        return len(self.splits.folds[flaw][0].positives)

    def test_positives(self, flaw: str) -> int:
        return sum(len(fold.test.tagged) for fold in self.splits.folds[flaw])

    def by_set(self, rate: str, kernel: str) -> dict[int, np.ndarray]:
        """Return each strategy's estimates of a rate, with the axes flaw, i and j."""
        flags = (getattr(self.fits[kernel, flaw], _SIDE_OF[rate]) for flaw in self.flaws)
        rates = np.stack([one.by_set for one in flags], axis=1)
        return dict(zip(KERNEL_STRATEGIES[kernel], rates, strict=True))

    def draws(
        self, rate: str, kernel: str, flaws: Sequence[str] = (), js: Sequence[int] = EVERY_J
    ) -> dict[int, np.ndarray]:
        """Return each strategy's bootstrap draws of a rate over the sets U_i.j with these j, with a row per flaw."""
        flaws, side, rows = flaws or self.flaws, _SIDE_OF[rate], []
        hit, miss = self.resampling.prior[side]
        for flaw in flaws:
            flags, weights = getattr(self.fits[kernel, flaw], side), self.resampling.test_weights(flaw, side)
            by_block = flags.by_set[:, :, js].mean(axis=-1)
            share = flags.by_article[:, js].mean(axis=1) @ weights + flags.retuned
            share += (by_block - by_block.mean(axis=1, keepdims=True)) @ self.resampling.block_weights
            # The flaws share one prior, so that their mean is pulled no further towards 0.5 than a single rate is.
            trials = len(flaws) / (1 / len(weights) + 1 / self.positives(flaw))
            rows.append((trials * share.clip(0, 1) + hit) / (trials + hit + miss))
        return dict(zip(KERNEL_STRATEGIES[kernel], np.stack(rows, axis=1), strict=True))


def balanced_mean(by_strategy: dict[int, np.ndarray]) -> np.ndarray:
    """Average over strategies 2 to 4, which the slides report for both kernels."""
    return np.mean([by_strategy[strategy] for strategy in BALANCED_STRATEGIES], axis=0)


def span(sizes: Iterable[int]) -> str:
    """Write the range of the flaws' sizes, or their one size."""
    distinct = sorted(set(sizes))
    return f"{distinct[0]:,}" + f" to {distinct[-1]:,}" * (len(distinct) > 1)


def gather(splits: Splits, flaws: list[str], *jobs: Sequence[Fits]) -> Evidence:
    """Join the results of the jobs that fitted the models of these flaws."""
    skipped = {flaw: splits.skipped[flaw] for flaw in flaws if flaw in splits.skipped}
    if not splits.studied(flaws):
        reasons = "; ".join(f"{flaw} has {reason}" for flaw, reason in skipped.items())
        raise InputError(f"no flaw in the setting flaws has enough articles: {reasons}")
    fits = {(one.kernel, one.flaw): one for job in jobs for one in job}
    return Evidence(splits, splits.studied(flaws), skipped, fits, Resampling(splits))
