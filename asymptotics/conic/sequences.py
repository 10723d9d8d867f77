"""Sequences of unit tangents for Fukumizu's Theorem 1.

If unit tangents v_k tend to 0 in probability, then E[v_k v] -> 0 for each fixed v. So the sequence holds any
number m of almost uncorrelated members, and their largest U_n is about the largest of m independent normals.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from scipy import integrate, special, stats

from asymptotics.conic.process import TangentFamily
from asymptotics.conic.stock_tangents import RegressionFamily, bell_shapes, hartigan_at, radial_shapes
from asymptotics.numerics.checks import Floats, Integers

Name = Literal["bell", "rbf", "hartigan", "compact"]

TOLERANCE = 0.25  # the largest correlation that counts as almost none
THRESHOLD = 0.1  # the ε of P(|v_k| > ε)
MOST_CHOSEN = 64


@dataclass(frozen=True, eq=False)
class TangentSequence:
    """The first members of a sequence, in order."""

    family: TangentFamily
    exceedance: Floats  # P(|v_k| > THRESHOLD)

    def chosen(self, count: int) -> Integers:
        """The positions of `count` members: almost uncorrelated ones for as long as they last."""
        first = self.family.almost_uncorrelated(TOLERANCE)
        return np.concatenate([first, np.setdiff1d(np.arange(len(self.family)), first)])[:count]


def _cell(k: Floats) -> tuple[Floats, Floats]:
    """The place and width of the k-th of infinitely many cells that fill (-1, 1)."""
    return 1 - 16 / (k + 8), 16 / (k + 8) ** 2


def _uniform_law() -> tuple[Floats, Floats]:
    """The midpoint rule with 16 points in each cell."""
    edges = np.append(_cell(np.arange(0, 160, 1 / 16))[0], 1)
    return (edges[1:] + edges[:-1]) / 2, np.diff(edges) / 2


def members(name: Name, positions: Integers) -> TangentFamily:
    """The members of a sequence at these positions, counted from 0. Neighbours overlap heavily."""
    if name == "hartigan":
        return hartigan_at((-1.0) ** positions * (1.2 + 0.05 * positions))
    centre, width = _cell(0.5 + positions / 4)
    if name == "bell":  # the half-width h is a quarter of the cell, and ξ h = 2
        slope = 8 / width
        index = np.c_[slope, 2 - slope * centre, -2 - slope * centre]
        return RegressionFamily(index, bell_shapes, _uniform_law())
    if name == "compact":  # units of one width, whose centres fill (-1, 1) by the golden ratio
        centre, width = 2 * (positions * (5**0.5 - 1) / 2 % 1) - 1, np.full(len(positions), 2.0)
    return RegressionFamily(np.c_[centre, width / 4], radial_shapes, _uniform_law())


def _hartigan_exceedance(means: Floats) -> Floats:
    size = np.abs(means)
    level = THRESHOLD * np.sqrt(np.expm1(size**2))
    above = special.ndtr(-np.log1p(level) / size - size / 2)
    return above + special.ndtr(special.log1p(-np.minimum(level, 1)) / size + size / 2)


@cache
def sequence(name: Name) -> TangentSequence:
    family = members(name, np.arange(4 * MOST_CHOSEN + 32))
    if not isinstance(family, RegressionFamily):
        return TangentSequence(family, _hartigan_exceedance(family.index))
    points, weights = _uniform_law()
    return TangentSequence(family, 2 * special.ndtr(-THRESHOLD / family.unit_shapes(points)) @ weights)


@cache
def expected_maximum(m: int) -> float:
    """Of m independent standard normals. It is below sqrt(2 log m), and nears it very slowly."""
    u = np.linspace(-10, 10, 2001)
    return float(integrate.trapezoid(u * m * stats.norm.pdf(u) * special.ndtr(u) ** (m - 1), u))
