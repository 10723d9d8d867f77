"""The tanh unit, and the perceptron of the paper's eq. 12: sum_j b[j] tanh(a[j] @ x + c[j]) + d.

Each formula has a form for NumPy, which gives every value that is reported, and a compiled one for searches.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer, Unit
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import vector_kernel
from asymptotics.numerics.vector_math import exp

TANH = Unit(code=0, ridge=True, steps=True, local=False)


def tanh_units(a: Floats, c: Floats | float, points: Floats) -> Floats:
    """The outputs (..., n) at points (n, inputs), for slopes a (..., inputs) and shifts c (...)."""
    activation = a * points[:, 0] if points.shape[1] == 1 else a @ points.T
    activation += np.asarray(c)[..., None]
    return np.tanh(activation, out=activation)


def tanh_slope(outputs: Floats) -> Floats:
    """The derivative in the activation, from a unit's outputs."""
    return 1 - outputs**2


def tanh_curvature(points: Floats, beta: Floats, weights: Floats) -> Floats:
    """sum_i weights[i] d² tanh(points[i] @ beta) / d beta². One column of `points` holds ones."""
    outputs = tanh_units(beta, 0.0, points)
    return points.T @ ((-2 * weights * outputs * tanh_slope(outputs))[:, None] * points)


@vector_kernel
def activate_tanh(inputs: Floats, weights: Floats, rows: Floats) -> None:
    points = inputs.shape[1]
    for j in range(1, len(weights)):
        shift = weights[j, SHIFT]
        for i in range(points):
            rows[j, i] = shift
        for axis in range(len(inputs)):
            slope = weights[j, SLOPE + axis]
            for i in range(points):
                rows[j, i] += slope * inputs[axis, i]
        for i in range(points):
            rows[j, i] = 1.0 - 2.0 / (exp(2.0 * rows[j, i]) + 1.0)


@vector_kernel
def tanh_derivatives(inputs: Floats, unit: Floats, outputs: Floats, rows: Floats) -> None:
    """Fill `rows` with the network's derivatives in the unit's c and a."""
    height = unit[HEIGHT]
    for i in range(len(outputs)):
        rows[0, i] = height * (1.0 - outputs[i] ** 2)
    for axis in range(len(inputs)):
        for i in range(len(outputs)):
            rows[1 + axis, i] = rows[0, i] * inputs[axis, i]


@dataclass(frozen=True, init=False, eq=False)
class Network(Layer):
    """A tanh network with H hidden units. `a` is (H, inputs), or (H,) for one input; b and c are (H,)."""

    a: Floats
    b: Floats
    c: Floats
    d: float
    unit = TANH
    _IDLE = 0.0

    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike, d: float = 0.0) -> None:
        self._store(a, b, c, d)

    def _outputs_of(self, j: int, points: Floats) -> Floats:
        return tanh_units(self.a[j], self.c[j], points)

    def tangents(self, x: Floats) -> Floats:
        """(1 + 3 H, n): the derivatives in d, each b, each c and each a, up to factors, for one input."""
        units = tanh_units(self.a, self.c, x[:, None])
        slopes = tanh_slope(units)
        return np.vstack([np.ones(len(x)), units, slopes, slopes * x])

    def _own_weights(self) -> Floats:
        return np.column_stack([self.c, self.a])

    @classmethod
    def from_weights(cls, weights: Floats) -> Self:
        return cls(weights[1:, SLOPE:], weights[1:, HEIGHT], weights[1:, SHIFT], weights[0, HEIGHT])
