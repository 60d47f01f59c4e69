import numpy as np
import pytest

from credflow.sorting import sorted_with_order

KINDS = {
    "signed floats": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-300, 300, n),
    "floats that differ in their last bits": lambda rng, n: np.append(1 + rng.random(n) * 1e-13, -1e300),
    "zeros and infinities": lambda rng, n: rng.choice([-np.inf, -0.0, 0.0, 5e-324, np.inf], n),
    "single precision": lambda rng, n: rng.normal(size=n).astype(np.float32),
    "hashes": lambda rng, n: rng.integers(2**64, size=n, dtype=np.uint64),
    "extreme integers": lambda rng, n: rng.choice([-(2**63), -5, 2**63 - 9], n) + rng.integers(8, size=n),
    "small integers": lambda rng, n: rng.integers(-3, 3, n, dtype=np.int8),
    "constant": lambda rng, n: np.full(n, 7),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [0, 5, 4095, 4096, 4097])
def test_it_agrees_with_numpy_and_leaves_its_input_alone(kind, size):
    keys = KINDS[kind](np.random.default_rng(size), size)
    before = keys.copy()
    ascending, order = sorted_with_order(keys)
    assert np.array_equal(keys, before) and np.array_equal(np.sort(order), np.arange(len(keys)))
    assert np.array_equal(ascending, np.sort(keys)) and np.array_equal(ascending, keys[order])
