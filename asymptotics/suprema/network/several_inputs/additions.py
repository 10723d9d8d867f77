"""Units to add to a network with several inputs, as arrays (count, added, 2 + inputs) of weights.

Along any direction the problem has one input, and the exact scans give its best step and its best slab.
"""

import math

import numpy as np

from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Unit
from asymptotics.networks.likelihood import Points
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.interval import scan
from asymptotics.suprema.network.dictionary import propose
from asymptotics.suprema.network.several_inputs.directions import Hull, slab_normals
from asymptotics.suprema.steps import segment

_VERTICES, _SLABS, _SPREAD_DIRECTIONS, _BEST_DIRECTIONS, _SCATTERED = 4, 10, 16, 4, 16
_PERTURBED, _CENTRES, _BALLS = 16, 24, 16
# Over how many gaps on each side a unit rises, and by how much: a true step, and three with a gradient.
_SPANS, _RISES = np.array([1, 1, 4, 24]), np.array([30.0, 4.0, 4.0, 4.0])


def _breadth(view: Points, units: int) -> float:
    """A factor on the number of starts. Small samples are cheap, and their likelihood is the most rugged."""
    cost = len(view.size) * (2 + len(view.inputs)) * max(1.0, len(view.inputs) * units / 16)
    return min(max((4000 / cost) ** 0.7 * (2 / units) ** 1.5, 0.15), 12.0)


def _totals(view: Points) -> Floats:
    return view.size * (view.target - view.reference)


def _cuts_along(view: Points, normals: Floats, added: int, units: int) -> Floats:
    """Steps (`added` = 1) or slabs (2) across the first `added` of `normals`, and across the best others."""
    total, additions = _totals(view), []
    scores: list[float] = []
    for normal in normals:
        projection = normal @ view.inputs
        order = np.argsort(projection)
        if added == 2:
            score, *cuts = scan(total[order], view.size[order])
        else:
            score, cut = segment(total[order], view.size[order], 1)
            cuts = [*cut, 0][:1]
        above = np.array(cuts)
        below, beyond = (
            projection[order.take(at, mode="clip")]
            for at in (above - _SPANS[:, None], above + _SPANS[:, None] - 1)
        )
        slopes = _RISES[:, None] / np.maximum(beyond - below, 1e-9)
        cut_units = np.zeros((len(_SPANS), added, 2 + len(normal)))
        cut_units[..., SHIFT] = -slopes * (below[0] + beyond[0]) / 2
        cut_units[..., SLOPE:] = slopes[..., None] * normal
        scores.append(np.inf if len(scores) < added else score)
        additions.append(cut_units)
    count = added + math.ceil(_BEST_DIRECTIONS * _breadth(view, units))
    return np.concatenate([additions[k] for k in np.argsort(scores)[::-1][:count]])


def _spread_directions(view: Points) -> Floats:
    """The direction of the linear trend, and others spread over the sphere."""
    normals = np.random.default_rng(0).standard_normal((_SPREAD_DIRECTIONS, len(view.inputs)))
    normals[0] = view.inputs @ _totals(view)
    return _unit(normals)


def _unit(normals: Floats) -> Floats:
    return normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)


def half_spaces(view: Points, present: Floats, hull: Hull, units: int) -> Floats:
    """Steps that cut off the hull's most extreme vertices, or lie along `present` units or others."""
    extremes = hull.vertices[np.argsort(-(_totals(view) ** 2 / view.size)[hull.vertices])[:_VERTICES]]
    normals = np.vstack([*map(hull.normal, extremes.tolist()), present[1:, SLOPE:]])
    return _cuts_along(view, np.vstack([_unit(normals), _spread_directions(view)]), 1, units)


def slabs(view: Points, units: int) -> Floats:
    normals = slab_normals(view.inputs, _totals(view), view.size, _SLABS)
    return _cuts_along(view, np.vstack([normals, _spread_directions(view)]), 2, units)


def as_hinges(steep: Floats, added: int) -> Floats:
    """ReLU units for tanh ones: a hinge or a ramp for a step, and a hat for a slab. Each with either side."""
    planes = steep / np.maximum(np.linalg.norm(steep[..., SLOPE:], axis=2, keepdims=True), 1e-300)
    low, high = planes[:, 0].copy(), planes[:, -1].copy()
    reach = 2 / np.maximum(np.linalg.norm(steep[..., SLOPE:], axis=2), 1e-300)  # a tanh unit's half-width
    low[:, SHIFT] += reach[:, 0]
    high[:, SHIFT] -= reach[:, -1]
    rising = np.stack([[low], [low, high], [low, planes.mean(axis=1), high]][added - 1], axis=1)
    return np.concatenate([rising, -rising if added > 1 else -high[:, None]])


def scattered(view: Points, added: int, units: int) -> Floats:
    """Smooth units through points of the sample, as ordinary training would start from."""
    generator, (dimension, n) = np.random.default_rng(0), view.inputs.shape
    shape = (math.ceil(_SCATTERED * added * _breadth(view, units)), added)
    slopes = generator.standard_normal((*shape, dimension)) * generator.lognormal(1.1, 0.8, (*shape, 1))
    slopes /= np.sqrt(dimension)
    shifts = -np.sum(slopes * view.inputs.T[generator.integers(n, size=shape)], axis=2, keepdims=True)
    return np.concatenate([np.zeros((*shape, 1)), shifts, slopes], axis=2)


def perturbed(view: Points, weights: Floats, seed: int) -> Floats:
    """Whole networks: `weights` flattened and perturbed, so that points can cross a unit."""
    generator, count = np.random.default_rng(seed), math.ceil(_PERTURBED * _breadth(view, len(weights) - 1))
    starts = np.repeat(weights[None], count, axis=0)
    hidden = starts[:, 1:, SHIFT:]
    steepness = np.maximum(np.linalg.norm(hidden[..., 1:], axis=2, keepdims=True), 1e-9)
    # Somewhere between the present slope and a gentle one, alike for the two sides of a slab.
    flatter = np.minimum(steepness, steepness ** generator.uniform(0.1, 0.8, (count, 1, 1)))
    hidden *= flatter / steepness
    hidden += generator.normal(0, 1, (count, 1, hidden.shape[2])) * 2 / np.sqrt(hidden.shape[2])
    return starts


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
