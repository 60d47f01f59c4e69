"""An LDL factorisation of the SVM's Newton system, which is updated as the set of free coefficients changes.

The system has a column for each slot. A slot holds either the number of a row of `gram`, whose coefficient may
move, or `~earlier`, which stands for a constraint that fixes the coefficient in the slot `earlier`. Slot 1 is the
constraint on the sum of all coefficients. So any change to the free set appends a column, and costs a triangular
solve instead of a new factorisation.

The system is `U.T @ diag(pivots) @ U`, with a unit upper triangle U. `factor` holds `I - U` in panels of `WIDTH`
columns, each as far down as the diagonal.
"""

import numpy as np

from credflow.kernels.svm_tiles import TILE_ROWS, WIDTH, add_tile
from credflow.kernels.vectors import address, fill, kernel, load, maximum, minimum, store, total

_TINY = 1e-200
_DEPTH = 64  # rows of a product at a time, so that its operands stay in the first-level cache


@kernel(fastmath={"contract"})
def extend(
    gram: np.ndarray,
    slots: np.ndarray,
    start: int,
    size: int,
    shift: float,
    ridge: float,
    factor: np.ndarray,
    inverse_pivots: np.ndarray,
    work: np.ndarray,
) -> None:
    """Grow the factor from `start` slots to `size`. `work` holds one panel.

    Adding `shift` to every entry of `gram` makes the first pivot positive. `ridge` is added to the diagonal.
    """
    stride, slot, inverse = gram.shape[1], address(slots, 0), address(inverse_pivots, 0)
    for first in range(start & -WIDTH, size, WIDTH):
        panel, end = address(factor, first * (first + WIDTH) >> 1), first + WIDTH
        for k in range(end):
            store(work, k * WIDTH, fill(0.0, WIDTH))
        for column in range(first, minimum(end, size)):
            entries, row = address(work, column - first), slot[column]
            if row < 0:
                entries[~row * WIDTH] = 1.0
                continue
            source = address(gram, row * stride)
            for k in range(column):
                if slot[k] >= 0:
                    entries[k * WIDTH] = shift + source[slot[k]]
            entries[WIDTH] = 1.0
            entries[column * WIDTH] = shift + ridge
        for k in range(minimum(end, size)):
            top, corner = k & -TILE_ROWS, k & -WIDTH
            above = address(factor, (corner * (corner + WIDTH) >> 1) + k - corner)
            if k == top:
                for done in range(0, k, _DEPTH):
                    left, right = address(above, done * WIDTH), address(work, done * WIDTH)
                    add_tile(
                        address(work, k * WIDTH),
                        WIDTH,
                        left,
                        1,
                        WIDTH,
                        right,
                        WIDTH,
                        minimum(k - done, _DEPTH),
                    )
            values = load(work, k * WIDTH, WIDTH)
            for earlier in range(top, k):
                values += above[earlier * WIDTH] * load(work, earlier * WIDTH, WIDTH)
            store(work, k * WIDTH, values)
            if k >= first:
                pivot = address(work, k * WIDTH)[k - first]
                inverse[k] = 1.0 / (maximum(pivot, ridge) if slot[k] >= 0 else minimum(pivot, -_TINY))
            store(panel, k * WIDTH, values * -inverse[k])
            if k >= first:
                for lane in range(k - first + 1):
                    panel[k * WIDTH + lane] = 0.0


@kernel(fastmath={"contract"})
def solve(factor: np.ndarray, inverse_pivots: np.ndarray, size: int, vector: np.ndarray) -> None:
    """Replace the right-hand side `vector`, padded with zeros to whole panels, by the solution."""
    x, inverse = address(vector, 0), address(inverse_pivots, 0)
    for first in range(0, size, WIDTH):
        panel, values = address(factor, first * (first + WIDTH) >> 1), load(x, first, WIDTH)
        for k in range(minimum(first + WIDTH, size)):
            values += x[k] * load(panel, k * WIDTH, WIDTH)
            store(x, first, values)
    for k in range(size):
        x[k] *= inverse[k]
    for first in range((size - 1) & -WIDTH, -1, -WIDTH):
        panel = address(factor, first * (first + WIDTH) >> 1)
        for k in range(minimum(first + WIDTH, size) - 1, -1, -1):
            x[k] += total(load(panel, k * WIDTH, WIDTH) * load(x, first, WIDTH))
