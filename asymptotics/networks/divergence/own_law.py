"""The average over a law that can only be drawn from, by fresh samples of the fitted sample's size.

With no density to weight by, a narrow peak may get no point. Its height is known, though, and the error says
how much it could hold.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.random import Generator

from asymptotics.networks.divergence.units import Average, Function, Ridge, activations, units_of
from asymptotics.numerics.checks import Floats

SAMPLES = 128
_LEVELS = np.concatenate([activations(5), [-0.5, 0.5]])
_NEAREST = 8


def _on_units(functions: Sequence[Function], points: Floats) -> Iterator[Floats]:
    """Points (m, inputs) across each unit's transition, beside the observations that are nearest to it."""
    for unit in units_of(functions):
        if isinstance(unit, Ridge):
            length, levels = math.hypot(*unit.slopes), points @ unit.slopes + unit.shift
            for row in np.argsort(abs(levels))[:_NEAREST]:
                yield points[row] + np.outer((_LEVELS - levels[row]) / length, unit.slopes / length)
        else:
            yield unit.centre + unit.width * np.kron(_LEVELS[:, None], np.eye(len(unit.centre)))


def by_fresh_samples(
    loss: Function,
    functions: Sequence[Function],
    draw: Callable[[Generator], Floats],
    x: Floats,
    generator: Generator,
) -> Average:
    """The error allows for one more point at the highest peak within the range of the points drawn."""
    points = x.reshape(len(x), -1)
    means, low, high = np.empty(SAMPLES), points.min(axis=0), points.max(axis=0)
    for turn in range(SAMPLES):
        fresh = draw(generator)
        means[turn] = loss(fresh).mean()
        low, high = np.minimum(low, fresh.min(axis=0)), np.maximum(high, fresh.max(axis=0))
    probes = np.concatenate([points, *_on_units(functions, points)]).clip(low, high)
    unseen = loss(probes.reshape(-1, *x.shape[1:])).max() / (SAMPLES * len(x))
    return Average(float(means.mean()), math.hypot(means.std(ddof=1) / math.sqrt(SAMPLES), unseen))
