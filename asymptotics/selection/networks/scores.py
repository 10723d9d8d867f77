"""The largest score statistic of one more unit, or of a bump of two, at a fitted network.

A candidate g is first cleared of the fit's tangents, as in Neyman's C(alpha) test, so that neither the error
of the fit nor its penalty counts as evidence. With residuals e of modelled variance v, its statistic is

    (sum g e)^2 / sum g^2 (e^2 + 2 v) / 3.

The e^2 keep any one row from giving more than 3. The v keep a run of small residuals of one sign, which
skewed noise is full of, from giving much. In this ratio their biases under skewness cancel.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from asymptotics.numerics.checks import Floats

_OWN_SHARE = 1 / 3  # of e^2 in a row's variance
_FINE, _COARSE = 256, 32  # the most bins along one input, and along each direction of several
_SPREAD_DIRECTIONS = 16
_LEAST_SHARE = 0.2  # of the data in a tangent's posterior precision


class Shapes(NamedTuple):
    """Steps and bumps as functions of the rank along a direction, which is scaled to [0, 1]."""

    values: Floats  # (shapes, bins)
    squares: Floats
    edges: Floats  # (shapes, 2): where each rises and falls; a step falls at inf
    softness: Floats  # (shapes,): the distance in which the argument of tanh grows by 1


@cache
def _shapes(bins: int) -> Shapes:
    found = [(cut / bins, np.inf, 0.1 / bins) for cut in range(1, bins)]
    for softness in (0.04, 0.12, 0.36):
        found += [(centre, np.inf, softness) for centre in np.linspace(0, 1, round(2 / softness) + 1)]
    for width in np.unique(np.rint(2 ** np.arange(0, np.log2(0.75 * bins), 0.5)).astype(int)):
        starts = np.arange(1, bins - width, max(1, width // 4))
        found += [(start / bins, (start + width) / bins, width / bins / 8) for start in starts]
    rise, fall, softness = np.array(found).T[..., None]
    ranks = (np.arange(bins) + 0.5) / bins
    values = np.tanh((ranks - rise) / softness) - np.tanh((ranks - fall) / softness)
    return Shapes(values, values**2, np.hstack([rise, fall]), softness[:, 0])


def ranks_of(values: Floats) -> Floats:
    """Mid-ranks in (0, 1) along the last axis. Standardised values that differ only by rounding are tied."""
    ranks = np.empty(values.shape)
    for row, found in zip(np.round(values, 9), ranks, strict=True):
        _, place, counts = np.unique(row, return_inverse=True, return_counts=True)
        found[:] = (np.cumsum(counts) - counts / 2)[place] / len(row)
    return ranks


def free_tangents(jacobian: Floats, information: Floats, prior: Floats) -> Floats:
    """An orthonormal basis (n, rank) of the ways in which the data can move the fit against the prior.

    The others are no first-order effects: a saturated unit's tangents may span what it could never fit.
    """
    rows = np.sqrt(information)[:, None] * jacobian
    root = np.asarray(np.linalg.qr(np.vstack([rows, np.diag(np.sqrt(prior))]), mode="r"))
    scaled = np.linalg.solve(root.T, jacobian.T).T
    shares, axes = np.linalg.eigh(scaled.T @ (information[:, None] * scaled))
    kept = shares > _LEAST_SHARE
    return scaled @ (axes[:, kept] / np.sqrt(shares[kept]))


class _Candidates:
    """Every shape along each of some directions."""

    def __init__(self, x: Floats, directions: Floats, weighted_tangents: Floats) -> None:
        n, inputs = x.shape
        self.directions = directions / np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-300)
        self.bins = min(n, _FINE if inputs == 1 else _COARSE)
        places = (ranks_of(self.directions @ x.T) * self.bins).astype(int).T
        places += self.bins * np.arange(len(directions))
        self._binning = csc_array(
            (np.ones(places.size), places.ravel(), len(directions) * np.arange(n + 1)),
            (self.bins * len(directions), n),
        )
        self._overlaps = _shapes(self.bins).values @ self._binned(weighted_tangents)

    def _binned(self, columns: Floats) -> Floats:
        return (self._binning @ columns).reshape(len(self.directions), self.bins, -1)

    def statistics(self, residual: Floats, variance: Floats, tangents: Floats) -> Floats:
        """(directions, shapes). The residual is clear of the tangents already."""
        shapes, weighted = _shapes(self.bins), variance[:, None] * tangents
        binned = self._binned(np.column_stack([variance, residual, weighted]))
        whole, sums = binned[..., 0] @ shapes.squares.T, shapes.values @ binned[..., 1:]
        cleared = np.einsum(
            "dsk,dsk->ds", self._overlaps @ (tangents.T @ weighted) - 2 * sums[..., 1:], self._overlaps
        )
        # The small terms are for a candidate that is a tangent, or that covers no row.
        return sums[..., 0] ** 2 / (whole * (1 + 1e-9) + cleared + 1e-9 * variance.mean())


class Scores:
    """The candidates at one fit. x is standardised, and the tangents are orthonormal under `information`."""

    def __init__(self, x: Floats, slopes: Floats, tangents: Floats, information: Floats) -> None:
        self._x, self._tangents, inputs = x, tangents, x.shape[1]
        self._weighted = information[:, None] * self._tangents
        variances, axes = np.linalg.eigh(x.T @ x / len(x))
        self._whitener = (axes * np.where(variances > 1e-9, variances, np.inf) ** -0.5) @ axes.T
        spread = np.random.default_rng(0).standard_normal((_SPREAD_DIRECTIONS, inputs)) @ self._whitener
        directions = np.vstack([np.eye(inputs), slopes, spread]) if inputs > 1 else np.eye(1)
        self._fixed = _Candidates(x, directions, self._weighted)

    def cleared(self, residual: Floats) -> Floats:
        """What would be left after refitting the network, to first order."""
        return residual - self._weighted @ (residual @ self._tangents)

    def _suggested(self, residual: Floats) -> Floats:
        """The residuals' linear trend, and their two extreme principal Hessian directions (Li, 1992)."""
        white = self._x @ self._whitener
        axes = np.linalg.eigh(white.T @ (residual[:, None] * white))[1].T[[0, -1]]
        axes *= np.sign(np.sum((axes @ white.T) ** 3, axis=1, keepdims=True))
        return np.vstack([residual @ white, axes]) @ self._whitener

    def _scanned(self, residual: Floats, variance: Floats) -> tuple[Floats, Floats]:
        candidates, mixed = [self._fixed], _OWN_SHARE * residual**2 + (1 - _OWN_SHARE) * variance
        if self._x.shape[1] > 1:
            candidates.append(_Candidates(self._x, self._suggested(residual), self._weighted))
        statistics = [each.statistics(residual, mixed, self._tangents) for each in candidates]
        return np.vstack([each.directions for each in candidates]), np.vstack(statistics)

    def largest(self, residual: Floats, variance: Floats) -> float:
        return float(self._scanned(residual, variance)[1].max())

    def best_units(self, residual: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """(c, a) of the best step's unit and of the best bump's two: (1, 1 + inputs) and (2, 1 + inputs)."""
        directions, statistics = self._scanned(residual, variance)
        shapes, found = _shapes(self._fixed.bins), []
        for units in (1, 2):
            among = np.where(np.isfinite(shapes.edges).sum(axis=1) == units, statistics, -1)
            direction, shape = np.unravel_index(among.argmax(), among.shape)
            reach = max(shapes.softness[shape], 0.5 / self._fixed.bins)
            ranks = (shapes.edges[shape, :units] + [[-reach], [reach]]).clip(0, 1)
            low, high = np.quantile(self._x @ directions[direction], ranks)
            slope = 2 / np.where(high - low > 1e-6, high - low, reach)
            found.append(np.column_stack([-slope * (low + high) / 2, np.outer(slope, directions[direction])]))
        return found[0], found[1]
