"""The unknowns of training as one vector `theta`, and the networks that it stands for.

Several outputs share their hidden units. So theta has (c_j, a_j) for each unit, and then (d, b_1 .. b_H) for
each output.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.networks.tanh import Network, tanh_units
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel


class Shape(NamedTuple):
    inputs: int
    hidden: int
    outputs: int

    @property
    def unknowns(self) -> int:
        return self.hidden * (1 + self.inputs) + self.outputs * (1 + self.hidden)


@kernel
def parts(theta: Floats, shape: Shape) -> tuple[Floats, Floats]:
    """Views of theta: the units, (H, 1 + inputs), and the heights, (outputs, 1 + H)."""
    edge = shape.hidden * (1 + shape.inputs)
    units = theta[:edge].reshape(shape.hidden, 1 + shape.inputs)
    return units, theta[edge:].reshape(shape.outputs, 1 + shape.hidden)


def joined_parts(units: Floats, heights: Floats) -> Floats:
    return np.concatenate([units.ravel(), heights.ravel()])


def networks_of(theta: Floats, shape: Shape) -> list[Network]:
    """One for each output."""
    units, heights = parts(theta, shape)
    return [Network(units[:, 1:], row[1:], units[:, 0], row[0]) for row in heights]


def outputs_at(x: Floats, theta: Floats, shape: Shape) -> Floats:
    """(n, outputs), from one pass through the shared units."""
    units, heights = parts(theta, shape)
    return tanh_units(units[:, 1:], units[:, 0], x).T @ heights[:, 1:].T + heights[:, 0]
