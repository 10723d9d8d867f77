"""Levenberg-Marquardt on misfit + penalty, for a tanh network with any number of inputs and outputs.

The misfit is half the residual sum of squares, or the cross-entropy of labels: one output for two classes,
and otherwise one for each. It is not divided by sigma^2, so the paper's lambda enters as sigma^2 lambda.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.networks.layer import HEIGHT, SHIFT
from asymptotics.networks.likelihood import INFORMATION, OUTPUT, SCORE, assess
from asymptotics.networks.passes import activate, combine, differentiate
from asymptotics.networks.tanh import TANH
from asymptotics.networks.training.penalties import Penalty, flip_signs, penalise
from asymptotics.networks.training.softmax import add_derivatives, cross_entropy
from asymptotics.networks.training.unknowns import Shape, parts
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_bool, any_int, kernel, vector_kernel
from asymptotics.numerics.linalg import normal_equations, row_dot, solve_shifted

_TILE, _VECTOR = 256, 8


class Data(NamedTuple):
    """A sample in tiles that fit the cache. Padding has size 0."""

    inputs: Floats  # (tiles, inputs, length)
    targets: Floats  # (tiles, outputs, length)
    size: Floats  # (tiles, length): each row's weight
    binary: bool  # the targets are 0 or 1; several outputs are then classes, of which each row has one


class Descent(NamedTuple):
    iterations: int
    tolerance: float  # stop after three steps in a row that each gain less
    flips: bool  # try each unit's other sign after every step
    damping: float = 1.0  # to start from
    stride: int = 1  # the units' curvature comes from every stride-th tile; the gradient is always exact


class Trained(NamedTuple):
    theta: Floats
    objective: float
    misfit: float
    iterations: int
    converged: bool
    damping: float  # to go on from


def tiled_data(x: Floats, y: Floats, size: Floats, binary: bool) -> Data:
    """From x (n, inputs), y (n, outputs) and the rows' weights (n,)."""
    (n, inputs), count = x.shape, -(-len(x) // _TILE)
    length = -(-n // (count * _VECTOR)) * _VECTOR
    table = np.zeros((count * length, inputs + y.shape[1] + 1))
    table[:n, :inputs], table[:n, inputs:-1], table[:n, -1] = x, y, size
    tiles = table.reshape(count, length, -1).transpose(0, 2, 1)
    return Data(tiles[:, :inputs].copy(), tiles[:, inputs:-1].copy(), tiles[:, -1].copy(), binary)


@vector_kernel
def _sweep(data: Data, theta: Floats, shape: Shape, gram: Floats, pulls: Floats, stride: int) -> float:
    """The misfit. Unless `gram` is empty, adds the products of the features with each other and the scores.

    The features are the units' outputs and their derivatives for height 1, which all outputs share.
    """
    units, heights = parts(theta, shape)
    size, width, length = 1 + shape.hidden, 1 + shape.inputs, data.size.shape[1]
    weights, zero, misfit = np.zeros((size, 1 + width)), np.zeros(length), 0.0
    rows, state = np.empty((max(size, len(gram)), length)), np.empty((3, length))
    share = len(data.size) / -(-len(data.size) // stride)
    for j in range(shape.hidden):
        for k in range(width):
            weights[1 + j, SHIFT + k] = units[j, k]
    for tile in range(len(data.size)):
        activate(data.inputs[tile], weights, TANH, rows)
        for j in range(1, size if len(gram) > size else 0):
            weights[j, HEIGHT] = 1.0
            differentiate(data.inputs[tile], weights[j], TANH, rows[j], rows[size + (j - 1) * width :])
        for output in range(shape.outputs):
            for j in range(size):
                weights[j, HEIGHT] = heights[output, j]
            combine(weights, rows, zero, state[OUTPUT])
            misfit += assess(data.binary, data.size[tile], data.targets[tile, output], state)
            skipped = output > 0 or tile % stride > 0
            for k in range(len(gram) if skipped else 0):
                pulls[output, k] += row_dot(rows, k, state, any_int(SCORE))
            if len(gram) and not skipped:
                matrix = np.empty((len(gram) + 1, len(gram)))
                normal_equations(rows, len(gram), state[INFORMATION], state[SCORE], matrix)
                vector = matrix[-1]
                for k in range(len(gram)):
                    pulls[0, k] += vector[k]
                    for m in range(k + 1):
                        gram[k, m] += share * matrix[k, m]
    return misfit


@kernel
def _sweep_classes(
    data: Data, theta: Floats, shape: Shape, features: int, gradient: Floats, curvature: Floats, stride: int
) -> float:
    """`_sweep` for several classes. Unless `gradient` is empty, adds to it and to `curvature`."""
    units, heights = parts(theta, shape)
    size, width, length = 1 + shape.hidden, 1 + shape.inputs, data.size.shape[1]
    weights, misfit = np.zeros((size, 1 + width)), 0.0
    rows, chances = np.empty((features, length)), np.empty((shape.outputs, length))
    for j in range(shape.hidden):
        weights[1 + j, HEIGHT] = 1.0
        for k in range(width):
            weights[1 + j, SHIFT + k] = units[j, k]
    for tile in range(len(data.size)):
        activate(data.inputs[tile], weights, TANH, rows)
        for j in range(1, size if features > size else 0):
            differentiate(data.inputs[tile], weights[j], TANH, rows[j], rows[size + (j - 1) * width :])
        counts, targets = data.size[tile], data.targets[tile]
        misfit += cross_entropy(heights, rows, counts, targets, chances)
        if len(gradient):
            share = 0.0 if tile % stride else len(data.size) / -(-len(data.size) // stride)
            add_derivatives(shape, heights, rows, counts, targets, chances, share, gradient, curvature)
    return misfit


@kernel
def misfit_of(data: Data, theta: Floats, shape: Shape) -> float:
    if data.binary and shape.outputs > 1:
        return _sweep_classes(data, theta, shape, 1 + shape.hidden, np.empty(0), np.empty((0, 0)), any_int(1))
    return _sweep(data, theta, shape, np.empty((0, 0)), np.empty((0, 0)), any_int(1))


@kernel
def linearise(data: Data, theta: Floats, shape: Shape, whole: bool, stride: int) -> tuple[Floats, Floats]:
    """The misfit's gradient in theta, and the lower triangle of its Gauss-Newton curvature.

    Unless `whole`, only the heights' part is filled in, which costs far less.
    """
    size, width = 1 + shape.hidden, 1 + shape.inputs
    edge, (_, heights) = shape.hidden * width, parts(theta, shape)
    features = size + edge if whole else size
    gradient, curvature, through = np.zeros(len(theta)), np.zeros((len(theta), len(theta))), np.empty(edge)
    if data.binary and shape.outputs > 1:
        _sweep_classes(data, theta, shape, features, gradient, curvature, stride)
        return gradient, curvature
    gram, pulls = np.zeros((features, features)), np.zeros((shape.outputs, features))
    _sweep(data, theta, shape, gram, pulls, stride)
    for output in range(shape.outputs):
        first = edge + output * size
        for k in range(edge if whole else 0):
            through[k] = heights[output, 1 + k // width]
            gradient[k] -= through[k] * pulls[output, size + k]
            for m in range(k + 1):
                curvature[k, m] += through[k] * through[m] * gram[size + k, size + m]
            for j in range(size):
                curvature[first + j, k] = through[k] * gram[size + k, j]
        for j in range(size):
            gradient[first + j] = -pulls[output, j]
            for m in range(j + 1):
                curvature[first + j, first + m] = gram[j, m]
    return gradient, curvature


@kernel
def _refit_heights(data: Data, theta: Floats, shape: Shape, penalty: Penalty, damping: float) -> None:
    """One Newton step in the heights alone. It follows the curved valleys where b grows as a shrinks."""
    gradient, curvature = linearise(data, theta, shape, any_bool(False), any_int(1))
    penalise(theta, shape, penalty, gradient, curvature)
    edge = shape.hidden * (1 + shape.inputs)
    step = solve_shifted(curvature[edge:, edge:].copy(), np.full(len(theta) - edge, damping), gradient[edge:])
    for k in range(len(step)):
        theta[edge + k] -= step[k]


@kernel
def train(data: Data, start: Floats, shape: Shape, penalty: Penalty, descent: Descent) -> Trained:
    no_gradient, no_curvature = np.empty(0), np.empty((0, 0))
    theta, shift, damping = start.copy(), np.empty(len(start)), descent.damping
    misfit = misfit_of(data, theta, shape)
    objective = misfit + penalise(theta, shape, penalty, no_gradient, no_curvature)
    edge, stalls, iteration = shape.hidden * (1 + shape.inputs), 0, 0
    while iteration < descent.iterations and stalls < 3:
        iteration += 1
        if descent.flips:
            objective -= flip_signs(theta, shape, penalty)
        gradient, curvature = linearise(data, theta, shape, any_bool(True), descent.stride)
        penalise(theta, shape, penalty, gradient, curvature)
        gain, growth = 0.0, 2.0
        for _ in range(10):
            for k in range(len(theta)):
                shift[k] = damping if k < edge else damping / 100
            step, trial, expected = solve_shifted(curvature, shift, gradient), np.empty(len(theta)), 1e-300
            for k in range(len(theta)):
                trial[k] = theta[k] - step[k]
                expected += step[k] * (gradient[k] + shift[k] * step[k]) / 2
            _refit_heights(data, trial, shape, penalty, damping / 100)
            trial_misfit = misfit_of(data, trial, shape)
            value = trial_misfit + penalise(trial, shape, penalty, no_gradient, no_curvature)
            if value < objective:
                gain = objective - value
                theta, misfit, objective = trial, trial_misfit, value
                damping *= max(1 / 3, 1 - (2 * min(gain / expected, 1.0) - 1) ** 3)  # Nielsen's rule
                break
            damping, growth = damping * growth, 2 * growth
        stalls = 3 if gain == 0 else stalls + 1 if gain < descent.tolerance else 0
    return Trained(theta, objective, misfit, iteration, stalls == 3, damping)
