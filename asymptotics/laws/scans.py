"""The laws of the scans and of Hartigan's mixture, which depend on n.

The finite-n laws treat high excursions of a standardised random walk as Poisson events, so that
P(max <= b) = exp(-expected number above b), with Siegmund's factor nu for the walk's overshoot.
The interval scan's limit is due to Siegmund and Venkatraman (1995); see also Kabluchko, arXiv:0706.1849.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, interpolate, optimize, special

from asymptotics.laws.distribution import LARGEST_VALUE, Distribution, gauss_legendre
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, whole_number
from asymptotics.numerics.sizes import exact_size

_VALUES_AT_ONCE = 1024
_TERMS_ADDED_SINGLY = 256
_LOG_ROOT_2PI = math.log(2 * math.pi) / 2


def overshoot(x: ArrayLike) -> Floats:
    """nu(x) = (2 / x^2) exp(-2 sum_k Q(x sqrt(k) / 2) / k) for x >= 0, with Q the normal upper tail."""
    x = np.asarray(x, dtype=np.float64)
    result = np.empty(x.shape)
    # The sum needs some 300 / x^2 terms, so small x uses its power series, which converges for x < 7.
    small, large = x[x < 4], x[~(x < 4)]
    r = np.arange(30)
    coefficients = special.zeta(0.5 - r) / (special.factorial(r) * (2 * r + 1))
    series = np.polynomial.polynomial.polyval(-(small**2) / 8, coefficients)
    result[x < 4] = np.exp(small * series / math.sqrt(2 * math.pi))
    tails = sum(special.ndtr(-large * math.sqrt(k) / 2) / k for k in range(1, 18))
    result[~(x < 4)] = 2 / large**2 * np.exp(-2 * tails)
    return result


@cache
def scan_constant() -> float:
    """H = integral of x nu(x)^2 over x > 0."""
    return float(integrate.quad(lambda x: x * overshoot(x) ** 2, 0, np.inf)[0])


def _summation_rule(last: int) -> tuple[Floats, Floats]:
    """Nodes and weights for a smooth function's sum over k = 1..last; far terms are an integral in log k."""
    near = np.arange(1.0, min(last, _TERMS_ADDED_SINGLY) + 1)
    if last <= _TERMS_ADDED_SINGLY:
        return near, np.ones(last)
    nodes, weights = gauss_legendre()
    span = math.log((last + 0.5) / (_TERMS_ADDED_SINGLY + 0.5))
    far = (_TERMS_ADDED_SINGLY + 0.5) * np.exp(span * nodes)
    return np.concatenate([near, far]), np.concatenate([np.ones(len(near)), span * weights * far])


class _Excursions:
    """The cdf exp(-phi(b) intensity(b)) of b^2 / 2, tabulated once so that long arrays are cheap.

    The formula is a tail approximation: it turns back towards 1 as b falls to 0. Below its turning
    point `turn` it is replaced by a straight line to the origin.
    """

    def __init__(self, intensity: Callable[[Floats], Floats]) -> None:
        levels = np.geomspace(0.02, LARGEST_VALUE, 300)
        # Without phi(b) the curve is close to a power, so the spline is as accurate far out as near.
        self._spline = interpolate.CubicSpline(np.log(levels), np.log(intensity(np.sqrt(2 * levels))))
        peak = int(np.argmax(self._log_count(levels)))
        self.turn: float = optimize.brentq(
            lambda level: self._spline(math.log(level), 1) - level, levels[peak - 1], levels[peak + 1]
        )

    def _log_count(self, level: Floats) -> Floats:
        return self._spline(np.log(level)) - level - _LOG_ROOT_2PI

    def log_cdf(self, value: Floats) -> Floats:
        count = np.exp(self._log_count(np.clip(value, self.turn, LARGEST_VALUE)))
        return np.log(np.clip(value, 0, self.turn) / self.turn) - count


@dataclass(frozen=True)
class _LawAtSize(Distribution):
    n: int

    def __post_init__(self) -> None:
        # A table holds its far sizes as floats, and 1e100 is how they are written.
        is_whole_float = isinstance(self.n, float) and float(self.n).is_integer()
        object.__setattr__(self, "n", whole_number("n", exact_size(self.n) if is_whole_float else self.n, 2))


class _GumbelLimit(_LawAtSize):
    """L - location is standard Gumbel. As a limit, it may put mass below 0, where L has none."""

    @property
    @abstractmethod
    def location(self) -> float: ...

    def mean(self) -> float:
        return self.location + np.euler_gamma

    def _log_cdf(self, value: Floats) -> Floats:
        return -np.exp(np.minimum(self.location - value, 700))

    def _inverse(self, log_probability: Floats) -> Floats:
        return self.location - np.log(-log_probability)


class IntervalLimit(_GumbelLimit):
    """The interval scan as n grows: L - log n - (1/2) log log n - log(H / sqrt(pi)) is standard Gumbel."""

    @property
    def location(self) -> float:
        return math.log(self.n * math.sqrt(math.log(self.n) / math.pi) * scan_constant())


class HartiganLimit(_GumbelLimit):
    """Hartigan's mixture as n grows: L - (1/2) log log n + (1/2) log(2 pi^2) is standard Gumbel.

    It gives the rate of growth and is no use as a test: its median is negative at every practical n.
    """

    @property
    def location(self) -> float:
        return math.log(math.log(self.n) / (2 * math.pi**2)) / 2


class LargestResidual(_LawAtSize):
    """The exact law of max e_i^2 / 2, which the interval scan reaches or exceeds in every sample."""

    def _log_cdf(self, value: Floats) -> Floats:
        # The chance p that one residual is larger underflows before n p does, so it is kept as a logarithm.
        log_p = math.log(2) + special.log_ndtr(-math.sqrt(2) * np.sqrt(np.maximum(value, 0)))
        plain = float(self.n) * np.log1p(-np.exp(np.minimum(log_p, 0)))
        return np.where(log_p < -40, -np.exp(math.log(self.n) + log_p), plain)

    def _inverse(self, log_probability: Floats) -> Floats:
        ratio = special.exprel(log_probability / float(self.n))
        log_p = np.log(-log_probability) - math.log(self.n) + np.log(ratio)
        return special.ndtri_exp(log_p - math.log(2)) ** 2 / 2


class IntervalScan(_LawAtSize):
    """The interval scan at finite n, approximately. With b = sqrt(2 l),

    P(L <= l) = exp(-(b^3 phi(b) / 2) sum_{k=1..n} (n - k + 1) nu(b / sqrt k)^2 / k^2).
    """

    @cached_property
    def _table(self) -> _Excursions:
        k, weights = _summation_rule(self.n)
        weights = weights * (self.n - k + 1) / k**2
        return _Excursions(lambda b: b**3 / 2 * (overshoot(b[:, None] / np.sqrt(k)) ** 2 @ weights))

    def _log_cdf(self, value: Floats) -> Floats:
        return self._table.log_cdf(value)


class OneStep(_LawAtSize):
    """One step and a bias at finite n, approximately: 2 L = T^2 + Z^2, with Z an independent N(0, 1) and

    P(T <= b) = exp(-b phi(b) sum_{k=1..n-1} nu(b / sqrt v_k) / v_k),  v_k = k (1 - k / n).

    It is meant for the upper tail: its mean is about 0.2 too low at n = 100, and 0.1 at n = 1000.
    """

    @cached_property
    def _table(self) -> _Excursions:
        k, weights = _summation_rule((self.n - 1) // 2)  # v_k is symmetric about n / 2
        k, weights = np.append(k, self.n / 2), np.append(2 * weights, 1 - self.n % 2)
        v = k * (1 - k / self.n)
        return _Excursions(lambda b: b * (overshoot(b[:, None] / np.sqrt(v)) @ (weights / v)))

    def _log_cdf(self, value: Floats) -> Floats:
        levels = np.clip(value, 0, LARGEST_VALUE).reshape(-1, 1)
        blocks = np.array_split(levels, len(levels) // _VALUES_AT_ONCE + 1)
        return np.concatenate([self._convolved(block) for block in blocks]).reshape(value.shape)

    def _convolved(self, level: Floats) -> Floats:
        """Integrate over Z = sqrt(2 l) sin(angle), which leaves T^2 / 2 <= l cos(angle)^2. l is a column."""
        nodes, weights = gauss_legendre()
        # The law of T has a corner at its turning point, so each side of that gets a rule of its own.
        corner = np.arccos(np.sqrt(self._table.turn / np.maximum(level, self._table.turn)))
        rest = math.pi / 2 - corner
        cosine = np.cos(np.hstack([corner * nodes, corner + rest * nodes]))
        left = level * cosine**2
        mass = (
            np.hstack([corner * weights, rest * weights]) * 2 * np.sqrt(left / math.pi) * np.exp(left - level)
        )
        log_cdf = self._table.log_cdf(left)
        below = (mass * np.exp(log_cdf)).sum(axis=1)
        above = special.erfc(np.sqrt(level[:, 0])) - (mass * np.expm1(log_cdf)).sum(axis=1)
        return np.where(below < 0.5, np.log(below), np.log1p(-np.minimum(above, 1)))
