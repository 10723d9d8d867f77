"""Floors for ReLU units of one input, with every knot at an input: the exact steps, and all sets of knots."""

import math
from dataclasses import replace

import numpy as np

from asymptotics.networks.layer import Layer
from asymptotics.networks.likelihood import least_squares_view
from asymptotics.networks.polish import Precision, polish
from asymptotics.networks.relu import ReLUNetwork, hinges
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import vector_kernel
from asymptotics.suprema.pooling.pooled_sample import PooledSample, pooled_points
from asymptotics.suprema.sample import Sample
from asymptotics.suprema.steps import best_steps

MOST_KNOTS, MOST_SUBSETS = 200, 5_000_000
_LOST = 1e-13  # a unit that keeps less of its sum of squares repeats the others


def steps_of_ramps(sample: Sample, surplus: int) -> Layer:
    """The truth plus the exact best steps, each made of two units that ramp across its gap."""
    truth, binary = sample.truth, sample.noise.binary
    level = Network.constant(truth.d * binary)
    plain = replace(sample, y=sample.y if binary else sample.y - sample.true_output, truth=level)
    steps = best_steps(plain, surplus // 2).witness
    used = steps.b != 0
    slopes, heights = steps.a[used, 0], steps.b[used] * np.sign(steps.a[used, 0])
    above = sample.x.searchsorted(-steps.c[used] / slopes).clip(1, len(sample.x) - 1)
    knots = np.concatenate([sample.x[above - 1], sample.x[above]])
    rises = 2 * heights / (sample.x[above] - sample.x[above - 1])
    ramps = ReLUNetwork(np.ones(len(knots)), np.r_[rises, -rises], -knots, steps.d - level.d - heights.sum())
    return (truth + ramps).padded(truth.hidden + surplus)


@vector_kernel
def _best_subset(gram: Floats, scores: Floats, size: int) -> Integers:
    """The `size` or fewer columns of the largest least-squares gain, depth first.

    Level k holds the Gram matrix, its diagonal and the scores with the k columns chosen so far projected out.
    """
    count = len(scores)
    grams, masses, left = np.empty((size, count, count)), np.empty((size, count)), np.empty((size, count))
    for i in range(count):
        masses[0, i], left[0, i] = gram[i, i], scores[i]
        for j in range(count):
            grams[0, i, j] = gram[i, j]
    chosen, gains = np.full(size, -1), np.zeros(size)
    best, winners, level = -1.0, chosen[:0].copy(), 0
    while level >= 0:
        chosen[level] = i = chosen[level] + 1
        if i == count:
            level -= 1
            continue
        if masses[level, i] < _LOST:
            continue
        row, score, inverse = grams[level, i, i + 1 :], left[level, i], 1.0 / masses[level, i]
        gain = gains[level] + score * score * inverse
        if gain > best:
            best, winners = gain, chosen[: level + 1].copy()
        if level + 1 == size:
            continue
        mass, rest = masses[level + 1, i + 1 :], left[level + 1, i + 1 :]
        old_mass, old_rest, needed, better = masses[level, i + 1 :], left[level, i + 1 :], best - gain, 0
        for j in range(len(row)):
            mass[j] = old_mass[j] - row[j] * row[j] * inverse
            rest[j] = old_rest[j] - row[j] * score * inverse
            better += rest[j] * rest[j] > needed * max(mass[j], _LOST)
        if level + 2 == size and not better:
            continue
        for j in range(len(row) if level + 2 < size else 0):
            factor, old, new = (
                row[j] * inverse,
                grams[level, i + 1 + j, i + 1 :],
                grams[level + 1, i + 1 + j, i + 1 :],
            )
            later = row[j + 1 :]
            old, new = old[j + 1 :], new[j + 1 :]
            for k in range(len(later)):
                new[k] = old[k] - factor * later[k]
        level += 1
        chosen[level], gains[level] = i, gain
    return winners


def best_knots(pooled: PooledSample, hidden: int) -> Floats | None:
    """The weights of the least-squares fit with `hidden` knots at inputs, if there are few enough to try."""
    x = pooled.x
    size = min(hidden, len(x) - 1)
    if size == 0 or len(x) > MOST_KNOTS or math.comb(2 * len(x) - 2, size) > MOST_SUBSETS:
        return None
    points = pooled_points(pooled, np.arange(len(x) + 1))
    view = least_squares_view(pooled.form.binary, points)
    knots, sides = np.r_[x[:-1], x[1:]], np.repeat([1.0, -1.0], len(x) - 1)
    rows = np.maximum(sides[:, None] * (x - knots[:, None]), 0.0)
    rows = (rows - np.average(rows, axis=1, weights=view.size)[:, None]) * np.sqrt(view.size)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)
    centred = view.target - np.average(view.target, weights=view.size)
    chosen = _best_subset(rows @ rows.T, rows @ (centred * np.sqrt(view.size)), size)
    start = np.zeros((1 + hidden, 3))
    start[1 : 1 + len(chosen)] = hinges(knots[chosen], sides[chosen])
    return polish(points, pooled.form, start, Precision(0, 0.0, pooled.variance))[0]
