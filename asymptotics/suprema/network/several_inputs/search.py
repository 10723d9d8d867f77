"""The search over networks with several inputs: what `growth` needs, from the whole sample.

Ridge units are searched in whitened coordinates, so the units of the inputs do not matter. Radial units are
round in the user's own coordinates, which are only centred and scaled as a whole.
"""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer
from asymptotics.networks.likelihood import OUTPUT, Points, assess, least_squares_view
from asymptotics.networks.passes import activate, combine
from asymptotics.networks.polish import Precision, polish
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.network.growth import joined
from asymptotics.suprema.network.several_inputs.additions import (
    as_hinges,
    balls,
    half_spaces,
    perturbed,
    scattered,
    slabs,
)
from asymptotics.suprema.network.several_inputs.directions import Hull
from asymptotics.suprema.pooling.halving import survivors
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample

# A row a round: iterations, tolerance, and the share and least number of starts that go on.
ROUNDS = np.array([(5, 1e-2, 0.3, 1), (20, 1e-3, 0.2, 1), (20, 1e-4, 0.0, 1)])
FINAL = np.array([(200, 1e-10, 0.0, 1)])
_PERTURBATIONS = 2
_MISFIT = attrgetter("misfit")


class SampleFit(NamedTuple):
    """A network on the whole sample. Its outputs are the reference of `points`."""

    points: Points
    weights: Floats
    misfit: float
    variance: float


class SeveralInputsSearch:
    def __init__(self, sample: Sample, form: Form) -> None:
        self._sample, self._form, self.unit = sample, form, form.unit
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

    def with_more(self, fit: SampleFit, kept: Floats, added: int) -> Floats:
        binary, units = self._form.binary, len(kept) - 1 + added
        if not self.unit.ridge:
            if added > 1:
                return np.empty(0)
            return joined(kept, balls(least_squares_view(binary, fit.points), self.unit, kept))
        base = fit if kept is fit.weights else self._fitted(self._polished(fit, kept, 0, 0.0)[0])
        view = least_squares_view(binary, base.points)
        steep = (
            slabs(view, units)
            if added == self.unit.per_spike
            else half_spaces(view, fit.weights, self._hull, units)
        )
        if self.unit.homogeneous:
            steep = as_hinges(steep, added)
        return joined(base.weights, np.concatenate([steep, scattered(view, added, units)]))

    def rearranged(self, fit: SampleFit) -> Floats:
        return np.empty((0, *fit.weights.shape))

    def best_from(self, fit: SampleFit, starts: Floats, rounds: Floats = ROUNDS) -> SampleFit:
        candidates = list(starts)
        for iterations, tolerance, share, least in rounds:
            results = [self._polished(fit, start, int(iterations), tolerance) for start in candidates]
            gains = np.array([gain for _, gain in results])
            candidates = [results[k][0] for k in survivors(gains, share, least, fit.variance)]
        return self._fitted(candidates[0])

    def converged(self, fit: SampleFit) -> SampleFit:
        for seed in range(_PERTURBATIONS if self._form.unit.ridge else 0):
            fit = min(fit, self.best_from(fit, perturbed(fit.points, fit.weights, seed)), key=_MISFIT)
        return min(fit, self.best_from(fit, fit.weights[None], FINAL), key=_MISFIT)

    def attained(self, fit: SampleFit) -> Supremum[Layer]:
        weights = fit.weights.copy()
        weights[:, HEIGHT] *= self._sample.noise.scale
        if not self._form.unit.ridge:
            weights[:, -1] *= self._map[0, 0]
            weights[:, SHIFT:-1] -= weights[:, -1:] * self._origin
        else:
            weights[:, SLOPE:] = weights[:, SLOPE:] @ self._map.T
            weights[:, SHIFT] -= weights[:, SLOPE:] @ self._origin
        return self._sample.attained_by(self._sample.truth.from_weights(weights))

    def _weights(self, network: Layer) -> Floats:
        weights = network.weights()
        weights[:, HEIGHT] /= self._sample.noise.scale
        if not self._form.unit.ridge:
            weights[:, SHIFT:-1] += weights[:, -1:] * self._origin
            weights[:, -1] /= self._map[0, 0]
        elif network.hidden:
            weights[:, SHIFT] += weights[:, SLOPE:] @ self._origin
            activations = (self._sample.x - self._origin) @ weights[:, SLOPE:].T
            weights[:, SLOPE:] = np.linalg.lstsq(self._points.inputs.T, activations)[0].T
        return weights

    def _polished(
        self, fit: SampleFit, start: Floats, iterations: int, tolerance: float
    ) -> tuple[Floats, float]:
        return polish(fit.points, self._form, start, Precision(iterations, tolerance, fit.variance))

    def _fitted(self, weights: Floats) -> SampleFit:
        points, n = self._points, len(self._points.size)
        rows, state = np.empty((len(weights), n)), np.empty((3, n))
        activate(points.inputs, weights, self._form.unit, rows)
        combine(weights, rows, points.offset, state[OUTPUT])
        misfit = assess(self._form.binary, points.size, points.target, state)
        variance = 1.0 if self._form.binary else max(2 * misfit / n, 1e-200)
        return SampleFit(points._replace(reference=state[OUTPUT]), weights, misfit, variance)


def _coordinates(x: Floats, form: Form) -> tuple[Floats, Floats]:
    """The origin and the matrix that take x to the search's coordinates."""
    identity = np.eye(x.shape[1])
    if form.bound < np.inf:  # a bound is on the user's own coordinates
        return np.zeros(x.shape[1]), identity
    origin, spread = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    if not form.unit.ridge:
        return origin, identity / (np.sqrt(np.mean((x - origin) ** 2)) or 1.0)
    standard = (x - origin) / spread
    variances, axes = np.linalg.eigh(standard.T @ standard / len(x))
    scales = np.where(variances > 1e-12, variances, np.inf) ** -0.5  # a repeated column adds no direction
    return origin, (axes * scales) @ axes.T / spread[:, None]
