"""A large sample as a few hundred weighted points, for sums of a function that is smooth in z.

Each bin of width 1/16 becomes the two-point Gauss rule of its contents, which keeps the bin's count and
first three moments. The error in sum f(z_i) is at most n max|f''''| / (24 * 64 * 16^4), or 1e-8 n max|f''''|.
A bin with one or two points keeps them, as does everything more than 32 from the sample's middle.
"""

import math
from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel

_BIN_WIDTH = 1 / 16
_BINS = 1024
_NEGLIGIBLE_VARIANCE = 1e-8  # in squared bin widths; below it the third moment is rounding error


class CompressedSample(NamedTuple):
    """points[i] stands for counts[i] > 0 observations. Both are (m,), in any order."""

    points: Floats
    counts: Floats


@kernel
def _compress(z: Floats, middle: float, points: Floats, counts: Floats) -> int:
    """Fill the start of `points` and `counts`, and return the number filled."""
    moments = np.zeros((_BINS, 4))
    size = 0
    for value in z:
        position = (value - middle) / _BIN_WIDTH + _BINS / 2
        if 0 <= position < _BINS:
            index = int(position)
            offset = position - index - 0.5
            moments[index, 0] += 1.0
            moments[index, 1] += offset
            moments[index, 2] += offset * offset
            moments[index, 3] += offset * offset * offset
        else:
            points[size], counts[size] = value, 1.0
            size += 1

    for index in range(_BINS):
        count = moments[index, 0]
        if count == 0:
            continue
        mean = moments[index, 1] / count
        variance = moments[index, 2] / count - mean * mean
        centre = middle + (index + 0.5 - _BINS / 2 + mean) * _BIN_WIDTH
        if variance < _NEGLIGIBLE_VARIANCE:
            points[size], counts[size] = centre, count
            size += 1
            continue
        lean = (moments[index, 3] / count - mean * (3 * variance + mean * mean)) / (2 * variance)
        reach = math.sqrt(variance + lean * lean)
        for sign in (-1.0, 1.0):
            points[size] = centre + (lean + sign * reach) * _BIN_WIDTH
            counts[size] = count * (reach - sign * lean) / (2 * reach)
            size += 1
    return size


def compress(z: Floats) -> CompressedSample:
    """One pass over a finite, non-empty, contiguous z, which need not be sorted."""
    spaced = sorted(z[:: len(z) // 15 + 1].tolist())  # a rough median, which outliers do not move
    points, counts = np.empty(len(z)), np.empty(len(z))
    size = _compress(z, spaced[len(spaced) // 2], points, counts)
    return CompressedSample(points[:size], counts[:size])
