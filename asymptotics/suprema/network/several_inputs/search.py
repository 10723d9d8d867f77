"""The search over networks with several inputs: what `growth` needs, from the whole sample.

Ridge units are searched in whitened coordinates, so the units of the inputs do not matter. Radial units are
round in the user's own coordinates, which are only centred and scaled as a whole.
"""

import math
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from asymptotics.networks.form import Form
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Layer
from asymptotics.networks.likelihood import OUTPUT, Points, assess, least_squares_view
from asymptotics.networks.passes import activate, combine
from asymptotics.networks.polish import Precision, climb, workspace
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.network.growth import joined
from asymptotics.suprema.network.several_inputs.additions import as_hinges, balls, half_spaces, slabs
from asymptotics.suprema.network.several_inputs.directions import Hull
from asymptotics.suprema.network.several_inputs.effort import Effort, effort_for
from asymptotics.suprema.network.several_inputs.smooth import (
    STEEPER,
    at_least_as_steep,
    perturbed,
    restarts,
    scattered,
    steepened,
)
from asymptotics.suprema.pooling.halving import survivors
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample

# A row a round: iterations, tolerance, and the share and least number of starts that go on.
ROUNDS = np.array([(5, 1e-2, 0.3, 1), (20, 1e-3, 0.2, 1), (20, 1e-4, 0.0, 1)])
# The first steps from a smooth start say nothing of where it will end.
SMOOTH_ROUNDS = np.array([(15, 1e-2, 0.25, 1), (30, 1e-3, 1.0, 1)])
FINAL = np.array([(10, 1e-4, 0.0, 1), (120, 1e-9, 0.0, 1)])
_SETTLING = np.array([(15, 1e-2, 0.4, 1)])
_SLOPES, _STAGE = (3.0, 5.5, 10.0, 18.0, 32.0), np.array([(3, 1e-2, 1.0, 1)])
_AS_IT_IS = np.array([(0, 0.0, 0.0, 1)])  # refits only the output weights
_APART = 25.0  # parents differ by this many times the gain that tells two optima apart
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
        self._hull, self._generator = Hull(inputs), np.random.default_rng(0)
        self.truth = self._fitted(self._weights(sample.truth))

    def floors(self, surplus: int) -> list[Supremum[Layer]]:
        return [Supremum(0.0, False, self._sample.truth.padded(self._sample.truth.hidden + surplus))]

    def starts_from(self, floors: list[Supremum[Layer]]) -> Floats:
        return np.array([self._weights(floor.witness) for floor in floors])

    def with_more(self, fit: SampleFit, kept: Floats, added: int) -> Floats:
        binary, units = self._form.binary, len(kept) - 1 + added
        if self._separates(fit):
            return np.empty((0, 1 + units, kept.shape[1]))
        if not self.unit.ridge:
            if added > 1:
                return np.empty(0)
            return joined(kept, balls(least_squares_view(binary, fit.points), self.unit, kept))
        base = fit if kept is fit.weights else self.best_from(fit, kept[None], _AS_IT_IS)
        view, effort = least_squares_view(binary, base.points), self._effort(units)
        steep = (
            slabs(view, effort.directions, self._generator)
            if added == self.unit.per_spike
            else half_spaces(view, fit.weights, self._hull, effort.directions, self._generator)
        )
        if self.unit.homogeneous:
            steep = as_hinges(steep, added)
        smooth = scattered(view.inputs, (added * effort.scattered, added), STEEPER, self._generator)
        return joined(base.weights, np.concatenate([steep, smooth]))

    def rearranged(self, fit: SampleFit) -> Floats:
        return np.empty((0, *fit.weights.shape))

    def best_from(self, fit: SampleFit, starts: Floats, rounds: Floats = ROUNDS) -> SampleFit:
        return self._fitted(self._halved(fit, starts, rounds)[0][0])

    def _halved(self, fit: SampleFit, starts: Floats, rounds: Floats) -> tuple[Floats, Floats]:
        """Successive halving. Returns the networks that are left, best first, and their gains over `fit`."""
        points, form, variance = fit.points, self._form, fit.variance
        candidates, alive, dampings = starts.copy(), np.arange(len(starts)), [variance] * len(starts)
        work, gains = workspace(candidates[0], len(points.size)), np.empty(len(starts))
        for iterations, tolerance, share, least in rounds.tolist():
            precision = Precision(int(iterations), tolerance, variance)
            for k in alive.tolist():
                damping = min(dampings[k], variance)
                gains[k], dampings[k] = climb(points, form, candidates[k], precision, work, damping)
            alive = alive[survivors(gains[alive], share, least, variance)]
        return candidates[alive], gains[alive]

    def converged(self, fit: SampleFit) -> SampleFit:
        starts = fit.weights[None]
        if self.unit.ridge and not self._separates(fit):
            effort = self._effort(len(fit.weights) - 1)
            # Only the first population knows the fit, which would draw the others into its own basin.
            rivals = [self._evolved(fit, effort, with_fit=k == 0) for k in range(effort.populations)]
            starts = np.concatenate([steepened(weights) for weights in rivals])
        return min(fit, self.best_from(fit, starts, FINAL), key=_MISFIT)

    def _evolved(self, fit: SampleFit, effort: Effort, with_fit: bool) -> Floats:
        """Basin hopping from the best few of some restarts. Returns the best weights that were met."""
        inputs, generator = fit.points.inputs, self._generator
        settled = self._halved(fit, restarts(inputs, fit.weights, effort.restarts, generator), _SETTLING)[0]
        starts = np.concatenate([settled[: 1 + len(settled) // 2], self._annealed(fit, settled)])
        parents, gains = self._halved(fit, starts, SMOOTH_ROUNDS)
        if with_fit:
            parents, gains = np.concatenate([fit.weights[None], parents]), np.r_[0.0, gains]
        for generation in range(effort.generations):
            best = survivors(gains, 0.0, float(effort.parents), _APART * fit.variance)
            starts = perturbed(inputs, parents[best], effort.children, generator)
            if generation % 4 == 1:
                starts = self._annealed(fit, starts)
            children, theirs = self._halved(fit, starts, SMOOTH_ROUNDS)
            parents, gains = np.concatenate([parents[best], children]), np.r_[gains[best], theirs]
        return parents[survivors(gains, 0.0, 1.0, fit.variance)[0]]

    def _annealed(self, fit: SampleFit, starts: Floats) -> Floats:
        """Steepen the units by stages. A smooth optimum often lies beside a rugged and higher one."""
        for slope in () if self.unit.homogeneous else _SLOPES:
            starts = self._halved(fit, at_least_as_steep(starts, slope), _STAGE)[0]
        return starts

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

    def _separates(self, fit: SampleFit) -> bool:
        """Whether every label is on its right side, so that larger output weights reach the supremum."""
        return self._form.binary and fit.misfit < math.log(2)

    def _effort(self, units: int) -> Effort:
        inputs, n = self._points.inputs.shape
        return effort_for(n, inputs, units, self._form.binary)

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
