"""Standard errors of a step function, given its number of change points and the noise's correlation rho."""

import math

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri, stdtrit

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.selection.steps.noise import ResampledNoise
from asymptotics.selection.steps.robust import RobustFit
from asymptotics.selection.steps.segments import Positions, means, residuals

DRAWS = 100


def level_errors(residual: Floats, bounds: Integers, rho: float) -> Floats:
    """From each segment's own variance, widened by Student's t so that 1.96 of them make a 95% interval."""
    lengths = np.diff(bounds)
    effective = np.maximum(lengths * (1 - rho) / (1 + rho), 2)  # as many independent rows
    errors = np.sqrt(means(residual**2, bounds) / (effective - 1))
    freedom = np.maximum(lengths * (1 - rho**2) / (1 + rho**2) - 1, 1)
    return np.where(lengths > 1, errors * stdtrit(freedom, 0.975) / ndtri(0.975), np.nan)


def sigma_and_error(residual: Floats, segments: int, rho: float) -> tuple[float, float]:
    """The noise's root mean square. Its error is by the delta method, with the residuals' kurtosis."""
    n = len(residual)
    squares = residual**2 * n / max(n - segments * (1 + rho) / (1 - rho), n / 2)
    if not (sigma := math.sqrt(squares.mean())):
        return 0.0, math.nan
    return sigma, math.sqrt(squares.var(ddof=1) * (1 + rho**2) / (1 - rho**2) / (n - segments)) / (2 * sigma)


def start_errors(positions: Positions, x: Floats, fit: RobustFit, rho: float, generator: Generator) -> Floats:
    """How far each cut moves between its neighbours, as a root mean square, when the noise is resampled."""
    bounds, residual = fit.bounds, residuals(fit.winsorised, fit.bounds)
    noise, moves = ResampledNoise(residual, bounds, rho), np.zeros((DRAWS, len(bounds) - 2))
    for moved in moves:
        y = fit.winsorised - residual + noise.draw(generator)
        for j in range(len(moved)):
            cuts = positions.split(y[bounds[j] : bounds[j + 2]], bounds[j], 1).cuts
            moved[j] = x[cuts[0]] - x[bounds[j + 1]] if len(cuts) else 0.0
    # The change lies somewhere in the gap before its first row, however clear it is.
    gaps = x[bounds[1:-1]] - x[bounds[1:-1] - 1]
    return np.sqrt(np.mean(moves**2, axis=0) + gaps**2 / 3)
