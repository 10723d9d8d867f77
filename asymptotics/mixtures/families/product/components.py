"""The parameters of K components, and the E step.

A component is a normal, t or regression on the first d columns, times a discrete law for each other column.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.mixtures.families.discrete.table import add_counts, add_log_masses
from asymptotics.mixtures.families.gaussian.e_step import Densities, accumulate, log_densities
from asymptotics.mixtures.families.gaussian.missing import add_uncertainty, complete, fill_precision
from asymptotics.mixtures.families.student import fill_constants, from_normal, reweigh
from asymptotics.mixtures.tiles import Tiles, normalise
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import borrowing, kernel


class Components(NamedTuple):
    densities: Densities
    covariances: Floats  # (K, d, d); for t, the scale matrices
    parameters: Floats  # (K, p): the slots of `student`, if any, and then the discrete parameters
    log_masses: Floats  # (K, V + 1), by position in the discrete table
    heavy_tails: bool
    gaps: bool  # whether a measurement is missing anywhere in the sample


class Work(NamedTuple):
    """Room for an E step."""

    shares: Floats  # (tiles, K, length) to keep the weighted responsibilities, or else (1, K, length)
    log_density: Floats  # (tiles, length)
    lines: Floats  # (d + 3, length)
    own: Floats  # (K, d + 2, length): t's notes, and the completed tile
    matrices: Floats  # (K + 2, d + 1, d + 1): the precisions, and two to spare
    tallies: Floats  # (K, V + 3): the histogram, then t's size and score
    constants: Floats  # t's
    holes: Integers


@kernel
def new_work(tiles: Tiles, size: int, d: int, values: int, gaps: bool, kept: int) -> Work:
    count, _, length = tiles.x.shape
    return Work(
        np.empty((kept, size, length)),
        np.empty((count, length)),
        np.zeros((d + 3, length)),
        np.empty((size, d * gaps + 2, length)),
        np.empty((size * gaps + 2, d + 1, d + 1)),
        np.empty((size, values + 3)),
        np.empty((2, d * gaps + 1)),
        np.zeros(d, np.int64),
    )


@borrowing
def expect(tiles: Tiles, components: Components, work: Work, sums: Floats) -> float:
    """Returns the log likelihood. Unless `sums` is empty, it adds to them and fills the tallies."""
    densities, _, parameters, log_masses, heavy_tails, gaps = components
    (size, d), lines, block = densities.mean.shape, work.lines, work.matrices[-1]
    likelihood, outputs = 0.0, d - densities.inputs
    freedom = 1 / parameters[0, 0] if heavy_tails else np.inf
    if heavy_tails:
        fill_constants(freedom, outputs, work.constants)
    for k in range(size if gaps else 0):
        fill_precision(densities.whitener[k], work.matrices[k])
    for index in range(work.tallies.size):
        work.tallies.flat[index] = 0.0
    for tile in range(len(tiles.x)):
        x, joint = tiles.x[tile], work.shares[min(tile, len(work.shares) - 1)]
        for k in range(size):
            if gaps:
                complete(
                    x, densities.mean[k], work.matrices[k], work.holes, block, work.own[k, 2:], lines[d + 1 :]
                )
            log_densities(work.own[k, 2:] if gaps else x, densities, k, lines, joint[k])
            if heavy_tails:
                from_normal(
                    joint[k], densities.level[k], freedom, outputs, lines[d + 2], work.constants, work.own[k]
                )
            for i in range(joint.shape[1] if gaps else 0):
                joint[k, i] += lines[d + 1, i]
            if len(x) > d:
                add_log_masses(x[d:], log_masses[k], joint[k])
        likelihood += normalise(tiles, tile, joint, lines[0], work.log_density)
        for k in range(len(sums)):
            if len(x) > d:
                add_counts(x[d:], joint[k], work.tallies[k])
            if gaps:
                add_uncertainty(x, joint[k], work.matrices[k], work.holes, block, lines[0], sums[k])
            if heavy_tails:
                reweigh(joint[k], work.own[k], work.tallies[k, -2:])
            share = work.own[k, 0] if heavy_tails else joint[k]
            accumulate(work.own[k, 2:] if gaps else x, densities, k, share, lines, sums[k])
    return likelihood


@kernel
def responsibilities(tiles: Tiles, components: Components) -> tuple[Floats, Floats]:
    """The weighted responsibilities (tiles, K, length), and the log density (tiles, length)."""
    size, d = components.densities.mean.shape
    work = new_work(tiles, size, d, components.log_masses.shape[1] - 1, components.gaps, len(tiles.x))
    expect(tiles, components, work, np.empty((0, 0, 0)))
    return work.shares, work.log_density
