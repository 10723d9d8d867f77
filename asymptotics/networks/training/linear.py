"""Ridge and logistic regression on standardised inputs, with the penalty chosen by leave-one-out error.

The penalty is alpha / 2 times the sum of the squared slopes. Logistic regression's leave-one-out outputs are
one Newton step from the fit to all rows.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from asymptotics.networks.training.scaling import centre_and_scale
from asymptotics.networks.training.softmax import probabilities
from asymptotics.numerics.checks import Floats

ALPHAS = 10.0 ** np.arange(4, -3.1, -0.5)
_INTERCEPT_ALPHA = 1e-4  # the softmax leaves the sum of the intercepts free
_NEWTON_STEPS, _NEWTON_TOLERANCE = 50, 1e-5
_PATIENCE = 3  # weaker penalties that are tried after the best


class LinearFit(NamedTuple):
    weights: Floats  # (outputs, 1 + inputs), the intercept first
    left_out: Floats  # (n, outputs): at each row, the outputs of the fit to the other rows


def row_losses(outputs: Floats, y: Floats, binary: bool) -> Floats:
    """Each row's misfit: half its squared error, or its cross-entropy."""
    if not binary:
        return np.einsum("ik,ik->i", outputs - y, outputs - y) / 2
    total = np.logaddexp(0.0, outputs[:, 0]) if y.shape[1] == 1 else np.logaddexp.reduce(outputs, axis=1)
    return total - np.einsum("ik,ik->i", outputs, y)


def ridge_path(x: Floats, y: Floats) -> Iterator[LinearFit]:
    """A fit for each of `ALPHAS`. The columns of x have mean 0."""
    values, axes = np.linalg.eigh(x.T @ x)
    turned, mean = x @ axes, y.mean(axis=0)
    products, squares = turned.T @ (y - mean), turned**2
    for alpha in ALPHAS:
        inverse = 1 / (values.clip(0) + alpha)
        slopes, leverages = inverse[:, None] * products, 1 / len(x) + squares @ inverse
        residuals = (y - mean - turned @ slopes) / (1 - leverages[:, None])
        yield LinearFit(np.column_stack([mean, (axes @ slopes).T]), y - residuals)


def _covariances(chances: Floats) -> Floats:
    """(n, outputs, outputs), of each row's 0/1 targets."""
    return chances[:, :, None] * (np.eye(chances.shape[1]) - chances[:, None])


def _logistic_fit(design: Floats, y: Floats, alphas: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """By Newton's method from `weights`. Returns the minimum, and the curvature there."""

    def objective(trial: Floats) -> float:
        return float(row_losses(design @ trial.T, y, True).sum() + np.sum(alphas * trial**2) / 2)

    value, blocks = objective(weights), np.empty(2 * weights.shape)
    curvature = blocks.reshape(weights.size, weights.size)
    for _ in range(_NEWTON_STEPS):
        chances = probabilities(design @ weights.T)
        for k, m in combinations_with_replacement(range(len(weights)), 2):
            covariance = chances[:, k] * ((k == m) - chances[:, m])
            blocks[k, :, m] = blocks[m, :, k] = (design.T * covariance) @ design + (k == m) * np.diag(alphas)
        gradient = (chances - y).T @ design + alphas * weights
        step = np.linalg.solve(curvature, gradient.ravel()).reshape(weights.shape)
        if np.vdot(step, gradient) < _NEWTON_TOLERANCE:
            break
        while (lower := objective(weights - step)) > value:
            step /= 2
        weights, value = weights - step, lower
    return weights, curvature


def logistic_path(x: Floats, y: Floats) -> Iterator[LinearFit]:
    """A fit for each of `ALPHAS`. y has one 0/1 column, or one for each of several classes."""
    design, count = np.column_stack([np.ones(len(x)), x]), y.shape[1]
    weights, variances = np.zeros((count, design.shape[1])), np.empty((len(x), count, count))
    for alpha in ALPHAS:
        alphas = np.r_[_INTERCEPT_ALPHA, np.full(x.shape[1], alpha)]
        weights, curvature = _logistic_fit(design, y, alphas, weights)
        inverse = np.linalg.inv(curvature).reshape(2 * weights.shape)
        for k, m in combinations_with_replacement(range(count), 2):
            variances[:, k, m] = variances[:, m, k] = np.einsum("ij,ij->i", design @ inverse[k, :, m], design)
        outputs = design @ weights.T
        chances = probabilities(outputs)
        kept, errors = np.eye(count) - _covariances(chances) @ variances, (chances - y)[:, :, None]
        pulls = errors / kept if count == 1 else np.linalg.solve(kept, errors)
        yield LinearFit(weights, outputs + (variances @ pulls)[:, :, 0])


def best_linear_fit(x: Floats, y: Floats, binary: bool) -> LinearFit:
    """The fit with the least leave-one-out misfit, in the units of x."""
    centre, scale = centre_and_scale(x)
    least, since = np.inf, 0
    for fit in (logistic_path if binary else ridge_path)((x - centre) / scale, y):
        since += 1
        if (misfit := row_losses(fit.left_out, y, binary).sum()) < least:
            best, least, since = fit, misfit, 0
        elif binary and since == _PATIENCE:  # separated classes make the weakest penalties slow
            break
    slopes = best.weights[:, 1:] / scale
    return LinearFit(np.column_stack([best.weights[:, 0] - slopes @ centre, slopes]), best.left_out)
