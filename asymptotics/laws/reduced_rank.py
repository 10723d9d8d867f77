"""The limit of sup L_n in reduced-rank regression, with p inputs, q outputs, true rank r and fitted rank H.

2 L tends to chi-square on d = r (p + q - r) degrees of freedom, plus the H - r largest eigenvalues of an
independent Wishart matrix of a (p - r) x (q - r) normal one. The trace is independent of the share w that
those eigenvalues leave over, so L = G (1 - B w): G is gamma with shape p q / 2, and B is the trace's share
of 2 G, which is beta.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import interpolate, special

from asymptotics.laws.distribution import ChiSquare, Distribution
from asymptotics.laws.wishart import share_left
from asymptotics.numerics.checks import Floats, whole_number

LARGEST_SIDE, LARGEST_ORDER = 32, 12  # of p and q, and of the smaller of them less r
_BETA_NODES = 16
_STEP, _SPREAD = 0.025, 0.1  # the table is even in t, where log(value / mean) = _SPREAD sinh t


class _Table(NamedTuple):
    mean: float
    scores: interpolate.CubicSpline  # the normal score of the cdf, which is smooth in both tails, against t


def _factors(p: int, q: int, hidden: int, rank: int) -> tuple[Floats, Floats]:
    """Nodes and weights for a mean over 1 - B w."""
    shares, weights = share_left(min(p, q) - rank, max(p, q) - rank, hidden - rank)
    if rank:
        trace = (p - rank) * (q - rank) / 2
        count = _BETA_NODES + p * q // 6  # the far tail draws on ever less likely B as the matrix grows
        nodes, masses = special.roots_jacobi(count, p * q / 2 - trace - 1, trace - 1)
        shares, weights = np.outer(shares, (nodes + 1) / 2), np.outer(weights, masses / masses.sum())
    return 1 - shares.ravel(), weights.ravel()


@lru_cache(maxsize=64)
def _tabulated(p: int, q: int, hidden: int, rank: int) -> _Table:
    factors, weights = _factors(p, q, hidden, rank)
    shape, places = p * q / 2, np.arange(-8.5, 5.2, _STEP)
    mean = shape * float(weights @ factors)
    levels = mean * np.exp(_SPREAD * np.sinh(places))[:, None] / factors
    below = special.ndtri(special.gammainc(shape, levels[places < 0]) @ weights)
    above = -special.ndtri(special.gammaincc(shape, levels[places >= 0]) @ weights)
    scores = np.concatenate([below, above])
    known = np.abs(scores) < 37.5  # beyond it the probabilities underflow
    return _Table(mean, interpolate.CubicSpline(places[known], scores[known]))


@dataclass(frozen=True)
class ReducedRankLimit(Distribution):
    """The limit law of `sup_reduced_rank` with known sigma. For a zero truth it is exact from n = p on.

    It is computed by quadrature at fixed points, so it is the same in every call.
    """

    input_dimension: int
    outputs: int
    hidden: int
    true_units: int = 0

    _largest_value = 4096.0

    def __post_init__(self) -> None:
        for name in ("input_dimension", "outputs", "hidden", "true_units"):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), int(name != "true_units")))
        smaller, larger = sorted((self.input_dimension, self.outputs))
        if self.true_units > min(self.hidden, smaller):
            raise ValueError(
                f"true_units is {self.true_units}, above the least of hidden, input_dimension and outputs"
            )
        if not self._regular and (larger > LARGEST_SIDE or smaller - self.true_units > LARGEST_ORDER):
            raise ValueError(
                f"the law is computed only for input_dimension and outputs up to {LARGEST_SIDE}, "
                f"the smaller of them at most {LARGEST_ORDER} above true_units"
            )

    @property
    def _regular(self) -> ChiSquare | None:
        """With no surplus rank, or no constraint, the model is regular."""
        p, q = self.input_dimension, self.outputs
        rank = min(self.hidden, p, q)
        return ChiSquare(rank * (p + q - rank)) if rank in (self.true_units, p, q) else None

    @property
    def _table(self) -> _Table:
        return _tabulated(self.input_dimension, self.outputs, self.hidden, self.true_units)

    def mean(self) -> float:
        return self._regular.mean() if self._regular else self._table.mean

    def _log_cdf(self, value: Floats) -> Floats:
        if self._regular:
            return self._regular._log_cdf(value)
        mean, spline = self._table
        place = np.arcsinh(np.log(np.maximum(value, 0) / mean) / _SPREAD)
        first, last = spline.x[0] - _STEP, spline.x[-1] + _STEP
        score = spline(np.clip(place, first, last))
        return special.log_ndtr(np.where(place < first, -np.inf, np.where(place > last, np.inf, score)))
