"""Numba kernels: arrays in, arrays out. Nothing here imports from the rest of the package."""

from credflow.kernels import cache

cache.install()
