"""The score statistic of a candidate function at a tanh network, straight from its definition."""

import numpy as np


def tangents(a, b, c, x):
    """The network's derivative in each of its weights, by the complex step: (n, parameters)."""
    theta = np.r_[a.ravel(), b, c, 0.0]

    def output(theta):
        slopes, heights, shifts, bias = np.split(theta, np.cumsum([a.size, len(b), len(c)]))
        return np.tanh(x @ slopes.reshape(a.shape).T + shifts) @ heights + bias

    return np.column_stack([output(theta + 1e-30j * step).imag / 1e-30 for step in np.eye(len(theta))])


def score_statistic(candidate, residual, variance, derivatives, information):
    def cleared(function):
        root = np.sqrt(information)
        return function - derivatives @ np.linalg.lstsq(root[:, None] * derivatives, root * function)[0]

    g, e = cleared(candidate), information * cleared(residual / information)
    return np.sum(g * residual) ** 2 / np.sum(g**2 * (e**2 + 2 * variance) / 3)
