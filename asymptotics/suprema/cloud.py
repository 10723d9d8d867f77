"""The search over networks with several inputs: what `growth` needs, from the whole cloud of points.

Tanh units are searched in whitened coordinates, so the units of the inputs do not matter. Radial units are
round in the user's own coordinates, which are only centred and scaled as a whole.
"""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats
from asymptotics.network import Layer
from asymptotics.suprema.cloud_additions import balls, half_spaces, reheated, scattered, slabs
from asymptotics.suprema.directions import Hull
from asymptotics.suprema.growth import joined
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample
from asymptotics.suprema.tournament import FINAL, ROUNDS, survivors
from asymptotics.training.likelihood import OUTPUT, Points, assess, least_squares_view
from asymptotics.training.polish import Effort, polish
from asymptotics.training.units import activate, combine
from asymptotics.training.weights import HEIGHT, SHIFT, SLOPE, Form, network_of, weights_of

_REHEATINGS = 2
_MISFIT = attrgetter("misfit")


class Cloud(NamedTuple):
    """A network on the whole sample. Its outputs are the reference of `points`."""

    points: Points
    weights: Floats
    misfit: float
    variance: float


class CloudSearch:
    def __init__(self, sample: Sample, form: Form) -> None:
        self._sample, self._form = sample, form
        x, ones = sample.x, np.ones(len(sample.x))
        self._origin, self._map = _coordinates(x, form)
        inputs = np.ascontiguousarray(((x - self._origin) @ self._map).T)
        self._points = Points(inputs, ones, sample.y / sample.noise.scale, 0 * ones, 0 * ones)
        self._hull = Hull(inputs)
        self.truth = self._fitted(self._weights(sample.truth))

    def floors(self, surplus: int) -> list[Supremum[Layer]]:
        return [Supremum(0.0, False, self._sample.truth.padded(self._sample.truth.hidden + surplus))]

    def starts_from(self, floors: list[Supremum[Layer]]) -> Floats:
        return np.array([self._weights(floor.witness) for floor in floors])

    def with_one_more(self, fit: Cloud, kept: Floats) -> Floats:
        if self._form.radial:
            return joined(kept, balls(least_squares_view(self._form.binary, fit.points), kept))
        base = fit if kept is fit.weights else self._fitted(self._polished(fit, kept, 0, 0.0)[0])
        view = least_squares_view(self._form.binary, base.points)
        return joined(
            base.weights,
            np.concatenate(
                [half_spaces(view, fit.weights, self._hull, len(kept)), scattered(view, 1, len(kept))]
            ),
        )

    def with_two_more(self, fit: Cloud) -> Floats:
        if self._form.radial:
            return np.empty(0)
        view, units = least_squares_view(self._form.binary, fit.points), len(fit.weights) + 1
        return joined(fit.weights, np.concatenate([slabs(view, units), scattered(view, 2, units)]))

    def winner(self, fit: Cloud, starts: Floats, rounds: Floats = ROUNDS) -> Cloud:
        field = list(starts)
        for _, iterations, tolerance, share in rounds:
            results = [self._polished(fit, start, int(iterations), tolerance) for start in field]
            gains = np.array([gain for _, gain in results])
            field = [results[k][0] for k in survivors(gains, share, fit.variance)]
        return self._fitted(field[0])

    def converged(self, fit: Cloud) -> Cloud:
        for seed in range(0 if self._form.radial else _REHEATINGS):
            fit = min(fit, self.winner(fit, reheated(fit.points, fit.weights, seed)), key=_MISFIT)
        return min(fit, self.winner(fit, fit.weights[None], FINAL), key=_MISFIT)

    def attained(self, fit: Cloud) -> Supremum[Layer]:
        weights = fit.weights.copy()
        weights[:, HEIGHT] *= self._sample.noise.scale
        if self._form.radial:
            weights[:, -1] *= self._map[0, 0]
            weights[:, SHIFT:-1] -= weights[:, -1:] * self._origin
        else:
            weights[:, SLOPE:] = weights[:, SLOPE:] @ self._map.T
            weights[:, SHIFT] -= weights[:, SLOPE:] @ self._origin
        return self._sample.attained_by(network_of(weights, self._form.radial))

    def _weights(self, network: Layer) -> Floats:
        weights = weights_of(network)
        weights[:, HEIGHT] /= self._sample.noise.scale
        if self._form.radial:
            weights[:, SHIFT:-1] += weights[:, -1:] * self._origin
            weights[:, -1] /= self._map[0, 0]
        elif network.hidden:
            weights[:, SHIFT] += weights[:, SLOPE:] @ self._origin
            activations = (self._sample.x - self._origin) @ weights[:, SLOPE:].T
            weights[:, SLOPE:] = np.linalg.lstsq(self._points.inputs.T, activations)[0].T
        return weights

    def _polished(self, fit: Cloud, start: Floats, iterations: int, tolerance: float) -> tuple[Floats, float]:
        return polish(fit.points, self._form, start, Effort(iterations, tolerance, fit.variance))

    def _fitted(self, weights: Floats) -> Cloud:
        points, n = self._points, len(self._points.size)
        rows, state = np.empty((len(weights), n)), np.empty((3, n))
        activate(points.inputs, weights, self._form.radial, rows)
        combine(weights, rows, points.offset, state[OUTPUT])
        misfit = assess(self._form.binary, points.size, points.target, state)
        variance = 1.0 if self._form.binary else max(2 * misfit / n, 1e-200)
        return Cloud(points._replace(reference=state[OUTPUT]), weights, misfit, variance)


def _coordinates(x: Floats, form: Form) -> tuple[Floats, Floats]:
    """The origin and the matrix that take x to the search's coordinates."""
    identity = np.eye(x.shape[1])
    if form.bound < np.inf:  # a bound is on the user's own coordinates
        return np.zeros(x.shape[1]), identity
    origin, spread = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    if form.radial:
        return origin, identity / (np.sqrt(np.mean((x - origin) ** 2)) or 1.0)
    standard = (x - origin) / spread
    variances, axes = np.linalg.eigh(standard.T @ standard / len(x))
    scales = np.where(variances > 1e-12, variances, np.inf) ** -0.5  # a repeated column adds no direction
    return origin, (axes * scales) @ axes.T / spread[:, None]
