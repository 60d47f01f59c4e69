"""Decorators for kernels that compile quickly, since a user waits for that once after installing.

Such a kernel allocates nothing: its caller passes the arrays to fill. It prefers `&` and `|` to `and` and
`or`, and comparisons to `min` and `max`, since Numba's time grows with the branches and the functions used.
"""

from numba import njit

from credflow.kernels.cache import cached_njit

kernel = cached_njit(error_model="numpy")
# This one releases the interpreter's lock, which pays only for long calls.
threaded_kernel = cached_njit(error_model="numpy", nogil=True)
# A helper is called only from kernels, and is cached as a part of them.
helper = njit(error_model="numpy")
