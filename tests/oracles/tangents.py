"""Tangents written out as in the paper, with moments by adaptive quadrature and suprema by least squares."""

import numpy as np
from scipy import integrate, stats


def bell(x, slope, c, other):
    return np.tanh(slope * x + c) - np.tanh(slope * x + other)


def radial(x, centre, width):
    return np.exp(-((x - centre) ** 2) / (2 * width**2))


def uniform_mean(function):
    return integrate.quad(function, -1, 1, limit=200, epsabs=1e-13)[0] / 2


def centred_unit(x, a, c):
    return np.tanh(a * x + c) - uniform_mean(lambda t: np.tanh(a * t + c))


def correlation(shape, first, second):
    def product(p, q):
        return uniform_mean(lambda x: shape(x, *p) * shape(x, *q))

    return product(first, second) / np.sqrt(product(first, first) * product(second, second))


def score(shape, alpha, x, e):
    return e @ shape(x, *alpha) / np.sqrt(len(x) * uniform_mean(lambda t: shape(t, *alpha) ** 2))


def hartigan_unit(z, mean):
    return (stats.norm.pdf(z, mean) / stats.norm.pdf(z) - 1) / np.sqrt(np.exp(mean**2) - 1)


def arma_score(y, root):
    lagged = sum(root ** (k - 1) * (y[k:] @ y[:-k]) for k in range(1, len(y)))
    return lagged * np.sqrt((1 - root**2) / len(y))


def hartigan_length(bound):
    def speed(mean):
        s = mean**2
        return np.sqrt(-np.expm1(-s) - s * np.exp(-s)) / -np.expm1(-s)

    return 2 * integrate.quad(speed, 0, bound)[0]
