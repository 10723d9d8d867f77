"""Tanh regression networks with unknown sigma, tested by the wild bootstrap.

A draw keeps each residual's size and place, and flips its sign at random. Heavy tails or unequal variances
therefore reward the search as much in the draws as in the data. A gross outlier would also drag the null fit,
and with it every other residual, so it is first pulled in towards that fit (Huber's pseudo-observations).

A narrow bump gains little from one more unit and much from two. The evidence is thus the larger of the ratio
for one more unit, and of what two more gain beyond isolating the largest residual, which any pair can do.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.networks.form import Form
from asymptotics.networks.noise import Gaussian
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats
from asymptotics.selection.ladder import Fitted, Statistics
from asymptotics.suprema.network.growth import growing_networks
from asymptotics.suprema.network.search import MOST_INPUTS, MOST_UNITS, search_for
from asymptotics.suprema.sample import prepare

FARTHEST = 5.0  # robust standard deviations; Gaussian noise does not get there
_ROUNDS, _FEW = 12, 3
_PAIR_HANDICAP = 1.0  # makes the two parts of the evidence about equally large on Gaussian noise
_EXACT = 1e-10  # a smaller share of y's variance is the optimiser's tolerance, not noise


class _Fit(NamedTuple):
    network: Network
    y: Floats
    residual: Floats
    squares: float


def _fits(x: Floats, y: Floats) -> Iterator[_Fit]:
    """The fits with 0, 1, ... units."""
    inputs, least = 1 if x.ndim == 1 else x.shape[1], _EXACT * len(y) * float(y.var())
    sample = prepare(x, y, Network.constant(y.mean(), inputs), Gaussian(None), Network, MOST_INPUTS)
    for found in growing_networks(search_for(sample, Form())):
        assert isinstance(found.witness, Network)
        residual = y - found.witness(x)
        yield _Fit(found.witness, y, residual, max(float(residual @ residual), least))


def _ratio(smaller: _Fit, squares: float) -> float:
    # The smaller fit is a candidate for the larger size, so only rounding could put it ahead.
    return len(smaller.y) * math.log(smaller.squares / min(squares, smaller.squares))


def _statistics(fits: Iterator[_Fit], size: int) -> Statistics:
    null, one_more, two_more = islice(fits, size, size + 3)
    isolated = max(null.squares - float(np.max(null.residual**2)), two_more.squares)
    ratio, pair = _ratio(null, one_more.squares), _ratio(null, two_more.squares) - _ratio(null, isolated)
    return Statistics(ratio, max(ratio, pair - _PAIR_HANDICAP))


def _fence(residual: Floats) -> tuple[float, float]:
    """The residuals' median, and the distance from it beyond which one is an outlier."""
    centre = float(np.median(residual))
    spread = float(np.quantile(np.abs(residual - centre), 0.9)) / 1.645
    return centre, FARTHEST * spread or math.inf


@dataclass(frozen=True, eq=False)
class NetworkNull:
    model: Network
    x: Floats
    output: Floats
    residual: Floats
    observed: Statistics

    def sample(self, generator: Generator) -> Floats:
        return self.output + self.residual * generator.choice((-1.0, 1.0), len(self.residual))

    def draw(self, generator: Generator) -> Statistics:
        return _statistics(_fits(self.x, self.sample(generator)), self.model.hidden)


class NetworkLadder:
    description = "Tanh network"

    def __init__(self, x: Floats, y: Floats) -> None:
        sample = prepare(x, y, None, Gaussian(), Network, MOST_INPUTS)
        order = np.lexsort((sample.y, *np.atleast_2d(sample.x.T)))  # the signs must not follow the row order
        self._x, self._y, self.n = sample.x[order], sample.y[order], len(order)
        if np.ptp(self._y) == 0:
            raise ValueError("the target is constant, so there is nothing to explain")
        self._per_unit = sample.truth.inputs + 2
        self.largest = min(MOST_UNITS, self.n // (2 * self._per_unit)) - 1
        self._path = _fits(self._x, self._y)
        self._plain: list[_Fit] = []
        self._robust: list[_Fit] = []

    def _fit(self, size: int) -> _Fit:
        self._plain += islice(self._path, max(0, size + 1 - len(self._plain)))
        return self._plain[size]

    def _fits_to(self, y: Floats) -> Iterator[_Fit]:
        return map(self._fit, count()) if np.array_equal(y, self._y) else _fits(self._x, y)

    def _refit(self, y: Floats, size: int) -> _Fit:
        return next(islice(self._fits_to(y), size, None))

    def _lone(self, far: np.ndarray) -> np.ndarray:
        """The rows of `far` whose two nearest rows are not among them. The others may be a tall bump."""
        if len(far) < 2:
            return far
        from scipy.spatial import KDTree  # slow to load

        points = self._x.reshape(self.n, -1)
        points = points / np.maximum(points.std(axis=0), 1e-300)
        nearest = KDTree(points).query(points[far], 3)[1]  # the row itself is one
        return far[np.isin(nearest, far).sum(axis=1) < 2]

    def _pulled_in(self, fit: _Fit) -> _Fit:
        """Clip y to the fence around the fit, and refit, until the two agree.

        A few lone outliers go all the way to the fit: even at the fence, their signs would decide each draw.
        """
        for _ in range(_ROUNDS):
            output = fit.y - fit.residual
            centre, reach = _fence(self._y - output)
            reach = max(reach, math.sqrt(_EXACT * self.n * fit.y.var()))
            y = np.clip(self._y, output + centre - reach, output + centre + reach)
            if len(lone := self._lone(np.flatnonzero(y != self._y))) <= _FEW:
                y[lone] = output[lone] + centre
            if np.abs(y - fit.y).max() <= 0.02 * reach:
                break
            fit = self._refit(y, fit.network.hidden)
        return fit

    def _without_lone_outliers(self, fit: _Fit) -> Floats:
        y, lone = self._y.copy(), self._lone(np.flatnonzero(fit.y != self._y))
        y[lone] = fit.y[lone]
        return y

    def _robust_fit(self, size: int) -> _Fit:
        """The plain fit may spend units on an outlier, so one without the outliers of the size before is its
        rival. The better has the smaller squares, each capped at the fence."""
        while (k := len(self._robust)) <= size:
            starts = [
                self._fit(k),
                *(self._refit(self._without_lone_outliers(one), k) for one in self._robust[-1:]),
            ]
            rivals = [self._pulled_in(start) for start in starts]
            residuals = [self._y - rival.network(self._x) for rival in rivals]
            cap = min(_fence(residual)[1] for residual in residuals) ** 2
            self._robust.append(rivals[np.argmin([np.minimum(e**2, cap).sum() for e in residuals])])
        return self._robust[size]

    def fitted(self, size: int) -> Fitted:
        fit = self._fit(size)
        log_likelihood = -self.n * (math.log(2 * math.pi * fit.squares / self.n) + 1) / 2
        return Fitted(fit.network, log_likelihood, size * self._per_unit + 2)

    def model(self, size: int) -> Network:
        return self._robust_fit(size).network

    def null(self, size: int) -> NetworkNull:
        fit, ratio = self._robust_fit(size), _ratio(self._fit(size), self._fit(size + 1).squares)
        observed = _statistics(self._fits_to(fit.y), size)._replace(ratio=ratio)
        return NetworkNull(fit.network, self._x, fit.y - fit.residual, fit.residual, observed)

    def cautions(self, size: int) -> list[str]:
        fit = self._robust_fit(size)
        if fit.residual @ fit.residual < fit.squares:
            return ["The fit is exact: the target has no noise, so its likelihood is set by a floor."]
        if not len(far := self._y[self._y != fit.y]):
            return []
        return [
            f"Outliers: {len(far):,} of {self.n:,} values of the target, such as {far[0]:.6g}, lie over "
            f"{FARTHEST:g} robust standard deviations from the chosen fit. The test and that fit pull them "
            "in; the log likelihoods, χ², AIC and BIC do not."
        ]
