"""A one-input sample, held so that any network can be polished at a cost that does not grow with n.

A network is almost constant over stretches that are short against the distance to its units' transitions.
Partial sums pool each stretch into one weighted point. What is pooled is the residual of a base network, so
a strong signal that the base has fitted adds no pooling error. Pooled gains only rank candidates: a value
that is reported is computed from the whole sample.
"""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats, Integers
from asymptotics._jit import kernel, vector_kernel
from asymptotics.suprema.polish import SHIFT, SLOPE, Points, activate, combine

# Widths of a pooled stretch at a unit's centre, in units of its activation.
COARSE, FINE = 0.25, 0.02
_TILE = 1024


class Line(NamedTuple):
    """m distinct inputs and a base network's fit to them, in units of sigma."""

    x: Floats  # (m,) rising
    target: Floats  # (m,) mean response
    counts: Floats  # (m + 1,) partial sums of the number of points
    weights: Floats  # the base network
    output: Floats  # (m,) the base network's
    residuals: Floats  # (m + 1,) partial sums of the base network's residuals
    misfit: float  # minus the base network's log likelihood, up to a constant


@vector_kernel
def fitted_line(x: Floats, target: Floats, counts: Floats, weights: Floats) -> Line:
    output, residuals = np.empty(len(x)), np.empty(len(x) + 1)
    rows = np.empty((len(weights), _TILE))
    for start in range(0, len(x), _TILE):
        tile = x[start : start + _TILE]
        activate(tile.reshape(1, len(tile)), weights, rows)
        combine(weights, rows, output[start : start + _TILE])
    residuals[0] = total = misfit = 0.0
    for i in range(len(x)):
        residual = (counts[i + 1] - counts[i]) * (target[i] - output[i])
        misfit += residual * (target[i] - output[i])
        total += residual
        residuals[i + 1] = total
    return Line(x, target, counts, weights, output, residuals, misfit / 2)


def rebased(line: Line, weights: Floats) -> Line:
    return fitted_line(line.x, line.target, line.counts, weights)


@kernel
def pooled(line: Line, cuts: Integers) -> Points:
    """One point for each stretch cuts[k] .. cuts[k + 1], placed at the stretch's middle input."""
    size = len(cuts) - 1
    inputs, count, target, reference = np.empty((1, size)), np.empty(size), np.empty(size), np.empty(size)
    for k in range(size):
        start, stop = cuts[k], cuts[k + 1]
        middle = (start + stop) // 2
        inputs[0, k], reference[k] = line.x[middle], line.output[middle]
        count[k] = line.counts[stop] - line.counts[start]
        target[k] = reference[k] + (line.residuals[stop] - line.residuals[start]) / count[k]
    return Points(inputs, count, target, reference)


@kernel
def _reach(weights: Floats, x: float, width: float) -> float:
    """How far a stretch that starts at x may extend: further, the deeper every unit is in saturation."""
    reach = np.inf
    for j in range(1, len(weights)):
        slope = weights[j, SLOPE]
        z = (slope * x + weights[j, SHIFT]) * (1.0 if slope > 0 else -1.0)
        extent = min(width * (1.0 + z * z / 4), width + (1.5 * z if z > 0 else -0.6 * z))
        reach = min(reach, extent / abs(slope))
    return reach


@kernel
def cuts_for(line: Line, weights: Floats, width: float, survey: bool) -> Integers:
    """Stretches that resolve the base network and `weights`; a `survey` resolves both ends as well."""
    x = line.x
    cuts = np.zeros(64, np.int64)
    size = start = 0
    while start < len(x):
        longest = int(len(x) * width / (8 if survey else 2))
        if survey:
            longest = min(longest, min(start, len(x) - start) // 3)
        end = x[start] + min(_reach(weights, x[start], width), _reach(line.weights, x[start], width))
        low, high = start + 1, min(start + 1 + longest, len(x))
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if x[middle] < end else (low, middle)
        start, size = low, size + 1
        if size == len(cuts):
            cuts, shorter = np.empty(2 * size, np.int64), cuts
            for k in range(size):
                cuts[k] = shorter[k]
        cuts[size] = start
    return cuts[: size + 1]
