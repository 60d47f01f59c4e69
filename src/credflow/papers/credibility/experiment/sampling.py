"""Section 4.3: the precision of a set of statements, estimated from a labelled sample of it.

Each set is identified by an integer key and stored as a bitset over the candidates.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from credflow.certification.oracle import FALSE, TRUE, CountedOracle
from credflow.kernels.bitsets import as_bits, first_members
from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.task import Task

SAMPLINGS = RANDOM, GUIDED, BY_IMPORTANCE = "random", "guided", "importance"


@dataclass(frozen=True)
class Sampler:
    """Samples each set by taking its first members in one shared order, so that overlapping sets reuse labels."""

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
        """Return a set's sample and the share of it that is true. The caller must count the sample's labels."""
        if (known := self._known.get(key)) is None:
            sample = self._sample(key)
            # Counting bytes is faster than NumPy on arrays as short as a sample.
            labels = self.oracle.labels.take(sample).tobytes()
            if (true := labels.count(TRUE)) + labels.count(FALSE) < len(sample):
                true = int(self.oracle(sample).sum())
            known = self._known[key] = sample, true / len(sample)
        return known

    def members(self, key: int) -> np.ndarray:
        """Return the set as a mask over the candidates."""
        return np.unpackbits(self.bits_of(key), count=len(self.order), bitorder="little").view(bool)


def sampling_order(task: Task, sampling: str, rng: np.random.Generator) -> np.ndarray:
    """Return the candidates in random order, or by falling importance with ties in random order."""
    order = rng.permutation(len(task.candidates))
    return order[np.argsort(-task.importance[order], kind="stable")] if sampling == BY_IMPORTANCE else order


def grid_sampler(task: Task, grid: Grid, sampling: str, sample_size: int, seed: int, draw: int) -> Sampler:
    """Return the sampler of one label draw over the outputs of the grid."""
    rng = np.random.default_rng([seed, draw, 0])
    order = sampling_order(task, sampling, rng)
    bits, sure = (sets.reshape(-1, sets.shape[-1]) for sets in (grid["bits"], grid["sure"]))
    # A member with marginal p is marked as sure with probability 2p - 1. If the others are preferred on a
    # fair coin toss, every member is preferred with probability p, as Eq. 5 asks.
    toss = as_bits(rng.random(len(order)) < 0.5)
    preferred_of = (lambda key: sure[key] | toss) if sampling == GUIDED else None
    return Sampler(task.oracle(), order, bits.__getitem__, sample_size, preferred_of)
