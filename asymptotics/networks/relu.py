"""The rectified linear unit, and its network: sum_j b[j] max(a[j] @ x + c[j], 0) + d.

With one input a unit has a knot at -c / a, and rises to the right of it if a > 0, or else to the left.
"""

import numpy as np

from asymptotics.networks.layer import RidgeLayer, Unit, activations
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_vector

RELU = Unit(code=2, ridge=True, per_step=2, per_spike=3, homogeneous=True)


@borrowing_vector
def activate_relu(rows: Floats) -> None:
    """Turn activations into outputs."""
    values = rows.flat
    for i in range(rows.size):
        values[i] = values[i] if values[i] > 0.0 else 0.0


@borrowing_vector
def relu_derivative(height: float, outputs: Floats, row: Floats) -> None:
    """Fill `row` with the network's derivative in the unit's c."""
    for i in range(len(outputs)):
        row[i] = height if outputs[i] > 0.0 else 0.0


def hinges(knots: Floats, sides: Floats | float) -> Floats:
    """Units of one input and no height, (..., 3), that rise to the right of `knots` where `sides` is 1."""
    knots, sides = np.broadcast_arrays(knots, sides)
    return np.stack([np.zeros(knots.shape), -sides * knots, sides], axis=-1)


class ReLUNetwork(RidgeLayer):
    """A network of H ReLU units. `a` is (H, inputs), or (H,) for one input; b and c are (H,)."""

    unit = RELU

    def _outputs_of(self, j: int, points: Floats) -> Floats:
        activation = activations(self.a[j], self.c[j], points)
        return np.maximum(activation, 0.0, out=activation)
