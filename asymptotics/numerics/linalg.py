"""Dense algebra on small matrices, for use inside kernels, where a call to BLAS costs more than it saves."""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, borrowing_vector, kernel, vector_kernel


@vector_kernel
def row_dot(left: Floats, i: int, right: Floats, j: int) -> float:
    total = 0.0
    for k in range(left.shape[1]):
        total += left[i, k] * right[j, k]
    return total


@vector_kernel
def normal_equations(rows: Floats, size: int, weight: Floats, score: Floats) -> tuple[Floats, Floats]:
    """R diag(weight) R' (its lower triangle) and R score, for R the first `size` of `rows`."""
    matrix, vector = np.empty((size, size)), np.empty(size)
    weighted = np.empty((1, len(weight)))
    for i in range(size):
        total = 0.0
        for k in range(len(weight)):
            weighted[0, k] = rows[i, k] * weight[k]
            total += rows[i, k] * score[k]
        vector[i] = total
        whole = (i + 1) // 4 * 4
        for j in range(0, whole, 4):  # four products for each load of the weighted row
            first = second = third = fourth = 0.0
            for k in range(len(weight)):
                first += weighted[0, k] * rows[j, k]
                second += weighted[0, k] * rows[j + 1, k]
                third += weighted[0, k] * rows[j + 2, k]
                fourth += weighted[0, k] * rows[j + 3, k]
            matrix[i, j], matrix[i, j + 1], matrix[i, j + 2], matrix[i, j + 3] = first, second, third, fourth
        for j in range(whole, i + 1):
            matrix[i, j] = row_dot(weighted, any_int(0), rows, j)
    return matrix, vector


@vector_kernel
def solve_shifted(matrix: Floats, shift: Floats, vector: Floats) -> Floats:
    """Solve (matrix + diag(shift)) x = vector by Cholesky, from the lower triangle.

    An unknown whose pivot is lost in rounding repeats earlier ones, and is left at 0.
    """
    size = len(vector)
    factor, inverse, solution = np.empty((size, size)), np.empty(size), np.empty(size)
    for i in range(size):
        pivot, forward = matrix[i, i] + shift[i], vector[i]
        for j in range(i):
            entry = matrix[i, j]
            for k in range(j):
                entry -= factor[i, k] * factor[j, k]
            entry *= inverse[j]
            factor[i, j] = entry
            pivot -= entry * entry
            forward -= entry * solution[j]
        inverse[i] = 1.0 / np.sqrt(pivot) if pivot > 1e-15 * matrix[i, i] else 0.0
        solution[i] = forward * inverse[i]
    for i in range(size - 1, -1, -1):
        solution[i] *= inverse[i]
        for j in range(i):
            solution[j] -= factor[i, j] * solution[i]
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
    """Rising eigenvalues of a symmetric matrix, and its eigenvectors as rows."""
    if len(matrix) == 1:
        return matrix[0].copy(), np.ones((1, 1))
    values, vectors = np.linalg.eigh(matrix)
    return values, vectors.T
