"""The best ReLU unit, or two that ramp across one gap, to add to a fit: an exact scan, heights refitted.

Two units with knots at the ends of a gap span u, the indicator of the points beyond it, and v, their distance
from its far end. One unit with its knot in the gap is a u + b v with 0 <= a / b <= the gap (Hudson 1966).
"""

import numpy as np

from asymptotics.networks.basis import orthonormalise
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE
from asymptotics.networks.likelihood import Points
from asymptotics.networks.passes import activate
from asymptotics.networks.relu import RELU
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, kernel

_LOST = 1e-11  # a column that keeps less of its sum of squares repeats the fit's
_APART = 0.1  # two proposals of one side differ by this share of their distance from the nearer end


@kernel
def _scan(points: Points, basis: Floats, side: int, ramp: bool, gains: Floats, knots: Floats) -> None:
    """Fill in 2 L_n and the knot for each gap. The last row of `basis` is the residual."""
    x, size, last = points.inputs[0], points.size, len(basis) - 1
    along_u, along_v, share = np.zeros(len(basis)), np.zeros(len(basis)), 1.0 / size.sum()
    count = first = second = 0.0
    for step in range(len(x) - 1):
        i = len(x) - 1 - step if side > 0 else step
        gap, count = abs(x[i] - x[i - side]), count + size[i]
        uu, uv, vv = count, first, second
        for j in range(len(basis)):
            along_u[j] += size[i] * basis[j, i]
        for j in range(last):
            uu -= share * along_u[j] ** 2
            uv -= share * along_u[j] * along_v[j]
            vv -= share * along_v[j] ** 2
        u, v = along_u[last], along_v[last]
        first, second = first + gap * count, second + gap * (2 * first + gap * count)
        for j in range(len(basis)):
            along_v[j] += gap * along_u[j]
        mass = vv + gap * (2 * uv + gap * uu)
        place = min(i, i - side)
        gains[place] = along_v[last] ** 2 / mass if mass > _LOST * second else 0.0
        knots[place] = x[i - side]
        determinant, a, b = uu * vv - uv * uv, vv * u - uv * v, uu * v - uv * u
        if determinant > _LOST * count * second and (ramp or 0 < a / b < gap):
            gains[place], knots[place] = (a * u + b * v) / determinant, x[i] - side * a / b


@kernel
def best_ramps(points: Points, kept: Floats, proposals: Floats) -> None:
    """Fill `proposals`, (count, 1 or 2, 3), as `propose` does."""
    x, ramp = points.inputs[0], proposals.shape[1] == 2
    basis = np.empty((len(kept) + 1, len(x)))
    activate(points.inputs, kept, RELU, basis)
    for i in range(len(x)):
        basis[-1, i] = points.target[i]
    triangle = np.empty((len(basis), len(basis)))
    orthonormalise(basis, points.size, triangle)
    spread = triangle[-1, -1]
    gains, knots = np.zeros((2, len(x))), np.zeros((2, len(x)))
    for row in range(2):
        _scan(points, basis, 1 - 2 * row, ramp, gains[row], knots[row])
    for k in range(len(proposals) if spread < np.inf else 0):
        row, place = divmod(any_int(np.argmax(gains)), len(x))
        for unit in range(proposals.shape[1] if gains[row, place] > 0 else 0):
            side, knot = 1.0 - 2 * row, x[place + unit] if ramp else knots[row, place]
            proposals[k, unit, HEIGHT] = gains[row, place] * spread**2
            proposals[k, unit, SHIFT], proposals[k, unit, SLOPE] = -side * knot, side
        reach = 1 + int(_APART * min(place, len(x) - place))
        for near in range(max(place - reach, 0), min(place + reach + 1, len(x))):
            gains[row, near] = 0.0
