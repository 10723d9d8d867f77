"""A family of unit tangents v_α on a grid of α, its score process, and that process's Gaussian limit.

    U_n(α) = sum_i v_α(Z_i) / sqrt(n)        (Fukumizu's eq. 9)

On any finite grid U_n tends to a Gaussian vector with covariance E[v_α v_α'], and sup L_n over those
submodels is max U_n^2 / 2 + o_p(1) (eq. 10), or max(U_n, 0)^2 / 2 if β cannot be negative.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.conic.davies import DaviesBound
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, Integers, finite_array, whole_number
from asymptotics.suprema.result import Supremum

MOST_POINTS = 4000  # of a grid whose covariance matrix has to be factorised
BLOCK = 2**20  # floats of working space
_ROUNDING = 1e-8
_FEWEST_EFFECTIVE = 100  # observations behind an estimated variance, whose standard error is then under 10%
_MOST_DRIFT = 6.0  # standard errors by which a score's mean on the null sample may miss 0

Seed = int | np.random.Generator | None


def checked_index(index: ArrayLike) -> Floats:
    grid = finite_array("index", index).copy()
    if grid.ndim not in (1, 2) or grid.size == 0:
        raise ValueError(f"index must have shape (m,) or (m, k) and not be empty, not {grid.shape}")
    grid.flags.writeable = False
    return grid


class TangentFamily:
    """The tangents at the points of `index`, which is (m,), or (m, k) for an index of k numbers.

    `tangent(data, alpha)` gives each observation's score for β at β = 0, on any scale. Its second moments
    under the truth come from `covariance`, a function of two indices or an (m, m) matrix, or are estimated
    on `null_sample`, a large sample from the truth, which is refused if the scores' tails are too heavy for
    its size. With neither, U_n is scaled by the data's own second moment, and there is no limit process.
    `one_sided` means β >= 0, as for a mixture's weight.
    """

    def __init__(
        self,
        index: ArrayLike,
        tangent: Callable[[Any, Any], ArrayLike] | None = None,
        covariance: Callable[[Any, Any], float] | ArrayLike | None = None,
        *,
        null_sample: Any = None,
        one_sided: bool = False,
    ) -> None:
        self.index, self.one_sided, self._tangent = checked_index(index), bool(one_sided), tangent
        self._covariance: Floats | None = None
        if tangent is not None and not callable(tangent):
            raise TypeError("tangent must be a function of the data and one index; name covariance= instead")
        if tangent is None and covariance is None:
            raise ValueError("give a tangent, a covariance or both")
        if covariance is not None and null_sample is not None:
            raise ValueError("give a covariance or a null_sample to estimate it on, not both")
        if covariance is None and null_sample is None:
            return
        if len(self) > MOST_POINTS:
            raise ValueError(f"with a covariance, index holds at most {MOST_POINTS} points, not {len(self)}")
        if covariance is None:
            covariance = self._estimated_covariance(null_sample)
        elif callable(covariance):
            covariance = [[covariance(a, b) for b in self.index] for a in self.index]
        self._covariance = self._checked_covariance(covariance)

    def __len__(self) -> int:
        return len(self.index)

    def _estimated_covariance(self, null_sample: Any) -> Floats:
        """Second moments on a sample, provided that it determines them.

        A sample misses the rare large scores that carry a heavy tail's variance. U_n is then scaled by too
        little and the path of tangents comes out too short, and both make a test reject too often.
        """
        scores = np.array(list(self._scores(null_sample)))
        size = scores.shape[1]
        products = finite_array("the scores' second moment", scores @ scores.T)
        norms = self._norms(np.diag(products))
        # Kish's effective sample size, with each observation weighted by its share of the variance.
        effective = np.array(
            [1 / np.sum(np.square(v / norm) ** 2) for v, norm in zip(scores, norms, strict=True)]
        )
        if (few := effective < _FEWEST_EFFECTIVE).any():
            worst = effective.argmin()
            raise ValueError(
                f"null_sample cannot estimate the variance of {few.sum()} of the {len(self)} tangents, whose "
                f"tails are too heavy for its size: at index {self.index[worst]} it rests on about "
                f"{max(int(effective[worst]), 1)} of the {size:,} observations, and {_FEWEST_EFFECTIVE} are "
                "needed. Give the exact covariance= instead, narrow the index, or use a larger null_sample"
            )
        # Where the large scores are missed altogether, the rest look light-tailed but no longer average 0.
        drift = np.abs(scores.sum(axis=1)) / norms
        if drift.max() > _MOST_DRIFT:
            raise ValueError(
                f"the tangent at index {self.index[drift.argmax()]} has a mean {drift.max():.0f} standard "
                "errors from 0 on null_sample. If its true mean is 0, its tail is too heavy for the sample: "
                "give the exact covariance= instead, or narrow the index. If not, centre it"
            )
        return products / size

    def _checked_covariance(self, covariance: ArrayLike) -> Floats:
        matrix = finite_array("covariance", covariance).copy()
        if matrix.shape != (len(self), len(self)):
            raise ValueError(f"covariance must have shape {(len(self), len(self))}, not {matrix.shape}")
        norms = self._norms(np.diag(matrix))
        if (np.abs(matrix - matrix.T) > _ROUNDING * np.outer(norms, norms)).any():
            raise ValueError("covariance must be symmetric")
        return matrix

    def _norms(self, variances: Floats) -> Floats:
        if (variances <= 0).any():
            where = self.index[np.argmax(variances <= 0)]
            raise ValueError(f"the tangent at index {where} has no positive variance: leave that point out")
        return np.sqrt(variances)

    def _scores(self, data: Any) -> Iterator[Floats]:
        if self._tangent is None:
            raise ValueError("this family has only a covariance; U_n needs a tangent too")
        for alpha in self.index:
            scores = finite_array(f"the tangent at index {alpha}", self._tangent(data, alpha))
            if scores.ndim != 1 or scores.size == 0:
                raise ValueError(f"tangent must return a score for each observation, not {scores.shape}")
            yield scores

    @cached_property
    def factor(self) -> Floats:
        """F of shape (m, rank), with unit rows, such that F F' is the correlation of the tangents."""
        if self._covariance is None:
            raise ValueError("the limit process needs the family's covariance, or a null_sample")
        norms = np.sqrt(np.diag(self._covariance))
        values, vectors = np.linalg.eigh(self._covariance / np.outer(norms, norms))
        if values[0] < -_ROUNDING * values[-1]:
            raise ValueError(f"covariance is not positive semidefinite: an eigenvalue is {values[0]:.3g}")
        kept = values > 1e-14 * values[-1]
        return vectors[:, kept] * np.sqrt(values[kept])

    def correlation(self) -> Floats:
        """E[v_α v_α'], of shape (m, m)."""
        return self.factor @ self.factor.T

    def process(self, data: Any) -> Floats:
        """U_n at each point of the index."""
        sums, squares, sizes = np.array([(v.sum(), v @ v, len(v)) for v in self._scores(data)]).T
        return sums / self._norms(squares if self._covariance is None else sizes * np.diag(self._covariance))

    def gain(self, process: Floats) -> Floats:
        """U^2 / 2, or 0 where β would have to take a sign that it cannot."""
        return np.square(np.maximum(process, 0) if self.one_sided else process) / 2

    def sup(self, data: Any) -> Supremum[Any]:
        """The largest U_n^2 / 2 on the grid, with its index as the witness."""
        gains = self.gain(self.process(data))
        return Supremum(float(gains.max()), False, self.index[gains.argmax()])

    def limit_process(self, draws: int, seed: Seed = None) -> Floats:
        """Paths of the Gaussian limit of U_n, of shape (draws, m)."""
        shape = whole_number("draws", draws, 1), self.factor.shape[1]
        return np.random.default_rng(seed).standard_normal(shape) @ self.factor.T

    def limit(self, draws: int, seed: Seed = None) -> Floats:
        """Draws from the limit law of `sup`, of shape (draws,)."""
        draws, generator = whole_number("draws", draws, 1), np.random.default_rng(seed)
        step = max(BLOCK // len(self), 1)
        paths = (self.limit_process(min(step, draws - done), generator) for done in range(0, draws, step))
        return np.concatenate([self.gain(block).max(axis=1) for block in paths])

    def davies(self) -> DaviesBound:
        """Davies' bound on the upper tail of `limit`, for an index of one number."""
        if self.index.size != len(self):
            raise ValueError(
                f"Davies' bound is for an index of one number, not {self.index.shape[1]}: use limit() instead"
            )
        path = self.factor[np.argsort(self.index.ravel())]
        apart, together = (np.linalg.norm(path[1:] + sign * path[:-1], axis=1) for sign in (-1, 1))
        angles = 2 * np.arctan2(apart, together)  # unlike arccos, accurate for close neighbours
        return DaviesBound(angles if self.one_sided else np.minimum(angles, math.pi - angles), self.one_sided)

    def almost_uncorrelated(self, tolerance: float) -> Integers:
        """Positions in the index: each tangent within `tolerance` of orthogonal to all those kept before."""
        if not 0 < tolerance < 1:
            raise ValueError(f"tolerance must lie strictly between 0 and 1, not {tolerance!r}")
        kept, free = [], np.ones(len(self), bool)
        while free.any():
            kept.append(first := free.argmax())
            free &= np.abs(self.factor @ self.factor[first]) <= tolerance
            free[first] = False
        return np.array(kept, np.int64)
