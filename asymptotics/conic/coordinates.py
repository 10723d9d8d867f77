"""Locally conic coordinates of a tanh network around a truth with K < H units (Fukumizu, eqs. 14-15).

    β = sgn(b_{K+1}) √(b_{K+1}² + ... + b_H²),    d = d⁰ + β δ
    k ≤ K:  a_k = a_k⁰ + β ξ_k,   b_k = b_k⁰ + β η_k,   c_k = c_k⁰ + β ζ_k
    j > K:  a_j = ξ_j,            b_j = β η_j,          c_j = ζ_j

The printed eq. 15 lacks d⁰. Both α = (ξ, η, ζ, δ) and the weights θ = (a, b, c, d) are flat vectors in that
order, with a and ξ unit by unit. Then θ = origin + β α in the scaled entries, and θ = α in the others.
The scaled entries of α change sign when b_{K+1} crosses 0, and α's Jacobian grows like 1 / β near the truth.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.conic.true_parameters import reduced, require_minimal, require_shape
from asymptotics.networks.tanh import Network, tanh_slope, tanh_units
from asymptotics.numerics.checks import Floats, finite_array, whole_number


class Alpha(NamedTuple):
    """The parts of α: xi is (H, inputs), eta and zeta are (H,)."""

    xi: Floats
    eta: Floats
    zeta: Floats
    delta: float


def as_points(x: ArrayLike, inputs: int) -> Floats:
    points = np.atleast_1d(finite_array("x", x))
    points = points[:, None] if points.ndim == 1 else points
    if points.ndim != 2 or points.shape[1] != inputs or not len(points):
        raise ValueError(f"x must have shape (n, {inputs}) with n ≥ 1, not {np.shape(x)}")
    return points


class ConicCoordinates:
    """The map between networks with `hidden` units and (α, β). Their first K units go with the true ones."""

    def __init__(self, truth: Network, hidden: int) -> None:
        require_minimal(truth)
        self.truth = truth
        self.hidden = whole_number("hidden", hidden, truth.hidden + 1)
        self.size = self.hidden * (truth.inputs + 2) + 1
        self._origin = self.weights(truth.padded(self.hidden))
        true = np.arange(self.hidden) < truth.hidden
        self.scaled = np.r_[np.repeat(true, truth.inputs), np.ones(self.hidden, bool), true, True]
        self._sphere = self.hidden * truth.inputs + np.flatnonzero(~true)  # where the surplus η are

    def weights(self, network: Network) -> Floats:
        """θ = (a, b, c, d) as a flat vector."""
        require_shape(network, self.hidden, self.truth.inputs)
        return np.r_[network.a.ravel(), network.b, network.c, network.d]

    def join(self, xi: ArrayLike, eta: ArrayLike, zeta: ArrayLike, delta: float = 0.0) -> Floats:
        """The flat α with these parts."""
        return self.weights(Network(xi, eta, zeta, delta))

    def split(self, alpha: ArrayLike) -> Alpha:
        return self._parts(self._vector(alpha))

    def from_network(self, network: Network) -> tuple[Floats, float]:
        """(α, β) by eq. 14."""
        change = self.weights(network) - self._origin
        surplus = change[self._sphere]
        if surplus[0] == 0:
            raise ValueError(f"eq. 14 takes the sign of β from b[{self.truth.hidden}], which is 0")
        beta = math.copysign(math.hypot(*surplus), surplus[0])
        return change / np.where(self.scaled, beta, 1.0), beta

    def to_network(self, alpha: ArrayLike, beta: float) -> Network:
        """The network of eq. 15. It is defined for every α, in A₀ or not."""
        return Network(*self._at(self._vector(alpha), beta))

    def contains(self, alpha: ArrayLike, beta: float = 0.0) -> bool:
        """Whether (α, β) lies in the paper's Π_H. With β = 0, whether α lies in A₀."""
        vector, true_units = self._vector(alpha), self.truth.hidden
        eta = vector[self._sphere]
        if eta[0] <= 0 or not math.isclose(eta @ eta, 1.0):
            return False
        moved = self.to_network(vector, beta)
        surplus = Network(moved.a[true_units:], eta, moved.c[true_units:])
        first = Network(moved.a[:true_units], moved.b[:true_units], moved.c[:true_units])
        return all(reduced(units + surplus).hidden == self.hidden for units in (first, self.truth))

    def jacobian(self, network: Network) -> Floats:
        """∂(α, β)/∂θ, of shape (size + 1, size). The gradient of ½ |α − α⁰|² is (α − α⁰) @ J[:-1]."""
        alpha, beta = self.from_network(network)
        beta_row = np.zeros(self.size)
        beta_row[self._sphere] = alpha[self._sphere]
        direct = np.diag(np.where(self.scaled, 1 / beta, 1.0))
        return np.vstack([direct - np.outer(self.scaled * alpha / beta, beta_row), beta_row])

    def weights_jacobian(self, alpha: ArrayLike, beta: float) -> Floats:
        """∂θ/∂(α, β), of shape (size, size + 1), with every entry of α free."""
        scales = np.where(self.scaled, finite_array("beta", beta).item(), 1.0)
        return np.column_stack([np.diag(scales), self.scaled * self._vector(alpha)])

    def path(self, alpha: ArrayLike, beta: float, x: ArrayLike) -> tuple[Floats, Floats]:
        """ψ(x; α, β) and ∂ψ/∂β, both (n,). At β = 0 they are the truth and the direction t_α(x)."""
        vector, points = self._vector(alpha), as_points(x, self.truth.inputs)
        xi, eta, zeta, delta = self._parts(vector)
        a, b, c, d = self._at(vector, beta)
        units = tanh_units(a, c, points)
        true = slice(self.truth.hidden)
        turning = tanh_slope(units[true]) * (np.dot(xi[true], points.T) + zeta[true, None])
        return np.dot(b, units) + d, np.dot(eta, units) + np.dot(b[true], turning) + delta

    def _vector(self, alpha: ArrayLike) -> Floats:
        vector = finite_array("alpha", alpha)
        if vector.shape != (self.size,):
            raise ValueError(f"alpha must have shape ({self.size},), not {vector.shape}")
        return vector

    def _parts(self, vector: Floats) -> Alpha:
        hidden, end = self.hidden, self.hidden * self.truth.inputs
        xi, eta, zeta = vector[:end], vector[end : end + hidden], vector[end + hidden : -1]
        return Alpha(xi.reshape(hidden, -1), eta, zeta, float(vector[-1]))

    def _at(self, alpha: Floats, beta: float) -> Alpha:
        moved = self._origin + finite_array("beta", beta).item() * alpha
        return self._parts(np.where(self.scaled, moved, alpha))


def require_coordinates(given: object) -> None:
    if not isinstance(given, ConicCoordinates):
        raise TypeError(f"coordinates must be ConicCoordinates(truth, hidden), not {type(given).__name__}")
