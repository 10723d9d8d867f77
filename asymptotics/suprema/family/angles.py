"""The family's own metric: the angle between two members, as vectors over the observations.

A grid cannot keep n values for each point. It keeps 32 random projections of them, which preserve an angle
to about an eighth of itself (Johnson and Lindenstrauss).
"""

import numpy as np

from asymptotics.numerics.checks import Floats

PROJECTIONS = 32
_FOLD = 256  # observations are first added into this many sums, with random signs, which costs O(n)
_MIXING = np.random.default_rng(0).standard_normal((_FOLD, PROJECTIONS))
_VANISHING = 1e-200  # a column with a smaller sum of squares counts as 0
_COLLINEAR = 1e-10


class Projection:
    """The same for every sample of size n, so that a search is deterministic."""

    def __init__(self, n: int) -> None:
        self._signs = np.random.default_rng(1).integers(0, 2, n) * 2.0 - 1
        self._whole = n - n % _FOLD

    def __call__(self, values: Floats) -> Floats:
        """From (m, columns, n) to (m, columns, PROJECTIONS)."""
        rows, signs, whole = values.reshape(-1, values.shape[2]), self._signs, self._whole
        sums = rows[:, whole:] * signs[whole:]
        if whole:
            rest, folded = sums, rows[:, :whole].reshape(len(rows), -1, _FOLD)
            sums = np.einsum("rab,ab->rb", folded, signs[:whole].reshape(-1, _FOLD))
            sums[:, : rest.shape[1]] += rest
        return (sums @ _MIXING[: sums.shape[1]]).reshape(*values.shape[:2], PROJECTIONS)


def products(columns: Floats) -> Floats:
    """The Gram matrices (m, k, k) of (m, k, n)."""
    return np.vecdot(columns[:, :, None], columns[:, None])


def whitening(gram: Floats) -> Floats:
    """Matrices that turn columns with these Gram matrices into orthonormal ones, or 0 beyond their rank."""
    squares = np.einsum("mkk->mk", gram)
    scale = (squares > _VANISHING) / np.sqrt(np.maximum(squares, _VANISHING))
    if gram.shape[1] == 1:
        return scale[:, None]
    values, vectors = np.linalg.eigh(gram * scale[:, None] * scale[:, :, None])
    inverse_roots = (values > _COLLINEAR) / np.sqrt(np.maximum(values, _COLLINEAR))
    return inverse_roots[:, :, None] * vectors.mT * scale[:, None]


def orthonormal(projected: Floats) -> Floats:
    return whitening(products(projected)) @ projected


def angles(first: Floats, second: Floats) -> Floats:
    """Between pairs of `orthonormal` bases: the largest principal angle, but up to π for single columns."""
    if first.shape[1] == 1:
        gap = (first - second)[:, 0]
        return 2 * np.arcsin(np.minimum(np.sqrt(np.vecdot(gap, gap)) / 2, 1))
    cosines = first @ second.mT
    outside = first - cosines @ second
    sines = np.linalg.eigvalsh(products(outside))[:, -1]
    ranks_differ = np.abs(np.vecdot(first, first).sum(axis=1) - np.vecdot(second, second).sum(axis=1)) > 0.5
    return np.arcsin(np.sqrt(np.clip(sines + ranks_differ, 0, 1)))
