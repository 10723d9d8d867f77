"""Starts of a fit's own size in which several units change at once, with one input."""

from itertools import combinations

import numpy as np

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.pooling.pooled_sample import PooledSample

_STARTS = 1200  # for three units. Fewer units need fewer, and more units can afford fewer
_BESIDE_A_UNIT, _UNITS_MOVED = 0.25, 2.5  # the share of the starts, and the mean number in each


def with_sides_changed(weights: Floats) -> Floats:
    """ReLU networks with the same knots, in which a run of neighbouring units rises to the other side."""
    slopes = weights[1:, SLOPE]
    order = 1 + np.argsort(np.arctan2(weights[1:, SHIFT] * np.sign(slopes), abs(slopes)))
    runs = [order[first:last] for first, last in combinations(range(len(weights)), 2)]
    starts = np.repeat(weights[None], len(runs), axis=0)
    for start, run in zip(starts, runs, strict=True):
        start[run, SHIFT:] *= -1
    return starts


def regrouped(fit: PooledSample, places: Floats, seed: int) -> Floats:
    """The fit with some units drawn afresh around one place: that of a unit, or one of `places`, in ranks.

    With labels, the far tails of a few opposite units can separate a whole pattern of them. Least squares,
    and so the dictionary, sees nothing of that.
    """
    generator, x, units = np.random.default_rng(seed), fit.x, len(fit.weights) - 1
    count = 16 + int(_STARTS * min(units / 3, 3 / units) ** (1.3 if units < 3 else 3))
    ranks, slopes = np.arange(len(x)), fit.weights[1:, SLOPE]
    present = np.interp(-fit.weights[1:, SHIFT] / np.where(slopes == 0, 1.0, slopes), x, ranks)
    beside = generator.random(count) < _BESIDE_A_UNIT
    centres = np.where(beside, generator.choice(present, count), generator.choice(places, count))[:, None]
    spreads = 1.5 * (len(x) / 2) ** (generator.random((count, 1)) ** 2)
    middles = centres + spreads * generator.standard_normal((count, units))
    widths = spreads * generator.lognormal(-0.5, 1.0, (count, units))
    extents = np.interp(middles + 1 + widths, ranks, x) - np.interp(middles - 1 - widths, ranks, x)
    fresh = np.zeros((count, units, 3))
    fresh[..., SLOPE] = 2 * (1 + 1 / widths) / np.where(extents > 0, extents, 1.0)
    fresh[..., SHIFT] = -fresh[..., SLOPE] * np.interp(middles, ranks, x)
    starts = np.repeat(fit.weights[None], count, axis=0)
    moved = generator.random((count, units)) < min(_UNITS_MOVED / units, 0.85)
    starts[:, 1:][moved] = fresh[moved]
    starts[..., HEIGHT] = 0.0
    return starts
