"""The types of a Gaussian component's covariance, for EM, `select` and the critical lines alike."""

from collections.abc import Mapping
from typing import NamedTuple

from asymptotics.numerics.checks import whole_number

FULL, TIED, DIAG, SPHERICAL, PPCA, FA = range(6)


class CovarianceType(NamedTuple):
    """A covariance is either free in all its entries, or F F' + diag(ψ) with `rank` columns in F."""

    code: int  # for kernels
    free: bool = False
    shared: bool = False  # by all components
    factors: bool = False  # it has a rank; otherwise F is empty
    isotropic: bool = False  # ψ is one number

    @property
    def diagonal(self) -> bool:
        return not (self.free or self.factors)

    def parameters(self, d: int, rank: int) -> int:
        """Of one covariance, not counting the rotations of F."""
        entries, loadings = d * (d + 1) // 2, d * rank - rank * (rank - 1) // 2
        return entries if self.free else min(loadings + (1 if self.isotropic else d), entries)

    def checked_rank(self, rank: int | None, d: int) -> int:
        """0 for a type without factors, whatever is given."""
        if self.factors and whole_number("rank", rank, 1) >= d:
            raise ValueError(f"rank is {rank}, but must be below the number of columns: n_features={d}")
        return int(rank or 0) if self.factors else 0


COVARIANCE_TYPES = {
    "full": CovarianceType(FULL, free=True),
    "tied": CovarianceType(TIED, free=True, shared=True),
    "diag": CovarianceType(DIAG),
    "spherical": CovarianceType(SPHERICAL, isotropic=True),
    "ppca": CovarianceType(PPCA, factors=True, isotropic=True),
    "fa": CovarianceType(FA, factors=True),
}


def covariance_named(name: str, known: Mapping[str, CovarianceType] = COVARIANCE_TYPES) -> CovarianceType:
    if not isinstance(name, str) or name not in known:
        raise ValueError(f"covariance_type must be one of {', '.join(known)}, not {name!r}")
    return known[name]
