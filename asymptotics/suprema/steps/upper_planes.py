"""Planes that bound a function F on the path of partial sums from above, one for each block of the pyramid.

A plane plus a convex gain is convex, so over a block F(s) + gain(s, t) is at most its value at a corner.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import formula, kernel
from asymptotics.suprema.scans.pyramid import Path, Pyramid, parts_of

SIGNAL = 12.0  # a drift of this many thicknesses of a block is not noise; it affects only the speed

Point = tuple[float, float, float]  # N, S and F
Corners = tuple[Point, Point, Point, Point]


class UpperPlanes(NamedTuple):
    """Two planes for each block.

    The sloping one passes `lift` above F at the block's ends, and rises by `tilt` a unit off the chord; it
    is tight on a trend. The flat one, at `peak`, is tight where F keeps returning to the same height.
    """

    tilt: Floats
    lift: Floats
    peak: Floats


@kernel
def choose_tilts(path: Path, pyramid: Pyramid) -> Floats:
    """Any tilt is valid. Twice the signal's local level is tight, as that is the slope of a gain in S.

    A block keeps its parent's estimate of the level, unless its own mean differs by more than noise would.
    """
    offset = pyramid.offset
    tilt = np.empty(offset[-1])
    tilt[-1] = 0.0
    for level in range(len(offset) - 3, -1, -1):
        for block in range(offset[level], offset[level + 1]):
            inherited = tilt[offset[level + 1] + (block - offset[level]) // 2]
            size = path.size[pyramid.last[block]] - path.size[pyramid.first[block]]
            drift = abs(pyramid.slope[block] - inherited / 2) * size
            differs = drift > SIGNAL * (pyramid.above[block] - pyramid.below[block])
            tilt[block] = 2 * pyramid.slope[block] if differs else inherited
    return tilt


@formula
def point_at(path: Path, values: Floats, index: int) -> Point:
    i = np.uint64(index)  # an unsigned index needs no test for wrapping around
    return path.size[i], path.total[i], values[i]


@formula
def _excess(point: Point, origin: Point, rate: float, tilt: float) -> float:
    """The height of a point above a plane through `origin`."""
    return point[2] - origin[2] - rate * (point[0] - origin[0]) - tilt * (point[1] - origin[1])


@kernel
def raise_planes(path: Path, pyramid: Pyramid, values: Floats, planes: UpperPlanes) -> None:
    """Set the lifts and peaks so that the planes cover F, given as `values` (m + 1,)."""
    offset = pyramid.offset
    for level in range(len(offset) - 1):
        for block in range(offset[level], offset[level + 1]):
            first, last, tilt = pyramid.first[block], pyramid.last[block], planes.tilt[block]
            origin, end = point_at(path, values, first), point_at(path, values, last)
            rate = (end[2] - origin[2]) / (end[0] - origin[0]) - tilt * pyramid.slope[block]
            lift, peak = 0.0, max(origin[2], end[2])
            if level == 0:
                for index in range(first + 1, last):
                    point = point_at(path, values, index)
                    lift, peak = max(lift, _excess(point, origin, rate, tilt)), max(peak, point[2])
            else:
                left = 0.0
                for part in range(*parts_of(offset, level, block - offset[level])):
                    right = _excess(point_at(path, values, pyramid.last[part]), origin, rate, tilt)
                    turn = planes.tilt[part] - tilt
                    across = max(turn * pyramid.below[part], turn * pyramid.above[part])
                    lift = max(lift, max(left, right) + across + planes.lift[part])
                    left, peak = right, max(peak, planes.peak[part])
            planes.lift[block], planes.peak[block] = lift, peak


@formula
def corners(path: Path, pyramid: Pyramid, values: Floats, planes: UpperPlanes, block: int) -> Corners:
    """The corners of the sloping plane."""
    row = np.uint64(block)
    first, last = point_at(path, values, pyramid.first[row]), point_at(path, values, pyramid.last[row])
    below, above = pyramid.below[row], pyramid.above[row]
    low, high = planes.lift[row] + planes.tilt[row] * below, planes.lift[row] + planes.tilt[row] * above
    return (
        (first[0], first[1] + below, first[2] + low),
        (first[0], first[1] + above, first[2] + high),
        (last[0], last[1] + below, last[2] + low),
        (last[0], last[1] + above, last[2] + high),
    )


@formula
def flattened(plane: Corners, height: float) -> Corners:
    a, b, c, d = plane
    return (a[0], a[1], height), (b[0], b[1], height), (c[0], c[1], height), (d[0], d[1], height)
