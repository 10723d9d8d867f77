"""A grid on the unit cube whose cells are cut in two, along one axis at a time, until their edges are short.

An edge's length is the angle between the family's members at its ends. Each evaluation gives both L_n and
the member's direction, so the grid suits its own sample and costs no evaluations of its own.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.suprema.family.angles import angles, orthonormal

Assess = Callable[[Floats], tuple[Floats, Floats]]
"""From places (m, d) to the signed roots of 2 L_n (m,), and the members' projections (m, columns, r)."""

TYPICAL_ROOT = 4.0
_CUT = 0.4716  # off the middle, so that a periodic family cannot look the same at every point
_FIRST_CUTS = {1: 6, 2: 3, 3: 2}  # of each axis, by dimension
_NARROWEST = 1e-9
_CHUNK = 2**13
# A cut stalls if its new point is like an end of its edge, or repeats a value: it has met a jump, which no
# cut will shorten. Following one that lies across the axes doubles the cells, so such a stall counts more.
_LIKE_AN_END, _STALLS_ACROSS, MOST_STALLS = 0.1, 4, 16
_CONFIRMED = 2
_BROWNIAN_DETOUR, _KEPT = 2**0.5 - 1, 0.7


class Cells(NamedTuple):
    corners: Integers  # (c, 2^d) points of the grid; bit j of the position is set at the top of axis j
    edges: Floats  # (c, d, 2^(d - 1)) lengths
    evidence: Integers  # (c, d) that a short edge is no accident of aliasing
    stalls: Integers  # (c,) since a cut last found a new direction
    roughness: Floats  # (c,) from 0 on a smooth path to 1 on a Brownian one, or at a jump

    @property
    def size(self) -> int:
        return len(self.corners)

    def take(self, chosen: Any) -> "Cells":
        return Cells(*(part[chosen] for part in self))

    @staticmethod
    def joined(groups: Sequence["Cells"]) -> "Cells":
        return Cells(*map(np.concatenate, zip(*groups, strict=True)))


class Grid:
    """`step` is the longest edge of a finished cell."""

    def __init__(self, assess: Assess, dimension: int, step: float) -> None:
        self.assess, self.dimension, self.step = assess, dimension, step
        self._known: dict[bytes, int] = {}
        self._roots_seen: dict[float, int] = {}
        self._tables: list[Any] = []  # places, roots, bases and whether a root is a repeat; with room to grow
        corners, bits = np.arange(2**dimension), 1 << np.arange(dimension)
        self._lower = np.array([corners[corners & bit == 0] for bit in bits])
        self._upper = self._lower + bits[:, None]

    def __len__(self) -> int:
        return len(self._known)

    @property
    def places(self) -> Floats:
        return self._tables[0][: len(self)]

    @property
    def roots(self) -> Floats:
        return self._tables[1][: len(self)]

    @property
    def columns(self) -> int:
        return self._tables[2].shape[1]

    def first_cells(self) -> Cells:
        marks, d = np.array([0.0, 1.0]), self.dimension
        for _ in range(_FIRST_CUTS[d]):
            marks = np.union1d(marks, marks[:-1] + _CUT * np.diff(marks))
        lowest = np.indices([len(marks) - 1] * d).reshape(d, -1).T
        offsets = np.arange(2**d)[:, None] >> np.arange(d) & 1
        corners = self._points(marks[lowest[:, None] + offsets])
        stalls, roughness = np.zeros(len(corners), np.int64), np.zeros(len(corners))
        return Cells(corners, self._edges(corners), np.zeros_like(lowest), stalls, roughness)

    def widths(self, cells: Cells) -> Floats:
        return self.places[cells.corners[:, -1]] - self.places[cells.corners[:, 0]]

    def excess(self, cells: Cells, step: float, most_stalls: int = MOST_STALLS) -> Floats:
        """(c, d): positive where a cell has to be cut along an axis, and largest where it should be first."""
        lengths = cells.edges.max(axis=2)
        wanted = (lengths > step) | (cells.evidence < _CONFIRMED)
        possible = (self.widths(cells) > _NARROWEST) & (cells.stalls < most_stalls)[:, None]
        return (wanted & possible) * (lengths + step)

    def cut(self, cells: Cells, excess: Floats) -> Cells:
        """Both parts of each cell."""
        axis, rows = excess.argmax(axis=1), np.arange(cells.size)
        lower, upper = (rows[:, None], self._lower[axis]), (rows[:, None], self._upper[axis])
        start, end = self.places[cells.corners[lower]], self.places[cells.corners[upper]]
        corners = np.stack([cells.corners, cells.corners])
        corners[0][upper] = corners[1][lower] = middle = self._points(start + _CUT * (end - start))
        edges = self._edges(corners)
        whole, (first, second) = cells.edges[rows, axis], edges[:, rows, axis]

        # The ends of a long path can be close by chance. Then the new point is seldom where a straight path
        # would put it, and the parts are seldom short twice running.
        bend = np.maximum(np.abs(first + second - whole), np.abs(first / _CUT - second / (1 - _CUT)) / 2)
        straight = bend.max(axis=1) <= self.step / 4
        short = np.maximum(first, second).max(axis=1) <= self.step
        evidence = cells.evidence.copy()
        evidence[rows, axis] = np.where(straight, _CONFIRMED, short * (evidence[rows, axis] + 1))

        longest = whole.max(axis=1, keepdims=True)
        familiar = (np.minimum(first, second) < _LIKE_AN_END * longest) | self._tables[3][middle]
        stalled = (familiar | (whole < longest / 2)).all(axis=1)
        across = (cells.edges.max(axis=2) > longest / 2).sum(axis=1) > 1
        stalls = stalled * (cells.stalls + np.where(across, _STALLS_ACROSS, 1))

        # A cut lengthens a short edge only if the path is rough. It may not, so a cell inherits some.
        detour = ((first + second - whole) * (whole < 2 * self.step)).max(axis=1) / (longest[:, 0] + 1e-6)
        roughness = np.where(stalled, 1, np.clip(detour / _BROWNIAN_DETOUR, _KEPT * cells.roughness, 1))
        parts = [Cells(corners[side], edges[side], evidence, stalls, roughness) for side in (0, 1)]
        return Cells.joined(parts)

    def _points(self, places: Floats) -> Integers:
        """The numbers of the points at places (..., d). Those that are new are evaluated."""
        rows, known, old = np.ascontiguousarray(places).reshape(-1, self.dimension), self._known, len(self)
        keys = rows.view(f"V{8 * self.dimension}").ravel().tolist()
        numbers = np.array([known.setdefault(key, len(known)) for key in keys])
        fresh = np.empty((len(self) - old, self.dimension))
        fresh[numbers[numbers >= old] - old] = rows[numbers >= old]
        for start in range(0, len(fresh), _CHUNK):
            roots, projected = self.assess(part := fresh[start : start + _CHUNK])
            seen = self._roots_seen
            repeats = [seen.setdefault(root, at) < at for at, root in enumerate(roots.tolist(), old + start)]
            self._store(old + start, [part, roots, orthonormal(projected).astype("f4"), np.array(repeats)])
        return numbers.reshape(places.shape[:-1])

    def _store(self, start: int, parts: list[Any]) -> None:
        if not self._tables or len(self) > len(self._tables[0]):
            earlier = self._tables
            self._tables = [np.empty((2 * len(self), *part.shape[1:]), part.dtype) for part in parts]
            for table, kept in zip(self._tables, earlier, strict=False):
                table[:start] = kept[:start]
        for table, part in zip(self._tables, parts, strict=True):
            table[start : start + len(part)] = part

    def _edges(self, corners: Integers) -> Floats:
        """A change in the root counts too: where heights are bounded, it can come without any turning."""
        starts, ends = corners[..., self._lower], corners[..., self._upper]
        lengths, (_, roots, bases, _) = np.empty(starts.size, np.float32), self._tables
        for at in range(0, starts.size, _CHUNK):
            a, b = starts.flat[at : at + _CHUNK], ends.flat[at : at + _CHUNK]
            change = np.abs(roots[a] - roots[b]) / (TYPICAL_ROOT + np.maximum(abs(roots[a]), abs(roots[b])))
            lengths[at : at + _CHUNK] = np.maximum(angles(bases[a], bases[b]), change)
        return lengths.reshape(starts.shape)  # type: ignore[return-value]
