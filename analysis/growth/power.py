"""The power p in  mean = a + b (log n)^p, which puts the laws of growth on one scale.

With (log n)^p read as ((log n)^p - 1) / p and b ≥ 0: p = 1 is log n, p = 0 is log log n, and a curve with
p < 0 converges. It depends neither on the curve's level nor on its scale.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from analysis.growth.replicates import Replicates
from asymptotics.numerics.checks import Floats

_POWERS = np.arange(-1000, 1001) / 200


class Power(NamedTuple):
    """The best p, and the ends of its profile-likelihood interval. An end beyond ±5 is infinite."""

    value: float
    low: float
    high: float


def _misfits(n: Floats, mean: Floats, weight: Floats) -> Floats:
    shapes = special.boxcox(np.log(n) / np.log(n[0]), _POWERS[:, None])
    shapes -= (shapes @ weight / weight.sum())[:, None]
    centred = mean - np.average(mean, weights=weight)
    slopes = np.maximum(shapes @ (weight * centred), 0) / (shapes**2 @ weight)
    return np.square(centred - slopes[:, None] * shapes) @ weight


def power_of_log(curve: Replicates, errors: float) -> Power:
    """The interval holds every p whose χ² misfit is within `errors`² of the least, and one step more."""
    misfits = _misfits(curve.n, curve.mean, curve.error**-2)
    first, last = np.flatnonzero(misfits <= misfits.min() + errors**2)[[0, -1]]
    ends = np.r_[-np.inf, _POWERS, np.inf]
    return Power(float(_POWERS[misfits.argmin()]), float(ends[first]), float(ends[last + 2]))


def power_of_shape(shape: Floats, curve: Replicates) -> float:
    """The p that these sizes and replicates would find, if the curve's mean were a multiple of `shape`."""
    return float(_POWERS[_misfits(curve.n, shape, curve.error**-2).argmin()])
