"""sup of L_n(α, β) − λ |α − α⁰|² / 2 in the truth's conic coordinates (the paper's eq. 24).

If L_n ≤ M everywhere and α⁰ attains L⁰, nothing outside the ball |α − α⁰|² ≤ 2 (M − L⁰) / λ can win. The
search starts from a cover of that ball, and from the unpenalised witnesses of every size. Φ depends on the
order and the signs of the units, so each witness is tried in all of them.
"""

import math
from functools import cache
from itertools import islice, permutations, product

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.conic.coordinates import ConicCoordinates
from asymptotics.conic.penalised.ascent import RIM, Ascent, binned
from asymptotics.conic.penalty import QuadraticPenalty
from asymptotics.networks.form import Form
from asymptotics.networks.layer import Layer
from asymptotics.networks.noise import STANDARD_NOISE, Gaussian, Noise
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats, finite_array
from asymptotics.suprema.network.growth import growing_networks
from asymptotics.suprema.network.one_input.search import OneInputSearch
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import prepare
from asymptotics.suprema.upper_bounds import upper_bound

MOST_UNITS = 4  # each witness has H! 2^H labellings
_COVER, _CLIMBERS = 128, 4  # for each unit
_TWO_UNIT_BOUND = 1000  # beyond this n, the bound for two units costs more than the search
_MOST_BINS = 512


class PenalisedSearch:
    """One sample's searches, for any number of λ. They share the unpenalised search."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        hidden: int = 2,
        truth: Network | None = None,
        noise: Noise = STANDARD_NOISE,
        centre: ArrayLike | None = None,
    ) -> None:
        if not isinstance(noise, Gaussian) or noise.sigma is None:
            raise ValueError(f"the penalised search needs Gaussian noise of known sigma, not {noise!r}")
        self._sample = sample = prepare(x, y, truth, noise)
        self._cone = cone = ConicCoordinates(sample.truth, hidden)
        if hidden > MOST_UNITS:
            raise ValueError(f"hidden must be at most {MOST_UNITS} in the penalised search, not {hidden}")
        self.penalty = QuadraticPenalty(cone, centre)
        sizes = list(islice(growing_networks(OneInputSearch(sample, Form())), hidden - cone.truth.hidden + 1))
        self.unpenalised = sizes[-1]
        self._witnesses = [self._labellings(found.witness) for found in sizes]
        self._ceiling = float(sample.residual @ sample.residual) / 2  # a perfect fit
        if not cone.truth.hidden and (hidden == 1 or (hidden == 2 and len(sample.x) <= _TWO_UNIT_BOUND)):
            shape = "one-unit" if hidden == 1 else "two-units"
            self._ceiling = upper_bound(sample.x, sample.y, shape, sample.truth, noise)
        held = Ascent(self.penalty, 0.0, binned(sample, 2 * _MOST_BINS), noise.sigma)
        self._ray = held.along_rays(self.penalty.centre[None])
        self.at_centre = self._attained(self._ray[0], 0.0)

    def sup(self, strength: float) -> Supremum[Network]:
        """A lower bound on the penalised supremum at λ = `strength`."""
        number = finite_array("strength", strength)
        if number.ndim or not 0 <= number <= 1e100:
            raise ValueError(f"strength must be one number from 0 to 1e100, not {strength!r}")
        sample, centre, strength = self._sample, self.penalty.centre, float(number)
        witnesses = np.array([min(points, key=self._distance) for points in self._witnesses])
        ceilings = self.unpenalised.value, self._ceiling
        likely, radius = (
            math.sqrt(2 * max(ceiling - self.at_centre.value, 1e-6) / max(strength, 1e-6))
            for ceiling in ceilings
        )
        steepest = max(abs(self._cone.split(centre).xi).max() + likely, abs(sample.truth.a).max(initial=0))
        count = min(max(24, 2 * steepest * np.ptp(sample.x)), _MOST_BINS)
        coarse, fine = (
            Ascent(self.penalty, strength, binned(sample, bins), sample.noise.scale)
            for bins in (count, 16 * count)
        )
        effort = self._cone.hidden * (4 if strength < 1 else 1)  # a weak penalty leaves more peaks
        directions, shares = _cover(self._cone.size, _COVER * effort)
        # Three quarters go where the best L_n found could pay the penalty, the rest out to the bound.
        lengths = likely * np.where(shares < 0.75, shares / 0.75, (radius / likely) ** (4 * shares - 3))
        cover = coarse.along_rays(centre + lengths[:, None] * directions)
        across = directions * ~self._cone.scaled
        across *= (lengths / np.linalg.norm(across, axis=1))[:, None]
        away = np.concatenate(self._witnesses)[:, :-1] - centre
        drawn_in = away * (likely / np.maximum(np.linalg.norm(away, axis=1, keepdims=True), 2 * likely))
        starts = [self._ray, witnesses]
        for points in (cover, coarse.fitted(centre + across), coarse.along_rays(centre + drawn_in)):
            starts.append(points[np.argsort(-coarse.values(points))[: _CLIMBERS * effort]])
        leaders = coarse.climb(coarse.climb(np.concatenate(starts), 8)[:4], 30)
        # A witness may hold a spike that bins hide, so those inside the ball go on to the finer climb.
        inside = [point for point in witnesses if self._distance(point) <= radius]
        best_points = [fine.climb(np.array([leaders[0], *inside]), 100)[0], *inside]
        if strength == 0:
            best_points.extend(witnesses)
        elif strength < 1e-6:  # the ball is then larger than the one that is covered
            best_points.extend(w for w in witnesses if strength * self._distance(w) ** 2 < 2 * self._ceiling)
        found = [self.at_centre, *(self._attained(point, strength) for point in best_points)]
        return max(found, key=lambda candidate: candidate.value)

    def _distance(self, point: Floats) -> float:
        return math.dist(point[:-1], self.penalty.centre)

    def _attained(self, point: Floats, strength: float) -> Supremum[Network]:
        """On the whole sample, so that no error from the bins enters the value."""
        found = self._sample.attained_by(self._cone.to_network(point[:-1], point[-1]))
        return Supremum(found.value - strength * self._distance(point) ** 2 / 2, False, found.witness)

    def _labellings(self, witness: Layer) -> Floats:
        """Its points (α, β), one for each order and signs of the units. Idle units take α⁰'s place."""
        cone, centre = self._cone, self._cone.split(self.penalty.centre)
        orders, signs = _relabellings(cone.hidden)
        b, c, a = witness.padded(cone.hidden).weights()[1:].T[:, orders] * signs
        true, idle = cone.truth.padded(cone.hidden), b == 0
        surplus = np.arange(cone.hidden) >= cone.truth.hidden
        a = np.where(idle, np.where(surplus, centre.xi[:, 0], true.a[:, 0]), a)
        c = np.where(idle, np.where(surplus, centre.zeta, true.c), c)
        first = b[:, cone.truth.hidden]  # a view: β takes its sign from it, so it cannot stay 0
        first[first == 0] = RIM * self._sample.noise.scale
        change = np.column_stack([a, b, c, np.full(len(a), witness.d)]) - cone.weights(true)
        beta = np.copysign(np.linalg.norm(b[:, surplus], axis=1), first)[:, None]
        return np.hstack([change / np.where(cone.scaled, beta, 1.0), beta])


@cache
def _relabellings(hidden: int) -> tuple[np.ndarray, np.ndarray]:
    pairs = np.array(list(product(permutations(range(hidden)), product((1, -1), repeat=hidden))))
    return pairs[:, 0], pairs[:, 1]


@cache
def _cover(dimension: int, count: int) -> tuple[Floats, Floats]:
    """Fixed unit vectors, and evenly spaced numbers in (0, 1] that give their lengths."""
    directions = np.random.default_rng(0).standard_normal((count, dimension))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True), np.arange(1, count + 1) / count


def sup_penalised(
    x: ArrayLike,
    y: ArrayLike,
    strength: float,
    hidden: int = 2,
    truth: Network | None = None,
    noise: Noise = STANDARD_NOISE,
    centre: ArrayLike | None = None,
) -> Supremum[Network]:
    """A lower bound on the supremum of L_n − λ |α − α⁰|² / 2, where λ is `strength` and α⁰ is `centre`.

    For one input, Gaussian noise of known σ and at most four units. `QuadraticPenalty` gives the default α⁰.
    """
    return PenalisedSearch(x, y, hidden, truth, noise, centre).sup(strength)
