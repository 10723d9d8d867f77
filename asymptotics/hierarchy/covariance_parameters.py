"""How a Gaussian's covariance V depends on its p parameters: freely, not at all, or as F F′ + diag(ψ)."""

from dataclasses import dataclass

import numpy as np

from asymptotics.mixtures.families.gaussian.covariances import COVARIANCE_TYPES, covariance_named
from asymptotics.numerics.checks import Floats

# A component's parameters are its own, so none is shared. A covariance may also be held fixed.
TYPES = {name: COVARIANCE_TYPES[name] for name in ("full", "diag", "spherical", "ppca", "fa")}
TYPES["fixed"] = TYPES["full"]


@dataclass(frozen=True)
class Entries:
    """The parameters are V's own entries. Unless `free`, none may move."""

    dimension: int
    free: bool

    @property
    def count(self) -> int:
        return self.dimension * (self.dimension + 1) // 2 * self.free

    def pack(self, covariance: Floats, noise: Floats | None) -> Floats:
        return covariance.ravel()

    def matrix(self, parameters: Floats) -> Floats:
        return parameters.reshape(self.dimension, self.dimension)

    def moves(self, parameters: Floats, root: Floats) -> tuple[Floats, Floats]:
        """Moves (count, p) that span the model, and the change (count, d, d) of V = root root′ under each."""
        first, second = (index[: self.count] for index in np.triu_indices(self.dimension))
        # Products of the root's columns are orthogonal in the Fisher metric, however ill-conditioned V is.
        half = root.T[first, :, None] * root.T[second, None, :]
        changes = half + half.transpose(0, 2, 1)
        return changes.reshape(self.count, self.dimension**2), changes

    def bend(self, parameters: Floats, moves: Floats, slope: Floats) -> Floats:
        """tr(slope ∂²V) for each pair of moves."""
        return np.zeros((len(moves), len(moves)))


@dataclass(frozen=True)
class Factors:
    """V = F F′ + diag(ψ), with parameters F (d, rank) and log ψ: one number if `isotropic`, or else d."""

    dimension: int
    rank: int
    isotropic: bool

    @property
    def count(self) -> int:
        return self.dimension * self.rank + (1 if self.isotropic else self.dimension)

    def _parts(self, parameters: Floats) -> tuple[Floats, Floats]:
        """F and log ψ (d,), of one vector or of each row."""
        rows, cut = parameters.shape[:-1], self.dimension * self.rank
        logs = parameters[..., cut:] * np.ones(self.dimension)
        return parameters[..., :cut].reshape(*rows, self.dimension, self.rank), logs

    def pack(self, covariance: Floats, noise: Floats | None) -> Floats:
        if self.isotropic:
            noise = np.full(self.dimension, np.linalg.eigvalsh(covariance)[: -self.rank or None].mean())
        elif self.rank == 0:
            noise = np.diag(covariance)
        elif noise is None:
            raise ValueError("covariance_type 'fa' needs noise, the (K, d) variances ψ in F F′ + diag(ψ)")
        scale = np.sqrt(noise)
        values, vectors = np.linalg.eigh(covariance / scale / scale[:, None])
        top = slice(self.dimension - self.rank, None)
        if (values[top] <= 1 + 1e-8).any():
            raise ValueError(f"a covariance has fewer than rank = {self.rank} factors above its noise")
        loadings = scale[:, None] * vectors[:, top] * np.sqrt(values[top] - 1)
        return np.concatenate([loadings.ravel(), np.log(noise[:1] if self.isotropic else noise)])

    def matrix(self, parameters: Floats) -> Floats:
        loadings, logs = self._parts(parameters)
        return loadings @ loadings.T + np.diag(np.exp(logs))

    def moves(self, parameters: Floats, root: Floats) -> tuple[Floats, Floats]:
        (loadings, logs), moves = self._parts(parameters), np.eye(self.count)
        d_loadings, d_logs = self._parts(moves)
        half = d_loadings @ loadings.T
        return moves, half + half.transpose(0, 2, 1) + d_logs[:, None, :] * np.diag(np.exp(logs))

    def bend(self, parameters: Floats, moves: Floats, slope: Floats) -> Floats:
        d_loadings, d_logs = self._parts(moves)
        of_noise = d_logs * np.exp(self._parts(parameters)[1]) * np.diag(slope) @ d_logs.T
        return np.asarray(2 * np.tensordot(d_loadings, slope @ d_loadings, ((1, 2), (1, 2))) + of_noise)


def structure(covariance_type: str, dimension: int, rank: int | None) -> Entries | Factors:
    kind = covariance_named(covariance_type, TYPES)
    if rank is not None and not kind.factors:
        raise ValueError(f"rank applies to 'ppca' and 'fa', not to {covariance_type!r}")
    if kind.free:
        return Entries(dimension, covariance_type != "fixed")
    return Factors(dimension, kind.checked_rank(rank, dimension), kind.isotropic)
