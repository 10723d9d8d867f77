"""Segments that outliers cannot move: least squares on a series that is winsorised within each segment."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.selection.steps.segments import Positions

FENCE = 4.5  # median absolute deviations: three standard deviations of Gaussian noise
WINDOW = 7  # rows of the running median


class RobustFit(NamedTuple):
    bounds: Integers
    winsorised: Floats


def typical_deviation(deviations: Floats) -> float:
    """The median of those that are not 0, so that sparse counts and labels have a scale too."""
    sizes = np.abs(deviations[deviations != 0])
    return float(np.median(sizes)) if len(sizes) else 0.0


def _limits(piece: Floats) -> tuple[float, float]:
    """The fence around the median, within the second values from each end: one row is no level."""
    ordered, last = np.sort(piece), len(piece) - 1
    centre, skip = (ordered[last // 2] + ordered[(last + 1) // 2]) / 2, int(last > 1)
    reach = FENCE * typical_deviation(ordered - centre)
    return max(centre - reach, ordered[skip]), min(centre + reach, ordered[last - skip])


def _pulled_in(piece: Floats) -> Floats:
    """To the limits, or to the running median where that is beyond them: a run of far rows may be a level."""
    low, high = _limits(piece)
    if len(piece) < WINDOW:
        return piece.clip(low, high)
    local = median_filter(piece, WINDOW, mode="mirror")
    return piece.clip(np.minimum(low, local), np.maximum(high, local))


def winsorised(y: Floats, bounds: Integers) -> Floats:
    return np.concatenate([_pulled_in(y[start:stop]) for start, stop in pairwise(bounds)])


def relocated(positions: Positions, y: Floats, bounds: Integers) -> Integers:
    """Move each cut to its best place between its neighbours, with rows free to take either side's values."""
    limits = np.array([_limits(y[start:stop]) for start, stop in pairwise(bounds)])
    bounds = bounds.copy()
    for j in range(1, len(bounds) - 1):
        piece = y[bounds[j - 1] : bounds[j + 1]].clip(
            limits[j - 1 : j + 1].min(), limits[j - 1 : j + 1].max()
        )
        for cut in positions.split(piece, bounds[j - 1], 1).cuts:
            bounds[j] = cut
    return bounds


def robust_fit(positions: Positions, y: Floats, smaller: RobustFit | None) -> RobustFit:
    """The fit with one change point more than `smaller`, or with none. All its cuts are placed anew."""
    if smaller is None:
        bounds = np.array([0, len(y)])
    else:
        bounds = relocated(positions, y, positions.bounds(smaller.winsorised, len(smaller.bounds) - 1))
    return RobustFit(bounds, winsorised(y, bounds))
