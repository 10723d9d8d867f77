"""A one-input sample, held so that any network can be polished at a cost that does not grow with n.

A network is almost constant over stretches that are short against the distance to its units' transitions.
Partial sums pool each stretch into one weighted point. What is pooled is the residual of a base network, so
a strong signal that the base has fitted adds no pooling error. Pooled gains only rank candidates: a value
that is reported is computed from the whole sample.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import SHIFT, SLOPE, Unit
from asymptotics.networks.likelihood import INFORMATION, OUTPUT, SCORE, Points, assess, logistic
from asymptotics.networks.passes import activate, combine
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import borrowing, borrowing_vector, formula, kernel, vector_kernel

# Widths of a pooled stretch at a unit's centre, in units of its activation.
COARSE, FINE = 0.25, 0.02
_TILE = 1024
_LEAST_INFORMATION = 0.01  # a label that is fitted almost surely would otherwise score without limit


class PooledSample(NamedTuple):
    """m distinct inputs and a base network's fit to them, in units of sigma."""

    form: Form
    x: Floats  # (m,) rising
    size: Floats  # (m,) the number of points at each
    target: Floats  # (m,) their mean response
    offset: Floats  # (m,) a fixed function that every network is added to
    counts: Floats  # (m + 1,) partial sums of `size`
    weights: Floats  # the base network
    output: Floats  # (m,) the base network's, offset included
    residuals: Floats  # (m + 1,) partial sums of its residuals
    information: Floats  # (m + 1,) partial sums of their variances
    misfit: float  # minus its log likelihood, up to a constant
    variance: float  # the scale of gains in likelihood


@vector_kernel
def rebased(pooled: PooledSample, weights: Floats) -> PooledSample:
    """The same sample with `weights` as its base network."""
    form, x, size, target, offset, counts = pooled[:6]
    output, residuals = np.empty(len(x)), np.empty(len(x) + 1)
    information = np.empty(len(x) + 1) if form.binary else counts
    rows, state = np.zeros((len(weights), min(_TILE, len(x)))), np.empty((3, _TILE))
    residuals[0] = information[0] = residual_sum = information_sum = misfit = 0.0
    for start in range(0, len(x), _TILE):
        stop = min(start + _TILE, len(x))
        activate(x[start:stop].reshape(1, stop - start), weights, form.unit, rows)
        combine(weights, rows, offset[start:stop], state[OUTPUT])
        misfit += assess(form.binary, size[start:stop], target[start:stop], state)
        for i in range(start, stop):
            residual_sum += state[SCORE, i - start]
            output[i], residuals[i + 1] = state[OUTPUT, i - start], residual_sum
        for i in range(start, stop if form.binary else 0):
            information_sum += max(state[INFORMATION, i - start], _LEAST_INFORMATION * size[i])
            information[i + 1] = information_sum
    variance = 1.0 if form.binary else max(2 * misfit / len(x), 1e-200)
    fit = weights, output, residuals, information, misfit, variance
    return PooledSample(form, x, size, target, offset, counts, *fit)


@formula
def points_in(columns: Floats) -> Points:
    return Points(columns[:1], columns[1], columns[2], columns[3], columns[4])


@borrowing
def fill_points(pooled: PooledSample, cuts: Integers, points: Points) -> None:
    """One point for each stretch cuts[k] .. cuts[k + 1], placed at the stretch's middle input."""
    size = len(cuts) - 1
    inputs, count, target, offset, reference = points
    for k in range(size):
        start, stop = cuts[k], cuts[k + 1]
        middle = (start + stop) // 2
        inputs[0, k], offset[k], reference[k] = pooled.x[middle], pooled.offset[middle], pooled.output[middle]
        count[k] = pooled.counts[stop] - pooled.counts[start]
        residual = (pooled.residuals[stop] - pooled.residuals[start]) / count[k]
        if stop == start + 1:
            target[k] = pooled.target[start]
        elif pooled.form.binary:
            target[k] = min(max(logistic(reference[k]) + residual, 0.0), 1.0)
        else:
            target[k] = reference[k] + residual


@kernel
def pooled_points(pooled: PooledSample, cuts: Integers) -> Points:
    points = points_in(np.empty((5, len(cuts) - 1)))
    fill_points(pooled, cuts, points)
    return points


@borrowing_vector
def _reach(unit: Unit, weights: Floats, x: float, width: float) -> float:
    """How far a stretch that starts at x may extend: more, if no transition or knot is near."""
    reach = np.inf
    for j in range(1, len(weights)):
        slope = weights[j, SLOPE]
        z = (slope * x + weights[j, SHIFT]) * (1.0 if slope > 0 else -1.0)
        if unit.homogeneous:
            extent = np.sqrt(width) * (1.5 * z if z > 0 else -0.8 * z)
        else:
            extent = min(width * (1.0 + z * z / 4), width + (1.5 * z if z > 0 else -0.6 * z))
        reach = min(reach, extent / abs(slope))
    return reach


@borrowing
def fill_cuts(pooled: PooledSample, weights: Floats, width: float, survey: bool, cuts: Integers) -> int:
    """Stretches that resolve the base network and `weights`; a `survey` resolves both ends as well.

    Returns their number. `cuts`, which has room for m + 1, receives 0 and their ends.
    """
    x, unit = pooled.x, pooled.form.unit
    size = start = cuts[0] = 0
    while start < len(x):
        longest = int(len(x) * width / (8 if survey else 2))
        if survey:
            longest = min(longest, min(start, len(x) - start) // 3)
        reach = min(_reach(unit, weights, x[start], width), _reach(unit, pooled.weights, x[start], width))
        end, left, start = x[start] + reach, min(longest, len(x) - 1 - start), start + 1
        if left and x[start + left - 1] < end:
            start += left
        elif left and x[start] < end:
            while left > 1:  # bisection, with no branch to mispredict
                half = left // 2
                start, left = start + half * (x[start + half] < end), left - half
            start += 1
        size += 1
        cuts[size] = start
    return size


@kernel
def cuts_for(pooled: PooledSample, weights: Floats, width: float, survey: bool) -> Integers:
    cuts = np.empty(len(pooled.x) + 1, np.int64)
    return cuts[: fill_cuts(pooled, weights, width, survey, cuts) + 1]
