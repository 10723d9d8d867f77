"""Local maximisation of a network's likelihood by variable projection (Golub and Pereyra; Kaufman).

The output weights are refitted exactly at every trial point, and Levenberg-Marquardt moves the hidden units.
That follows the long valleys in which the maximisers lie: units that steepen, or merge with opposite weights.

Inside kernels a network is one array of `weights`, (1 + H, 2 + inputs). Row 0 holds the bias d in column
HEIGHT; row j holds unit j's b, c and a, in columns HEIGHT, SHIFT and SLOPE onward.
"""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import any_int, formula, vector_kernel
from asymptotics._linalg import normal_equations, solve_shifted
from asymptotics._vector_math import exp

HEIGHT, SHIFT, SLOPE = 0, 1, 2

# Holds the opposite weights of merging units near 1e5 sigma. Beyond that they cancel in floats.
RIDGE = 1e-12
RIDGE_PER_POINT = 2e-15


class Points(NamedTuple):
    """A weighted sample in units of sigma. Gains are log likelihood ratios against `reference`."""

    inputs: Floats  # (inputs, m)
    size: Floats  # (m,) how many observations each point stands for
    target: Floats  # (m,) the mean response
    reference: Floats  # (m,) the output of the network to beat


class Effort(NamedTuple):
    iterations: int
    tolerance: float  # stop when a step gains less, relative to `variance`
    variance: float  # of the reference's residuals: the scale of gains


@formula
def tanh(z: float) -> float:
    return 1.0 - 2.0 / (exp(2.0 * z) + 1.0)


@vector_kernel
def activate(inputs: Floats, weights: Floats, rows: Floats) -> None:
    """Fill rows[0] with ones and rows[j] with the outputs of unit j."""
    points = inputs.shape[1]
    for i in range(points):
        rows[0, i] = 1.0
    for j in range(1, len(weights)):
        row, shift = rows[j], weights[j, SHIFT]
        for i in range(points):
            row[i] = shift
        for axis in range(len(inputs)):
            slope = weights[j, SLOPE + axis]
            for i in range(points):
                row[i] += slope * inputs[axis, i]
        for i in range(points):
            row[i] = tanh(row[i])


@vector_kernel
def combine(weights: Floats, rows: Floats, output: Floats) -> None:
    for i in range(len(output)):
        output[i] = 0.0
    for j in range(len(weights)):
        height = weights[j, HEIGHT]
        for i in range(len(output)):
            output[i] += height * rows[j, i]


@vector_kernel
def _gain(points: Points, output: Floats, score: Floats) -> float:
    """The log likelihood ratio of `output`, with its derivative at each point left in `score`."""
    count, target, reference = points.size, points.target, points.reference
    gain = 0.0
    for i in range(len(output)):
        score[i] = count[i] * (target[i] - output[i])
        gain += (output[i] - reference[i]) * (score[i] + count[i] * (target[i] - reference[i]))
    return gain / 2


@vector_kernel
def _tie(rows: Floats, kept: int, folded: int, sign: float) -> None:
    """Let one parameter's row speak for another that moves with it."""
    for i in range(rows.shape[1]):
        rows[kept, i] += sign * rows[folded, i]
        rows[folded, i] = 0.0


@vector_kernel
def _fit_heights(
    points: Points, weights: Floats, bell: bool, ridge: Floats, units: Floats, score: Floats
) -> float:
    """Refit the output weights in place. Leaves the units' outputs and the score; returns the gain."""
    size = len(weights)
    activate(points.inputs, weights, units)
    rows = _as_bell(units.copy()) if bell else units
    for i in range(len(score)):
        score[i] = points.size[i] * points.target[i]
    matrix, vector = normal_equations(rows, size, points.size, score)
    heights = solve_shifted(matrix, ridge, vector)
    if bell:
        heights[2] = -heights[1]
    penalty = 0.0
    for j in range(size):
        weights[j, HEIGHT] = heights[j]
        penalty += 0.0 if bell and j == 2 else ridge[j] * heights[j] ** 2 / 2
    output = np.empty(len(score))
    combine(weights, units, output)
    return _gain(points, output, score) - penalty


@vector_kernel
def _as_bell(rows: Floats) -> Floats:
    """A bell has no bias, and its two units have opposite heights."""
    for i in range(rows.shape[1]):
        rows[0, i] = 0.0
    _tie(rows, any_int(1), any_int(2), -1.0)
    return rows


@vector_kernel
def _linearise(points: Points, weights: Floats, units: Floats, rows: Floats, anchors: Floats) -> Floats:
    """Fill the Jacobian: the heights' rows, then for each unit its shift's and its slopes'.

    A unit turns about its anchor, the mean of the points in its transition, which keeps steep units well
    conditioned. Returns the metric of the damping: the squared change in activation that a parameter causes.
    """
    size, inputs, count = len(weights), points.inputs, points.size
    metric = np.zeros(len(rows))
    for j in range(size):
        for i in range(len(count)):
            rows[j, i] = units[j, i]
    for j in range(1, size):
        first = size + (j - 1) * (1 + len(inputs))
        height, mass, steepness = weights[j, HEIGHT], 1e-300, 1e-300
        for i in range(len(count)):
            rows[first, i] = height * (1.0 - units[j, i] ** 2)
            mass += count[i] * rows[first, i] ** 2
        for axis in range(len(inputs)):
            steepness += weights[j, SLOPE + axis] ** 2
        metric[first] = 1.0
        for axis in range(len(inputs)):
            anchor = spread = 0.0
            for i in range(len(count)):
                anchor += count[i] * rows[first, i] ** 2 * inputs[axis, i]
            anchors[j, axis] = anchor = anchor / mass
            for i in range(len(count)):
                entry = rows[first, i] * (inputs[axis, i] - anchor)
                rows[first + 1 + axis, i] = entry
                spread += count[i] * entry * entry
            metric[first + 1 + axis] = spread / mass + 1.0 / max(steepness, 1.0)
    return metric


@vector_kernel
def _moved(weights: Floats, step: Floats, anchors: Floats) -> Floats:
    moved = weights.copy()
    position = len(weights)
    for j in range(1, len(weights)):
        moved[j, SHIFT] += step[position]
        for axis in range(anchors.shape[1]):
            moved[j, SLOPE + axis] += step[position + 1 + axis]
            moved[j, SHIFT] -= step[position + 1 + axis] * anchors[j, axis]
        position += 1 + anchors.shape[1]
    return moved


@vector_kernel
def polish(points: Points, start: Floats, bell: bool, effort: Effort) -> tuple[Floats, float]:
    """Climb from `start`; return the weights and their gain. A `bell` keeps the form of the class W."""
    size, (inputs, length) = len(start), points.inputs.shape
    unknowns = size + (size - 1) * (1 + inputs)
    units, score = np.empty((size, length)), np.empty(length)
    rows, anchors, shift = np.empty((unknowns, length)), np.empty((size, inputs)), np.zeros(unknowns)
    ridge = RIDGE
    for i in range(length):
        ridge += RIDGE_PER_POINT * points.size[i]
    for j in range(1, size):
        shift[j] = ridge
    weights = start.copy()
    gain = _fit_heights(points, weights, bell, shift, units, score)
    damping, stalls = effort.variance, 0
    for _ in range(effort.iterations if size > 1 else 0):
        metric = _linearise(points, weights, units, rows, anchors)
        if bell:
            _tie(_as_bell(rows), unknowns - 3, unknowns - 1, 1.0)
        matrix, gradient = normal_equations(rows, unknowns, points.size, score)
        for j in range(size):
            gradient[j] = 0.0  # the heights are at their optimum
        trial, trial_gain = weights, gain
        for _ in range(12):
            for k in range(size, unknowns):
                shift[k] = damping * metric[k]
            step = solve_shifted(matrix, shift, gradient)
            if bell:
                step[unknowns - 1] = step[unknowns - 3]
            trial = _moved(weights, step, anchors)
            trial_gain = _fit_heights(points, trial, bell, shift, units, score)
            if trial_gain > gain:
                break
            damping *= 5.0
        if not trial_gain > gain:
            break
        stalls = stalls + 1 if trial_gain - gain < effort.tolerance * effort.variance else 0
        weights, gain, damping = trial, trial_gain, damping / 3.0
        if stalls == 2:
            break
    return weights, gain
