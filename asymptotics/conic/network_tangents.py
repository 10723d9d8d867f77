"""The unit tangents of a network at the truth, and their process (Fukumizu, eqs. 3, 8, 9 and Theorem 2).

With t_α = ∂ψ/∂β at β = 0, the noise's score u = ∂ log r(y | s)/∂s at s = φ₀(x), and J(x) = E[u² | x]:

    N(α)² = E[J t_α²],    v_α = u t_α / N(α),    U_n(α) = Σ v_α(x_i, y_i) / √n.

J is 1 / σ² for Gaussian noise and p (1 − p) for Bernoulli. The parameter with unit information is β N(α);
the paper prints β / N(α), whose information is N⁴.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.conic.coordinates import ConicCoordinates, as_points, require_coordinates
from asymptotics.conic.quadrature import Quadrature
from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats, finite_array, finite_vector
from asymptotics.suprema.result import Supremum

_ROUNDING = 1e-12  # a direction this small beside its terms is what is left of their cancellation
_SETTLED = 1e-10
_MOST_STEPS, _MOST_HALVINGS = 200, 40


class NetworkTangents:
    """The basis of the tangent cone. `law` is q(x), by default uniform on (−1, 1) in each input.

    Methods take one α of shape (size,), or several as (m, size), and then gain a first axis of length m.
    """

    def __init__(
        self, coordinates: ConicCoordinates, noise: Noise = STANDARD_NOISE, law: Quadrature | None = None
    ) -> None:
        require_coordinates(coordinates)
        truth = coordinates.truth
        law = Quadrature.uniform(truth.inputs) if law is None else law
        if not isinstance(law, Quadrature):
            raise TypeError(f"law must be a Quadrature, such as Quadrature(x), not {type(law).__name__}")
        if law.points.shape[1] != truth.inputs:
            raise ValueError(f"the law has {law.points.shape[1]} inputs, but the truth has {truth.inputs}")
        self.coordinates, self.noise, self.law = coordinates, noise, law
        self._root_mass = np.sqrt(law.weights * self._information(truth(law.points)))

    def norm(self, alpha: ArrayLike) -> Floats:
        """N(α)."""
        return np.linalg.norm(self._embedded(alpha), axis=-1)

    def covariance(self, alphas: ArrayLike) -> Floats:
        """E[v_α v_α'], of shape (m, m): the covariance of U_n at every n, and of its Gaussian limit."""
        rows = np.atleast_2d(self._embedded(alphas))
        rows /= self._nonzero(np.linalg.norm(rows, axis=-1), alphas)[..., None]
        return rows @ rows.T

    def tangent(self, alpha: ArrayLike, x: ArrayLike, y: ArrayLike) -> Floats:
        """v_α at each observation, (n,)."""
        points, responses = self._sample(x, y)
        score = self._score(responses, self.coordinates.truth(points))
        return score * self._directions(alpha, points) / self._nonzero(self.norm(alpha), alpha)[..., None]

    def process(self, alpha: ArrayLike, x: ArrayLike, y: ArrayLike) -> Floats:
        """U_n(α). Its square, halved, approximates L_n for each fixed α, but not uniformly.

        With Gaussian noise, K = 0 and the data's own inputs as the law, the two are equal.
        """
        tangents = self.tangent(alpha, x, y)
        return tangents.sum(axis=-1) / math.sqrt(tangents.shape[-1])

    def sup_along(self, alpha: ArrayLike, x: ArrayLike, y: ArrayLike) -> Supremum[Network]:
        """L_n(α, β̂) for one α: the maximum that Fisher scoring reaches from β = 0, so a lower bound."""
        points, responses = self._sample(x, y)
        truth, slope = self.coordinates.path(alpha, 0.0, points)
        beta, value, output = 0.0, 0.0, truth
        for _ in range(_MOST_STEPS):
            gradient = float(self._score(responses, output) @ slope)
            information = float(np.sum(self._information(output) * slope**2))
            if information == 0 or gradient**2 <= _SETTLED * information:
                break
            for halving in range(_MOST_HALVINGS):
                trial = beta + gradient / information / 2**halving
                output, slope = self.coordinates.path(alpha, trial, points)
                if (reached := self.noise.log_ratio(responses, output, truth)) > value:
                    beta, value = trial, reached
                    break
            else:
                break
        return Supremum(value, False, self.coordinates.to_network(alpha, beta))

    def _score(self, y: Floats, output: Floats) -> Floats:
        return (y - self.noise.mean(output)) / self.noise.scale**2

    def _information(self, output: Floats) -> Floats | float:
        if not self.noise.binary:
            return self.noise.scale**-2
        odds = np.exp(-np.abs(output))
        return odds / (1 + odds) ** 2

    def _sample(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        points, responses = as_points(x, self.coordinates.truth.inputs), finite_vector("y", y)
        if len(points) != len(responses):
            raise ValueError(f"x has {len(points)} rows, but y has {len(responses)}")
        if self.noise.binary and np.any((responses != 0) & (responses != 1)):
            raise ValueError("y must hold only 0 and 1 under Bernoulli noise")
        return points, responses

    def _directions(self, alpha: ArrayLike, points: Floats) -> Floats:
        alphas = finite_array("alpha", alpha)
        if alphas.ndim != 2 or not len(alphas):
            return self.coordinates.path(alphas, 0.0, points)[1]
        return np.array([self.coordinates.path(row, 0.0, points)[1] for row in alphas])

    def _embedded(self, alpha: ArrayLike) -> Floats:
        """Vectors whose dot products are those of the unnormalised tangents in L²(p₀)."""
        directions = self._directions(alpha, self.law.points)
        slope = max(np.abs(self.coordinates.to_network(row, 0.0).a).max() for row in np.atleast_2d(alpha))
        if slope > self.law.steepest:
            raise ValueError(
                f"a unit has slope {slope:g}, but the quadrature resolves only {self.law.steepest:.3g}: "
                "give it more nodes, or your own points"
            )
        return directions * self._root_mass

    def _nonzero(self, norms: Floats, alpha: ArrayLike) -> Floats:
        terms = np.abs(np.asarray(alpha) * self.coordinates.scaled).max(axis=-1)
        if np.any(norms <= _ROUNDING * terms * np.linalg.norm(self._root_mass)):
            raise ValueError("an alpha has no unit tangent: its direction is 0 wherever the law has points")
        return norms
