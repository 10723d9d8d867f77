"""The fits with 1, 2, ... components of any family, each grown from the one before."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import copy
from operator import attrgetter
from typing import Any

import numpy as np

from asymptotics.mixtures.em import climb
from asymptotics.mixtures.family import Effort, Family, Fit
from asymptotics.mixtures.growth import ROUGH, grown
from asymptotics.mixtures.tiles import Tiles, tiled
from asymptotics.numerics.checks import Floats

DEFAULT_EFFORT = Effort(starts=6, best_starts=3, merges=2, phase=0.0, tolerance=ROUGH)
_STALLED = 0.1  # a growth that gains less is made again with more effort
_RESTARTS = 16  # the last resort before a component is doubled
_SEARCHED_ROWS = 8000  # splits are tried on about this many
_PASSES_A_CALL = 2e9  # multiplications between returns to Python, so that Ctrl-C works
_SCORE = attrgetter("score")


class Fitter(ABC):
    """A sample under one family. A subclass sets the attributes, and says where a fit starts."""

    family: Family
    rows: Floats  # (n, d), in an order that does not depend on the user's
    weights: Floats  # (n,)
    tiles: Tiles
    tolerance: float
    max_iterations: int

    @abstractmethod
    def whole(self) -> Floats:
        """The statistics of one component that has every row."""

    @abstractmethod
    def from_random_start(self, size: int, generator: np.random.Generator) -> Floats: ...

    @abstractmethod
    def halved(self, components: Any, k: int) -> Any:
        """The same density, with half of component k's weight on a copy that comes last."""

    def adapted(self, effort: Effort) -> Effort:
        """The effort that this family needs, where others need the one given."""
        return effort

    def further_start(self, fit: Fit) -> Floats | None:
        """Statistics with one component more, of a kind that no split reaches."""
        return None

    def converge(self, statistics: Floats) -> Fit:
        """Batch EM on the whole sample."""
        return self._finished(self._climb(statistics, 0))

    def evaluated(self, statistics: Floats) -> Fit:
        """One M step and one E step."""
        return climb(self.family, self.tiles, statistics, 1, 0.0)

    def fits(self, effort: Effort = DEFAULT_EFFORT) -> Iterator[Fit]:
        """If no split raises the likelihood, a component is doubled."""
        fit = self.converge(self.whole())
        while True:
            yield fit
            larger = self._grown(fit, effort)
            if larger.score < fit.score + _STALLED:
                # The splits that start best are often those that end on the floor, and hide the valid ones.
                larger = max(larger, self._grown(fit, _widened(effort)), key=_SCORE)
            start = self.further_start(fit)
            if start is not None and (further := self.evaluated(start)).score > larger.score:
                larger = self.converge(further.statistics)
            if not improves(larger, fit):
                larger = self._restarted(fit)
            fit = larger if improves(larger, fit) else self.twinned(fit)

    def is_blocked(self, fit: Fit) -> bool:
        """Whether it is the floor that keeps `fit` from growing, and not the data."""
        unpenalised = copy(self)
        unpenalised.family = self.family._replace(bic_penalty=0.0)
        larger = unpenalised._grown(fit._replace(score=fit.likelihood), DEFAULT_EFFORT)
        return bool(fit.at_floor.any() or larger.likelihood > fit.likelihood + 1)

    def twinned(self, fit: Fit) -> Fit:
        """The same density with its largest component in two halves: the middle of a critical segment."""
        size, largest = len(fit.at_floor), int(np.argmax(fit.statistics[:, 0, 0]))
        index = np.r_[:size, largest]
        statistics = fit.statistics[index]
        statistics[[largest, size], 0, 0] /= 2
        return Fit(self.halved(fit.components, largest), fit.at_floor[index], statistics, *fit[3:])

    def _allowed(self, statistics: Floats, size: int, passes: int) -> int:
        """The passes of the next call with `size` components, after so many."""
        chunk = max(9, int(_PASSES_A_CALL / (len(self.rows) * size * statistics[0].size)))
        return min(chunk, self.max_iterations - passes)

    def _climb(self, statistics: Floats, passes: int) -> Fit:
        allowed = self._allowed(statistics, len(statistics), passes)
        return climb(self.family, self.tiles, statistics, allowed, self.tolerance)

    def _finished(self, fit: Fit) -> Fit:
        while not fit.converged and fit.passes < self.max_iterations and fit.likelihood > -math.inf:
            further = self._climb(fit.statistics, fit.passes)
            fit = further._replace(passes=fit.passes + further.passes)
        return fit

    def _searched_rows(self, fit: Fit) -> int:
        wanted = _SEARCHED_ROWS + 20 * len(fit.statistics) * self.rows.shape[1]
        return wanted if len(self.rows) > 1.5 * wanted else len(self.rows)

    def _grown(self, fit: Fit, effort: Effort) -> Fit:
        size, wanted, effort = len(fit.at_floor), self._searched_rows(fit), self.adapted(effort)
        if wanted == len(self.rows):
            allowed = self._allowed(fit.statistics, size + 1, 0)
            larger = grown(self.family, self.tiles, fit, effort, allowed, self.tolerance)
            return self._finished(larger) if len(larger.at_floor) > size else fit
        tiles = self._subsample(fit, wanted)
        family = self.family._replace(total=float(tiles.weight.sum()))
        small = climb(family, tiles, resized(fit.statistics, family.total), 3, ROUGH)
        larger = grown(family, tiles, small, effort, 1, ROUGH)
        if len(larger.at_floor) == size:
            return fit
        return self.converge(resized(larger.statistics, self.family.total))

    def _restarted(self, fit: Fit) -> Fit:
        """The best larger fit from random starts, which need not resemble `fit`. The seed is fixed."""
        size, n = len(fit.at_floor) + 1, len(self.rows)
        if size > n or self._searched_rows(fit) < n:
            return fit
        generator = np.random.default_rng(size)
        fits = (self.converge(self.from_random_start(size, generator)) for _ in range(_RESTARTS))
        return max((rival for rival in fits if improves(rival, fit)), key=_SCORE, default=fit)

    def _subsample(self, fit: Fit, wanted: int) -> Tiles:
        """Half of the rows are spread evenly, and half go to those that the fit finds surprising."""
        surprise = -self.family.responsibilities(self.tiles, fit.components)[1].ravel()[: len(self.rows)]
        surprise = (surprise - surprise.min()) ** 2 + 1e-9
        surprise /= surprise @ self.weights
        chance = np.minimum(wanted / 2 * self.weights * (1 / self.family.total + surprise), 1.0)
        chosen = np.diff(np.floor(np.cumsum(chance)), prepend=0) > 0
        weight = (self.weights / chance)[chosen]
        return tiled(self.rows[chosen], weight / weight.mean())


def _widened(effort: Effort) -> Effort:
    """Other starts, and more of the best ones, which must stay valid as they converge."""
    return Effort(effort.starts, 3 * effort.best_starts, 0, effort.phase + 0.5, ROUGH / 20)


def resized(statistics: Floats, total: float) -> Floats:
    statistics = statistics.copy()
    statistics[:, 0, 0] *= total / statistics[:, 0, 0].sum()
    return statistics


def improves(larger: Fit, fit: Fit) -> bool:
    grew = len(larger.at_floor) > len(fit.at_floor)
    return grew and larger.score > fit.score and larger.likelihood > fit.likelihood
