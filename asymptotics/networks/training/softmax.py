"""The cross-entropy of several classes, whose probabilities are the softmax of a network's outputs.

Each unknown moves the outputs by its feature times a loading: a unit's weights load on the classes by the
unit's heights, and a class's own heights on that class alone. So the Gauss-Newton curvature of two unknowns
sums their features' product times the covariance of their loadings under the fitted probabilities.
"""

import numpy as np

from asymptotics.networks.training.unknowns import Shape
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, vector_kernel
from asymptotics.numerics.linalg import row_dot
from asymptotics.numerics.vector_math import exp, log


def probabilities(outputs: Floats) -> Floats:
    """From (n, outputs). A single output is the log odds of one class against another."""
    if outputs.shape[1] == 1:
        return np.exp(-np.logaddexp(0.0, -outputs))
    odds = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@vector_kernel
def cross_entropy(heights: Floats, rows: Floats, size: Floats, targets: Floats, chances: Floats) -> float:
    """Of one tile, whose `rows` start with ones and the units' outputs. Fills in `chances`."""
    length, misfit = len(size), 0.0
    top, total = np.empty(length), np.zeros(length)
    for k in range(len(heights)):
        for j in range(heights.shape[1]):
            for i in range(length):
                chances[k, i] = (chances[k, i] if j else 0.0) + heights[k, j] * rows[j, i]
        for i in range(length):
            top[i] = max(top[i], chances[k, i]) if k else chances[k, i]
    for k in range(len(heights)):
        for i in range(length):
            below = top[i] - chances[k, i]
            misfit += size[i] * targets[k, i] * below
            chances[k, i] = exp(-min(below, 100.0))
            total[i] += chances[k, i]
    for i in range(length):
        misfit += size[i] * log(total[i])
    for k in range(len(heights)):
        for i in range(length):
            chances[k, i] /= total[i]
    return misfit


@vector_kernel
def add_derivatives(
    shape: Shape,
    heights: Floats,
    rows: Floats,
    size: Floats,
    targets: Floats,
    chances: Floats,
    share: float,
    gradient: Floats,
    curvature: Floats,
) -> None:
    """Add a tile's gradient, and `share` times its curvature (lower).

    `rows` has ones, the units' outputs and then their derivatives for height 1. Without the derivatives,
    only the heights' part is added.
    """
    hidden, width, length = shape.hidden, 1 + shape.inputs, len(size)
    groups, lowest = hidden + shape.outputs, 0 if len(rows) > 1 + hidden else hidden
    loadings, means = np.zeros((groups, shape.outputs)), np.zeros((groups, length))
    weight, weighted = np.empty((1, length)), np.empty((1, length))
    for g in range(lowest, groups):
        for i in range(length):
            weight[0, i] = 0.0
        for k in range(shape.outputs):
            loading = loadings[g, k] = heights[k, 1 + g] if g < hidden else 1.0 * (g - hidden == k)
            for i in range(length if loading else 0):
                means[g, i] += loading * chances[k, i]
                weight[0, i] += loading * size[i] * (chances[k, i] - targets[k, i])
        first, feature, count = _group(g, hidden, width)
        for u in range(count):
            gradient[first + u] += row_dot(weight, any_int(0), rows, feature + u)
        for h in range(lowest, g + 1 if share else 0):
            for i in range(length):
                weight[0, i] = -means[g, i] * means[h, i]
            for k in range(shape.outputs):
                both = loadings[g, k] * loadings[h, k]
                for i in range(length if both else 0):
                    weight[0, i] += both * chances[k, i]
            other_first, other_feature, other_count = _group(h, hidden, width)
            for u in range(count):
                for i in range(length):
                    weighted[0, i] = share * size[i] * weight[0, i] * rows[feature + u, i]
                # A block of two units, or of two classes, is symmetric.
                symmetric = (g < hidden) == (h < hidden)
                for v in range(u + 1 if symmetric else other_count):
                    entry = row_dot(weighted, any_int(0), rows, other_feature + v)
                    curvature[first + u, other_first + v] += entry
                    if symmetric and h < g and v < u:
                        curvature[first + v, other_first + u] += entry


@vector_kernel
def _group(index: int, hidden: int, width: int) -> tuple[int, int, int]:
    """The first unknown, the first feature and their number, for each unit and then each class."""
    if index < hidden:
        return index * width, 1 + hidden + index * width, width
    return hidden * width + (index - hidden) * (1 + hidden), 0, 1 + hidden
