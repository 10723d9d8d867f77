"""Log-normal columns: log(side (x - origin)) is a measurement. With origin 0 and side 1 it is the usual law.

With an estimated origin it fits skewness of either sign and any strength, whatever the units and the offset.
"""

import numpy as np

from asymptotics.numerics.checks import Floats, Integers

_LARGEST = 230.0  # exponent, so that a product of three is finite


def to_log_scale(values: Floats, origin: float, side: int) -> Floats:
    return np.log(side * (values - origin))


def from_log_scale(logs: Floats, origin: float, side: int) -> Floats:
    return origin + side * np.exp(np.minimum(logs, _LARGEST))


def lognormal_moments(
    locations: Floats, scales: Floats, places: Integers, origins: Floats, sides: Floats
) -> tuple[Floats, Floats]:
    """The means and covariances before the logs of the columns at `places`."""
    means, covariances, factors = locations.copy(), scales.copy(), np.ones(locations.shape)
    factors[:, places] = sides * np.exp(
        np.minimum(locations[:, places] + scales[:, places, places] / 2, _LARGEST)
    )
    means[:, places] = origins + factors[:, places]
    covariances[:, places[:, None], places] = np.expm1(
        np.minimum(scales[:, places[:, None], places], _LARGEST)
    )
    return means, covariances * factors[:, :, None] * factors[:, None, :]
