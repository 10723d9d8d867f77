"""The sample as a random walk on a grid, and the best fit from that and from clumps at its nodes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import formula, kernel
from asymptotics.suprema.far.steps.lattice import OVERSHOOT, flank

CELLS = 1024
NEAR = 8  # cells. A spare cut nearer than this to a clump or an end is in that one's flank


class Choice(NamedTuple):
    """L_n, the clump that the fit uses, the cuts spent on it, and a second clump or -1."""

    value: float
    clump: int
    cuts: int
    second: int


def flank_length(n: float) -> float:
    return n * NEAR // CELLS


@formula
def _spare_gain(path: Floats, start: int, stop: int, correction: float) -> float:
    """The gain of the best cut between two nodes."""
    best, cells = 0.0, stop - start
    slope = (path[stop] - path[start]) / cells
    for step in range(NEAR, cells - NEAR + 1):
        square = (abs(path[start + step] - path[start] - slope * step) + correction) ** 2
        if square > best * (step * (cells - step)):
            best = square / (step * (cells - step))
    return best * cells / 2


@kernel
def _choose(
    path: Floats, ends: Floats, nodes: Integers, gains: Floats, hidden: int, correction: float
) -> tuple[float, int, int, int]:
    cells = len(path) - 1
    left, right = np.empty(len(nodes)), np.empty(len(nodes))
    best = -np.inf, -1, 0, -1
    for i in range(len(nodes)):
        node = nodes[i]
        left[i], right[i] = (
            path[node] ** 2 / (2 * node),
            (path[cells] - path[node]) ** 2 / (2 * (cells - node)),
        )
        before = after = 0.0
        if len(ends):
            before = max(ends[0], _spare_gain(path, 0, node, correction))
            after = max(ends[1], _spare_gain(path, node, cells, correction))
        for cuts in range(2, hidden + 1):
            spare = 0.0 if cuts == hidden else max(before, after) if cuts == hidden - 1 else before + after
            value = left[i] + gains[i, cuts - 2] + right[i] + spare
            if value > best[0]:
                best = value, i, cuts, -1
        for j in range(i if hidden == 4 else 0):
            first, last = (i, j) if node < nodes[j] else (j, i)
            between = (path[node] - path[nodes[j]]) ** 2 / (2 * max(abs(node - nodes[j]), 1))
            value = left[first] + gains[i, 0] + between + gains[j, 0] + right[last]
            if value > best[0]:
                best = value, j, 2, i
    return best


def draw_nodes(count: int, generator: Generator) -> Integers:
    return generator.integers(NEAR + 1, CELLS - NEAR, count)


class Grid:
    """Pooled residuals: the flank of the first end, the cells, and the flank of the last."""

    def __init__(self, n: float, generator: Generator) -> None:
        self.n, self._flank = n, flank(flank_length(n))
        end, self._cell = self._flank.count[:-1], flank_length(n) / NEAR
        self.count = np.concatenate([end, np.full(CELLS - 2 * NEAR, self._cell), end[::-1]])
        self.total = np.sqrt(self.count) * generator.standard_normal(len(self.count))

    def groups_before(self, node: int) -> int:
        return len(self._flank.before) + node - NEAR

    def path(self) -> Floats:
        """The partial sums at the nodes, in units of a cell's standard deviation. Flanks have no nodes."""
        sums, path = self.total.cumsum() / math.sqrt(self._cell), np.zeros(CELLS + 1)
        path[NEAR:-NEAR] = sums[self.groups_before(NEAR) - 1 : self.groups_before(CELLS - NEAR)]
        path[CELLS] = sums[-1]
        return path

    def flank_scores(self, nodes: Integers) -> Floats:
        """(nodes, 2): the score of the flank before each node, and of that after it."""
        path = self.path()
        # Within a flank's length of an end's flank, the nodes that exist stand for the whole.
        bounds = np.clip(nodes[:, None] + (-NEAR, 0, NEAR), NEAR, CELLS - NEAR)
        return np.diff(path[bounds]) / np.sqrt(np.diff(bounds))

    def best_fit(self, nodes: Integers, gains: Floats, hidden: int, spare_cuts: bool) -> Choice:
        """`gains` (clumps, 3) is for two, three and four cuts."""
        groups = len(self._flank.before)
        ends = (self.total[:groups], self.total[::-1][:groups]) if spare_cuts else ()
        at_ends = np.array([self._flank.gains(np.append(end, 0.0)).max() for end in ends])
        correction = OVERSHOOT * (1 - 1 / math.sqrt(self._cell))
        return Choice(*_choose(self.path(), at_ends, nodes, gains, hidden, correction))
