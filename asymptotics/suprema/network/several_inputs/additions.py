"""Units to add to a network with several inputs, as arrays (count, added, 2 + inputs) of weights.

Along any direction the problem has one input, and the exact scans give its best step and its best slab.
"""

import numpy as np
from numpy.random import Generator

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Unit
from asymptotics.networks.likelihood import Points
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.interval import scan
from asymptotics.suprema.network.dictionary import propose
from asymptotics.suprema.network.several_inputs.directions import Hull, slab_normals
from asymptotics.suprema.steps import segment

_VERTICES, _SLABS, _SPREAD_DIRECTIONS, _CENTRES, _BALLS = 4, 10, 16, 24, 16
# Over how many gaps on each side a unit rises, and by how much: a true step, and three with a gradient.
_SPANS, _RISES = np.array([1, 1, 4, 24]), np.array([30.0, 4.0, 4.0, 4.0])


def _totals(view: Points) -> Floats:
    return view.size * (view.target - view.reference)


def _cuts_along(view: Points, normals: Floats, added: int, best: int) -> Floats:
    """Steps (`added` = 1) or slabs (2) across the first `added` of `normals`, and the `best` others."""
    total, projections = _totals(view), normals @ view.inputs
    orders = np.argsort(projections)
    scores, cuts = np.empty(len(normals)), np.zeros((len(normals), 1, added), np.int64)
    for k, order in enumerate(orders):
        if added == 2:
            scores[k], *cuts[k, 0] = scan(total[order], view.size[order])
        else:
            scores[k], cut = segment(total[order], view.size[order], 1)
            cuts[k] = [*cut, 0][0]
    scores[:added] = np.inf
    chosen = np.argsort(scores)[::-1][: added + best]
    rows = chosen[:, None, None]
    below, beyond = (  # (chosen, spans, added)
        projections[rows, orders[rows, at.clip(0, len(total) - 1)]]
        for at in (cuts[chosen] - _SPANS[:, None], cuts[chosen] + _SPANS[:, None] - 1)
    )
    slopes = _RISES[:, None] / np.maximum(beyond - below, 1e-9)
    units = np.zeros((*slopes.shape, 2 + len(view.inputs)))
    units[..., SHIFT] = -slopes * (below[:, :1] + beyond[:, :1]) / 2
    units[..., SLOPE:] = slopes[..., None] * normals[rows]
    return units.reshape(-1, *units.shape[2:])


def _spread_directions(view: Points, generator: Generator) -> Floats:
    """The direction of the linear trend, and others spread over the sphere."""
    normals = generator.standard_normal((_SPREAD_DIRECTIONS, len(view.inputs)))
    normals[0] = view.inputs @ _totals(view)
    return _unit(normals)


def _unit(normals: Floats) -> Floats:
    return normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)


def half_spaces(view: Points, present: Floats, hull: Hull, best: int, generator: Generator) -> Floats:
    """Steps that cut off the hull's most extreme vertices, or lie along `present` units or others."""
    extremes = hull.vertices[np.argsort(-(_totals(view) ** 2 / view.size)[hull.vertices])[:_VERTICES]]
    normals = np.vstack([*map(hull.normal, extremes.tolist()), present[1:, SLOPE:]])
    return _cuts_along(view, np.vstack([_unit(normals), _spread_directions(view, generator)]), 1, best)


def slabs(view: Points, best: int, generator: Generator) -> Floats:
    normals = slab_normals(view.inputs, _totals(view), view.size, _SLABS, generator)
    return _cuts_along(view, np.vstack([normals, _spread_directions(view, generator)]), 2, best)


def as_hinges(steep: Floats, added: int) -> Floats:
    """ReLU units for tanh ones: a hinge or a ramp for a step, and a hat for a slab. Each with either side."""
    planes = steep / np.maximum(np.linalg.norm(steep[..., SLOPE:], axis=2, keepdims=True), 1e-300)
    low, high = planes[:, 0].copy(), planes[:, -1].copy()
    reach = 2 / np.maximum(np.linalg.norm(steep[..., SLOPE:], axis=2), 1e-300)  # a tanh unit's half-width
    low[:, SHIFT] += reach[:, 0]
    high[:, SHIFT] -= reach[:, -1]
    rising = np.stack([[low], [low, high], [low, planes.mean(axis=1), high]][added - 1], axis=1)
    return np.concatenate([rising, -rising if added > 1 else -high[:, None]])


def balls(view: Points, unit: Unit, kept: Floats) -> Floats:
    """Radial units on the most extreme points and on others, each at the best of doubling sizes."""
    n = len(view.size)
    extremes = np.argsort(-(_totals(view) ** 2) / view.size)[:_CENTRES]
    centres = view.inputs.T[np.union1d(extremes, np.arange(0, n, -(-n // _CENTRES)))]
    neighbours = np.minimum(np.r_[1, 3 ** np.arange(2 + int(np.log(n) / np.log(3)))], n - 1)
    found = np.zeros((len(centres), 1, 2 + len(view.inputs)))
    for k, centre in enumerate(centres):
        radii = np.sqrt(np.sort(np.sum((view.inputs - centre[:, None]) ** 2, axis=0))[neighbours])
        units = np.zeros((1 + len(radii), found.shape[2]))
        units[1:, -1] = 1 / np.maximum(radii, 1e-9)
        units[1, -1] *= 4  # isolates the centre
        units[:, SHIFT:-1] = -units[:, -1:] * centre
        propose(view, unit, kept, units, found[k : k + 1])
    return found[np.argsort(-found[:, 0, HEIGHT], kind="stable")[:_BALLS]]
