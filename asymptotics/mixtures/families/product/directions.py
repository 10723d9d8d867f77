"""Directions in which to split a component.

With z a row's d whitened measurements and w its whitened scores for the discrete parameters, a direction is a
shift u of both and a symmetric change S of the covariance. Its Fisher norm is |u|^2 + tr(S^2) / 2, and its
score s = u'(z, w) + (z'Sz - tr S) / 2. Splitting along it gains in proportion to the slides' R, which at a
fixed point of EM is E s^2 - 1. R's top eigenvector comes from products with the scores, and R itself is never
formed.

`rows` is (1 + d + q, m): 1, z and w for m points, each times the root of the point's share of the component.
A direction is (1 + d + q, 1 + d), with u in [1:, 0] and S in the d rows and columns from 1.
"""

import numpy as np

from asymptotics.mixtures.families.gaussian.covariances import ANY_CHANGE, NO_CHANGE, VOLUME
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, borrowing, kernel, vector_kernel
from asymptotics.numerics.linalg import eigen, product

_FLAT_STEPS = 6


@borrowing
def restrict(direction: Floats, change: int, inputs: int) -> float:
    """Project onto the model's directions, scale to Fisher norm 1, and return the former norm."""
    d, trace, norm = direction.shape[1] - 1, 0.0, 1e-300
    for a in range(1, d + 1):
        trace += direction[a, a]
    for a in range(1, len(direction)):
        for b in range(1, d + 1):
            if a > d or change == NO_CHANGE or (a != b and change != ANY_CHANGE) or max(a, b) <= inputs:
                direction[a, b] = 0.0
            elif change == VOLUME:
                direction[a, b] = trace / d
            norm += direction[a, b] ** 2 / 2
        direction[a, 0] *= a > inputs
        norm += direction[a, 0] ** 2
    for a in range(1, len(direction)):
        for b in range(d + 1):
            direction[a, b] /= np.sqrt(norm)
    return np.sqrt(norm)


@vector_kernel
def scores(rows: Floats, direction: Floats) -> Floats:
    """Each point's s."""
    d, m, trace = direction.shape[1] - 1, rows.shape[1], 0.0
    score, line = np.zeros(m), np.empty(m)
    for a in range(1, len(rows)):
        own = direction[a, a] if a <= d else 0.0
        trace += own
        for i in range(m):
            line[i] = direction[a, 0] * rows[0, i] + 0.5 * own * rows[a, i]
        for b in range(1, min(a, d + 1)):
            for i in range(m if direction[a, b] != 0 else 0):
                line[i] += direction[a, b] * rows[b, i]
        for i in range(m):
            score[i] += line[i] * rows[a, i]
    for i in range(m):
        score[i] = score[i] / (rows[0, i] ** 2 + 1e-300) - trace / 2
    return score


@vector_kernel
def _weighted_products(rows: Floats, weight: Floats, d: int) -> Floats:
    """The weighted sums of each of 1, z and w times each of 1 and z."""
    scaled = np.empty((d + 1, len(weight)))
    for a in range(d + 1):
        for i in range(len(weight)):
            scaled[a, i] = weight[i] * rows[a, i]
    return product(rows, scaled)


@kernel
def top_direction(rows: Floats, d: int, change: int, inputs: int, iterations: int) -> tuple[Floats, float]:
    """R's top eigenvector, and its eigenvalue per point.

    Power iteration runs on R + I. For shared and factor covariances it keeps to R's block for the mean, which
    already has a rising direction: their sample covariance differs from the fitted one.
    """
    direction, value = np.zeros((len(rows), d + 1)), 0.0
    for a in range(1, len(rows)):
        direction[a, 0] = 1.0 + np.sin(3.0 * a)
    for a in range(1, d + 1):
        direction[a, a] = 0.3 * np.cos(5.0 * a)
    restrict(direction, change, inputs)
    for _ in range(iterations):
        direction = _weighted_products(rows, scores(rows, direction), d)
        for a in range(1, d + 1):
            direction[a, a] -= direction[0, 0]
        value = restrict(direction, change, inputs) - 1.0
    return direction, value


@vector_kernel
def flattest_direction(rows: Floats, d: int, count: int) -> Floats:
    """The shift along which z has least kurtosis. Two like groups show there, and only at fourth order in R.

    The descent starts from `count` low eigenvectors of E |z|^2 z z' (Peña, Prieto and Viladomat 2010).
    """
    weight, place = np.zeros(rows.shape[1]), np.empty(rows.shape[1])
    for a in range(1, d + 1):
        for i in range(len(weight)):
            weight[i] += rows[a, i] ** 2 / (rows[0, i] ** 2 + 1e-300)
    starts = eigen(_weighted_products(rows, weight, d)[1 : d + 1, 1:].copy())[1]
    best, least = np.zeros((len(rows), d + 1)), np.inf
    for start in range(min(d, count)):
        direction, kurtosis = np.zeros(best.shape), 0.0
        for a in range(d):
            direction[1 + a, 0] = starts[start, a]
        for _ in range(_FLAT_STEPS):
            kurtosis = 0.0
            for i in range(len(place)):
                place[i] = 0.0
            for a in range(1, d + 1):
                along = direction[a, 0]
                for i in range(len(place)):
                    place[i] += along * rows[a, i]
            for i in range(len(weight)):
                weight[i] = place[i] ** 3 / (rows[0, i] ** 2 + 1e-300)
            for a in range(1, d + 1):
                pull = 0.0
                for i in range(len(weight)):
                    pull += weight[i] * rows[a, i]
                kurtosis += pull * direction[a, 0]
                direction[a, 0] = 3.5 * direction[a, 0] - pull
            restrict(direction, any_int(NO_CHANGE), any_int(0))
        if kurtosis < least:
            best, least = direction, kurtosis
    return best


@kernel
def longest_axes(rows: Floats, parent: Floats, whitener: Floats) -> list[Floats]:
    """Directions that shift the mean alone, along the parent's two longest axes."""
    d = len(whitener)
    scatter = parent[1 : d + 1, 1:].copy()
    shifts = product(product(np.ascontiguousarray(eigen(scatter)[1]), scatter), whitener)
    directions = [np.zeros((len(rows), d + 1)) for _ in range(min(2, d))]
    for k, direction in enumerate(directions):
        for a in range(d):
            direction[1 + a, 0] = shifts[d - 1 - k, a]
        restrict(direction, any_int(NO_CHANGE), any_int(0))
    return directions


@kernel
def towards(rows: Floats, row: int, root: Floats, inputs: int) -> Floats:
    """The shift that cuts the parent at right angles to the way to a point, as k-means would.

    A regression's line turns towards the point as well.
    """
    d = len(root)
    direction = np.zeros((len(rows), d + 1))
    for a in range(d + 1, len(rows)):
        direction[a, 0] = rows[a, row]
    for b in range(d):
        offset = 0.0
        for c in range(d):
            offset += root[b, c] * rows[1 + c, row]
        for a in range(d):
            direction[1 + a, 0] += root[b, a] * offset
    for b in range(1, inputs + 1):
        direction[d, b] = direction[b, d] = direction[d, 0] * rows[b, row] / (rows[0, row] + 1e-300)
    restrict(direction, any_int(ANY_CHANGE), inputs)
    return direction
