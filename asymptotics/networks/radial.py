"""The Gaussian radial unit, and its network: sum_j b[j] exp(-|x - centres[j]|^2 / (2 widths[j]^2)) + d.

In kernels a unit is exp(-sum_k (a x_k + c_k)^2), with the weights c_1 .. c_p, a.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.layer import HEIGHT, SHIFT, Layer, Unit
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_sums
from asymptotics.numerics.vector_math import exp

RADIAL = Unit(code=1, ridge=False, per_step=0, per_spike=1, homogeneous=False)


@borrowing_sums
def activate_radial(inputs: Floats, weights: Floats, rows: Floats) -> None:
    points = inputs.shape[1]
    for j in range(1, len(weights)):
        for i in range(points):
            rows[j, i] = 0.0
        for axis in range(len(inputs)):
            slope, shift = weights[j, -1], weights[j, SHIFT + axis]
            for i in range(points):
                rows[j, i] += (slope * inputs[axis, i] + shift) ** 2
        for i in range(points):
            rows[j, i] = exp(-min(rows[j, i], 100.0))  # products of smaller values would be subnormal


@borrowing_sums
def radial_derivatives(inputs: Floats, unit: Floats, outputs: Floats, rows: Floats) -> None:
    """Fill `rows` with the network's derivatives along the unit's shifts and its widening."""
    last, slope = len(inputs), unit[-1]
    for i in range(len(outputs)):
        rows[last, i] = 0.0
    for axis in range(last):
        shift, factor = unit[SHIFT + axis], -2.0 * unit[HEIGHT]
        for i in range(len(outputs)):
            z = slope * inputs[axis, i] + shift
            rows[axis, i] = factor * z * outputs[i]
            rows[last, i] += z * rows[axis, i]


@dataclass(frozen=True, init=False, eq=False)
class RBFNetwork(Layer):
    """`centres` is (H, inputs), or (H,) for one input; b and widths are (H,)."""

    centres: Floats
    b: Floats
    widths: Floats
    d: float
    unit = RADIAL
    _IDLE = 1.0

    def __init__(self, centres: ArrayLike, b: ArrayLike, widths: ArrayLike, d: float = 0.0) -> None:
        self._store(centres, b, widths, d)
        if np.any(self.widths <= 0):
            raise ValueError("widths must be positive")

    def _outputs_of(self, j: int, points: Floats) -> Floats:
        return np.exp(-0.5 * np.sum(((points - self.centres[j]) / self.widths[j]) ** 2, axis=1))

    def _own_weights(self) -> Floats:
        slopes = math.sqrt(0.5) / self.widths[:, None]
        return np.hstack([-self.centres * slopes, slopes])

    @classmethod
    def from_weights(cls, weights: Floats) -> Self:
        slopes = np.where(weights[1:, -1] == 0, 1e-150, weights[1:, -1])
        centres = -weights[1:, SHIFT:-1] / slopes[:, None]
        return cls(centres, weights[1:, HEIGHT], math.sqrt(0.5) / np.abs(slopes), weights[0, HEIGHT])
