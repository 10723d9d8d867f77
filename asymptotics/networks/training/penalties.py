"""Penalties on a tanh network: weight decay (the paper's eq. 23) and the conic penalty (eq. 26, first line).

With B = sum b_j^2 and s = sum b_j,

    Phi = (1/2) [ -kappa s^2 / B + sum (a_j - 1)^2 + sum c_j^2 + d^2 / B ],      kappa = 1 / H.

For p inputs, a_j is drawn towards the unit vector (1, ..., 1) / sqrt(p); for several outputs, the terms in b
and d are summed over them. Both extensions are ours.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.networks.training.unknowns import Shape, parts
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel

_TINY = 1e-300  # Phi is undefined where every b is 0


class Penalty(NamedTuple):
    """The coefficient of each term. A decay's term is half the sum of its weights' squares."""

    conic: float = 0.0
    kappa: float = 0.0
    slope_decay: float = 0.0  # a
    height_decay: float = 0.0  # b
    bias_decay: float = 0.0  # c and d


@kernel
def _add_direction(
    theta: Floats, first: int, hidden: int, penalty: Penalty, gradient: Floats, curvature: Floats
) -> float:
    """The conic terms of the output whose d is theta[first]: in eta = b / |b| and delta = d / |b|."""
    total, mass, bias = 0.0, _TINY, theta[first]
    for j in range(first + 1, first + 1 + hidden):
        total, mass = total + theta[j], mass + theta[j] ** 2
    value, weight = (bias**2 - penalty.kappa * total**2) / mass, penalty.conic / mass
    if len(gradient):
        # Up to a constant these terms are half the squares of delta and of eta's part across (1, ..., 1).
        across, mean = penalty.kappa * hidden, total / hidden
        along = (across * (mass - total * mean) + bias**2) / mass
        gradient[first] += weight * bias
        curvature[first, first] += weight
        for j in range(first + 1, first + 1 + hidden):
            gradient[j] -= weight * (penalty.kappa * total + value * theta[j])
            curvature[j, first] -= weight * bias * theta[j] / mass
            for k in range(first + 1, j + 1):
                mixed = across * ((theta[j] - mean) * theta[k] + theta[j] * (theta[k] - mean))
                turning = (along * theta[j] * theta[k] - mixed) / mass
                curvature[j, k] += weight * (across * ((j == k) - 1 / hidden) + turning)
    return penalty.conic * value / 2


@kernel
def penalise(theta: Floats, shape: Shape, penalty: Penalty, gradient: Floats, curvature: Floats) -> float:
    """The penalty. Unless `gradient` is empty, adds to it and to `curvature` (Gauss-Newton's, lower)."""
    edge, value = shape.hidden * (1 + shape.inputs), 0.0
    for k in range(len(theta)):
        is_bias = (k % (1 + shape.inputs) if k < edge else (k - edge) % (1 + shape.hidden)) == 0
        decay = penalty.bias_decay if is_bias else penalty.slope_decay if k < edge else penalty.height_decay
        pull = penalty.conic if k < edge else 0.0
        away = theta[k] - (0.0 if is_bias else 1 / np.sqrt(shape.inputs))
        value += (decay * theta[k] ** 2 + pull * away**2) / 2
        if len(gradient):
            gradient[k] += decay * theta[k] + pull * away
            curvature[k, k] += decay + pull
    for output in range(shape.outputs if penalty.conic else 0):
        value += _add_direction(
            theta, edge + output * (1 + shape.hidden), shape.hidden, penalty, gradient, curvature
        )
    return value


@kernel
def _flip(theta: Floats, shape: Shape, j: int) -> None:
    units, heights = parts(theta, shape)
    for k in range(units.shape[1]):
        units[j, k] = -units[j, k]
    for output in range(len(heights)):
        heights[output, 1 + j] = -heights[output, 1 + j]


@kernel
def flip_signs(theta: Floats, shape: Shape, penalty: Penalty) -> float:
    """Negate each unit for which that lowers the penalty; the function stays. Returns the fall."""
    no_gradient, no_curvature = np.empty(0), np.empty((0, 0))
    first = best = penalise(theta, shape, penalty, no_gradient, no_curvature)
    for j in range(shape.hidden):
        _flip(theta, shape, j)
        value = penalise(theta, shape, penalty, no_gradient, no_curvature)
        if value < best:
            best = value
        else:
            _flip(theta, shape, j)
    return first - best
