"""A regression sample as the searches want it: validated, sorted, and with tied inputs pooled."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.layer import Layer
from asymptotics.networks.noise import Gaussian, Noise
from asymptotics.networks.tanh import Network
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, finite_array, finite_vector
from asymptotics.numerics.jit import formula, kernel
from asymptotics.suprema.result import Supremum

ZERO = Network.constant()
Witness = TypeVar("Witness", bound=Layer)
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
    """x and y are (n,) and sorted by x; x is (n, inputs) for several inputs, which have no `groups`.

    They may be the user's own arrays, so nothing writes to them.
    """

    x: Floats
    y: Floats
    truth: Any  # a Layer, of the kind that `prepare` was told to expect
    noise: Noise  # with a known scale
    distinct: int
    profiled: bool = False

    @cached_property
    def true_output(self) -> Floats:
        return self.truth(self.x)

    @cached_property
    def residual(self) -> Floats:
        """e_i = (y_i - E y_i) / sigma under the truth, the score of its output. Labels have sigma = 1."""
        centred = self.truth is ZERO and not self.noise.binary
        residual = self.y if centred else self.y - self.noise.mean(self.true_output)
        return residual if self.noise.scale == 1.0 else residual / self.noise.scale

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

    def attained_by(self, witness: Witness) -> Supremum[Witness]:
        """The lower bound that a network really gives on this sample, rounding included."""
        return Supremum(self.noise.log_ratio(self.y, witness(self.x), self.true_output), False, witness)

    def reported(self, found: Supremum[Witness]) -> Supremum[Witness]:
        """The result under the user's noise. Profiling sigma changes the value, but not the maximiser."""
        if not self.profiled:
            return found
        return replace(found, value=Gaussian(None).log_ratio(self.y, found.witness(self.x), self.true_output))


def finite_value(value: float) -> None:
    if not value < np.inf:
        raise ValueError("y is too large for sigma: the likelihood ratio overflows")


def _in_order(x: Floats, y: Floats) -> tuple[Floats, Floats, int]:
    """The rows in an order that does not depend on the user's, and how many inputs count as distinct."""
    if x.ndim == 2:
        order = np.lexsort((y, *x.T))
        return x[order], y[order], len(x)
    descents, cuts = _count_descents_and_cuts(x)
    if descents:
        order = np.argsort(x)
        x, y = x[order], y[order]
        _, cuts = _count_descents_and_cuts(x)
    return x, y, cuts + 1


def prepare(
    x: ArrayLike,
    y: ArrayLike,
    truth: Layer | None,
    noise: Noise,
    kind: type[Layer] = Network,
    most_inputs: int = 1,
) -> Sample:
    shape = np.shape(x)
    inputs = shape[1] if len(shape) == 2 else 1
    if inputs > most_inputs:
        raise ValueError(f"x has shape {shape}, but this search takes at most {most_inputs} input(s)")
    x, y = (finite_array if inputs > 1 else finite_vector)("x", x), finite_vector("y", y)
    if len(x) != len(y):
        raise ValueError(f"x and y must have the same length, but have {len(x)} and {len(y)}")
    if not isinstance(noise, Noise):
        raise TypeError(f"noise must be a noise model such as Gaussian(1.0), not {noise!r}")
    if truth is not None and not isinstance(truth, kind):
        raise TypeError(f"truth must be a {kind.__name__} or None, not {type(truth).__name__}")
    if truth is not None and truth.inputs != inputs:
        raise ValueError(f"truth has {truth.inputs} inputs, but x has {inputs}")
    if noise.binary and np.any(y * (1 - y)):
        raise ValueError(f"y must hold only 0 and 1 under Bernoulli noise, not {y[y * (1 - y) != 0][0]:g}")
    x, y, distinct = _in_order(x, y)
    zero = ZERO if (kind, inputs) == (Network, 1) else kind.constant(0.0, inputs)
    sample = Sample(x, y, zero if truth is None else truth, noise, distinct)
    if noise != Gaussian(None):
        return sample
    spread = math.sqrt(np.mean((y - sample.true_output) ** 2))
    if spread == 0:
        raise ValueError("y equals the truth exactly, so sigma cannot be estimated")
    return replace(sample, noise=Gaussian(spread), profiled=True)
