"""The types of a Gaussian component's covariance, for EM, `select` and the critical lines alike."""

from collections.abc import Mapping
from typing import NamedTuple

from asymptotics.numerics.checks import whole_number

FREE, AXES, SHAPE, DIAGONAL, SPHERE, PPCA, FA = range(7)
# How the covariances of two children may differ.
NO_CHANGE, VOLUME, VARIANCES, ANY_CHANGE = range(4)


class CovarianceType(NamedTuple):
    """A covariance is either `free`, which needs d + 1 rows, or F F' + diag(ψ) with `rank` columns in F."""

    code: int  # for kernels
    words: str
    change: int
    shared: bool = False  # by all components

    @property
    def free(self) -> bool:
        return self.code <= SHAPE

    @property
    def factors(self) -> bool:
        """It has a rank; otherwise F is empty."""
        return self.code >= PPCA

    @property
    def isotropic(self) -> bool:
        """ψ is one number."""
        return self.code in (SPHERE, PPCA)

    @property
    def diagonal(self) -> bool:
        return not (self.free or self.factors)

    @property
    def depends_on_units(self) -> bool:
        return self.isotropic or self.code in (AXES, SHAPE)

    def parameters(self, d: int, rank: int, size: int) -> int:
        """Of `size` covariances, not counting the rotations of F."""
        entries, loadings = d * (d + 1) // 2, d * rank - rank * (rank - 1) // 2
        one = entries if self.free else min(loadings + (1 if self.isotropic else d), entries)
        common = one if self.shared else {AXES: entries - d, SHAPE: max(d - 1, 0)}.get(self.code, 0)
        return common + size * (one - common)

    def checked_rank(self, rank: int | None, d: int) -> int:
        """0 for a type without factors, whatever is given."""
        if self.factors and whole_number("rank", rank, 1) >= d:
            raise ValueError(f"rank is {rank}, but must be below the number of columns: n_features={d}")
        return int(rank or 0) if self.factors else 0


COVARIANCE_TYPES = {
    "full": CovarianceType(FREE, "free covariances", ANY_CHANGE),
    "tied": CovarianceType(FREE, "a shared covariance", NO_CHANGE, shared=True),
    "diag": CovarianceType(DIAGONAL, "diagonal covariances", VARIANCES),
    "tied-diag": CovarianceType(DIAGONAL, "a shared diagonal covariance", NO_CHANGE, shared=True),
    "spherical": CovarianceType(SPHERE, "spherical covariances", VOLUME),
    "tied-spherical": CovarianceType(SPHERE, "a shared spherical covariance", NO_CHANGE, shared=True),
    "tied-orientation": CovarianceType(AXES, "covariances of a shared orientation", VOLUME),
    "tied-shape": CovarianceType(SHAPE, "covariances of a shared shape", VOLUME),
    "ppca": CovarianceType(PPCA, "probabilistic PCA covariances", NO_CHANGE),
    "fa": CovarianceType(FA, "factor covariances", NO_CHANGE),
}
MCLUST_NAMES = dict(
    zip(("vvv", "eee", "vvi", "eei", "vii", "eii", "vve", "vev"), COVARIANCE_TYPES, strict=False)
)


def covariance_named(name: str, known: Mapping[str, CovarianceType] = COVARIANCE_TYPES) -> CovarianceType:
    if not isinstance(name, str) or name not in known:
        raise ValueError(f"covariance_type must be one of {', '.join(known)}, not {name!r}")
    return known[name]
