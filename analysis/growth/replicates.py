"""One curve's replicates as arrays, with the mean at each n and the variance of that mean."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from asymptotics.numerics.checks import Floats

# A size's own variance is averaged with the trend over n, which counts as this many replicates. Suprema are
# skewed, so a variance from few replicates rises with their mean, and as a weight would bias a fit.
TREND_WEIGHT = 20
_LOG_VARIANCE = 4.4  # of log s² from one Gumbel replicate; a normal one has 2
_BY_SIZE = ("n", "values", "mean", "variance", "count")


def log_log(n: Floats) -> Floats:
    return np.log(np.log(n))


def middle_size(sizes: Floats) -> float:
    """Of rising sizes, the one nearest the middle of the range of log n. It is never the last."""
    logs = np.log(sizes)
    return float(sizes[np.abs(logs[:-1] - logs[[0, -1]].mean()).round(9).argmin()])


@dataclass(frozen=True, eq=False)
class Replicates:
    """Each array has an entry for each size, in rising order of n."""

    n: Floats
    values: tuple[Floats, ...]
    mean: Floats
    variance: Floats  # of one replicate
    count: Floats
    freedom: float  # of the variances, all sizes together

    @classmethod
    def at_sizes(cls, values: Mapping[float, Floats] | Mapping[int, Floats]) -> Self:
        """From the values at each of two or more sizes, three values in all."""
        sizes, parts = zip(*sorted(values.items()), strict=True)
        n, count = np.array(sizes, float), np.array([len(part) for part in parts], float)
        mean = np.array([part.mean() for part in parts])
        squares = np.array([np.square(part - centre).sum() for part, centre in zip(parts, mean, strict=True)])
        floor = (1e-9 * (np.abs(mean).max() or 1.0)) ** 2  # values with no noise still need finite weights
        if freedom := float((count - 1).sum()):
            trend = _variance_trend(np.log(n), squares, count - 1, floor)
            variance = (squares + TREND_WEIGHT * trend) / (count - 1 + TREND_WEIGHT)
        else:  # one replicate for each n: the scatter about a smooth curve stands in
            smooth = np.polynomial.Polynomial.fit(np.log(n), mean, min(3, len(n) - 2))
            freedom = len(n) - smooth.degree() - 1
            variance = np.full(len(n), np.square(mean - smooth(np.log(n))).sum() / freedom)
        return cls(n, parts, mean, np.maximum(variance, floor), count, freedom)

    @classmethod
    def of(cls, table: pd.DataFrame, column: str = "value") -> Self:
        """From the rows of one curve. Those with no value are left out."""
        n, values = (table[name].to_numpy(float, na_value=np.nan) for name in ("n", column))
        kept = np.flatnonzero(~np.isnan(values))
        kept = kept[np.argsort(n[kept], kind="stable")]
        starts = np.flatnonzero(np.diff(n[kept], prepend=0))
        if len(starts) < 2 or len(kept) < 3:
            raise ValueError(
                "a growth curve needs at least two different n and three replicates with a value"
            )
        if n[kept[0]] < 2:
            raise ValueError("log log n needs n of at least 2: leave out the rows with n = 1")
        return cls.at_sizes(dict(zip(n[kept[starts]], np.split(values[kept], starts[1:]), strict=True)))

    def from_size(self, least: float) -> Self:
        kept = slice(int(np.searchsorted(self.n, least)), None)
        return replace(self, **{name: getattr(self, name)[kept] for name in _BY_SIZE})

    def upper_half(self) -> Self:
        """The upper half of the range of log n: where a bounded curve levels off."""
        return self.from_size(middle_size(self.n))

    @property
    def error(self) -> Floats:
        """The standard error of each mean."""
        return np.sqrt(self.variance / self.count)

    @property
    def variance_freedom(self) -> Floats:
        """The degrees of freedom of a χ² that varies as much as each `variance` does."""
        return (self.count - 1 + TREND_WEIGHT) * 2 / _LOG_VARIANCE

    @property
    def spread(self) -> float:
        """The standard deviation of a typical replicate."""
        return float(np.sqrt(np.average(self.variance, weights=self.count)))


def _variance_trend(log_n: Floats, squares: Floats, freedom: Floats, floor: float) -> Floats:
    """A replicate's variance as a power of n, whose exponent is shrunk towards 0 by its own error."""
    usable = squares > floor * np.maximum(freedom, 1)
    shape = np.ones(len(log_n))
    if usable.sum() >= 3:
        weight = freedom[usable] / _LOG_VARIANCE
        centred = log_n - np.average(log_n[usable], weights=weight)
        information = weight @ centred[usable] ** 2
        exponent = (weight * centred[usable]) @ np.log(squares[usable] / freedom[usable]) / information
        z_squared = exponent**2 * information
        shape = np.exp(exponent * z_squared / (1 + z_squared) * centred)
    return shape * (squares / shape).sum() / freedom.sum()
