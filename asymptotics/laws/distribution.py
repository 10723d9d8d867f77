"""What every law offers, and the law of a regular model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from asymptotics.numerics.checks import Floats, whole_number

LARGEST_VALUE = 1500.0  # exp(-1500) times the largest float is below the smallest


@cache
def gauss_legendre(count: int = 64) -> tuple[Floats, Floats]:
    """Nodes and weights on [0, 1]."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return (nodes + 1) / 2, weights / 2


def _checked_probability(probability: ArrayLike) -> Floats:
    probability = np.asarray(probability, dtype=np.float64)
    if not ((probability > 0) & (probability < 1)).all():
        raise ValueError("probability must lie strictly between 0 and 1")
    return probability


class Distribution(ABC):
    """A distribution of L. `cdf`, `sf`, `quantile` and `isf` take a number or an array and keep its shape.

    A law is defined by log P(L <= value), which keeps the digits of both tails: far out it is -P(L > value).
    """

    _largest_value: ClassVar[float] = LARGEST_VALUE

    def cdf(self, value: ArrayLike) -> Floats:
        """P(L <= value)."""
        return np.exp(self._log_probability(value))

    def sf(self, value: ArrayLike) -> Floats:
        """P(L > value). Unlike 1 - cdf, it keeps its digits down to 1e-300."""
        return np.abs(np.expm1(self._log_probability(value)))

    def quantile(self, probability: ArrayLike) -> Floats:
        """The inverse of `cdf`."""
        return self._inverse(np.log(_checked_probability(probability)))

    def isf(self, probability: ArrayLike) -> Floats:
        """The inverse of `sf`: the critical value of a test of this size."""
        return self._inverse(np.log1p(-_checked_probability(probability)))

    def mean(self) -> float:
        nodes, weights = gauss_legendre()
        edges = np.concatenate([[0], self.quantile([1e-12, 0.01, 0.5, 0.99, 1 - 1e-13])])
        widths = np.diff(edges)
        return float(widths @ self.sf(edges[:-1, None] + widths[:, None] * nodes) @ weights)

    @abstractmethod
    def _log_cdf(self, value: Floats) -> Floats: ...

    def _log_probability(self, value: ArrayLike) -> Floats:
        with np.errstate(divide="ignore"):  # log 0 is meant, below the support
            return self._log_cdf(np.asarray(value, dtype=np.float64))

    def _inverse(self, log_probability: Floats) -> Floats:
        low, width = np.zeros(log_probability.shape), self._largest_value
        while (width := width / 2) > 1e-13:
            low = low + width * (self._log_probability(low + width) < log_probability)
        return low


@dataclass(frozen=True)
class ChiSquare(Distribution):
    """A regular model: 2 L is chi-square with `dimension` degrees of freedom."""

    dimension: int

    def __post_init__(self) -> None:
        whole_number("dimension", self.dimension, 1)

    def mean(self) -> float:
        return self.dimension / 2

    def _log_cdf(self, value: Floats) -> Floats:
        shape, level = self.dimension / 2, np.maximum(value, 0)
        lower = level < shape
        result = np.empty(value.shape)
        result[lower] = np.log(special.gammainc(shape, level[lower]))
        result[~lower] = np.log1p(-special.gammaincc(shape, level[~lower]))
        return result

    def _inverse(self, log_probability: Floats) -> Floats:
        shape, below, above = self.dimension / 2, np.exp(log_probability), -np.expm1(log_probability)
        return np.where(below < 0.5, special.gammaincinv(shape, below), special.gammainccinv(shape, above))[
            ()
        ]
