"""Networks and bells evaluated from their definitions."""

import numpy as np
from scipy.optimize import least_squares


def output(network, x):
    if network is None:
        return np.zeros(len(x))
    x = np.asarray(x, float).reshape(len(x), -1)
    return np.tanh(x @ network.a.T + network.c) @ network.b + network.d


def log_ratio(network, x, y, truth=None, sigma=1.0):
    return (np.sum((y - output(truth, x)) ** 2) - np.sum((y - output(network, x)) ** 2)) / (2 * sigma**2)


def bell_score(x, residual, steepness, half_width, centre):
    bell = np.tanh(steepness * (x - centre + half_width)) - np.tanh(steepness * (x - centre - half_width))
    return residual @ bell / np.sqrt(bell @ bell)


def best_bell_on_grid(x, residual, centres=4, widths=32):
    """Every bell of the default grid, for inputs spread evenly."""
    x, best, steepness = (x - x.min()) / np.ptp(x), 0.0, 1.0
    while steepness <= len(x):
        sites = np.arange(-widths, centres * steepness + widths) / centres
        units = np.tanh(steepness * x - sites[:, None])
        for width in range(1, widths + 1):
            bells = units[:-width] - units[width:]
            mass = np.sum(bells**2, axis=1)
            best = max(best, np.max((bells @ residual) ** 2 / np.maximum(mass, 1e-2)) / 2)
        steepness *= 2
    return best


def trained_from(network, x, y):
    """The residual sum of squares that SciPy's least squares reaches from a network's weights."""
    hidden = len(network.b)

    def residual(weights):
        a, b, c = weights[:-1].reshape(3, hidden)
        return y - np.tanh(np.outer(x, a) + c) @ b - weights[-1]

    return 2 * least_squares(residual, np.r_[network.a[:, 0], network.b, network.c, network.d]).cost
