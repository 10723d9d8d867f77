"""A regression sample as the searches want it: validated, sorted, and with tied inputs pooled."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from asymptotics._checks import Floats, finite_vector
from asymptotics._jit import formula, kernel
from asymptotics.network import Network
from asymptotics.noise import Noise
from asymptotics.suprema.result import Supremum

ZERO = Network.constant()
NARROWEST = 2.0**-1015  # a step across a narrower half-gap would need a slope that overflows


class Groups(NamedTuple):
    """The distinct inputs, rising, with the sum and the number of the scaled residuals at each. All (m,)."""

    x: Floats
    total: Floats
    count: Floats  # type: ignore[assignment]  # hides tuple.count


@formula
def _separable(left: float, right: float) -> bool:
    """Whether a float lies between two inputs. If none does, no network in floats can cut there."""
    middle = 0.5 * left + 0.5 * right
    return (middle - left > NARROWEST) & (right - middle > NARROWEST)


@kernel
def _count_descents_and_cuts(x: Floats) -> tuple[int, int]:
    descents = cuts = 0
    following = x[1:]
    for i in range(len(following)):
        descents += following[i] < x[i]
        cuts += _separable(x[i], following[i])
    return descents, cuts


@kernel
def _pool(x: Floats, residual: Floats, knots: Floats, total: Floats, count: Floats) -> None:
    group = -1
    for i in range(len(x)):
        if i == 0 or _separable(x[i - 1], x[i]):
            group += 1
            knots[group] = x[i]
        total[group] += residual[i]
        count[group] += 1.0


@dataclass(frozen=True)
class Sample:
    """x and y are (n,) and sorted by x. They may be the user's own arrays, so nothing writes to them."""

    x: Floats
    y: Floats
    truth: Network
    noise: Noise
    distinct: int

    @cached_property
    def true_output(self) -> Floats:
        return self.truth(self.x)

    @cached_property
    def residual(self) -> Floats:
        """e_i = (y_i - truth(x_i)) / sigma."""
        residual = self.y if self.truth is ZERO else self.y - self.true_output
        return residual if self.noise.sigma == 1.0 else residual / self.noise.sigma

    @cached_property
    def groups(self) -> Groups:
        if self.distinct == len(self.x):
            return Groups(self.x, self.residual, np.ones(self.distinct))
        groups = Groups(*np.zeros((3, self.distinct)))
        _pool(self.x, self.residual, *groups)
        return groups

    def rows_before(self, groups: list[int]) -> list[int]:
        """How many rows the first g groups hold, for each g."""
        if self.distinct == len(self.x):
            return groups
        knots = self.groups.x
        return [int(self.x.searchsorted(knots[g])) if g < len(knots) else len(self.x) for g in groups]

    def attained_by(self, witness: Network) -> Supremum[Network]:
        """The lower bound that a network really gives on this sample, rounding included."""
        return Supremum(self.noise.log_ratio(self.y, witness(self.x), self.true_output), False, witness)


def finite_value(value: float) -> None:
    if not value < np.inf:
        raise ValueError("y is too large for sigma: the likelihood ratio overflows")


def prepare(x: ArrayLike, y: ArrayLike, truth: Network | None, noise: Noise) -> Sample:
    x, y = finite_vector("x", x), finite_vector("y", y)
    if len(x) != len(y):
        raise ValueError(f"x and y must have the same length, but have {len(x)} and {len(y)}")
    if not isinstance(noise, Noise):
        raise TypeError(f"noise must be a noise model such as Gaussian(1.0), not {noise!r}")
    if truth is not None and not isinstance(truth, Network):
        raise TypeError(f"truth must be a Network or None, not {type(truth).__name__}")
    if truth is not None and truth.inputs != 1:
        raise ValueError(f"truth has {truth.inputs} inputs, but x has 1")
    descents, cuts = _count_descents_and_cuts(x)
    if descents:
        order = np.argsort(x)
        x, y = x[order], y[order]
        _, cuts = _count_descents_and_cuts(x)
    return Sample(x, y, ZERO if truth is None else truth, noise, cuts + 1)
