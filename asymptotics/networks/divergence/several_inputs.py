"""The average over several inputs of a stock law, by multiple importance sampling (Veach and Guibas).

Some points come from the input law, and the rest from a proposal for each unit. A ridge unit's gives equal
shares to the slabs between its activations 0, ±1, ±2, ±4, ..., so no slab or corner is too thin to be hit.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, gammaln, logsumexp, xlogy

from asymptotics.networks.divergence.units import Average, Function, Radial, Ridge, activations, units_of
from asymptotics.numerics.checks import Floats

PLAIN_POINTS, AIMED_POINTS = 2**14, 2**15
_NORMAL_REACH = 12.0
_SCALES = np.array([2, 1, 1 / 4, 1 / 16])  # of a radial unit's width; the small ones are for its far tail
_WATCHED = 64  # the observations with the largest loss


def draw_points(law: str, count: int, inputs: int, generator: Generator) -> Floats:
    if law == "uniform":
        return generator.uniform(-1, 1, (count, inputs))
    x = generator.standard_normal((count, inputs))
    if law == "disc":
        x *= (generator.random(count) ** (1 / inputs) / np.linalg.norm(x, axis=1))[:, None]
    return x


def _log_density(law: str, x: Floats) -> Floats:
    inputs, squares = x.shape[1], np.einsum("ij,ij->i", x, x)
    if law == "normal":
        return np.asarray(-(squares + inputs * math.log(2 * math.pi)) / 2)
    if law == "uniform":
        return np.where(abs(x).max(axis=1) <= 1, -inputs * math.log(2), -np.inf)
    return np.where(squares <= 1, gammaln(inputs / 2 + 1) - inputs * math.log(math.pi) / 2, -np.inf)


class _Slabs:
    """Draws the distance s along a ridge unit's direction first, and then a point at that distance."""

    def __init__(self, law: str, unit: Ridge) -> None:
        length = math.hypot(*unit.slopes)
        self.law, self.direction = law, unit.slopes / length
        reach = {"uniform": abs(self.direction).sum(), "disc": 1.0, "normal": _NORMAL_REACH}[law]
        with np.errstate(over="ignore"):
            inner = ((activations(60) - unit.shift) / length).clip(-reach, reach)
        self.edges = np.unique(np.concatenate([inner, np.linspace(-reach, reach, 5)]))
        self.order = np.argsort(abs(self.direction))

    def _room(self, step: int, left: Floats) -> tuple[Floats, Floats]:
        """In the cube, the range of one more coordinate from which the others can still add up to `left`."""
        slope, rest = self.direction[self.order[step]], abs(self.direction[self.order[step + 1 :]]).sum()
        if abs(slope) < 1e-12:
            return np.full(len(left), -1.0), np.full(len(left), 1.0)
        middle, spread = left / slope, rest / abs(slope)
        return (middle - spread).clip(-1, 1), (middle + spread).clip(-1, 1)

    def draw(self, count: int, generator: Generator) -> Floats:
        slabs = len(self.edges) - 1
        s = np.interp(generator.uniform(0, slabs, count), np.arange(slabs + 1), self.edges)
        x = draw_points(self.law, count, len(self.direction), generator)
        if self.law == "uniform":
            for step, axis in enumerate(self.order):
                low, high = self._room(step, s)
                x[:, axis] = low + (high - low) * (x[:, axis] + 1) / 2
                s = s - self.direction[axis] * x[:, axis]
            return x
        along = x @ self.direction
        x -= along[:, None] * self.direction
        if self.law == "disc":
            x *= np.sqrt((1 - s**2) / (1 - along**2))[:, None]
        return np.asarray(x + s[:, None] * self.direction)

    def log_ratio(self, x: Floats) -> Floats:
        """Of this density to the input law's, within the support."""
        s, widths, inputs = x @ self.direction, np.diff(self.edges), x.shape[1]
        ratio = -np.log(widths * len(widths))[self.edges[1:-1].searchsorted(s)]
        if self.law == "normal":
            return np.where(abs(s) <= _NORMAL_REACH, ratio + (s**2 + math.log(2 * math.pi)) / 2, -np.inf)
        if self.law == "disc":
            cut = xlogy((inputs - 1) / 2, np.maximum(1 - s**2, 1e-300))
            return np.asarray(ratio - cut + betaln(0.5, (inputs + 1) / 2))
        for step, axis in enumerate(self.order[:-1]):
            low, high = self._room(step, s)
            ratio -= np.log(np.maximum((high - low) / 2, 1e-300))
            s = s - self.direction[axis] * x[:, axis]
        return np.asarray(ratio + math.log(2 * abs(self.direction[self.order[-1]])))


class _Blobs:
    """Normal laws of several widths around the point where a radial unit weighs most."""

    def __init__(self, law: str, unit: Radial) -> None:
        self.law, self.widths = law, min(unit.width, 1.0) * _SCALES
        self.centre = {
            "uniform": unit.centre.clip(-1, 1),
            "disc": unit.centre / max(math.hypot(*unit.centre), 1),
            "normal": unit.centre / (1 + unit.width**2 / 2),
        }[law]

    def draw(self, count: int, generator: Generator) -> Floats:
        steps = generator.standard_normal((count, len(self.centre)))
        return np.asarray(self.centre + generator.choice(self.widths, (count, 1)) * steps)

    def log_ratio(self, x: Floats) -> Floats:
        squares, variances = np.sum((x - self.centre) ** 2, axis=1), self.widths[:, None] ** 2
        each = -(squares / variances + x.shape[1] * np.log(2 * math.pi * variances)) / 2
        return np.asarray(logsumexp(each, axis=0) - math.log(len(each)) - _log_density(self.law, x))


def by_importance_sampling(
    loss: Function, functions: Sequence[Function], law: str, x: Floats, generator: Generator
) -> Average:
    """The error allows for one more point as costly as the worst observation, in case none came near it."""
    proposals = [_Slabs(law, u) if isinstance(u, Ridge) else _Blobs(law, u) for u in units_of(functions)]
    each = AIMED_POINTS // max(len(proposals), 1)

    def terms(points: Floats) -> Floats:
        found, inside = np.zeros(len(points)), _log_density(law, points) > -np.inf
        points = points[inside]
        expected = np.full(len(points), float(PLAIN_POINTS))  # the density of all points, over the law's
        for proposal in proposals:
            expected += each * np.exp(np.minimum(proposal.log_ratio(points), 600))
        found[inside] = loss(points) / expected
        return found

    groups = [terms(draw_points(law, PLAIN_POINTS, x.shape[1], generator))]
    groups += [terms(proposal.draw(each, generator)) for proposal in proposals]
    unseen = terms(x[np.argsort(loss(x))[-_WATCHED:]]).max()
    variance = sum(len(group) * group.var() for group in groups)
    return Average(float(sum(group.sum() for group in groups)), math.hypot(math.sqrt(variance), unseen))
