"""Gaussian mixtures as hierarchical models: critical segments, and the split of the slides' Theorem 4.

The loss is −log f, so `line.R` = −Σ ∂²g / f. Theorem 4 maximises the likelihood, and its matrix is R⁺ = −R.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.hierarchy import spectrum
from asymptotics.hierarchy.covariance_parameters import structure
from asymptotics.hierarchy.gaussian import Normal, ScaledPoints
from asymptotics.hierarchy.line import TOLERANCE, CriticalLine
from asymptotics.hierarchy.model import Objective, Parameters
from asymptotics.numerics.checks import Floats, finite_array, finite_vector

LARGEST_ARRAY = 5 * 10**7  # numbers


class MixtureArrays(NamedTuple):
    weights: Floats  # (K,)
    means: Floats  # (K, d)
    covariances: Floats  # (K, d, d)


class Split(NamedTuple):
    """Halves at β ± ε (dmu, dV) gain N ε² `eigenvalue` / 2 in log likelihood; N = Σ responsibilities."""

    eigenvalue: float
    dmu: Floats
    dV: Floats


@dataclass(frozen=True, eq=False)
class NegativeLog:
    """l_i(t) = −log t, for densities that were divided by exp(`log_scale`)."""

    log_scale: Floats | float = 0.0

    def __call__(self, outputs: Floats) -> tuple[Floats, Floats, Floats]:
        return -np.log(outputs) - self.log_scale, -1 / outputs, outputs**-2.0


class MixtureLine(CriticalLine[MixtureArrays]):
    """A critical segment of Gaussian mixtures. R's coordinates are orthonormal in the Fisher metric."""

    def __init__(self, normal: Normal, points: Floats, theta: Parameters, unit: int, tolerance: float):
        def build(theta: Parameters) -> MixtureArrays:
            covariances = [normal.covariance.matrix(row) for row in theta.beta[:, normal.dimension :]]
            return MixtureArrays(theta.alpha, theta.beta[:, : normal.dimension], np.array(covariances))

        scale = np.max([normal.log_density(points, beta) for beta in theta.beta], axis=0)
        objective = Objective(normal, NegativeLog(scale), ScaledPoints(points, scale), mixture=True)
        super().__init__(objective, theta, unit, tolerance, build)
        self._normal = normal

    def ascent(self) -> tuple[float, Floats]:
        """The top eigenvalue of α R⁺ / N, and its unit eigenvector in R's coordinates."""
        density = self._normal.values(self.objective.x, self.theta.beta[self.unit])
        mass = np.sum(density / self.objective.outputs(self.theta))  # N / α
        if mass == 0:
            raise ValueError(f"component {self.unit} is responsible for none of the points")
        values, vectors = np.linalg.eigh(-self.R / mass)
        return float(values[-1]), vectors[:, -1]

    def top_split(self) -> Split:
        """`ascent` as a move with dμ′V⁻¹dμ + tr(V⁻¹dV V⁻¹dV) / 2 = 1. Its sign is arbitrary."""
        (value, vector), beta = self.ascent(), self.theta.beta[self.unit]
        basis, root = self._normal.basis(beta), self._normal.root(beta)[0]
        return Split(value, root @ (vector @ basis.u), root @ np.tensordot(vector, basis.S, 1) @ root.T)


def _shaped(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    if (array := finite_array(name, values)).shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array


def mixture_line(
    x: ArrayLike,
    weights: ArrayLike,
    means: ArrayLike,
    covariances: ArrayLike,
    unit: int = 0,
    *,
    covariance_type: str = "full",
    rank: int | None = None,
    noise: ArrayLike | None = None,
    refine: bool = False,
    tolerance: float = TOLERANCE,
) -> MixtureLine:
    """The segment of mixtures that split one component, for x (n, d) and covariances (K, d, d).

    `covariance_type` is "full", "fixed", "diag", "spherical", or "ppca" or "fa" with a `rank`. "fa" also
    needs `noise` (K, d), the ψ of V = F F′ + diag(ψ). `refine` first finishes the fit by Newton's method.
    For a tied covariance, "fixed" gives the right R, but its `kind` treats the covariance as known.
    """
    points, alpha = finite_array("x", x), finite_vector("weights", weights)
    points = points[:, None] if points.ndim == 1 else points
    if points.ndim != 2 or points.size == 0:
        raise ValueError(f"x must have shape (n, d) and not be empty, but its shape is {np.shape(x)}")
    (n, d), size = points.shape, len(alpha)
    form = structure(covariance_type, d, rank)
    if (d + form.count) * max(n, d * d, d + form.count) > LARGEST_ARRAY:
        raise ValueError(f"an explicit R of order {d + form.count:,} is too large for n = {n:,} and d = {d}")
    centres, matrices = _shaped("means", means, (size, d)), _shaped("covariances", covariances, (size, d, d))
    noises = None if noise is None else _shaped("noise", noise, (size, d))
    if noises is not None and (covariance_type != "fa" or noises.min() <= 0):
        raise ValueError("noise must be positive, and applies only to covariance_type 'fa'")
    rows = []
    for j, matrix in enumerate(matrices):
        try:
            np.linalg.cholesky(matrix)
        except np.linalg.LinAlgError:
            raise ValueError(f"covariances[{j}] is not positive definite") from None
        packed = form.pack((matrix + matrix.T) / 2, None if noises is None else noises[j])
        scale = np.sqrt(matrix.diagonal())
        if np.abs((form.matrix(packed) - matrix) / scale / scale[:, None]).max() > 1e-6:
            raise ValueError(f"covariances[{j}] is not a symmetric matrix of the type {covariance_type!r}")
        rows.append(np.concatenate([centres[j], packed]))
    normal, points = Normal(form), points.copy()
    line = MixtureLine(normal, points, Parameters(alpha, rows), unit, tolerance)
    if refine:
        return MixtureLine(normal, points, spectrum.refine(line.objective, line.theta), unit, tolerance)
    return line
