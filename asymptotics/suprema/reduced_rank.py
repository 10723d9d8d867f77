"""Reduced-rank regression, the linear network y = x A B + noise, with `hidden` columns in A.

Write x = Q R, where Q has orthonormal columns. The likelihood sees only R and Q'y, and its maximum at
rank H keeps the H largest singular values of Q'y (Eckart and Young).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats, finite_array, positive_number, whole_number
from asymptotics.suprema.result import Supremum

_ROUNDING = 1e-8  # a smaller share of the truth's largest singular value adds nothing to its rank


@dataclass(frozen=True, eq=False)
class LinearNetwork:
    """x -> x a b, with `a` (inputs, hidden) and `b` (hidden, outputs)."""

    a: Floats
    b: Floats

    @property
    def coefficients(self) -> Floats:
        """(inputs, outputs)"""
        return self.a @ self.b

    def __call__(self, x: ArrayLike) -> Floats:
        """(n, outputs)"""
        return _matrix("x", x, len(self.a)) @ self.a @ self.b


def _matrix(name: str, values: ArrayLike, columns: int | None = None) -> Floats:
    array = finite_array(name, values)
    matrix = array[:, None] if array.ndim == 1 else array
    if matrix.ndim != 2 or not matrix.size or columns not in (None, matrix.shape[1]):
        raise ValueError(f"{name} must have shape (n, {columns or 'columns'}), not {array.shape}")
    return matrix


def largest_ratio(signal: Floats, noise: Floats, hidden: int) -> float:
    """sup L_n where Q'y / sigma = signal + noise. The signal, of order sqrt(n), is never squared."""
    left_over = np.linalg.svd(signal + noise, compute_uv=False)[hidden:]
    return float(np.vdot(noise, noise) - left_over @ left_over) / 2


def sup_reduced_rank(
    x: ArrayLike, y: ArrayLike, hidden: int = 1, truth: ArrayLike | None = None, sigma: float = 1.0
) -> Supremum[LinearNetwork]:
    """The exact sup L_n over linear maps of rank at most `hidden`, for x (n, inputs) and y (n, outputs).

    `truth` holds the true coefficients (inputs, outputs), by default zeros. The noise is independent
    N(0, sigma^2). Where x does not determine the coefficients, the witness has those of least norm.
    """
    x, y = _matrix("x", x), _matrix("y", y)
    hidden, sigma = whole_number("hidden", hidden, 1), positive_number("sigma", sigma)
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} rows, but y has {len(y)}")
    p, shape = x.shape[1], (x.shape[1], y.shape[1])
    coefficients = np.zeros(shape) if truth is None else _matrix("truth", truth)
    if coefficients.shape != shape:
        raise ValueError(f"truth must have shape (inputs, outputs) = {shape}, not {coefficients.shape}")
    if (rank := np.linalg.matrix_rank(coefficients, rtol=_ROUNDING)) > hidden:
        raise ValueError(f"hidden is {hidden}, below the truth's rank of {rank}")
    triangle = np.asarray(np.linalg.qr(np.hstack([x, y - x @ coefficients]), mode="r"))[:p]
    root, noise = triangle[:, :p], triangle[:, p:] / sigma
    # The rank of x is judged on columns of equal length, so that their units do not matter.
    lengths = np.abs(root).max(axis=0)
    axes, sizes, _ = np.linalg.svd(root / np.where(lengths > 0, lengths, 1), full_matrices=False)
    spanned = axes[:, sizes > sizes[0] * max(x.shape) * np.finfo(float).eps].T
    root, noise = spanned @ root, spanned @ noise
    signal = root @ coefficients / sigma
    b = np.linalg.svd(signal + noise, full_matrices=False)[2][:hidden]
    fitted = sigma * (signal + noise) @ b.T
    a = np.linalg.solve(root, fitted) if len(root) == p else np.linalg.pinv(root, rcond=0) @ fitted
    witness = LinearNetwork(np.asarray(a, np.float64), np.asarray(b, np.float64))
    return Supremum(largest_ratio(signal, noise, hidden), True, witness)
