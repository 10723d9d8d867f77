"""Steep tanh units that are exact steps on a sample: the witness of the interval and step suprema."""

import math
from collections.abc import Sequence

import numpy as np

from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats

SATURATED = 32.0  # tanh rounds to 1 from about 19.1


def _step_before(x: Floats, position: int) -> tuple[float, float]:
    """(a, c) for which tanh(a x + c) is -1 on x[:position] and 1 on x[position:]."""
    if position in (0, len(x)):
        return 0.0, -SATURATED if position else SATURATED
    left, right = float(x[position - 1]), float(x[position])
    middle = 0.5 * left + 0.5 * right
    # A power of two makes a * x and c exact, however far from 0 the gap lies.
    slope = math.ldexp(SATURATED, 1 - math.frexp(min(middle - left, right - middle))[1])
    return slope, -slope * middle


def staircase(x: Floats, positions: Sequence[int], levels: Sequence[float]) -> Network:
    """One unit a position: levels[0] on the sorted x[:positions[0]], then levels[1], and so on."""
    weights = [(levels[0] / 2 + levels[-1] / 2, 0.0, 0.0)]
    for k, position in enumerate(positions):
        slope, shift = _step_before(x, position)
        weights.append(((levels[k + 1] - levels[k]) / 2, shift, slope))
    return Network.from_weights(np.array(weights))
