"""The uncertainty of a penalised fit: a sandwich covariance, and which parameters the data determine."""

import math

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.selection.networks.penalised import Mode, decay_of, jacobian, theta_of

_MOST_INFLATION = 1.25  # of a variance when the prior is taken away


def standard_errors(x: Floats, mode: Mode, combinations: Floats) -> Floats:
    """For each row of `combinations`, a linear function of the parameters in `jacobian`'s order.

    The HC3 error, which allows unequal variances and takes no precision from the prior, is widened by how far
    the prior pulls the estimate. It is NaN where the prior supplies much of the precision.
    """
    network, weighing, penalty = mode.network, mode.weighing, mode.penalty
    rows = jacobian(network, x)
    curvature = rows.T @ (weighing.information[:, None] * rows)
    decay = decay_of(network, penalty)
    free, held = _inverse(curvature), _inverse(curvature + decay)
    pull = combinations @ free @ decay @ theta_of(network)
    leverage = weighing.information * np.sum(rows @ free * rows, axis=1)
    influence = combinations @ free @ rows.T * weighing.residual / np.maximum(1 - leverage, 1e-6)
    without, within = (np.sum(combinations @ inverse * combinations, axis=1) for inverse in (free, held))
    determined = without < np.minimum(_MOST_INFLATION * within, 1e8 * np.sum(combinations**2, axis=1))
    return np.where(determined, np.linalg.norm(influence, axis=1) + np.abs(pull), np.nan)


def _inverse(curvature: Floats) -> Floats:
    """A direction without curvature gets a huge variance."""
    values, axes = np.linalg.eigh(curvature)
    return (axes / np.maximum(values, 1e-12)) @ axes.T


def sigma_with_error(mode: Mode) -> tuple[float, float]:
    """The noise's root mean square, and its error from the residuals' fourth moment."""
    squares, sigma = mode.weighing.residual**2, math.sqrt(mode.weighing.dispersion)
    return sigma, sigma * float(squares.std() / max(squares.mean(), 1e-300)) / (2 * math.sqrt(len(squares)))
