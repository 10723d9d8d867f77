"""A normal mixture's parameters in `GaussianMixture`'s shapes, and the checks of those that a user gives.

The messages are worded as scikit-learn's, since programs match them.
"""

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.mixtures.families.gaussian.covariances import covariance_named
from asymptotics.numerics.checks import Floats, finite_array


def compact(matrices: Floats, covariance_type: str) -> Floats:
    """A view of (K, d, d) without the entries that the type makes zero or equal."""
    kind = covariance_named(covariance_type)
    if kind.diagonal:
        matrices = matrices[:, 0, 0] if kind.isotropic else matrices.diagonal(axis1=1, axis2=2)
    return matrices[0, ...] if kind.shared else matrices


def expanded(name: str, values: ArrayLike, covariance_type: str, size: int, d: int) -> Floats:
    """(K, d, d) from the shape of `compact`."""
    kind, shape = covariance_named(covariance_type), (size, d, d)
    array = shaped(name, values, compact(np.broadcast_to(0.0, shape), covariance_type).shape)
    if kind.diagonal:
        if (array <= 0).any():
            raise ValueError(f"'{name}' should be positive")
        array = (array[..., None, None] if kind.isotropic else array[..., None]) * np.eye(d)
    return np.broadcast_to(array, shape).copy()


def shaped(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = finite_array(name, values)
    if array.shape != shape:
        raise ValueError(f"The parameter '{name}' should have the shape of {shape}, but got {array.shape}")
    return array


def checked_weights(values: ArrayLike, size: int) -> Floats:
    weights = shaped("weights", values, (size,))
    if weights.min() < 0 or weights.max() > 1:
        raise ValueError(
            "The parameter 'weights' should be in the range [0, 1], "
            f"but got max value {weights.max():.5f}, min value {weights.min():.5f}"
        )
    if abs(weights.sum() - 1) > 1e-6:
        raise ValueError(
            f"The parameter 'weights' should be normalized, but got sum(weights) = {weights.sum():.5f}"
        )
    return weights


def lower_roots(name: str, matrices: Floats) -> Floats:
    """The Cholesky factors of (K, d, d)."""
    try:
        roots = np.asarray(np.linalg.cholesky(matrices), np.float64)
    except np.linalg.LinAlgError:
        pass
    else:
        spread = np.sqrt(matrices.diagonal(axis1=1, axis2=2))
        if (abs(matrices - matrices.transpose(0, 2, 1)) <= 1e-5 * spread[:, None] * spread[:, :, None]).all():
            return roots
    raise ValueError(f"'{name}' should be symmetric, positive-definite")


def covariances_from_roots(roots: Floats) -> Floats:
    """The inverses of the precisions roots @ roots.T. Inverting the roots keeps twice the digits."""
    inverses = np.linalg.inv(roots)
    return np.asarray(inverses.transpose(0, 2, 1) @ inverses, np.float64)
