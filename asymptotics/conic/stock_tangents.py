"""The tangent families of the models that Fukumizu's paper names.

Regression with N(0, 1) noise e has the tangents e w_α(x) / sqrt(E w_α(X)^2), as in its eq. 18.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.conic.process import BLOCK, MOST_POINTS, TangentFamily, checked_index
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats, finite_vector, positive_number, whole_number

LARGEST_MEAN = 25.0  # exp(μ^2) must be a float
LARGEST_BOUND = 10.0
_MOST_ENTRIES = 2**26

Shapes = Callable[[Floats, Floats], Floats]  # inputs (n,) and the index, to w of shape (m, n)
InputLaw = tuple[Floats, Floats]  # the law of x, as points and their probabilities


class RegressionFamily(TangentFamily):
    """Tangents e w_α(x). The data are `(x, e)`, where e = (y - truth(x)) / sigma."""

    def __init__(self, index: ArrayLike, shapes: Shapes, law: InputLaw) -> None:
        self.index, self.one_sided, self._shapes, self._law = checked_index(index), False, shapes, law
        if len(self) * len(law[0]) > _MOST_ENTRIES:
            raise ValueError(f"{len(self):,} tangents at {len(law[0]):,} inputs are too many: use fewer")
        self._scales = self._norms(shapes(law[0], self.index) ** 2 @ law[1])

    def unit_shapes(self, x: Floats) -> Floats:
        """w_α(x) with E w_α(X)^2 = 1, of shape (m, n)."""
        return self._shapes(x, self.index) / self._scales[:, None]

    @cached_property
    def factor(self) -> Floats:
        points, weights = self._law
        left, values, _ = np.linalg.svd(self.unit_shapes(points) * np.sqrt(weights), full_matrices=False)
        kept = values > 1e-8 * values[0]
        return left[:, kept] * values[kept]

    def process(self, data: Any) -> Floats:
        if not isinstance(data, tuple | list) or len(data) != 2:
            raise ValueError("data must be the pair (x, e) of inputs and standardised residuals")
        x, e = finite_vector("x", data[0]), finite_vector("e", data[1])
        if len(x) != len(e):
            raise ValueError(f"x has {len(x)} values, but e has {len(e)}")
        sums = sum(self._shapes(x[part], self.index) @ e[part] for part in _blocks(len(x), len(self)))
        return sums / (self._scales * math.sqrt(len(x)))


def _blocks(n: int, rows: int) -> Iterator[slice]:
    step = max(BLOCK // rows, 1)
    return (slice(start, start + step) for start in range(0, n, step))


def _input_law(inputs: ArrayLike | None) -> InputLaw:
    """Uniform on (-1, 1), or equal on the given inputs."""
    if inputs is None:
        points, weights = np.polynomial.legendre.leggauss(128)
        return points, weights / 2
    points = finite_vector("inputs", inputs)
    return points, np.full(len(points), 1 / len(points))


def _at_most(name: str, value: float, most: float) -> float:
    if positive_number(name, value) > most:
        raise ValueError(f"{name} must be at most {most:g}, not {value:g}")
    return float(value)


def _points(points: int, most: int) -> int:
    return int(_at_most("points", whole_number("points", points, 2), most))


def bell_shapes(x: Floats, index: Floats) -> Floats:
    """tanh(ξ x + c) - tanh(ξ x + c') over sinh(c - c'), which has a limit as the two units merge."""
    slope, first, second = index.T[:, :, None]
    return 2 / (np.cosh(np.clip(2 * slope * x + (first + second), -300, 300)) + np.cosh(first - second))


def radial_shapes(x: Floats, index: Floats) -> Floats:
    centre, width = index.T[:, :, None]
    return np.exp(-np.minimum(((x - centre) / width) ** 2 / 2, 300))  # underflow is slow


def hartigan_scores(z: ArrayLike, mean: Any) -> Floats:
    return np.expm1(mean * (finite_vector("z", z) - mean / 2))


def hartigan_at(means: Floats) -> TangentFamily:
    """Hartigan's tangents at these means, none of them 0."""
    return TangentFamily(means, hartigan_scores, np.expm1(np.outer(means, means)), one_sided=True)


def hartigan_tangents(bound: float, points: int = 200) -> TangentFamily:
    """(1 - p) N(0, 1) + p N(μ, 1), at `points` values of μ on each side of 0, up to `bound`."""
    side = _at_most("bound", bound, LARGEST_MEAN) * np.linspace(1e-6, 1, _points(points, MOST_POINTS // 2))
    return hartigan_at(np.concatenate([-side[::-1], side]))


def arma_tangents(bound: float, points: int = 200) -> TangentFamily:
    """White noise of variance 1 against ARMA(1, 1), with the cancelling root r within ±`bound`."""
    from scipy.signal import lfilter

    if positive_number("bound", bound) >= 1:
        raise ValueError(f"bound must be below 1, not {bound:g}")
    roots = np.tanh(math.atanh(bound) * np.linspace(-1, 1, _points(points, MOST_POINTS)))

    def scores(series: ArrayLike, root: float) -> Floats:
        y = finite_vector("the series", series)
        return y * lfilter([0, 1], [1, -root], y)

    return TangentFamily(roots, scores, 1 / (1 - np.outer(roots, roots)))


def bell_tangents(bound: float, points: int = 21, inputs: ArrayLike | None = None) -> RegressionFamily:
    """The bells tanh(ξ x + c) - tanh(ξ x + c') of `sup_bell(..., bound=)`, indexed by (ξ, c, c')."""
    shifts = _at_most("bound", bound, LARGEST_BOUND) * np.linspace(-1, 1, _points(points, 64))
    slopes = np.linspace(0, bound, points)
    index = [(slope, c, other) for slope in slopes for c in shifts for other in shifts[shifts <= c]]
    return RegressionFamily(index, bell_shapes, _input_law(inputs))


def tanh_tangents(bound: float, points: int = 41, inputs: ArrayLike | None = None) -> RegressionFamily:
    """One unit tanh(a x + c) with |a|, |c| <= `bound`, less its mean, indexed by (a, c).

    The network's bias takes the mean, and adds an independent χ²(1) / 2 to sup L_n.
    """
    shifts = _at_most("bound", bound, LARGEST_BOUND) * np.linspace(-1, 1, _points(points, 512))
    law = _input_law(inputs)

    def rise(x: Floats, index: Floats) -> Floats:
        """tanh(a x + c) - tanh(c), in a form that keeps its digits where the unit saturates."""
        slope, shift = index.T[:, :, None]
        reach = np.clip(slope * x, -300, 300)
        return np.sinh(reach) / np.cosh(reach + shift)

    def shapes(x: Floats, index: Floats) -> Floats:
        return rise(x, index) - (rise(law[0], index) @ law[1])[:, None]

    slopes = bound * np.linspace(1e-6, 1, points)
    return RegressionFamily([(slope, shift) for slope in slopes for shift in shifts], shapes, law)


def rbf_tangents(centres: ArrayLike, widths: ArrayLike, inputs: ArrayLike | None = None) -> RegressionFamily:
    """Gaussian radial units at each of `centres`: indexed by the centre for one width, or else by both."""
    places, scales = finite_vector("centres", centres), finite_vector("widths", np.atleast_1d(widths))
    if scales.min() <= 0:
        raise ValueError("widths must be positive")
    if inputs is None and scales.min() < 0.03:
        raise ValueError("widths below 0.03 fall between the default quadrature's points: give inputs")
    law = _input_law(inputs)
    if len(scales) > 1:
        return RegressionFamily([(t, width) for width in scales for t in places], radial_shapes, law)
    return RegressionFamily(places, lambda x, t: radial_shapes(x, np.c_[t, np.full(len(t), scales[0])]), law)


BOUNDED: dict[str, Callable[[float], TangentFamily]] = {
    "hartigan": hartigan_tangents,
    "bell": bell_tangents,
    "network": tanh_tangents,
    "arma": arma_tangents,
}
