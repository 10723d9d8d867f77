"""The tanh unit, and the perceptron of the paper's eq. 12: sum_j b[j] tanh(a[j] @ x + c[j]) + d.

Each formula has a form for NumPy, which gives every value that is reported, and a compiled one for searches.
"""

import numpy as np

from asymptotics.networks.layer import RidgeLayer, Unit, activations
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_vector
from asymptotics.numerics.vector_math import exp

TANH = Unit(code=0, ridge=True, per_step=1, per_spike=2, homogeneous=False)


def tanh_units(a: Floats, c: Floats | float, points: Floats) -> Floats:
    """The outputs (..., n) at points (n, inputs), for slopes a (..., inputs) and shifts c (...)."""
    activation = activations(a, c, points)
    return np.tanh(activation, out=activation)


def tanh_slope(outputs: Floats) -> Floats:
    """The derivative in the activation, from a unit's outputs."""
    return 1 - outputs**2


def tanh_curvature(points: Floats, beta: Floats, weights: Floats) -> Floats:
    """sum_i weights[i] d² tanh(points[i] @ beta) / d beta². One column of `points` holds ones."""
    outputs = tanh_units(beta, 0.0, points)
    return points.T @ ((-2 * weights * outputs * tanh_slope(outputs))[:, None] * points)


@borrowing_vector
def activate_tanh(rows: Floats) -> None:
    """Turn activations into outputs, in one loop, since rows may be too short to fill the vector unit."""
    values = rows.flat
    for i in range(rows.size):
        values[i] = 1.0 - 2.0 / (exp(2.0 * values[i]) + 1.0)


@borrowing_vector
def tanh_derivative(height: float, outputs: Floats, row: Floats) -> None:
    """Fill `row` with the network's derivative in the unit's c."""
    for i in range(len(outputs)):
        row[i] = height * (1.0 - outputs[i] ** 2)


class Network(RidgeLayer):
    """A tanh network with H hidden units. `a` is (H, inputs), or (H,) for one input; b and c are (H,)."""

    unit = TANH

    def _outputs_of(self, j: int, points: Floats) -> Floats:
        return tanh_units(self.a[j], self.c[j], points)

    def tangents(self, x: Floats) -> Floats:
        """(1 + 3 H, n): the derivatives in d, each b, each c and each a, up to factors, for one input."""
        units = tanh_units(self.a, self.c, x[:, None])
        slopes = tanh_slope(units)
        return np.vstack([np.ones(len(x)), units, slopes, slopes * x])
