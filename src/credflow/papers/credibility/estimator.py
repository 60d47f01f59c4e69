"""The paper's precision estimator, and the bookkeeping of a search that relies on it."""

from collections.abc import Callable, Hashable

import numpy as np

from credflow.certification.oracle import CountedOracle
from credflow.kernels.bitsets import first_members

# A search moves on past a set this small even if it fails: its precision says little about larger ones.
TOO_SMALL_TO_STEER = 20


def as_bits(members: np.ndarray) -> np.ndarray:
    """Boolean membership, along the last axis, as the bitsets that the sampler reads."""
    return np.packbits(members, axis=-1, bitorder="little")


class Sampler:
    """Samples each set as its first members in one shared order, so that overlapping sets reuse labels."""

    def __init__(self, order: np.ndarray, sample_size: int, bits_of: Callable[..., np.ndarray]) -> None:
        self.order, self.sample_size, self.bits_of = order, sample_size, bits_of
        self._samples: dict[Hashable, np.ndarray] = {}

    def sample(self, key: Hashable) -> np.ndarray:
        if key not in self._samples:
            self._samples[key] = first_members(self.bits_of(key), self.order, self.sample_size)
        return self._samples[key]


class EstimatedSearch:
    """Tests sets against `tau` by a point estimate, and keeps the largest that passed."""

    def __init__(self, sampler: Sampler, oracle: CountedOracle, tau: float, max_estimates: int) -> None:
        self.sampler, self.oracle, self.tau, self.max_estimates = sampler, oracle, tau, max_estimates
        self.estimates: dict[Hashable, float] = {}
        self.capped = False
        self.best_size = 0
        self.improvements: list[tuple[int, Hashable]] = []  # labels used when each new best was found

    def passes(self, key: Hashable, size: int) -> bool:
        if size == 0:
            return True
        if key not in self.estimates:
            if len(self.estimates) == self.max_estimates:
                self.capped = True
                return False
            labels = self.oracle(self.sampler.sample(key))
            self.estimates[key] = np.count_nonzero(labels) / len(labels)
        passed = self.estimates[key] >= self.tau
        if passed and size > self.best_size:
            self.best_size = size
            self.improvements.append((self.oracle.labels_used, key))
        return passed or size < TOO_SMALL_TO_STEER

    def members(self, key: Hashable) -> np.ndarray:
        return np.unpackbits(self.sampler.bits_of(key), count=self.oracle.size, bitorder="little").view(bool)
