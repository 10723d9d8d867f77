"""δ in  mean = a + δ log n + c log log n + slower terms.

The plain slope on log n is not δ: the second term adds about c / log n to it.

The slower terms are random effects, whose standard deviations are in `ALLOWANCE`. Leaving them out would bias
δ, and freeing them would make its interval about five times as wide.
"""

import numpy as np
from scipy import special

from analysis.growth.regression import VANISHING, FittedMean, regress, regress_widening
from analysis.growth.replicates import Replicates, log_log

TERMS = (np.log, log_log)
# The slope on log log n drifts: down for one step, and up for Hartigan's mixture. Over a hundred decades that
# would bias a narrow interval. The square is centred in the far range, so that c is the slope there.
ALLOWANCE = (*VANISHING, (lambda n: (log_log(n) - 4) ** 2, 0.04))
FEWEST_SIZES = len(TERMS) + 1
_DOUBLINGS = 3  # with more, a chance misfit among few replicates would throw δ far off


def allowance_scale(curve: Replicates) -> float:
    """The vanishing terms are taken to be as large as the noise or the other terms, whichever is larger.

    They come from those terms: c log(log n + s) is c log log n + c s / log n, to first order.
    """
    if len(curve.n) < FEWEST_SIZES:
        return curve.spread
    plain = regress(curve, TERMS)
    return max(curve.spread, *(np.abs(plain.coefficients) - 2 * plain.errors)[1 : 1 + len(TERMS)])


def fit_delta(curve: Replicates) -> FittedMean:
    """Its `estimate(0)` is δ, and its `estimate(1)` is c. It takes at least three sizes."""
    return regress_widening(curve, TERMS, allowance_scale(curve), _DOUBLINGS, ALLOWANCE)


def interval(fit: FittedMean, curve: Replicates) -> tuple[float, float]:
    """The 95% t interval for δ, on Satterthwaite's degrees of freedom."""
    delta, shares = fit.estimate(), fit.variance_parts[1] / fit.estimate().se ** 2
    freedom = min(1 / (shares**2 @ (1 / curve.variance_freedom)), curve.freedom)
    errors = float(special.stdtrit(freedom, 0.975))
    return delta.low(errors), delta.high(errors)
