"""Networks and bells evaluated from their definitions."""

import numpy as np
from scipy.optimize import least_squares, minimize
from scipy.special import log_expit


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


def radial_output(network, x):
    x = np.asarray(x, float).reshape(len(x), -1)
    distances = np.linalg.norm(x[:, None] - network.centres, axis=2)
    return np.exp(-(distances**2) / (2 * network.widths**2)) @ network.b + network.d


def label_log_ratio(fitted, true, y):
    return np.sum(
        y * (log_expit(fitted) - log_expit(true)) + (1 - y) * (log_expit(-fitted) - log_expit(-true))
    )


def best_single_column(columns, y, bias=True):
    """The best Gaussian L_n of any one row of `columns`, with or without a constant beside it."""
    if bias:
        return len(y) * y.mean() ** 2 / 2 + best_single_column(
            columns - columns.mean(axis=1, keepdims=True), y - y.mean(), False
        )
    return np.max((columns @ y) ** 2 / np.maximum(np.sum(columns**2, axis=1), 1e-12)) / 2


def best_of_random_starts(gain, start, count, seed, bounds=None):
    """The largest `gain(parameters)` that L-BFGS-B reaches from `count` draws of `start(generator)`."""
    generator = np.random.default_rng(seed)
    fits = (
        minimize(lambda w: -gain(w), start(generator), method="L-BFGS-B", bounds=bounds) for _ in range(count)
    )
    return max(-fit.fun for fit in fits)
