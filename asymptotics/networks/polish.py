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
from asymptotics.networks.passes import activate, anchor, combine, differentiate, move
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_bool, any_int, borrowing_sums, borrowing_vector, kernel
from asymptotics.numerics.linalg import normal_equations, solve_into

# Holds the opposite weights of merging units near 1e5 sigma. Beyond that they cancel in floats.
RIDGE = 1e-12
RIDGE_PER_POINT = 2e-15
_FROZEN = 1e100  # the metric of a weight that is held


class Precision(NamedTuple):
    iterations: int
    tolerance: float  # stop when a step gains less, relative to `variance`
    variance: float  # of the reference's residuals: the scale of gains
    easing: float = 3.0  # divides the damping after a step that gains


class Workspace(NamedTuple):
    """A polish allocates nothing: on some twenty pooled points that would cost more than its sums."""

    by_point: Floats  # flat, for the outputs, the Jacobian and two states
    system: Floats  # (unknowns + 1, unknowns): the normal equations of a step
    heights: Floats  # (2 + H, 1 + H): those of the heights
    triangle: Floats  # (1 + H, 1 + H): see `orthonormalise`
    factor: Floats  # (unknowns, unknowns)
    by_unknown: Floats  # (3, unknowns): the metric, the diagonal that is added, and the solution
    pivots: Floats  # (1 + H, inputs): see `anchor`
    trial: Floats  # weights


_METRIC, _DIAGONAL, _SOLUTION = 0, 1, 2


@kernel
def workspace(weights: Floats, points: int) -> Workspace:
    """For networks of the shape of `weights`, on at most this many points."""
    size, inputs = len(weights), weights.shape[1] - 2
    unknowns = size + (size - 1) * (1 + inputs)
    return Workspace(
        np.empty((size + unknowns + 6) * points),
        np.empty((unknowns + 1, unknowns)),
        np.empty((size + 1, size)),
        np.empty((size, size)),
        np.empty((unknowns, unknowns)),
        np.empty((3, unknowns)),
        np.zeros((size, inputs)),
        np.zeros((size, 2 + inputs)),
    )


@borrowing_vector
def _tie(rows: Floats, kept: int, folded: int, sign: float) -> None:
    """Let one parameter's row speak for another that moves with it."""
    for i in range(rows.shape[1]):
        rows[kept, i] += sign * rows[folded, i]
        rows[folded, i] = 0.0


@borrowing_sums
def _fit_heights(
    points: Points,
    form: Form,
    weights: Floats,
    work: Workspace,
    units: Floats,
    rows: Floats,
    near: Floats,
    state: Floats,
    steps: int,
) -> float:
    """Refit the heights by Newton's method from the state `near`, and fill `state`. Returns the misfit.

    `units` receives the outputs, and the first `rows` what the heights span.
    """
    size, length, misfit = len(weights), len(points.size), np.inf
    ridge, heights = work.by_unknown[_DIAGONAL], work.by_unknown[_SOLUTION]
    activate(points.inputs, weights, form.unit, units)
    for j in range(size):
        for i in range(length):
            rows[j, i] = 0.0 if form.bell and j == 0 else units[j, i]
    if form.bell:  # it has no bias, and its two units have opposite heights
        _tie(rows, any_int(1), any_int(2), -1.0)
    if form.unit.homogeneous:
        orthonormalise(rows[:size], points.size, work.triangle)
    for _ in range(steps if form.binary else 1):
        for i in range(length):
            state[SCORE, i] = near[SCORE, i] + near[INFORMATION, i] * (near[OUTPUT, i] - points.offset[i])
        normal_equations(rows, size, near[INFORMATION], state[SCORE], work.heights)
        solve_into(work.heights, ridge, work.heights[size], work.factor, heights)
        penalty, near = 0.0, state
        for j in range(size):
            weights[j, HEIGHT] = -heights[1] if form.bell and j == 2 else heights[j]
            penalty += ridge[j] * heights[j] ** 2 / 2
        combine(weights, rows, points.offset, state[OUTPUT])
        before, misfit = misfit, assess(form.binary, points.size, points.target, state) + penalty
        if misfit > before - 0.01:
            break
    if form.unit.homogeneous:
        in_old_rows(work.triangle, weights[:, HEIGHT])
    return misfit


@borrowing_sums
def _linearise(
    points: Points, form: Form, weights: Floats, work: Workspace, units: Floats, rows: Floats, variance: float
) -> None:
    """Complete the Jacobian with each unit's own rows, and fill in the metric of the damping."""
    size, own, metric = len(weights), 1 + len(points.inputs), work.by_unknown[_METRIC]
    for k in range(len(metric)):
        metric[k] = 1.0
    for j in range(1, size):
        first = size + (j - 1) * own
        differentiate(points.inputs, weights[j], form.unit, units[j], rows[first:])
        if form.unit.homogeneous:  # it has no width, so is damped by what the heights cannot do (Marquardt)
            overlaps = work.by_unknown[_SOLUTION]
            for k in range(first, first + own):
                left = project_out(rows, k, size, points.size, overlaps)
                metric[k] = 0.3 * points.size.sum() * overlaps[size] / variance if left > 1e-20 else _FROZEN
        elif form.unit.ridge and form.bound == np.inf:  # a bound is on a and c as they are
            anchor(points.inputs, points.size, weights[j], rows[first:], work.pivots[j], metric[first:])
    if form.bell:
        _tie(rows, len(rows) - 3, len(rows) - 1, 1.0)


@borrowing_vector
def _freeze(weights: Floats, bound: float, gradient: Floats, metric: Floats) -> None:
    """Hold each weight that sits on the bound and is pulled outward."""
    position = len(weights)
    for j in range(1, len(weights)):
        for column in range(SHIFT, weights.shape[1]):
            if abs(weights[j, column]) >= bound and weights[j, column] * gradient[position] > 0:
                metric[position] = _FROZEN
            position += 1


@borrowing_vector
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


@borrowing_sums
def climb(
    points: Points, form: Form, weights: Floats, precision: Precision, work: Workspace, damping: float
) -> tuple[float, float]:
    """Polish `weights` in place. Returns their gain over the reference, and the damping to go on with."""
    size, length, unknowns = len(weights), len(points.size), len(work.factor)
    by_point = work.by_point[: (size + unknowns + 6) * length].reshape(size + unknowns + 6, length)
    units, rows, state, trial_state = by_point[:size], by_point[size:-6], by_point[-6:-3], by_point[-3:]
    metric, diagonal, step = work.by_unknown[_METRIC], work.by_unknown[_DIAGONAL], work.by_unknown[_SOLUTION]
    gradient, trial, ridge = work.system[unknowns], work.trial, RIDGE + RIDGE_PER_POINT * points.size.sum()
    for j in range(size):
        diagonal[j] = ridge if j else 0.0
    confine(weights, form.bound, any_bool(True))
    baseline = _first_state(points, form, weights, units, trial_state)
    misfit = _fit_heights(points, form, weights, work, units, rows, trial_state, state, any_int(8))
    stalls = 0
    for _ in range(precision.iterations if size > 1 or form.binary else 0):
        _linearise(points, form, weights, work, units, rows, precision.variance)
        normal_equations(rows, unknowns, state[INFORMATION], state[SCORE], work.system)
        for j in range(0 if form.binary else size):
            gradient[j] = 0.0  # least squares left only rounding here
        _freeze(weights, form.bound, gradient, metric)
        trial_misfit = misfit
        for _ in range(12):
            for k in range(size, unknowns):
                diagonal[k] = damping * metric[k]
            solve_into(work.system, diagonal, gradient, work.factor, step)
            if form.bell:
                step[unknowns - 1] = step[unknowns - 3]
            move(weights, form.unit, step[size:], work.pivots, trial)
            confine(trial, form.bound, any_bool(False))
            trial_misfit = _fit_heights(
                points, form, trial, work, units, rows, state, trial_state, any_int(2)
            )
            if trial_misfit < misfit:
                break
            damping *= 5.0
        if not trial_misfit < misfit:
            break
        stalls = stalls + 1 if misfit - trial_misfit < precision.tolerance * precision.variance else 0
        state, trial_state, misfit, damping = trial_state, state, trial_misfit, damping / precision.easing
        for j in range(size):
            for column in range(weights.shape[1]):
                weights[j, column] = trial[j, column]
        if stalls == 2:
            break
    return baseline - misfit, damping


@kernel
def polish(points: Points, form: Form, start: Floats, precision: Precision) -> tuple[Floats, float]:
    """Climb from the weights `start`; return the weights reached and their gain over the reference."""
    weights, work = start.copy(), workspace(start, len(points.size))
    return weights, climb(points, form, weights, precision, work, precision.variance)[0]
