"""White noise against the stationary, invertible ARMA(1,1) with mean 0:

    y_t = (r + beta) y_{t-1} + e_t - r e_{t-1},    e_t ~ N(0, sigma^2).

At beta = 0 the two roots cancel and r is unidentified. sup L_n converges if |r| <= bound < 1, and
diverges if r may approach ±1.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.noise import STANDARD_NOISE, Gaussian
from asymptotics.numerics.checks import Floats, finite_vector, positive_number
from asymptotics.suprema.arma.likelihood import filter_series
from asymptotics.suprema.arma.ridge import LARGEST_AR, grids, maximise
from asymptotics.suprema.result import Supremum

_LARGEST_OBSERVATION = 1e100
# The search's sums lose the digits of |y|^2 / Q. Past this ratio the filter finishes the climb.
_MOST_CANCELLATION = 1e6


@dataclass(frozen=True)
class ARMA:
    """y_t = ar y_{t-1} + e_t + ma e_{t-1} with e_t ~ N(0, sigma^2), in statsmodels' signs: r is -ma."""

    ar: float
    ma: float
    sigma: float = 1.0

    def __post_init__(self) -> None:
        if not (abs(self.ar) < 1 and abs(self.ma) <= 1):
            raise ValueError(f"an ARMA needs |ar| < 1 and |ma| <= 1, not {self.ar!r} and {self.ma!r}")
        positive_number("sigma", self.sigma)

    def log_likelihood(self, y: ArrayLike) -> float:
        """The exact log density of a stationary series."""
        z = finite_vector("y", y) / self.sigma
        residual, _, log_determinant = filter_series(z, -float(self.ma), float(self.ar))
        return -(residual + log_determinant) / 2 - len(z) * math.log(self.sigma * math.sqrt(2 * math.pi))


def _unit(y: Floats, noise: Gaussian) -> float:
    """sigma if it is known, and otherwise a unit in which squares neither overflow nor vanish."""
    largest = float(max(y.max(), -y.min()))
    if noise.sigma is not None:
        if largest > _LARGEST_OBSERVATION * noise.sigma:
            raise ValueError(f"y / sigma must be at most {_LARGEST_OBSERVATION:g} in size")
        return noise.sigma
    if largest == 0:
        raise ValueError("y is all zeros, so sigma cannot be estimated")
    if len(y) > 1 and abs(y[1]) == abs(y[0]) and any((y[1:] == sign * y[:-1]).all() for sign in (1, -1)):
        raise ValueError("y is constant or only alternates in sign: with unknown sigma, sup L_n is infinite")
    return largest


def _log_ratio(z: Floats, squares: float, root: float, ar: float) -> tuple[float, float]:
    """L_n and Q."""
    residual, gain, log_determinant = filter_series(z, root, ar)
    fit = len(z) * math.log1p(gain / residual) if squares else gain
    return (fit - log_determinant) / 2, residual


def _polish(z: Floats, squares: float, bound: float, root: float, ar: float) -> tuple[float, float]:
    """Climb on the filter's own likelihood, from the search's point and from a near random walk."""
    from scipy.optimize import minimize

    def coefficients(t: Floats) -> tuple[float, float]:
        return bound * math.tanh(t[0]), LARGEST_AR * math.tanh(t[1])

    def loss(t: Floats) -> float:
        residual, _, log_determinant = filter_series(z, *coefficients(t))
        return (len(z) * math.log(residual) if squares else residual) + log_determinant

    found = np.arctanh(np.array([root / bound, ar]) * LARGEST_AR)
    climbs = [
        minimize(loss, t, method="Nelder-Mead", options={"initial_simplex": t + np.eye(3, 2), "fatol": 1e-9})
        for t in (found, np.array([0.0, math.copysign(8.0, ar)]))
    ]
    return coefficients(min(climbs, key=lambda climb: climb.fun).x)


def sup_arma(y: ArrayLike, bound: float | None = None, noise: Gaussian = STANDARD_NOISE) -> Supremum[ARMA]:
    """sup L_n over |ar| < 1 and |ma| <= `bound`, by default 1, for a series in order of time.

    `Gaussian(None)` profiles sigma under both hypotheses. The value is the witness's own exact log ratio.
    `exact` is False, because a grid over the root does not prove that no peak was missed.
    """
    y = finite_vector("y", y)
    bound = 1.0 if bound is None else positive_number("bound", bound)
    if bound > 1:
        raise ValueError(f"bound limits the moving-average root, so it must be at most 1, not {bound!r}")
    if not isinstance(noise, Gaussian):
        raise ValueError(f"noise must be Gaussian(sigma) or Gaussian(None) for an ARMA, not {noise!r}")
    unit, profiled = _unit(y, noise), noise.sigma is None
    z = y / unit
    total = float(np.einsum("i,i", z, z))  # BLAS would start threads
    squares = total if profiled else 0.0

    root, ar = maximise(z, squares, *grids(len(z), bound))
    value, residual = _log_ratio(z, squares, root, ar)
    if total > _MOST_CANCELLATION * residual:
        root, ar = _polish(z, squares, bound, root, ar)
        value, residual = _log_ratio(z, squares, root, ar)
    if value <= 0:
        value, root, ar, residual = 0.0, 0.0, 0.0, total
    return Supremum(value, False, ARMA(ar, -root, unit * math.sqrt(residual / len(z)) if profiled else unit))
