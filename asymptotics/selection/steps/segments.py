"""Least-squares segments of a series in order. `bounds` are 0, the first row of each new segment, and n."""

from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.suprema.steps import segment


class Split(NamedTuple):
    gain: float  # the fall in the sum of squares
    cuts: Integers  # rows, rising; fewer than were asked for if the rest would gain nothing


class Positions:
    """Where a series may be cut: between distinct positions."""

    def __init__(self, x: Floats) -> None:
        self.edges = np.flatnonzero(np.r_[True, x[1:] != x[:-1], True])
        self.counts = np.diff(self.edges).astype(float)
        self.tied = len(self.counts) < len(x)

    def split(self, piece: Floats, start: int, size: int) -> Split:
        """The best `size` cuts of the rows `piece`, which begin at row `start`."""
        first, last, totals = start, start + len(piece), piece - piece.sum() / len(piece)
        if self.tied:
            first, last = self.edges.searchsorted((first, last))
            totals = np.add.reduceat(totals, self.edges[first:last] - start)
        value, cuts = segment(totals, self.counts[first:last], size)
        return Split(2 * value, self.edges[first + cuts])

    def bounds(self, y: Floats, size: int) -> Integers:
        """Of the best fit with exactly `size` cuts. Any that gain nothing go to the first free places."""
        bounds = np.r_[0, self.split(y, 0, size).cuts, len(y)]
        if spare := size + 2 - len(bounds):
            bounds = np.union1d(bounds, np.setdiff1d(self.edges[: size + 2], bounds)[:spare])
        return bounds


def means(y: Floats, bounds: Integers) -> Floats:
    return np.add.reduceat(y, bounds[:-1]) / (bounds[1:] - bounds[:-1])


def residuals(y: Floats, bounds: Integers) -> Floats:
    return y - means(y, bounds).repeat(bounds[1:] - bounds[:-1])
