"""Dense searches of one family each, with nothing adaptive in them."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.signal import lombscargle


def _highest(function, grid, values, peaks=5):
    padded = np.r_[-np.inf, values, -np.inf]
    tops = np.flatnonzero((values >= padded[:-2]) & (values >= padded[2:]))
    best = values.max()
    for at in tops[np.argsort(-values[tops])[:peaks]]:
        ends = grid[max(at - 1, 0)], grid[min(at + 1, len(grid) - 1)]
        options = {"xatol": 1e-7 * (ends[1] - ends[0])}
        best = max(best, -minimize_scalar(lambda a: -function(a), bounds=ends, options=options).fun)
    return best


def periodogram_peak(x, y, highest):
    """The Lomb-Scargle periodogram is Lₙ of a sinusoid under N(0, 1) noise."""
    grid = np.linspace(1e-4, highest, int(4 * highest * np.ptp(x)) + 200)
    return _highest(lambda w: lombscargle(x, y, np.array([w])).item(), grid, lombscargle(x, y, grid))


def one_column_peak(function, x, y, grid):
    def gains(parameters):
        columns = function(x, np.reshape(parameters, (-1, 1)))
        return (columns @ y) ** 2 / np.maximum(2 * (columns**2).sum(axis=1), 1e-200)

    return _highest(lambda a: gains(a)[0], grid, gains(grid))


def bump_peak(x, y, narrowest, widest):
    """A Gaussian bump with its centre in (-1, 1)."""

    def gains(centres, width):
        columns = np.exp(-(((x - np.reshape(centres, (-1, 1))) / width) ** 2) / 2)
        return (columns @ y) ** 2 / np.maximum(2 * (columns**2).sum(axis=1), 1e-200)

    starts = []
    for width in np.geomspace(narrowest, widest, int(6 * np.log(widest / narrowest))):
        centres = np.linspace(-1, 1, int(10 / width) + 40)
        values = gains(centres, width)
        starts.append((values.max(), centres[values.argmax()], np.log(width)))
    bounds = [(-1, 1), np.log([narrowest, widest])]
    fits = [
        minimize(lambda p: -gains(p[0], np.exp(p[1]))[0], start[1:], method="Nelder-Mead", bounds=bounds)
        for start in sorted(starts)[-3:]
    ]
    return max(max(starts)[0], *(-fit.fun for fit in fits))


def logistic_peak(columns, x, labels, grid):
    def gain(parameter):
        signed = np.array(columns(x, parameter)) * (2 * labels - 1)
        fit = minimize(lambda b: np.logaddexp(0, -b @ signed).sum(), np.zeros(len(signed)))
        return len(x) * np.log(2) - fit.fun

    return _highest(gain, grid, np.array([gain(parameter) for parameter in grid]), peaks=2)


def tangent_peak(function, z, grid, heights):
    def gain(parameter):
        scores = function(z, parameter)
        fit = minimize_scalar(lambda b: -np.log1p(b * scores).sum(), bounds=heights, options={"xatol": 1e-9})
        return max(-fit.fun, 0.0)

    return _highest(gain, grid, np.array([gain(parameter) for parameter in grid]), peaks=2)
