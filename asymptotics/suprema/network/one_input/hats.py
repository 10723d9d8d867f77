"""Hats: three ReLU units whose sum is 0 outside two knots, and peaks at a third between them."""

import numpy as np

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE
from asymptotics.networks.likelihood import Points
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, kernel


@kernel
def _flanks(points: Points, peak: int, direction: int, flanks: Floats) -> None:
    """For a foot at each point on one side, the flank's sums of h r and h^2, without the peak itself."""
    x, size = points.inputs[0], points.size
    mass = first = second = total = moment = 0.0
    for foot in range(peak + direction, len(x) if direction > 0 else -1, direction):
        reach = abs(x[foot] - x[peak])
        flanks[0, foot] = total - moment / reach
        flanks[1, foot] = mass - (2 * first - second / reach) / reach
        mass, first, second = mass + size[foot], first + size[foot] * reach, second + size[foot] * reach**2
        total += size[foot] * points.target[foot]
        moment += size[foot] * points.target[foot] * reach


@kernel
def best_hats(points: Points, first: int, last: int, proposals: Floats) -> None:
    """Fill `proposals`, (count, 3, 3), as `propose` does, with hats that peak among points[first .. last].

    Each comes twice: its units rise to the right, or to the left. That frees the line on that side of it.
    """
    x, flanks = points.inputs[0], np.zeros((2, len(points.size)))
    gains, feet = np.zeros(len(x)), np.zeros((len(x), 2), np.int64)
    for peak in range(max(first, 1), min(last + 1, len(x) - 1)):
        for direction in range(-1, 2, 2):
            _flanks(points, peak, direction, flanks)
        for left in range(peak):
            total = flanks[0, left] + points.size[peak] * points.target[peak]
            mass = flanks[1, left] + points.size[peak]
            for right in range(peak + 1, len(x)):
                gain = (total + flanks[0, right]) ** 2 / (mass + flanks[1, right])
                if gain > gains[peak]:
                    gains[peak], feet[peak, 0], feet[peak, 1] = gain, left, right
    for k in range(len(proposals)):
        peak, side = any_int(np.argmax(gains)), 1.0 - 2.0 * (k % 2)
        for unit, knot in enumerate((feet[peak, 0], peak, feet[peak, 1])):
            proposals[k, unit, HEIGHT], proposals[k, unit, SLOPE] = gains[peak], side
            proposals[k, unit, SHIFT] = -side * x[knot]
        gains[peak] *= side > 0
