"""Brent's (1973) search for a peak in a bracket, a step at a time: a cached kernel cannot take a function.

    start(state, points, values, index)
    while propose(state, tolerance):
        record(state, f(state[TRIAL]))

The peak is then `state[BEST]`, with the value `state[BEST_VALUE]`.
"""

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel

STATE_SIZE = 11
BEST, BEST_VALUE, TRIAL, _SECOND, _SECOND_VALUE, _THIRD, _THIRD_VALUE = range(7)
_LOW, _HIGH, _STEP, _EARLIER_STEP = range(7, STATE_SIZE)
_GOLDEN = 0.3819660112501051
_FLAT = 1e-11


@kernel
def is_promising(values: Floats, index: int, best: float) -> bool:
    """Whether this is a local maximum that may hide more than `best`. A parabola hides 1/8 of its drop."""
    value, left, right = values[index], values[max(index - 1, 0)], values[min(index + 1, len(values) - 1)]
    drop = value - min(left, right)
    return value >= max(left, right) and drop > _FLAT and value + drop > best


@kernel
def start(state: Floats, points: Floats, values: Floats, index: int) -> None:
    """Bracket a local maximum of a rising grid between its neighbours."""
    left, right = max(index - 1, 0), min(index + 1, len(points) - 1)
    second, third = (left, right) if values[left] > values[right] else (right, left)
    state[BEST], state[BEST_VALUE] = points[index], values[index]
    state[_SECOND], state[_SECOND_VALUE] = points[second], values[second]
    state[_THIRD], state[_THIRD_VALUE] = points[third], values[third]
    state[_LOW], state[_HIGH] = points[left], points[right]
    state[_STEP] = state[_EARLIER_STEP] = 2 * (points[right] - points[left])


@kernel
def propose(state: Floats, tolerance: float) -> bool:
    """Set the next trial: a parabola's vertex while steps shrink, else a golden section. False when done."""
    x, low, high = state[BEST], state[_LOW], state[_HIGH]
    drop_2, drop_3 = state[BEST_VALUE] - state[_SECOND_VALUE], state[BEST_VALUE] - state[_THIRD_VALUE]
    if not (max(x - low, high - x) > 2 * tolerance and max(drop_2, drop_3) > _FLAT):
        return False
    to_2, to_3 = state[_SECOND] - x, state[_THIRD] - x
    step = (to_2 * to_2 * drop_3 - to_3 * to_3 * drop_2) / (2 * (to_2 * drop_3 - to_3 * drop_2))
    wider_side = high - x if high - x > x - low else low - x
    if abs(step) < abs(state[_EARLIER_STEP]) / 2 and low < x + step < high:
        state[_EARLIER_STEP] = state[_STEP]
    else:
        state[_EARLIER_STEP], step = wider_side, _GOLDEN * wider_side
    if min(abs(step), x + step - low, high - x - step) < tolerance:
        step = tolerance if wider_side > 0 else -tolerance
    state[_STEP], state[TRIAL] = step, x + step
    return True


@kernel
def record(state: Floats, value: float) -> None:
    """Take the function's value at the trial: narrow the bracket, and keep the best three points."""
    point = state[TRIAL]
    if value > state[BEST_VALUE]:
        point, state[BEST] = state[BEST], point
        value, state[BEST_VALUE] = state[BEST_VALUE], value
    state[_LOW if point < state[BEST] else _HIGH] = point
    if value >= state[_SECOND_VALUE] or state[_SECOND] == state[BEST]:
        state[_THIRD], state[_THIRD_VALUE] = state[_SECOND], state[_SECOND_VALUE]
        state[_SECOND], state[_SECOND_VALUE] = point, value
    elif value >= state[_THIRD_VALUE]:
        state[_THIRD], state[_THIRD_VALUE] = point, value
