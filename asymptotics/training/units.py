"""Hidden units on many points at once: their outputs, their derivatives, and a step of their weights.

A unit is moved in coordinates of its own, which keep a steep one well conditioned wherever it lies. A tanh
unit shifts, and turns about its anchor, the mean of the points in its transition. A radial unit shifts along
each axis, and widens about its centre.
"""

from asymptotics._checks import Floats
from asymptotics._jit import formula, vector_kernel
from asymptotics._vector_math import exp
from asymptotics.training.weights import HEIGHT, SHIFT, SLOPE


@formula
def tanh(z: float) -> float:
    return 1.0 - 2.0 / (exp(2.0 * z) + 1.0)


@vector_kernel
def activate(inputs: Floats, weights: Floats, radial: bool, rows: Floats) -> None:
    """Fill rows[0] with ones and rows[j] with the outputs of unit j at `inputs`, (inputs, m)."""
    points = inputs.shape[1]
    for i in range(points):
        rows[0, i] = 1.0
    for j in range(1, len(weights)):
        start = 0.0 if radial else weights[j, SHIFT]
        for i in range(points):
            rows[j, i] = start
        for axis in range(len(inputs)):
            if radial:
                slope, shift = weights[j, -1], weights[j, SHIFT + axis]
                for i in range(points):
                    rows[j, i] += (slope * inputs[axis, i] + shift) ** 2
            else:
                slope = weights[j, SLOPE + axis]
                for i in range(points):
                    rows[j, i] += slope * inputs[axis, i]
        if radial:
            for i in range(points):
                rows[j, i] = exp(-min(rows[j, i], 100.0))  # products of smaller values would be subnormal
        else:
            for i in range(points):
                rows[j, i] = tanh(rows[j, i])


@vector_kernel
def combine(weights: Floats, rows: Floats, offset: Floats, output: Floats) -> None:
    for i in range(len(offset)):
        output[i] = offset[i]
    for j in range(len(weights)):
        height = weights[j, HEIGHT]
        for i in range(len(offset)):
            output[i] += height * rows[j, i]


@vector_kernel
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


@vector_kernel
def tanh_derivatives(inputs: Floats, unit: Floats, outputs: Floats, rows: Floats) -> None:
    """Fill `rows` with the network's derivatives in the unit's c and a."""
    height = unit[HEIGHT]
    for i in range(len(outputs)):
        rows[0, i] = height * (1.0 - outputs[i] ** 2)
    for axis in range(len(inputs)):
        for i in range(len(outputs)):
            rows[1 + axis, i] = rows[0, i] * inputs[axis, i]


@vector_kernel
def anchor(inputs: Floats, size: Floats, unit: Floats, rows: Floats, pivot: Floats, metric: Floats) -> None:
    """Turn a tanh unit's `rows` about its anchor, left in `pivot`.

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


@vector_kernel
def moved(weights: Floats, radial: bool, step: Floats, pivots: Floats) -> Floats:
    """The weights after `step`, which has 1 + inputs entries for each unit."""
    result, inputs = weights.copy(), weights.shape[1] - 2
    for j in range(1, len(weights)):
        first = (j - 1) * (1 + inputs)
        if radial:
            growth = exp(min(max(step[first + inputs], -3.0), 3.0))
            result[j, -1] *= growth
            for axis in range(inputs):
                result[j, SHIFT + axis] = growth * (weights[j, SHIFT + axis] + step[first + axis])
        else:
            result[j, SHIFT] += step[first]
            for axis in range(inputs):
                result[j, SLOPE + axis] += step[first + 1 + axis]
                result[j, SHIFT] -= step[first + 1 + axis] * pivots[j, axis]
    return result
