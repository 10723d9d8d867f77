"""Laws of tanh units on one input, to draw from and to evaluate.

A unit is an edge (place, log width), both in ranks of the inputs: its activation is -1 at the rank
place - width, and 1 at place + width. Ranks make one law serve any density of the inputs.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.networks.tanh import Network, tanh_units
from asymptotics.numerics.checks import Floats

_NARROWEST, _OCTAVE = 0.1, math.log(2)
# Shares of the spikes: with edges that nearly cancel, and with all scales of distance equally likely.
_CLOSE, _APART = 0.4, 0.2
_FAR = 1e6  # sample ranges: the ranks go on linearly beyond the ends, this far


class Ranks:
    """Converts between edges (count, 2) and units, for at least two inputs in rising order."""

    def __init__(self, x: Floats) -> None:
        self.x, last, extent = x, len(x) - 1, x[-1] - x[0]
        self._inputs = np.concatenate([[x[0] - _FAR * extent], x, [x[-1] + _FAR * extent]])
        self._ranks = np.concatenate([[-_FAR * last], np.arange(len(x)), [last + _FAR * last]])

    def outputs(self, edges: Floats) -> Floats:
        """(count, n), each rising from -1 to 1."""
        place, width = edges[:, 0], np.exp(edges[:, 1])
        low, high = np.interp([place - width, place + width], self._ranks, self._inputs)
        slope = 2 / np.maximum(high - low, 1e-300)
        return tanh_units(slope[:, None], -slope * (low + high) / 2, self.x[:, None])

    def edges(self, network: Network) -> Floats:
        """Its units, moved within the range of `PairLaw` if they are steeper, flatter or further out."""
        slope = np.where(network.a[:, 0] == 0, 1e-9, network.a[:, 0])
        low, high = np.interp([(-1 - network.c) / slope, (1 - network.c) / slope], self._inputs, self._ranks)
        width = np.clip(abs(high - low) / 2, 2 * _NARROWEST, len(self.x))
        return np.column_stack([np.clip((low + high) / 2, -width, len(self.x) - 1 + width), np.log(width)])


def _distances(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """The usual distance between a spike's edges of these widths, and that between edges that nearly cancel.

    The second kind makes dipoles, which are many where the inputs are unevenly spaced.
    """
    return 2.0 + 0.3 * (first + second), 0.12 * (first + second)


def _cauchy(distance: Floats, scale: Floats) -> Floats:
    return scale / (np.pi * (scale**2 + distance**2))


def _reciprocal(distance: Floats, scale: Floats, reach: Floats | float) -> Floats:
    """The density on (0, reach) that is proportional to 1 / (distance + scale)."""
    inside = (distance >= 0) & (distance <= reach)
    return inside / ((abs(distance) + scale) * np.log1p(reach / scale))


def _draw_reciprocal(scale: Floats, reach: Floats | float, generator: Generator) -> Floats:
    return scale * np.expm1(generator.random() * np.log1p(reach / scale))


class PairLaw(NamedTuple):
    """A law of two edges that gives each distinguishable pair about the same chance.

    The distinguishable pairs have a density near (1 / A + 1 / D) (1 / D + 1 / B) in their places and log
    widths, where D is the distance between the edges, and A and B are their distances from the ends. The
    term 1 / D² gives the spikes, which lie anywhere. In the others, an edge is placed from an end.
    """

    n: int
    spikes: float  # their share
    octaves: Floats  # the chance that a spike's two widths lie in each pair of octaves

    def draw(self, generator: Generator) -> Floats:
        count = len(self.octaves)
        spike = generator.random() < self.spikes
        cell = generator.choice(count**2, p=self.octaves.ravel() if spike else None)
        widths = _NARROWEST * 2.0 ** (np.array(divmod(cell, count)) + generator.random(2))
        scale, close = _distances(*widths)
        if spike:
            first = generator.uniform(-1 - widths[0], self.n + widths[0])
            spread = close if generator.random() < _CLOSE / (1 - _APART) else scale
            second = first + spread * generator.standard_cauchy()
        else:
            first, second = (self._draw_from_end(width, generator) for width in widths)
        if generator.random() < (_APART if spike else 0.5):
            second = first + generator.choice([-1, 1]) * _draw_reciprocal(scale, self.n, generator)
        return np.column_stack([[first, second], np.log(widths)])

    def density(self, edges: Floats) -> Floats:
        """(count, count): that of edges i and j as the first and the second."""
        count, place, width = len(self.octaves), edges[:, 0], np.exp(edges[:, 1])
        octave = np.floor(np.log2(width / _NARROWEST)).astype(int)
        inside, octave = (octave >= 0) & (octave < count), octave.clip(0, count - 1)
        distance, (scale, close) = abs(place[:, None] - place), _distances(width[:, None], width)
        reach = self.n + 1 + 2 * width
        anywhere = ((place >= -1 - width) & (place <= self.n + width)) / reach
        from_end = sum(
            _reciprocal(inward + width, 1 + width, reach) / 2 for inward in (place + 1, self.n - place)
        )
        apart = _reciprocal(distance, scale, self.n) / 2
        beside = (1 - _CLOSE - _APART) * _cauchy(distance, scale) + _CLOSE * _cauchy(distance, close)
        beside += _APART * apart
        spikes = self.octaves[octave][:, octave] * anywhere[:, None] * beside
        others = np.c_[from_end] * (from_end + apart) / (2 * count**2)
        return np.outer(inside, inside) * (self.spikes * spikes + (1 - self.spikes) * others) / _OCTAVE**2

    def _draw_from_end(self, width: Floats, generator: Generator) -> Floats:
        inward = _draw_reciprocal(1 + width, self.n + 1 + 2 * width, generator) - width
        return inward - 1 if generator.random() < 0.5 else self.n - inward


@lru_cache(maxsize=16)
def pair_law(n: int) -> PairLaw:
    widths = _NARROWEST * 2.0 ** (0.5 + np.arange(math.ceil(math.log2(n / _NARROWEST))))
    octaves = 1 / (2.5 + widths[:, None] + widths)
    return PairLaw(n, 0.55 + 0.4 * n / (n + 300), octaves / octaves.sum())


class Neighbours:
    """A law of one edge near any of `centres`, with tails that leave no edge out."""

    _SPREAD = 0.35  # of the log width

    def __init__(self, centres: Floats) -> None:
        # The further an edge is from the others, the less its exact place and width matter.
        distances = np.sort(abs(centres[:, :1] - centres[:, 0]))[:, 1]
        blurred = np.maximum(centres[:, 1], np.log(1e-9 + distances / 50))
        self._places = np.tile(centres[:, 0], 2)
        self._log_widths = np.concatenate([centres[:, 1], blurred])
        self._scales = 0.1 + 0.35 * np.exp(self._log_widths)

    def draw(self, count: int, generator: Generator) -> Floats:
        near = generator.integers(len(self._places), size=count)
        places = self._places[near] + self._scales[near] * generator.standard_cauchy(count)
        return np.column_stack([places, generator.logistic(self._log_widths[near], self._SPREAD)])

    def density(self, edges: Floats) -> Floats:
        widths = np.cosh((edges[:, 1:] - self._log_widths) / (2 * self._SPREAD)) ** -2 / (4 * self._SPREAD)
        return (widths * _cauchy(edges[:, :1] - self._places, self._scales)).mean(axis=1)
