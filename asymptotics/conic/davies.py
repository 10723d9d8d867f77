"""Davies' bound on the supremum of a Gaussian process U with unit variance and an index of one number.

The process exceeds u only if it starts above u or crosses it upwards. For a smooth path of unit tangents
of length ell, Rice's formula gives

    P(sup U > u) <= Q(u) + (ell / (2 pi)) exp(-u^2 / 2).

On a grid, a step of angle θ is crossed upwards with probability 2 T(u, tan(θ / 2)), with T Owen's function.
The sum over steps tends to Rice's term as the grid refines. It is also right where the tangent jumps, as
Hartigan's does from -z to z at μ = 0: a step of angle π adds Q(u).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from asymptotics.laws import Distribution
from asymptotics.numerics.checks import Floats


@dataclass(frozen=True, eq=False)
class DaviesBound(Distribution):
    """A law that lies above that of L = max U^2 / 2: `sf`, `quantile`, `isf` and `mean` are upper bounds."""

    angles: Floats  # between neighbours on the grid
    one_sided: bool

    @property
    def length(self) -> float:
        """Of the path of unit tangents, jumps included."""
        return float(self.angles.sum())

    def tail(self, value: ArrayLike) -> Floats:
        """An upper bound on P(L >= value): a conservative p-value. It is the law's `sf`."""
        return self.sf(value)

    def _log_cdf(self, value: Floats) -> Floats:
        level = np.sqrt(2 * np.maximum(value, 0))
        crossings = sum(2 * special.owens_t(level, slope) for slope in np.tan(self.angles / 2))
        bound = (1 if self.one_sided else 2) * (special.ndtr(-level) + crossings)
        return np.log1p(-np.where(value <= 0, 1.0, np.minimum(bound, 1.0)))
