"""Numba kernels, which take and return arrays. Nothing here imports from the rest of the package."""
