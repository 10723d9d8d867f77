"""An orthogonal basis for the outputs of units that have no bound.

A spike of ReLU units is a difference of rows some n^1.5 times as long as itself. Normal equations square that
ratio, and lose the spike from about n = 1e5; Gram-Schmidt does not.
"""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_sums

_LOST = 1e-24  # a row that keeps less of its sum of squares is rounding error


@borrowing_sums
def mean_product(rows: Floats, i: int, j: int, size: Floats) -> float:
    product = total = 0.0
    for k in range(len(size)):
        product += size[k] * rows[i, k] * rows[j, k]
        total += size[k]
    return product / total


@borrowing_sums
def project_out(rows: Floats, i: int, basis: int, size: Floats, overlaps: Floats) -> float:
    """Make rows[i] orthogonal to the orthonormal rows[:basis]. Returns the share of its square left."""
    before = mean_product(rows, i, i, size)
    for j in range(basis):
        overlaps[j] = overlap = mean_product(rows, i, j, size)
        for k in range(len(size)):
            rows[i, k] -= overlap * rows[j, k]
    overlaps[basis] = left = mean_product(rows, i, i, size)
    return left / before if before > 0 else 0.0


@borrowing_sums
def orthonormalise(rows: Floats, size: Floats, triangle: Floats) -> None:
    """Give each row mean square 1, or 0 if it repeats others. Then old = tril(triangle) @ new."""
    for i in range(len(rows)):
        kept = project_out(rows, i, i, size, triangle[i]) > _LOST
        triangle[i, i] = np.sqrt(triangle[i, i]) if kept else np.inf
        scale = 1.0 / triangle[i, i]
        for k in range(len(size)):
            rows[i, k] *= scale


@borrowing_sums
def in_old_rows(triangle: Floats, coefficients: Floats) -> None:
    """Turn coefficients of the orthonormal rows into those of the rows that they came from."""
    for i in range(len(coefficients) - 1, -1, -1):
        coefficients[i] /= triangle[i, i]
        for j in range(i):
            coefficients[j] -= triangle[i, j] * coefficients[i]
