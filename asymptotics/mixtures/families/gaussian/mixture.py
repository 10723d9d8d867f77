"""A fitted Gaussian mixture in the user's own units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES
from asymptotics.mixtures.families.gaussian.e_step import Densities, responsibilities
from asymptotics.mixtures.tiles import tiled
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, Integers, finite_array
from asymptotics.numerics.jit import kernel
from asymptotics.numerics.linalg import whiten


@kernel
def _place(rows: Floats, counts: Integers, means: Floats, roots: Floats) -> Integers:
    """Turn standard normal rows into `counts` from each component, and return the component of each."""
    labels, start = np.empty(len(rows), np.int64), 0
    for k in range(len(counts)):
        for i in range(start, start + counts[k]):
            labels[i] = k
            for a in range(rows.shape[1] - 1, -1, -1):
                offset = 0.0
                for b in range(a + 1):
                    offset += roots[k, a, b] * rows[i, b]
                rows[i, a] = means[k, a] + offset
        start += counts[k]
    return labels


@dataclass(frozen=True, eq=False)
class Mixture:
    """K components in d dimensions, in rising order of their means."""

    covariance_type: str
    rank: int  # 0 but for "ppca" and "fa"
    weights: Floats  # (K,)
    means: Floats  # (K, d)
    covariances: Floats  # (K, d, d), whatever the type
    noise: Floats  # (K, d): for "ppca" and "fa", the diagonal that is added to the loadings' part
    log_likelihood: float  # the total, on the sample that was fitted
    at_floor: NDArray[np.bool_]  # (K,) whether a floor sets the covariance
    converged: bool
    iterations: int  # passes over the whole sample, at this size

    @property
    def parameters(self) -> int:
        size, d = self.means.shape
        kind = COVARIANCE_TYPES[self.covariance_type]
        return size - 1 + size * d + (1 if kind.shared else size) * kind.parameters(d, self.rank)

    @property
    def loadings(self) -> Floats:
        """(K, d, rank): each covariance is loadings @ loadings.T + diag(noise)."""
        roots, d = np.sqrt(self.noise), self.means.shape[1]
        values, axes = np.linalg.eigh(self.covariances / roots[:, :, None] / roots[:, None, :] - np.eye(d))
        values, axes = values[:, ::-1][:, : self.rank], axes[:, :, ::-1][:, :, : self.rank]
        # An axis has no sign of its own, so its largest entry is made positive.
        signs = np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1, keepdims=True), axis=1))
        return roots[:, :, None] * axes * signs * np.sqrt(values.clip(0))[:, None, :]

    @cached_property
    def _densities(self) -> Densities:
        diagonal, whiteners = (
            COVARIANCE_TYPES[self.covariance_type].diagonal,
            np.zeros(self.covariances.shape),
        )
        halves = [
            whiten(np.array(one), diagonal, into)
            for one, into in zip(self.covariances, whiteners, strict=True)
        ]
        levels = np.log(self.weights) - halves - self.means.shape[1] * np.log(2 * np.pi) / 2
        return Densities(levels, np.array(self.means), whiteners, diagonal)

    @property
    def whiteners(self) -> Floats:
        """(K, d, d): the inverses of the covariances' lower Cholesky factors."""
        return self._densities.whitener

    @cached_property
    def precisions(self) -> Floats:
        return self.whiteners.transpose(0, 2, 1) @ self.whiteners

    @cached_property
    def _roots(self) -> Floats:
        return np.asarray(np.linalg.cholesky(self.covariances), np.float64)

    def evaluate(self, x: ArrayLike) -> tuple[Floats, Floats]:
        """The log density (n,) and the responsibilities (n, K) at x, which is (n, d), or (n,) if d is 1."""
        rows = finite_array("x", x)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if rows.ndim != 2 or rows.shape[1] != self.means.shape[1]:
            raise ValueError(f"x must have shape (n, {self.means.shape[1]}), not {np.shape(x)}")
        shares, log_density = responsibilities(tiled(rows), self._densities)
        return log_density.ravel()[: len(rows)], shares.transpose(0, 2, 1).reshape(log_density.size, -1)[
            : len(rows)
        ]

    def sample(self, n: int, generator: np.random.Generator) -> tuple[Floats, NDArray[np.int64]]:
        """n rows, and the component of each, in the order of the components."""
        counts = generator.multinomial(n, self.weights)
        rows = generator.standard_normal((n, self.means.shape[1]))
        return rows, _place(rows, counts, self._densities.mean, self._roots)
