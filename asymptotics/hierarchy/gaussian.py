"""The Gaussian density as a component, with derivatives orthonormal in the Fisher metric.

With V = C C′ and z = C⁻¹(x − μ), a move has u = C⁻¹ dμ, S = C⁻¹ dV C⁻ᵀ and squared length |u|² + tr S² / 2:
    ∂g / g = s = z′u + (z′S z − tr S) / 2,
    ∂²g / g = s² − |u|² − 2 z′S u − z′S² z + tr S² / 2 + tr(C⁻ᵀ (z z′ − I) C⁻¹ ∂²V) / 2.
Nothing here assumes that the fit has converged.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from asymptotics.hierarchy.covariance_parameters import Entries, Factors
from asymptotics.hierarchy.model import Component
from asymptotics.numerics.checks import Floats

NULL = 1e-11  # a move this short leaves the density as it is, like a rotation of the factors
REMEMBERED = 16


class ScaledPoints(NamedTuple):
    """Densities are divided by exp(`log_scale`), which keeps them from underflowing and cancels in R."""

    points: Floats
    log_scale: Floats


class FisherBasis(NamedTuple):
    """An orthonormal basis of r moves: of β (r, m), and as u (r, d) and S (r, d, d)."""

    moves: Floats
    u: Floats
    S: Floats


class Normal(Component):
    """β is the mean, followed by the parameters of the covariance."""

    def __init__(self, covariance: Entries | Factors) -> None:
        self.covariance, self.dimension = covariance, covariance.dimension
        self._bases: dict[bytes, FisherBasis] = {}

    def root(self, beta: Floats) -> tuple[Floats, Floats]:
        """C and its inverse."""
        root, failed = lapack.dpotrf(self.covariance.matrix(beta[self.dimension :]), lower=True)
        if failed:
            raise ValueError("a covariance is not positive definite")
        return root, lapack.dtrtri(root, lower=True)[0]

    def _whitened(self, points: Floats, beta: Floats) -> tuple[Floats, Floats]:
        """z (n, d) and log g (n,)."""
        inverse = self.root(beta)[1]
        z = (points - beta[: self.dimension]) @ inverse.T
        constant = np.log(inverse.diagonal()).sum() - self.dimension * np.log(2 * np.pi) / 2
        return z, constant - np.einsum("ij,ij->i", z, z) / 2

    def log_density(self, points: Floats, beta: Floats) -> Floats:
        return self._whitened(points, beta)[1]

    def basis(self, beta: Floats) -> FisherBasis:
        key = beta[self.dimension :].tobytes()
        if (basis := self._bases.get(key)) is None:
            if len(self._bases) >= REMEMBERED:
                self._bases.clear()
            basis = self._bases[key] = self._orthonormal(beta)
        return basis

    def _orthonormal(self, beta: Floats) -> FisherBasis:
        d, (root, inverse) = self.dimension, self.root(beta)
        moves, changes = self.covariance.moves(beta[d:], root)
        shapes = (inverse @ changes @ inverse.T).reshape(len(moves), d * d)
        lengths = np.linalg.norm(shapes, axis=1, keepdims=True) / np.sqrt(2)
        moves, shapes = moves / lengths, shapes / lengths
        if isinstance(self.covariance, Factors):
            values, vectors = np.linalg.eigh(shapes @ shapes.T / 2)
            mix = (vectors[:, values > NULL] / np.sqrt(values[values > NULL])).T
            moves, shapes = mix @ moves, mix @ shapes
        size = d + len(moves)
        basis = FisherBasis(np.zeros((size, len(beta))), np.eye(size, d), np.zeros((size, d, d)))
        basis.moves[:d, :d], basis.moves[d:, d:], basis.S[d:] = root.T, moves, shapes.reshape(-1, d, d)
        return basis

    def directions(self, beta: Floats) -> Floats:
        return self.basis(beta).moves

    def values(self, x: ScaledPoints, beta: Floats) -> Floats:
        return np.exp(self.log_density(x.points, beta) - x.log_scale)

    def _scores(self, x: ScaledPoints, beta: Floats) -> tuple[Floats, Floats, Floats]:
        """g, z and s."""
        (z, logs), (_, u, S) = self._whitened(x.points, beta), self.basis(beta)
        scores = z @ u.T - np.einsum("aii->a", S) / 2
        for row in range(self.dimension):  # a row of S at a time needs no (n, d, d) array
            scores += (z * z[:, row, None] / 2) @ S[:, row].T
        return np.exp(logs - x.log_scale), z, scores

    def gradients(self, x: ScaledPoints, beta: Floats) -> Floats:
        density, _, scores = self._scores(x, beta)
        return density[:, None] * scores

    def curvature(self, x: ScaledPoints, beta: Floats, weights: Floats) -> Floats:
        (density, z, scores), (moves, u, S) = self._scores(x, beta), self.basis(beta)
        d, mass, inverse = self.dimension, weights * density, self.root(beta)[1]
        total, first, second = mass.sum(), mass @ z, z.T @ (mass[:, None] * z)
        cross = S @ first @ u.T
        quadratic = (S @ (second - total * np.eye(d) / 2)).reshape(len(S), -1) @ S.reshape(len(S), -1).T
        slope = inverse.T @ (second - total * np.eye(d)) @ inverse / 2
        result = scores.T @ (mass[:, None] * scores) - total * u @ u.T - 2 * cross - quadratic
        result += self.covariance.bend(beta[d:], moves[:, d:], slope)
        return np.asarray(result + result.T) / 2
