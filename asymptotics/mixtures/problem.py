"""One sample and one covariance family, prepared for fitting mixtures of any size."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, finite_array, positive_number, whole_number
from asymptotics.mixtures.columns import require_independence, require_no_copies, require_spread
from asymptotics.mixtures.em import Fit, climb, step
from asymptotics.mixtures.families import FAMILIES, Rules
from asymptotics.mixtures.growth import ROUGH, Effort, grown
from asymptotics.mixtures.mixture import Mixture, parameters_of_covariance
from asymptotics.mixtures.standardise import standardised
from asymptotics.mixtures.tiles import Tiles, responsibilities, tiled

MOST_COLUMNS, MOST_COMPONENTS = 1024, 256
MOST_MEANS = 8192  # K d: a fit holds K d^2 numbers, and its path (K d)^2 / 2
MOST_SHARES = 250_000_000  # n K: the responsibilities, at 8 bytes each
DEFAULT_EFFORT = Effort(seedlings=6, finalists=3, merges=2, phase=0.0, tolerance=ROUGH)
_STALLED = 0.1  # a growth that gains less is made again with more effort
_RESTARTS = 16  # the last resort before a component is doubled
_SEARCHED_ROWS = 8000  # splits are tried on about this many
_PASSES_A_CALL = 2e9  # multiplications between returns to Python, so that Ctrl-C works


def check_limits(n: int, d: int, size: int) -> None:
    """Refuse a fit of `size` components to n rows and d columns that cannot be made, before any work."""
    size = whole_number("n_components", size, 1)
    if size > n:
        raise ValueError(f"n_components is {size}, more than the number of rows: n_samples={n}")
    for name, value, limit in (
        ("n_components", size, MOST_COMPONENTS),
        ("the number of columns", d, MOST_COLUMNS),
        ("n_components times the number of columns", size * d, MOST_MEANS),
        ("n_components times the number of rows", size * n, MOST_SHARES),
    ):
        if value > limit:
            raise ValueError(f"{name} is {value:,}, above the limit of {limit:,}, which bounds memory")


class Problem:
    """Holds the sample centred, scaled and in its own order, so that units and row order do not matter."""

    def __init__(
        self,
        x: ArrayLike,
        covariance_type: str = "full",
        rank: int | None = None,
        *,
        tolerance: float = 1e-3,
        max_iterations: int = 1000,
        names: Sequence[object] | None = None,
    ) -> None:
        rows = finite_array("x", x)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if rows.ndim != 2 or not 1 <= rows.shape[1] <= MOST_COLUMNS:
            raise ValueError(f"x must have shape (n, d) with d from 1 to {MOST_COLUMNS}, not {np.shape(x)}")
        n, d = rows.shape
        self.covariance_type, self.rank = covariance_type, _checked_rank(covariance_type, rank, d)
        self.tolerance = positive_number("tolerance", tolerance)
        self.max_iterations = whole_number("max_iterations", max_iterations, 1)
        free = covariance_type in ("full", "tied")
        least = 1 + (d if free else self.rank + 1)
        if n < least:
            raise ValueError(
                f"a {covariance_type} covariance of {d} column{'s' * (d != 1)} needs {least} rows, "
                f"but the data have {n} sample{'s' * (n != 1)}"
            )
        self.names = range(d) if names is None else names
        columns = rows.T.copy()
        columns.sort()
        require_spread(columns[:, :: n - 1].T, self.names)  # the extremes suffice
        one_unit = covariance_type in ("spherical", "ppca")
        summaries, self.rows, self.tiles = standardised(np.ascontiguousarray(rows), columns, one_unit)
        self.steps, self.centre, self.scale, floor = summaries[0], summaries[1], summaries[2], summaries[3]
        if free and d > 1:
            require_independence(self.rows, self.names)
        elif covariance_type == "fa":
            require_no_copies(self.rows, self.names)
        self.nothing = np.zeros((d + 1, d + 1))
        toll = (1 + d + parameters_of_covariance(covariance_type, d, self.rank)) * math.log(n) / 2
        self.rules = Rules(FAMILIES[covariance_type], self.rank, floor, float(least), float(n), toll)

    def check_size(self, size: int) -> None:
        check_limits(len(self.rows), len(self.scale), size)

    def moments(self, shares: Floats) -> Floats:
        """The moments that responsibilities (K, n) give on `rows`."""
        moments = np.zeros((len(shares), *self.nothing.shape))
        for one, share in zip(moments, shares, strict=True):
            one[0, 0] = size = max(share.sum(), 1e-9)
            one[1:, 0] = share @ self.rows / size
            centred = (self.rows - one[1:, 0]) * np.sqrt(share / size)[:, None]
            one[1:, 1:] = centred.T @ centred
            one[0, 1:] = np.diag(one[1:, 1:]) / 2
        return moments

    def whole(self) -> Floats:
        """The moments of one component that has every row."""
        n, d = self.rows.shape
        moments, covariance = np.zeros((1, d + 1, d + 1)), self.rows.T.dot(self.rows) / n
        moments[0, 0, 0], moments[0, 0, 1:], moments[0, 1:, 1:] = n, covariance.diagonal() / 2, covariance
        return moments

    def converge(self, moments: Floats) -> Fit:
        """Batch EM on the whole sample."""
        return self._finished(self._climb(moments, 0))

    def _allowed(self, size: int, passes: int) -> int:
        """The passes of the next call, after so many."""
        chunk = max(9, int(_PASSES_A_CALL / (len(self.rows) * size * self.nothing.size)))
        return min(chunk, self.max_iterations - passes)

    def _climb(self, moments: Floats, passes: int) -> Fit:
        allowed = self._allowed(len(moments), passes)
        return climb(self.tiles, moments, self.nothing, self.rules, allowed, self.tolerance)

    def _finished(self, fit: Fit) -> Fit:
        while not fit.converged and fit.passes < self.max_iterations and fit.likelihood > -math.inf:
            further = self._climb(fit.moments, fit.passes)
            fit = further._replace(passes=fit.passes + further.passes)
        return fit

    def path(self, effort: Effort = DEFAULT_EFFORT) -> Iterator[Mixture]:
        """`fits` in the user's units."""
        return map(self.mixture, self.fits(effort))

    def fits(self, effort: Effort = DEFAULT_EFFORT) -> Iterator[Fit]:
        """The fits with 1, 2, ... components. If no split raises the likelihood, one is doubled."""
        fit = self.converge(self.whole())
        while True:
            yield fit
            larger = self._grown(fit, effort)
            if larger.score < fit.score + _STALLED:
                # The splits that start best are often those that end on the floor, and hide the valid ones.
                larger = max(larger, self._grown(fit, _widened(effort)), key=_score)
            if self.covariance_type == "tied" and (alone := self._isolated(fit)).score > larger.score:
                larger = self.converge(alone.moments)
            if not improves(larger, fit):
                larger = self._restarted(fit)
            fit = larger if improves(larger, fit) else twinned(fit)

    def _searched_rows(self, fit: Fit) -> int:
        wanted = _SEARCHED_ROWS + 20 * fit.moments.shape[0] * fit.moments.shape[1]
        return wanted if len(self.rows) > 1.5 * wanted else len(self.rows)

    def _grown(self, fit: Fit, effort: Effort) -> Fit:
        size, wanted = len(fit.held), self._searched_rows(fit)
        if wanted == len(self.rows):
            larger = grown(self.tiles, fit, self.rules, effort, self._allowed(size + 1, 0), self.tolerance)
            return self._finished(larger) if len(larger.held) > size else fit
        tiles = self._subsample(fit, wanted)
        rules = self.rules._replace(total=float(tiles.weight.sum()))
        small = climb(tiles, _resized(fit.moments, rules.total), self.nothing, rules, 3, ROUGH)
        larger = grown(tiles, small, rules, effort, 1, ROUGH)
        return self.converge(_resized(larger.moments, self.rules.total)) if len(larger.held) > size else fit

    def _restarted(self, fit: Fit) -> Fit:
        """The best larger fit from random starts, which need not resemble `fit`. The seed is fixed."""
        size, n = len(fit.held) + 1, len(self.rows)
        if size > n or self._searched_rows(fit) < n:
            return fit
        generator = np.random.default_rng(size)
        fits = (self.converge(self.from_random_start(size, generator)) for _ in range(_RESTARTS))
        return max((rival for rival in fits if improves(rival, fit)), key=_score, default=fit)

    def _isolated(self, fit: Fit) -> Fit:
        """The least likely row as a component. It narrows a tied covariance, which a trial split cannot."""
        n, (shares, log_density) = len(self.rows), responsibilities(self.tiles, fit.densities)
        alone = np.arange(n) == log_density.ravel()[:n].argmin()
        shares = np.vstack([np.hstack(list(shares))[:, :n] * ~alone, alone])
        return self.evaluated(self.moments(shares))

    def _subsample(self, fit: Fit, wanted: int) -> Tiles:
        """Half of the rows are spread evenly, and half go to those that the fit finds surprising."""
        surprise = -responsibilities(self.tiles, fit.densities)[1].ravel()[: len(self.rows)]
        surprise = (surprise - surprise.min()) ** 2 + 1e-9
        chance = np.minimum(wanted / 2 * (1 / len(surprise) + surprise / surprise.sum()), 1.0)
        chosen = np.diff(np.floor(np.cumsum(chance)), prepend=0) > 0
        weight = 1 / chance[chosen]
        return tiled(self.rows[chosen], weight / weight.mean())

    def from_random_start(self, size: int, generator: np.random.Generator) -> Floats:
        """Moments of equal components on random rows, each with the covariance of the whole sample."""
        moments = np.repeat(self.whole(), size, axis=0)
        moments[:, 1:, 0] = generator.choice(self.rows, size, replace=False)
        return _resized(moments, self.rules.total)

    def evaluated(self, moments: Floats) -> Fit:
        """One M step and one E step."""
        return step(self.tiles, moments, self.nothing, self.rules)

    def mixture(self, fit: Fit) -> Mixture:
        """The fit in the user's units."""
        densities, scale = fit.densities, self.scale
        order = np.lexsort(densities.mean.T[::-1].round(9))
        log_weights = densities.level - np.log(np.diagonal(densities.whitener, axis1=1, axis2=2)).sum(axis=1)
        weights = np.exp(log_weights - log_weights.max())
        return Mixture(
            self.covariance_type,
            self.rank,
            weights[order] / weights.sum(),
            densities.mean[order] * scale + self.centre,
            fit.covariances[order] * np.outer(scale, scale),
            fit.moments[order, 0, 1:] * scale**2,
            fit.likelihood - len(self.rows) * float(np.log(scale).sum()),
            fit.held[order] > 0,
            fit.converged,
            fit.passes,
        )


def _checked_rank(covariance_type: str, rank: int | None, d: int) -> int:
    if not isinstance(covariance_type, str) or covariance_type not in FAMILIES:
        raise ValueError(f"covariance_type must be one of {', '.join(FAMILIES)}, not {covariance_type!r}")
    if covariance_type not in ("ppca", "fa"):
        return 0
    if (rank := whole_number("rank", rank, 1)) >= d:
        raise ValueError(f"rank is {rank}, but must be below the number of columns: n_features={d}")
    return rank


def _score(fit: Fit) -> float:
    return fit.score


def _widened(effort: Effort) -> Effort:
    """Other seedlings and more finalists, which must stay valid as they converge."""
    return Effort(effort.seedlings, 3 * effort.finalists, 0, effort.phase + 0.5, ROUGH / 20)


def _resized(moments: Floats, total: float) -> Floats:
    moments = moments.copy()
    moments[:, 0, 0] *= total / moments[:, 0, 0].sum()
    return moments


def improves(larger: Fit, fit: Fit) -> bool:
    return (
        len(larger.held) > len(fit.held) and larger.score > fit.score and larger.likelihood > fit.likelihood
    )


def twinned(fit: Fit) -> Fit:
    """The same density with its largest component in two equal halves: the middle of a critical segment."""
    size, largest = len(fit.held), int(np.argmax(fit.moments[:, 0, 0]))
    index, halved = np.r_[:size, largest], [largest, size]
    level, mean, whitener = (part[index] for part in fit.densities[:3])
    moments = fit.moments[index]
    level[halved] -= math.log(2)
    moments[halved, 0, 0] /= 2
    densities = fit.densities._replace(level=level, mean=mean, whitener=whitener)
    return fit._replace(
        densities=densities, covariances=fit.covariances[index], held=fit.held[index], moments=moments
    )
