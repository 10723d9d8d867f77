"""Weights of rows: counts, or sampling weights."""

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats, finite_array


def row_counts(sample_weight: ArrayLike | None, n: int) -> tuple[Floats, bool]:
    """How many rows each of n stands for, and whether the weights are counts as they are.

    Whole numbers are. Other weights have no scale, and the floor, `tol` and BIC need one: they are made to
    sum to Kish's effective sample size, (Σ w)² / Σ w².
    """
    if sample_weight is None:
        return np.ones(n), True
    weights = finite_array("sample_weight", np.asanyarray(sample_weight))
    if weights.shape not in ((), (n,)):
        raise ValueError(f"sample_weight must have shape ({n},), not {weights.shape}")
    weights = np.full(n, weights)
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must hold no negative weight, and at least one that is not zero")
    if weights.max() < 2**53 and (weights == np.rint(weights)).all():  # every larger float is whole
        return weights, True
    weights /= weights.max()
    return weights * (weights.sum() / (weights @ weights)), False
