"""Section 4.3: the precision of a set, estimated from a sample of it. Sets are numbered, and stored as bits."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from credflow.certification.oracle import FALSE, TRUE, CountedOracle
from credflow.kernels.bitsets import as_bits, first_members
from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.task import Task

# The readings of how section 4.3 samples.
RANDOM, GUIDED, BY_IMPORTANCE = "random order", "guided by Eq. 5", "importance order"


@dataclass(frozen=True)
class Sampler:
    """Samples each set as its first members in one shared order, so that overlapping sets reuse labels."""

    oracle: CountedOracle
    order: np.ndarray
    bits_of: Callable[[int], np.ndarray]
    sample_size: int
    preferred_of: Callable[[int], np.ndarray] | None = None  # the members to sample before any other
    _known: dict[int, tuple[np.ndarray, float]] = field(default_factory=dict, init=False)

    def _sample(self, key: int) -> np.ndarray:
        bits = self.bits_of(key)
        if self.preferred_of is None:
            return first_members(bits, self.order, self.sample_size)
        preferred = self.preferred_of(key)
        sample = first_members(bits & preferred, self.order, self.sample_size)
        if missing := self.sample_size - len(sample):
            return np.concatenate([sample, first_members(bits & ~preferred, self.order, missing)])
        return sample

    def estimate(self, key: int) -> tuple[np.ndarray, float]:
        """A set's sample, and the share of it that is true. Whoever uses the share pays for the sample."""
        if (known := self._known.get(key)) is None:
            sample = self._sample(key)
            # As bytes, a few hundred labels are counted in a tenth of NumPy's time.
            labels = self.oracle.labels.take(sample).tobytes()
            if (true := labels.count(TRUE)) + labels.count(FALSE) < len(sample):
                true = int(self.oracle(sample).sum())
            known = self._known[key] = sample, true / len(sample)
        return known

    def members(self, key: int) -> np.ndarray:
        return np.unpackbits(self.bits_of(key), count=len(self.order), bitorder="little").view(bool)


def grid_samplers(task: Task, grid: Grid, sample_size: int, seed: int, draw: int) -> dict[str, Sampler]:
    """The three readings of section 4.3 for one label draw, over the grid's outputs."""
    rng = np.random.default_rng([seed, draw, 0])
    order, oracle = rng.permutation(len(task.candidates)), task.oracle()
    by_importance = order[np.argsort(-task.importance[order], kind="stable")]
    bits, sure = (sets.reshape(-1, sets.shape[-1]) for sets in (grid["bits"], grid["sure"]))
    # A member is sure with chance 2p - 1, or else wins this toss: in all, with its marginal p under Eq. 5.
    toss = as_bits(rng.random(len(order)) < 0.5)
    return {
        RANDOM: Sampler(oracle, order, bits.__getitem__, sample_size),
        GUIDED: Sampler(oracle, order, bits.__getitem__, sample_size, lambda key: sure[key] | toss),
        BY_IMPORTANCE: Sampler(oracle, by_importance, bits.__getitem__, sample_size),
    }
