"""Random starts with a gradient everywhere, as ordinary training has. They come as arrays of weights."""

import numpy as np
from numpy.random import Generator

from asymptotics.networks.layer import SHIFT, SLOPE
from asymptotics.numerics.checks import Floats

# The median slope, in whitened coordinates. Nearly linear units find the main trends before they settle
# on single points, and so end higher on average. Steeper ones end in more varied places.
GENTLE, STEEPER = 0.3, 3.0
_STEEP = 4.0, 60.0  # the range of slopes that a unit is steepened to
_FACTORS = np.array([1.0, 2.0, 8.0])


def scattered(inputs: Floats, shape: tuple[int, int], slope: float, generator: Generator) -> Floats:
    """(*shape, 2 + inputs): units of about this `slope`, through points of the sample."""
    dimension, n = inputs.shape
    slopes = generator.standard_normal((*shape, dimension)) * generator.lognormal(0, 0.8, (*shape, 1))
    slopes *= slope / np.sqrt(dimension)
    shifts = -np.sum(slopes * inputs.T[generator.integers(n, size=shape)], axis=2, keepdims=True)
    return np.concatenate([np.zeros((*shape, 1)), shifts, slopes], axis=2)


def restarts(inputs: Floats, weights: Floats, count: int, generator: Generator) -> Floats:
    """Networks of the size of `weights`, with every unit new and gentle."""
    starts = np.zeros((count, *weights.shape))
    starts[:, 1:] = scattered(inputs, (count, len(weights) - 1), GENTLE, generator)
    starts[:, 1:, SHIFT] += generator.normal(0, GENTLE, (count, len(weights) - 1))
    return starts


def perturbed(inputs: Floats, parents: Floats, count: int, generator: Generator) -> Floats:
    """Copies of `parents`, which come best first, whose units change slope and move so that points cross.

    A flatter unit can leave the points that hold it, and a steeper one gains from those near its plane.
    """
    starts = parents[(len(parents) * generator.random(count) ** 2).astype(int)]
    hidden, units = starts[:, 1:, SHIFT:], parents.shape[1] - 1
    slopes = np.maximum(np.linalg.norm(starts[:, 1:, SLOPE:], axis=2, keepdims=True), 1e-9)
    flatter = np.minimum(slopes, slopes ** generator.uniform(0.0, 0.9, (count, 1, 1)))
    steeper = np.exp(generator.uniform(np.log(_STEEP[0]), np.log(_STEEP[1]), (count, 1, 1)))
    moves = generator.standard_normal(hidden.shape)
    # Half move as one, which keeps the two sides of a slab together.
    moves = np.where(generator.random((count, 1, 1)) < 0.5, moves[:, :1], moves)
    moves *= generator.uniform(0.3, 2.5, (count, 1, 1)) / np.sqrt(hidden.shape[2])
    moved = hidden * np.where(generator.random((count, 1, 1)) < 0.5, flatter, steeper) / slopes + moves
    chances = generator.random((count, units, 1))
    changes = chances <= np.maximum(chances.min(axis=1, keepdims=True), generator.random((count, 1, 1)))
    hidden[:] = np.where(changes, moved, hidden)
    renewed = np.flatnonzero(generator.random(count) < 0.2)
    fresh = scattered(inputs, (len(renewed), 1), 1.5, generator)[:, 0]
    starts[renewed, 1 + chances[renewed, :, 0].argmin(axis=1)] = fresh
    return starts


def at_least_as_steep(networks: Floats, slope: float) -> Floats:
    starts = networks.copy()
    slopes = np.linalg.norm(starts[:, 1:, SLOPE:], axis=2, keepdims=True)
    starts[:, 1:, SHIFT:] *= np.maximum(slope / np.maximum(slopes, 1e-9), 1.0)
    return starts


def steepened(weights: Floats) -> Floats:
    """`weights`, and copies with steeper units: the polish crawls along the valley that leads to a step."""
    starts = np.repeat(weights[None], len(_FACTORS), axis=0)
    steep = 1 + np.flatnonzero(np.linalg.norm(weights[1:, SLOPE:], axis=1) > _STEEP[0])
    starts[:, steep, SHIFT:] *= _FACTORS[:, None, None]
    return starts if len(steep) else starts[:1]
