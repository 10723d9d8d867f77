"""Log-normal columns: log(side (x - origin)) is a measurement. With origin 0 and side 1 it is the usual law.

With an estimated origin it fits skewness of either sign and any strength, whatever the units and the offset.
"""

from collections.abc import Sequence

import numpy as np

from asymptotics.mixtures.specification import Column
from asymptotics.numerics.checks import Floats

_LARGEST = 230.0  # exponent, so that a product of three is finite


def lognormal_moments(
    locations: Floats, scales: Floats, logged: Sequence[tuple[int, Column]]
) -> tuple[Floats, Floats]:
    """The means and covariances before the logs."""
    means, factors, places = locations.copy(), np.ones(locations.shape), np.array([a for a, _ in logged])
    for a, column in logged:
        factors[:, a] = column.side * np.exp(np.minimum(locations[:, a] + scales[:, a, a] / 2, _LARGEST))
        means[:, a] = column.origin + factors[:, a]
    covariances = scales.copy()
    covariances[:, places[:, None], places] = np.expm1(
        np.minimum(scales[:, places[:, None], places], _LARGEST)
    )
    return means, covariances * factors[:, :, None] * factors[:, None, :]
