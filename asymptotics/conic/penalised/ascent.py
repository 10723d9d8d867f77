"""Levenberg-Marquardt on L_n(α, β) − λ |α − α⁰|² / 2, for many points at once and one input.

A point is a row (α, β). Its surplus η stay on the half sphere whose first entry is positive, so β has either
sign (eq. 14). The climb runs in α and not in the weights, where the penalty is singular at β = 0.
"""

from typing import NamedTuple

import numpy as np

from asymptotics.conic.penalty import QuadraticPenalty
from asymptotics.networks.tanh import tanh_slope, tanh_units
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.sample import Sample

RIM = 1e-12  # the smallest first surplus η: at 0, β has no sign
_SMALL_BETA = 1e-6
_TOLERANCE = 1e-7
_RIDGES = (1e-6, 1e-4, 1e-2)  # for each row of the sample


class Bins(NamedTuple):
    """Neighbouring rows pooled: their mean input, their mean scaled residual and their number. All (m,)."""

    x: Floats
    residual: Floats
    size: Floats


def binned(sample: Sample, count: float) -> Bins:
    """No bin holds more than 1 / count of the rows or of the range. A small sample stays as it is."""
    x, n = sample.x, len(sample.x)
    if n <= 2 * count:
        return Bins(x, sample.residual, np.ones(n))
    shares = np.arange(int(count)) / int(count)
    first = np.union1d((shares * n).astype(int), x.searchsorted(x[0] + shares * (x[-1] - x[0])))
    size = np.diff(first, append=n).astype(float)
    return Bins(np.add.reduceat(x, first) / size, np.add.reduceat(sample.residual, first) / size, size)


class Ascent:
    def __init__(self, penalty: QuadraticPenalty, strength: float, bins: Bins, sigma: float) -> None:
        cone = penalty.coordinates
        self._centre, self._strength, self._bins, self._sigma = penalty.centre, strength, bins, sigma
        self._hidden, self._scaled = cone.hidden, cone.scaled
        self._origin, self._truth = cone.weights(cone.truth.padded(cone.hidden)), cone.truth(bins.x)
        self._sphere = slice(cone.hidden + cone.truth.hidden, 2 * cone.hidden)

    def on_sphere(self, points: Floats) -> Floats:
        """Moves the surplus η to the half sphere, in place."""
        eta = points[:, self._sphere]
        eta[:, 0] = np.maximum(eta[:, 0], RIM)
        eta /= np.sqrt((eta**2).sum(axis=1, keepdims=True))
        return points

    def along_rays(self, alphas: Floats) -> Floats:
        """The points whose β is best if ψ is linear in β, as it is for a constant truth."""
        small = _SMALL_BETA * self._sigma
        points = self.on_sphere(np.column_stack([alphas, np.full(len(alphas), small)]))
        change, (_, residual, size) = self._forward(points)[0], self._bins
        points[:, -1] *= change @ (size * residual) / np.maximum(change**2 @ size, 1e-26 * size.sum())
        return points

    def fitted(self, alphas: Floats) -> Floats:
        """The points that keep these surplus ξ and ζ, and fit the rest by ridge regression.

        Where units nearly cancel each other or the bias, the peak in η and δ is too narrow for a cover.
        """
        _, units, b = self._forward(np.column_stack([alphas, np.zeros(len(alphas))]))
        rows = self._derivatives(units, b)[:, :-1][:, self._scaled]
        weighted, ridges = rows * self._bins.size, np.resize(_RIDGES, len(alphas)) * self._bins.size.sum()
        gram = weighted @ rows.mT + ridges[:, None, None] * np.eye(rows.shape[1])
        points = np.column_stack([alphas, np.zeros(len(alphas))])
        scaled = np.flatnonzero(self._scaled)
        points[:, scaled] = np.linalg.solve(gram, (weighted @ self._bins.residual)[..., None])[..., 0]
        eta = points[:, self._sphere]
        beta = np.copysign(np.linalg.norm(eta, axis=1) + RIM, eta[:, 0])
        points[:, scaled] /= beta[:, None]
        points[:, -1] = beta * self._sigma
        return self.on_sphere(points)

    def values(self, points: Floats) -> Floats:
        change, (_, residual, size) = self._forward(points)[0], self._bins
        away = points[:, :-1] - self._centre
        return (change * (residual - change / 2)) @ size - self._strength * (away**2).sum(axis=1) / 2

    def climb(self, starts: Floats, steps: int) -> Floats:
        """The points reached, best first."""
        points, values, damping = starts.copy(), self.values(starts), np.full(len(starts), 0.1)
        identity = np.eye(points.shape[1])
        for _ in range(steps):
            gradient, curvature = self._linearised(points)
            # The damping of β is relative to its own curvature, which is of order n.
            curvature[:, -1, -1] *= 1 + 1e-3 * damping
            curvature[:, :-1, :-1] += damping[:, None, None] * identity[1:, 1:]
            curvature += identity * (1e-12 * curvature + 1e-300)
            step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
            trials = self.on_sphere(points + step)
            reached = self.values(trials)
            better = reached > values
            points[better], values[better] = trials[better], reached[better]
            damping = np.where(better, np.maximum(damping / 3, 1e-9), 8 * damping)
            if (step * gradient).sum(axis=1).max() < _TOLERANCE:
                break
        return points[np.argsort(-values, kind="stable")]

    def _forward(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """(ψ − truth) / σ, (points, m); the units, (points, H, m); and their b, (points, H, 1)."""
        hidden, alpha = self._hidden, points[:, :-1]
        theta = np.where(self._scaled, self._origin + points[:, -1:] * alpha, alpha)[..., None]
        a, b, c = theta[:, :hidden], theta[:, hidden : 2 * hidden], theta[:, 2 * hidden : -1]
        units = tanh_units(a, c[..., 0], self._bins.x[:, None])
        return ((b * units).sum(axis=1) + theta[:, -1] - self._truth) / self._sigma, units, b

    def _derivatives(self, units: Floats, b: Floats) -> Floats:
        """∂ψ/∂(a, b, c, d), and a spare row for β."""
        x, turning = self._bins.x, b * tanh_slope(units)
        return np.concatenate([turning * x, units, turning, np.ones((len(b), 2, len(x)))], axis=1)

    def _linearised(self, points: Floats) -> tuple[Floats, Floats]:
        """The gradient and Gauss-Newton's curvature, both along the half sphere."""
        (change, units, b), (_, residual, size) = self._forward(points), self._bins
        alpha, rows = points[:, :-1], self._derivatives(units, b)
        rows[:, -1:] = (alpha * self._scaled)[:, None] @ rows[:, :-1]
        rows[:, :-1] *= np.where(self._scaled, points[:, -1:], 1.0)[..., None]
        weighted, identity = rows * (size / self._sigma), np.eye(points.shape[1])
        gradient = (weighted @ (residual - change)[..., None])[..., 0]
        gradient[:, :-1] -= self._strength * (alpha - self._centre)
        curvature = weighted @ rows.mT / self._sigma
        curvature[:, :-1, :-1] += self._strength * identity[1:, 1:]
        normal, first = np.zeros_like(points), self._sphere.start
        normal[:, self._sphere] = points[:, self._sphere]
        along = identity - normal[:, :, None] * normal[:, None]
        along[(points[:, first] < 1e3 * RIM) & (gradient[:, first] < 0), first] = 0.0  # held at the rim
        return (along @ gradient[..., None])[..., 0], along @ curvature @ along.mT
