"""Dense algebra on small matrices, for use inside kernels, where a call to BLAS costs more than it saves."""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_sums, borrowing_vector, kernel, vector_kernel


@borrowing_vector
def row_dot(left: Floats, i: int, right: Floats, j: int) -> float:
    total = 0.0
    for k in range(left.shape[1]):
        total += left[i, k] * right[j, k]
    return total


@borrowing_sums
def normal_equations(rows: Floats, size: int, weight: Floats, score: Floats, system: Floats) -> None:
    """Fill system[:size] with the lower triangle of R diag(weight) R', and system[size] with R score.

    R is the first `size` of `rows`. They go two by four, since a load costs more than a product.
    """
    last = size - 1
    for i in range(0, size, 2):
        after, upper, lower = min(i + 1, last), 0.0, 0.0
        for k in range(len(weight)):
            upper += rows[i, k] * score[k]
            lower += rows[after, k] * score[k]
        system[size, i], system[size, after] = upper, lower
        for j in range(0, after + 1, 4):
            j1, j2, j3 = min(j + 1, last), min(j + 2, last), min(j + 3, last)
            u0 = u1 = u2 = u3 = l0 = l1 = l2 = l3 = 0.0
            for k in range(len(weight)):
                upper, lower = rows[i, k] * weight[k], rows[after, k] * weight[k]
                r0, r1, r2, r3 = rows[j, k], rows[j1, k], rows[j2, k], rows[j3, k]
                u0, u1, u2, u3 = u0 + upper * r0, u1 + upper * r1, u2 + upper * r2, u3 + upper * r3
                l0, l1, l2, l3 = l0 + lower * r0, l1 + lower * r1, l2 + lower * r2, l3 + lower * r3
            system[i, j], system[i, j1], system[i, j2], system[i, j3] = u0, u1, u2, u3
            system[after, j], system[after, j1], system[after, j2], system[after, j3] = l0, l1, l2, l3


@borrowing_sums
def solve_into(matrix: Floats, shift: Floats, vector: Floats, factor: Floats, solution: Floats) -> None:
    """Solve (matrix + diag(shift)) x = vector as L D L', from the lower triangle, working in `factor`.

    An unknown whose pivot is lost in rounding repeats earlier ones, and is left at 0.
    """
    size = len(vector)
    for i in range(size):
        pivot, forward = matrix[i, i] + shift[i], vector[i]
        for j in range(i):
            entry = matrix[i, j]
            for k in range(j):
                entry -= factor[i, k] * factor[j, k]
            factor[i, j] = entry
        for j in range(i):  # the row held L D until here, and the diagonal holds 1 / D
            entry = factor[i, j]
            factor[i, j] = entry * factor[j, j]
            pivot -= entry * factor[i, j]
            forward -= entry * solution[j]
        factor[i, i] = 1.0 / pivot if pivot > 1e-15 * matrix[i, i] else 0.0
        solution[i] = forward * factor[i, i]
    for i in range(size - 1, 0, -1):
        for j in range(i):
            solution[j] -= factor[i, j] * solution[i]


@kernel
def solve_shifted(matrix: Floats, shift: Floats, vector: Floats) -> Floats:
    solution = np.empty(len(vector))
    solve_into(matrix, shift, vector, np.empty((len(vector), len(vector))), solution)
    return solution


@borrowing_vector
def whiten(covariance: Floats, diagonal: bool, whitener: Floats) -> float:
    """Fill in the inverse of the Cholesky factor. Returns half the log determinant, or else NaN."""
    d, half = len(covariance), 0.0
    for a in range(d):
        first, pivot = a if diagonal else 0, covariance[a, a]
        for b in range(a - 1, first - 1, -1):  # for now, row a of the factor itself
            entry = 0.0
            for c in range(b + 1):
                entry += whitener[b, c] * covariance[a, c]
            whitener[a, b] = entry
            pivot -= entry * entry
        if not pivot > 0:
            return np.nan
        whitener[a, a] = scale = 1.0 / np.sqrt(pivot)
        half -= np.log(scale)
        for c in range(first, a):
            entry = 0.0
            for b in range(c, a):
                entry += whitener[a, b] * whitener[b, c]
            whitener[a, c] = -scale * entry
    return half


@vector_kernel
def product(left: Floats, right: Floats) -> Floats:
    """left @ right.T"""
    result = np.empty((len(left), len(right)))
    for a in range(len(left)):
        for b in range(len(right)):
            entry = 0.0
            for c in range(left.shape[1]):
                entry += left[a, c] * right[b, c]
            result[a, b] = entry
    return result


@kernel
def eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """Rising eigenvalues of a symmetric matrix, and its eigenvectors as rows.

    Like other arithmetic it passes NaN on, so that a start which has broken down loses and the rest go on.
    """
    if len(matrix) == 1:
        return matrix[0].copy(), np.ones((1, 1))
    for entry in matrix.flat:
        if not np.isfinite(entry):
            return matrix[0] * np.nan, matrix * np.nan
    values, vectors = np.linalg.eigh(matrix)
    return values, vectors.T
