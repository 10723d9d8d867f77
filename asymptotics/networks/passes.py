"""The kinds of unit, and a network's compiled passes: its outputs, its derivatives and a step of its weights.

A unit is moved in coordinates of its own, which keep a steep one well conditioned wherever it lies. A ridge
unit shifts, and turns about its anchor, the mean of the points in its transition. A radial unit shifts along
each axis, and widens about its centre.
"""

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer, Unit
from asymptotics.networks.radial import RADIAL, RBFNetwork, activate_radial, radial_derivatives
from asymptotics.networks.relu import RELU, ReLUNetwork, activate_relu, relu_derivative
from asymptotics.networks.tanh import TANH, Network, activate_tanh, tanh_derivative
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import borrowing_vector
from asymptotics.numerics.vector_math import exp

KINDS: dict[str, type[Layer]] = {"tanh": Network, "relu": ReLUNetwork, "rbf": RBFNetwork}


def network_kind(unit: str) -> type[Layer]:
    if unit not in KINDS:
        raise ValueError(f"unit must be one of {', '.join(map(repr, KINDS))}, not {unit!r}")
    return KINDS[unit]


@borrowing_vector
def activate(inputs: Floats, weights: Floats, unit: Unit, rows: Floats) -> None:
    """Fill rows[0] with ones and rows[j] with the outputs of unit j at `inputs`, (inputs, m)."""
    points = inputs.shape[1]
    for i in range(points):
        rows[0, i] = 1.0
    if unit.code == RADIAL.code:
        activate_radial(inputs, weights, rows)
        return
    for j in range(1, len(weights)):
        shift, slope = weights[j, SHIFT], weights[j, SLOPE]
        for i in range(points):
            rows[j, i] = shift + slope * inputs[0, i]
        for axis in range(1, len(inputs)):
            slope = weights[j, SLOPE + axis]
            for i in range(points):
                rows[j, i] += slope * inputs[axis, i]
    if unit.code == TANH.code:
        activate_tanh(rows[1 : len(weights)])
    elif unit.code == RELU.code:
        activate_relu(rows[1 : len(weights)])
    else:
        raise ValueError("this kind of unit has no compiled outputs")


@borrowing_vector
def differentiate(inputs: Floats, own: Floats, unit: Unit, outputs: Floats, rows: Floats) -> None:
    """Fill `rows` with the network's derivatives along the unit whose row of weights is `own`."""
    if unit.code == RADIAL.code:
        radial_derivatives(inputs, own, outputs, rows)
        return
    if unit.code == TANH.code:
        tanh_derivative(own[HEIGHT], outputs, rows[0])
    elif unit.code == RELU.code:
        relu_derivative(own[HEIGHT], outputs, rows[0])
    else:
        raise ValueError("this kind of unit has no compiled derivatives")
    for axis in range(len(inputs)):
        for i in range(len(outputs)):
            rows[1 + axis, i] = rows[0, i] * inputs[axis, i]


@borrowing_vector
def combine(weights: Floats, rows: Floats, offset: Floats, output: Floats) -> None:
    for i in range(len(offset)):
        output[i] = offset[i]
    for j in range(len(weights)):
        height = weights[j, HEIGHT]
        for i in range(len(offset)):
            output[i] += height * rows[j, i]


@borrowing_vector
def anchor(inputs: Floats, size: Floats, unit: Floats, rows: Floats, pivot: Floats, metric: Floats) -> None:
    """Turn a ridge unit's `rows` about its anchor, left in `pivot`.

    `metric` receives the squared change in activation that each slope causes where the unit is felt.
    """
    mass, steepness = 1e-300, 0.0
    for i in range(len(size)):
        mass += size[i] * rows[0, i] ** 2
    for axis in range(len(inputs)):
        steepness += unit[SLOPE + axis] ** 2
    for axis in range(len(inputs)):
        centre = spread = 0.0
        for i in range(len(size)):
            centre += size[i] * rows[0, i] ** 2 * inputs[axis, i]
        pivot[axis] = centre = centre / mass
        for i in range(len(size)):
            rows[1 + axis, i] = rows[0, i] * (inputs[axis, i] - centre)
            spread += size[i] * rows[1 + axis, i] ** 2
        metric[1 + axis] = spread / mass + 1.0 / max(steepness, 1.0)


@borrowing_vector
def move(weights: Floats, unit: Unit, step: Floats, pivots: Floats, result: Floats) -> None:
    """Fill in the hidden weights after `step`, which has 1 + inputs entries for each unit."""
    inputs = weights.shape[1] - 2
    for j in range(1, len(weights)):
        first = (j - 1) * (1 + inputs)
        if not unit.ridge:
            growth = exp(min(max(step[first + inputs], -3.0), 3.0))
            result[j, -1] = growth * weights[j, -1]
            for axis in range(inputs):
                result[j, SHIFT + axis] = growth * (weights[j, SHIFT + axis] + step[first + axis])
        else:
            result[j, SHIFT] = weights[j, SHIFT] + step[first]
            for axis in range(inputs):
                result[j, SLOPE + axis] = weights[j, SLOPE + axis] + step[first + 1 + axis]
                result[j, SHIFT] -= step[first + 1 + axis] * pivots[j, axis]
