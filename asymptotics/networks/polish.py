"""Local maximisation of a network's likelihood by variable projection (Golub and Pereyra; Kaufman).

The output weights are refitted at every trial point, and Levenberg-Marquardt moves the hidden units. That
follows the long valleys in which the maximisers lie: units that steepen, or merge with opposite weights.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.networks.basis import in_old_rows, orthonormalise, project_out
from asymptotics.networks.form import Form, confine
from asymptotics.networks.layer import HEIGHT, SHIFT
from asymptotics.networks.likelihood import INFORMATION, OUTPUT, SCORE, Points, assess, expand_about
from asymptotics.networks.passes import activate, anchor, combine, differentiate, moved
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_bool, any_int, vector_kernel
from asymptotics.numerics.linalg import normal_equations, solve_shifted

# Holds the opposite weights of merging units near 1e5 sigma. Beyond that they cancel in floats.
RIDGE = 1e-12
RIDGE_PER_POINT = 2e-15
_FROZEN = 1e100  # the metric of a weight that is held


class Precision(NamedTuple):
    iterations: int
    tolerance: float  # stop when a step gains less, relative to `variance`
    variance: float  # of the reference's residuals: the scale of gains


@vector_kernel
def _tie(rows: Floats, kept: int, folded: int, sign: float) -> None:
    """Let one parameter's row speak for another that moves with it."""
    for i in range(rows.shape[1]):
        rows[kept, i] += sign * rows[folded, i]
        rows[folded, i] = 0.0


@vector_kernel
def _as_bell(rows: Floats) -> Floats:
    """A bell has no bias, and its two units have opposite heights."""
    for i in range(rows.shape[1]):
        rows[0, i] = 0.0
    _tie(rows, any_int(1), any_int(2), -1.0)
    return rows


@vector_kernel
def _fit_heights(
    points: Points, form: Form, weights: Floats, ridge: Floats, units: Floats, state: Floats, steps: int
) -> float:
    """Refit the heights by Newton's method from the outputs in `state`, and update it. Returns the misfit."""
    activate(points.inputs, weights, form.unit, units)
    triangle = orthonormalise(units, points.size) if form.unit.homogeneous else units
    rows, misfit = _as_bell(units.copy()) if form.bell else units, np.inf
    for _ in range(steps if form.binary else 1):
        for i in range(len(points.size)):
            state[SCORE, i] += state[INFORMATION, i] * (state[OUTPUT, i] - points.offset[i])
        matrix, vector = normal_equations(rows, len(weights), state[INFORMATION], state[SCORE])
        heights, penalty = solve_shifted(matrix, ridge, vector), 0.0
        for j in range(len(weights)):
            weights[j, HEIGHT] = -heights[1] if form.bell and j == 2 else heights[j]
            penalty += ridge[j] * heights[j] ** 2 / 2
        combine(weights, units, points.offset, state[OUTPUT])
        before, misfit = misfit, assess(form.binary, points.size, points.target, state) + penalty
        if misfit > before - 0.01:
            break
    if form.unit.homogeneous:
        in_old_rows(triangle, weights[:, HEIGHT])
    return misfit


@vector_kernel
def _scale_by_effect(
    points: Points, rows: Floats, basis: int, first: int, variance: float, metric: Floats
) -> None:
    """A unit without a width is damped by what its weights do that the heights cannot (Marquardt)."""
    overlaps, count = np.empty(basis + 1), points.size.sum()
    for k in range(first, first + 1 + len(points.inputs)):
        left = project_out(rows, k, basis, points.size, overlaps)
        metric[k] = 0.3 * count * overlaps[basis] / variance if left > 1e-20 else _FROZEN


@vector_kernel
def _linearise(
    points: Points, form: Form, weights: Floats, units: Floats, rows: Floats, pivots: Floats, variance: float
) -> Floats:
    """Fill the Jacobian: the heights' rows, then each unit's own. Returns the metric of the damping."""
    size, metric = len(weights), np.ones(len(rows))
    for j in range(size):
        for i in range(rows.shape[1]):
            rows[j, i] = units[j, i]
    if form.unit.homogeneous:  # `units` held their orthonormal basis
        activate(points.inputs, weights, form.unit, units)
    for j in range(1, size):
        first = size + (j - 1) * (1 + len(points.inputs))
        differentiate(points.inputs, weights[j], form.unit, units[j], rows[first:])
        if form.unit.homogeneous:
            _scale_by_effect(points, rows, size, first, variance, metric)
        elif form.unit.ridge and form.bound == np.inf:  # a bound is on a and c as they are
            anchor(points.inputs, points.size, weights[j], rows[first:], pivots[j], metric[first:])
    if form.bell:
        _tie(_as_bell(rows), len(rows) - 3, len(rows) - 1, 1.0)
    return metric


@vector_kernel
def _freeze(weights: Floats, bound: float, gradient: Floats, metric: Floats) -> None:
    """Hold each weight that sits on the bound and is pulled outward."""
    position = len(weights)
    for j in range(1, len(weights)):
        for column in range(SHIFT, weights.shape[1]):
            if abs(weights[j, column]) >= bound and weights[j, column] * gradient[position] > 0:
                metric[position] = _FROZEN
            position += 1


@vector_kernel
def _first_state(points: Points, form: Form, weights: Floats, units: Floats, state: Floats) -> float:
    """Fill `state` from the start's own heights if they are any good. Returns the reference's misfit."""
    for i in range(len(points.size)):
        state[OUTPUT, i] = points.reference[i]
    baseline = assess(form.binary, points.size, points.target, state)
    if form.binary:
        activate(points.inputs, weights, form.unit, units)
        combine(weights, units, points.offset, state[OUTPUT])
        if not assess(form.binary, points.size, points.target, state) < baseline + 1e-3:
            expand_about(form.binary, points, points.reference, state)
    return baseline


@vector_kernel
def polish(points: Points, form: Form, start: Floats, precision: Precision) -> tuple[Floats, float]:
    """Climb from the weights `start`; return the weights reached and their gain over the reference."""
    size, (inputs, length) = len(start), points.inputs.shape
    unknowns = size + (size - 1) * (1 + inputs)
    units, state, rows = np.empty((size, length)), np.empty((3, length)), np.empty((unknowns, length))
    pivots, shift, ridge = np.zeros((size, inputs)), np.zeros(unknowns), RIDGE
    for i in range(length):
        ridge += RIDGE_PER_POINT * points.size[i]
    for j in range(1, size):
        shift[j] = ridge
    weights = start.copy()
    confine(weights, form.bound, any_bool(True))
    baseline = _first_state(points, form, weights, units, state)
    misfit = _fit_heights(points, form, weights, shift, units, state, any_int(8))
    damping, stalls = precision.variance, 0
    for _ in range(precision.iterations if size > 1 or form.binary else 0):
        metric = _linearise(points, form, weights, units, rows, pivots, precision.variance)
        matrix, gradient = normal_equations(rows, unknowns, state[INFORMATION], state[SCORE])
        for j in range(0 if form.binary else size):
            gradient[j] = 0.0  # least squares left only rounding here
        _freeze(weights, form.bound, gradient, metric)
        trial, trial_state, trial_misfit = weights, state, misfit
        for _ in range(12):
            for k in range(size, unknowns):
                shift[k] = damping * metric[k]
            step = solve_shifted(matrix, shift, gradient)
            if form.bell:
                step[unknowns - 1] = step[unknowns - 3]
            trial, trial_state = moved(weights, form.unit, step[size:], pivots), state.copy()
            confine(trial, form.bound, any_bool(False))
            trial_misfit = _fit_heights(points, form, trial, shift, units, trial_state, any_int(2))
            if trial_misfit < misfit:
                break
            damping *= 5.0
        if not trial_misfit < misfit:
            break
        stalls = stalls + 1 if misfit - trial_misfit < precision.tolerance * precision.variance else 0
        weights, state, misfit, damping = trial, trial_state, trial_misfit, damping / 3.0
        if stalls == 2:
            break
    return weights, baseline - misfit
