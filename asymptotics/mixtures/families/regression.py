"""Linear regressions. The sufficient statistics are the Gaussian moments of the inputs and then the target.

The last row of the covariance's whitener is the residual over σ, so the Gaussian E step serves as it is.
"""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_bool, borrowing
from asymptotics.numerics.linalg import whiten

_RIDGE = 1e-10  # an input may be constant within a component


@borrowing
def bound_residual(moments: Floats, floor: float, covariance: Floats, scratch: Floats) -> bool:
    """Keep the residual variance, which is the target's noise, above `floor`. Says if it is at the floor."""
    last = len(covariance) - 1
    for a in range(last + 1):
        covariance[a, a] += _RIDGE + floor * (a == last)
    whiten(covariance, any_bool(False), scratch)
    variance = 1.0 / scratch[last, last] ** 2 - floor
    covariance[last, last] -= min(variance, floor)
    moments[0, 1 + last] = max(variance, floor)
    return variance < floor


def coefficients(means: Floats, covariances: Floats) -> tuple[Floats, Floats, Floats]:
    """Each component's intercept (K,), slopes (K, inputs) and σ (K,)."""
    roots = np.asarray(np.linalg.cholesky(covariances), np.float64)
    slopes = np.linalg.solve(roots[:, :-1, :-1].transpose(0, 2, 1), roots[:, -1, :-1, None])[:, :, 0]
    return means[:, -1] - (slopes * means[:, :-1]).sum(axis=1), slopes.astype(float), roots[:, -1, -1]
