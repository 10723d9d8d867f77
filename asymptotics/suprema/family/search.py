"""The search of a family: a grid over its ranges, a finer one where the maximum may lie, and a polish."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from asymptotics.numerics.checks import Floats
from asymptotics.suprema.family.definition import Box, Family
from asymptotics.suprema.family.grid import MOST_STALLS, TYPICAL_ROOT, Assess, Cells, Grid

_FOLLOWED = 24  # cells at each level of a forecast
_FORECAST_ABOVE = 2**22  # values in one level of the grid; below it, finishing is as quick
_LEAST_COST = 500  # of a point, in values of the function
_SCREENED, _SCREEN_LEEWAY = 2**13, 4  # observations of a large sample's first forecast, which is rough
_FINER = 16  # near the maximum, than elsewhere
_AT_A_TIME, _LEAST_ALLOWANCE = 128, 2000  # cuts near the maximum; a ridge could take any number
_DIFFERENCE = 1e-5  # in radians


class Profile(NamedTuple):
    """The grid's `points` (m, parameters) in `box`, and L_n at each, maximised over the heights."""

    box: Box
    points: Floats
    values: Floats


class Forecast(NamedTuple):
    points: float
    columns: int
    highest: float  # L_n, of the points that it saw


class Search:
    """Of one sample. `assessor(rows)` assesses the family's parameters on those rows of it."""

    def __init__(self, family: Family, observations: Floats, assessor: Callable[[slice], Assess]) -> None:
        self._family, self._n = family, len(observations)
        self._box = box = family.box(self._n)
        family.require_elementwise(observations, box)

        def grid_on(rows: slice) -> Grid:
            assess, step = assessor(rows), math.acos(family.grid_correlation)
            return Grid(lambda places: assess(box.at(places)), len(box.names), step)

        if (stride := self._n // _SCREENED) >= 8:
            screen = grid_on(slice(None, None, stride))
            self._foreseen(screen, screen.first_cells(), 0, _SCREEN_LEEWAY)
        self._grid = grid_on(slice(None))

    def forecast(self) -> Forecast:
        """The size of the grid, from a small part of it. A grid beyond the family's limit is refused."""
        points = self._foreseen(self._grid, self._grid.first_cells(), 0)
        return Forecast(points, self._grid.columns, max(self._grid.roots.max(), 0) ** 2 / 2)

    def run(self) -> tuple[Floats, Profile]:
        """The best parameters found, and the grid."""
        grid = self._grid
        place = self._polished(self._near_maximum(self._cover()))
        profile = Profile(self._box, self._box.at(grid.places), np.maximum(grid.roots, 0) ** 2 / 2)
        return self._box.at(place[None])[0], profile

    def _cover(self) -> Cells:
        grid, finished, foreseen = self._grid, [], False
        cells = grid.first_cells()
        while True:
            excess = grid.excess(cells, grid.step)
            unfinished = excess.any(axis=1)
            finished.append(cells.take(~unfinished))
            if not unfinished.any():
                return Cells.joined(finished)
            cells, done = cells.take(unfinished), sum(group.size for group in finished)
            self._require_within_limit(done + 2 * cells.size, grid, cells)
            if not foreseen and cells.size * max(self._n, _LEAST_COST) > _FORECAST_ABOVE:
                self._foreseen(grid, cells, done)
                foreseen = True
            cells = grid.cut(cells, excess[unfinished])

    def _foreseen(self, grid: Grid, cells: Cells, done: int, leeway: float = 1) -> float:
        """Knuth's estimate of a tree's size: follow a few cells at random, each standing for many."""
        generator, weight, size = np.random.default_rng(0), 1.0, float(done + cells.size)
        while len(unfinished := np.flatnonzero((excess := grid.excess(cells, grid.step)).any(axis=1))):
            size += weight * len(unfinished)
            self._require_within_limit(size / leeway, grid, cells.take(unfinished))
            followed = generator.permutation(unfinished)[:_FOLLOWED]
            weight *= len(unfinished) / len(followed)
            cells = grid.cut(cells.take(followed), excess[followed])
        return size

    def _require_within_limit(self, size: float, grid: Grid, cells: Cells) -> None:
        if size > (limit := self._family.limit(self._n)):
            box, pieces = self._box, np.median(1 / grid.widths(cells), axis=0)
            cuts = ", ".join(
                f"{name} ({low:.4g} to {high:.4g}) in {count:,.0f} pieces"
                for name, low, high, count in zip(box.names, box.low, box.high, pieces, strict=True)
            )
            raise ValueError(
                f"{self._family.name} needs a grid of more than {limit:,.0f} points at n = {self._n:,}: "
                f"neighbours still differ with {cuts}. Narrow a range, return a phase as two columns, or "
                "raise most_points"
            )

    def _near_maximum(self, cells: Cells) -> Cells:
        """Cut the cells that may hide more than the best point, and return those that still may."""
        grid, allowance = self._grid, max(cells.size, _LEAST_ALLOWANCE)
        while True:
            # At an angle r from a peak, the root has fallen by about r² / 2 times its height, plus noise.
            top = grid.roots[cells.corners].max(axis=1)
            squared_radius = np.square(cells.edges.max(axis=2)).sum(axis=1) / 4
            hope = top + (np.maximum(top, 0) + TYPICAL_ROOT) * squared_radius / 2
            # A Brownian bridge exceeds its ends by twice the angle between them once in 3,000 times.
            hope += 2 * cells.roughness * cells.edges.max(axis=(1, 2))
            order = np.argsort(-hope, kind="stable")
            cells = cells.take(order[hope[order] >= top.max()])
            excess = grid.excess(cells, grid.step / _FINER, 2 * MOST_STALLS)
            chosen = np.flatnonzero(excess.any(axis=1))[: max(_AT_A_TIME, cells.size // 4)]
            if not len(chosen) or allowance <= 0:
                return cells
            allowance -= len(chosen)
            waiting = cells.take(np.delete(np.arange(cells.size), chosen))
            cells = Cells.joined([waiting, grid.cut(cells.take(chosen), excess[chosen])])

    def _polished(self, cells: Cells) -> Floats:
        """L-BFGS-B from the best corner, with each axis measured in radians."""
        grid, d = self._grid, self._grid.dimension
        row, corner = np.unravel_index(grid.roots[cells.corners].argmax(), cells.corners.shape)
        point, cell = cells.corners[row, corner], cells.take([row])
        start, best = grid.places[point], (grid.roots[point], grid.places[point])
        scale = np.minimum(grid.widths(cell)[0] / np.maximum(cell.edges[0].max(axis=1), 1e-4), 1.0)
        steps = np.vstack([np.zeros(d), np.eye(d), -np.eye(d)]) * _DIFFERENCE

        def descent(move: Floats) -> tuple[float, Floats]:
            nonlocal best
            places = np.clip(start + scale * (move + steps), 0, 1)
            roots = grid.assess(places)[0]
            if roots[0] > best[0]:
                best = roots[0], places[0]
            spans = np.diag(places[1 : d + 1] - places[d + 1 :]) / scale
            slopes = (roots[1 : d + 1] - roots[d + 1 :]) / np.maximum(spans, _DIFFERENCE)
            return -roots[0] / size, -slopes / size

        size = max(abs(best[0]), 1.0)  # which makes the curvature about 1
        bounds = np.column_stack([-start, 1 - start]) / scale[:, None]
        options = {"maxfun": 30 * d, "ftol": 1e-12, "gtol": 1e-6}
        minimize(descent, np.zeros(d), jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return best[1]
