"""The sample as a random walk on a grid, and the best fit from that and from clumps at its nodes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import formula, kernel
from asymptotics.suprema.far.steps.lattice import OVERSHOOT, flank

CELLS = 1024
NEAR = 8  # cells. A spare cut nearer than this to a clump is in that clump's own flank
_LEVELLED = 128  # the cuts of an end's flank that are far enough in for the level beyond them to matter


class Choice(NamedTuple):
    """L_n, the clump that the fit uses, the cuts spent on it, and a second clump or -1."""

    value: float
    clump: int
    cuts: int
    second: int


class Walk(NamedTuple):
    """The sample from one end, in units of a cell: each cut's distance, partial sum and overshoot.

    The last `CELLS - 2 NEAR + 1` cuts are the nodes. `outer` is the gain of the best cut before the first.
    """

    distance: Floats
    total: Floats
    overshoot: Floats
    outer: float


def flank_length(n: float) -> float:
    return n * NEAR // CELLS


def draw_nodes(count: int, generator: Generator) -> Integers:
    return generator.integers(2 * NEAR, CELLS - 2 * NEAR + 1, count)


@formula
def _sum_to(walk: Walk, node: int) -> float:
    return walk.total[node + NEAR - CELLS - 1]


@formula
def _spare_gain(walk: Walk, node: int) -> float:
    """The gain of the best cut between the end and the flank of a node."""
    distance, total, overshoot, outer = walk
    best, level = 2 * outer / node, _sum_to(walk, node) / node
    for cut in range(len(total) + node - CELLS):
        square = (abs(total[cut] - level * distance[cut]) + overshoot[cut]) ** 2
        if square > best * (distance[cut] * (node - distance[cut])):
            best = square / (distance[cut] * (node - distance[cut]))
    return best * node / 2


@kernel
def _choose(
    forward: Walk, backward: Walk, nodes: Integers, gains: Floats, hidden: int, spare_cuts: bool
) -> tuple[float, int, int, int]:
    sums, left, right = np.empty(len(nodes)), np.empty(len(nodes)), np.empty(len(nodes))
    best = -np.inf, -1, 0, -1
    for i in range(len(nodes)):
        node, sums[i] = nodes[i], _sum_to(forward, nodes[i])
        left[i] = sums[i] ** 2 / (2 * node)
        right[i] = _sum_to(backward, CELLS - node) ** 2 / (2 * (CELLS - node))
        before = after = 0.0
        if spare_cuts:
            before, after = _spare_gain(forward, node), _spare_gain(backward, CELLS - node)
        for cuts in range(2, hidden + 1):
            spare = 0.0 if cuts == hidden else max(before, after) if cuts == hidden - 1 else before + after
            value = left[i] + gains[i, cuts - 2] + right[i] + spare
            if value > best[0]:
                best = value, i, cuts, -1
        for j in range(i if hidden == 4 else 0):
            first, last = (i, j) if node < nodes[j] else (j, i)
            between = (sums[i] - sums[j]) ** 2 / (2 * max(abs(node - nodes[j]), 1))
            value = left[first] + gains[i, 0] + between + gains[j, 0] + right[last]
            if value > best[0]:
                best = value, j, 2, i
    return best


class Grid:
    """Pooled residuals: the flank of the first end, the cells, and the flank of the last."""

    def __init__(self, n: float, generator: Generator) -> None:
        self.n, self._flank = n, flank(flank_length(n))
        end, self._cell = self._flank.count[:-1], flank_length(n) / NEAR
        self.count = np.concatenate([end, np.full(CELLS - 2 * NEAR, self._cell), end[::-1]])
        self.total = np.sqrt(self.count) * generator.standard_normal(len(self.count))

    def groups_before(self, node: int) -> int:
        return len(self._flank.before) + node - NEAR

    def _walk(self, total: Floats) -> Walk:
        groups, deviation = len(self._flank.before), math.sqrt(self._cell)
        first, inner = max(groups - _LEVELLED, 0), np.arange(NEAR + 1, CELLS - NEAR + 1)
        overshoot = np.append(self._flank.overshoot[first:], np.full(len(inner), OVERSHOOT * (deviation - 1)))
        return Walk(
            np.append(self._flank.before[first:] / self._cell, inner),
            total.cumsum()[first : len(total) - groups] / deviation,
            overshoot / deviation,
            float(self._flank.gains(np.append(total[:groups], 0.0))[:first].max(initial=0.0)),
        )

    def flank_scores(self, nodes: Integers) -> Floats:
        """(nodes, 2): the scores of the cuts a flank's length before and after each node."""
        scores = []
        for total, reach in (self.total, nodes), (self.total[::-1], CELLS - nodes):
            sums = total.cumsum()[self.groups_before(0) - 1 + np.array([reach - NEAR, reach])]
            excess = sums[1] - sums[0] - sums[1] * NEAR / reach
            scores.append(excess / np.sqrt(self._cell * NEAR * (1 - NEAR / reach)))
        return np.column_stack(scores)

    def best_fit(self, nodes: Integers, gains: Floats, hidden: int, spare_cuts: bool) -> Choice:
        """`gains` (clumps, 3) is for two, three and four cuts."""
        walks = self._walk(self.total), self._walk(self.total[::-1])
        return Choice(*_choose(*walks, nodes, gains, hidden, spare_cuts))
