"""Decorators for kernels that compile quickly, since a user waits for that once after installing.

Such a kernel allocates nothing: its caller passes the arrays to fill. It prefers `&` and `|` to `and` and
`or`, and comparisons to `min` and `max`, since Numba's time grows with the branches and the functions used.
"""

from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

kernel = njit(cache=True, **_OPTIONS)
# For long calls. After a short one, taking the interpreter's lock back would cost more than the call.
threaded_kernel = njit(cache=True, nogil=True, **_OPTIONS)
# Called only from kernels, in whose cache it is kept.
helper = njit(no_cpython_wrapper=True, **_OPTIONS)  # type: ignore[call-overload]
