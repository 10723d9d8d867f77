"""Directions in which a steep tanh unit, or two, can cut a few extreme points off from the rest.

A thin slab passes through any p points in p dimensions, and a half-space isolates any vertex of the hull.
"""

import numpy as np
from numpy.random import Generator
from scipy.optimize import nnls
from scipy.spatial import ConvexHull, QhullError

from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import kernel, vector_kernel

_MOST_HULL_INPUTS = 4  # above this the hull has too many facets to list, and most points are vertices
_NEAR = 24  # about this many points nearest to a plane may join its slab
_PLANES = 400


class Hull:
    """The convex hull of `inputs`, (inputs, n)."""

    def __init__(self, inputs: Floats) -> None:
        self._inputs = inputs
        self._normals: dict[int, Floats] = {}

    @cached_property
    def vertices(self) -> Integers:
        """Indices that include every vertex."""
        if len(self._inputs) <= _MOST_HULL_INPUTS:
            try:
                return np.asarray(ConvexHull(self._inputs.T).vertices)
            except QhullError:  # the points are too few, or flat
                pass
        return np.arange(self._inputs.shape[1])

    def normal(self, point: int) -> Floats:
        """The direction from the rest of the hull to a point: about zero unless the point is a vertex."""
        if point not in self._normals:
            others = self._inputs[:, self.vertices[self.vertices != point]] - self._inputs[:, [point]]
            # The nearest convex combination, up to a factor, is a non-negative least-squares fit.
            system = np.vstack([others, np.ones(others.shape[1])])
            shares = nnls(system, np.eye(len(system))[-1], maxiter=10**6)[0] if others.size else np.zeros(0)
            self._normals[point] = -others @ shares
        return self._normals[point]


@kernel
def _normal_through(inputs: Floats, corners: Integers, normal: Floats) -> None:
    """Turn `normal` into a unit vector that is orthogonal to the plane through the points `corners`."""
    size = len(inputs)
    basis = np.empty((len(corners), size))
    for k in range(len(corners)):
        last = k == len(corners) - 1
        for axis in range(size):
            basis[k, axis] = normal[axis] if last else inputs[axis, corners[k + 1]] - inputs[axis, corners[0]]
        for j in range(k + 1):
            overlap = 0.0
            for axis in range(size):
                overlap += basis[k, axis] * basis[j, axis]
            for axis in range(size):
                if j < k:
                    basis[k, axis] -= overlap * basis[j, axis]
                else:
                    basis[k, axis] *= 1.0 / np.sqrt(overlap) if overlap > 1e-24 else 0.0
    for axis in range(size):
        normal[axis] = basis[-1, axis]


@vector_kernel
def _slab_scores(inputs: Floats, total: Floats, size: Floats, corners: Integers, normals: Floats) -> Floats:
    """For each plane through a row of `corners`, the best 2 L_n of a thin slab around it. Fills `normals`."""
    n, scores = len(total), np.zeros(len(corners))
    distance, near, reach = np.empty(n), np.empty(4 * _NEAR + len(inputs), np.int64), 1.25 * _NEAR / n
    for plane in range(len(corners)):
        _normal_through(inputs, corners[plane], normals[plane])
        for i in range(n):
            distance[i] = 0.0
        for axis in range(len(inputs)):
            slope, origin = normals[plane, axis], inputs[axis, corners[plane, 0]]
            for i in range(n):
                distance[i] += slope * (inputs[axis, i] - origin)
        found = 0
        for i in range(n):
            if abs(distance[i]) < reach and found < len(near):
                place, found = found, found + 1
                while place > 0 and distance[near[place - 1]] > distance[i]:
                    near[place], place = near[place - 1], place - 1
                near[place] = i
        for first in range(found):
            if distance[near[first]] > 1e-12:
                break
            run = mass = 0.0
            for k in range(first, found):
                run, mass = run + total[near[k]], mass + size[near[k]]
                if run * run > scores[plane] * mass:
                    scores[plane] = run * run / mass
    return scores


def slab_normals(inputs: Floats, total: Floats, size: Floats, count: int, generator: Generator) -> Floats:
    """Normals of planes through extreme residuals of one sign: the most extreme, then the best others."""
    dimension, n = inputs.shape
    pool, order = min(n, 40 + 2 * dimension), np.argsort(total / np.sqrt(size))
    # Subsets that favour the first ranks, the first subset being those ranks themselves.
    keys = (
        np.arange(pool)
        - generator.gumbel(0, 16 / dimension, (_PLANES, pool)) * (np.arange(_PLANES) > 0)[:, None]
    )
    ranks = np.unique(np.sort(np.argsort(keys)[:, : min(dimension, n)]), axis=0)
    corners = np.concatenate([order[ranks], order[::-1][ranks]])
    normals = generator.standard_normal((len(corners), dimension))
    scores = _slab_scores(inputs, total, size, corners, normals)
    scores[[0, len(ranks)]] = np.inf
    return normals[np.argsort(-scores, kind="stable")[:count]]
