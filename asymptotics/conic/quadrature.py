"""The input law q(x) as weighted points, so that E f(X) = Σ weights · f(points).

tanh(a x + c) has poles π / (2 |a|) from the real axis. That bounds the slope which a rule can resolve: the
error falls like exp(−π m / |a|) for m Gauss-Legendre nodes on (−1, 1), and like exp(−π² / (|a| h)) for the
trapezoid rule with step h. `steepest` keeps both exponents below −18. With the default nodes and one, two
or three inputs, it is 178, 33 or 11 for the uniform law, and 40, 7.4 or 2.4 for the normal.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import roots_legendre

from asymptotics.numerics.checks import Floats, finite_array, finite_vector, whole_number

_NODES = {1: 1024, 2: 192, 3: 64}  # for each input, by the number of inputs
_MOST_POINTS, _MOST_NODES = 10**7, 10**4
_NORMAL_REACH = 7.0
_EXPONENT = 18.0


class Quadrature:
    """Your own points (m, inputs) or (m,). Without weights they are a sample, and weigh the same."""

    def __init__(self, points: ArrayLike, weights: ArrayLike | None = None) -> None:
        array = finite_array("points", points)
        if array.ndim not in (1, 2) or not array.size:
            raise ValueError(f"points must have shape (m,) or (m, inputs), not {array.shape}")
        mass = np.ones(len(array)) if weights is None else finite_vector("weights", weights)
        if len(mass) != len(array) or mass.min() < 0 or mass.max() == 0:
            raise ValueError(f"weights must be {len(array)} numbers, none negative and not all 0")
        self.points: Floats = array.reshape(len(array), -1).copy()
        self.weights: Floats = mass / mass.sum()
        self.steepest = math.inf  # the largest |a| that the rule resolves

    @classmethod
    def uniform(cls, inputs: int = 1, nodes: int | None = None) -> "Quadrature":
        """Uniform on (−1, 1) in each input."""
        count = _node_count(inputs, nodes)
        points, weights = roots_legendre(count)
        return cls._product(points, weights, inputs, math.pi * count / _EXPONENT)

    @classmethod
    def normal(cls, inputs: int = 1, nodes: int | None = None) -> "Quadrature":
        """Independent standard normal inputs."""
        points = np.linspace(-_NORMAL_REACH, _NORMAL_REACH, _node_count(inputs, nodes))
        steepest = math.pi**2 / (_EXPONENT * (points[1] - points[0]))
        return cls._product(points, np.exp(-(points**2) / 2), inputs, steepest)

    @classmethod
    def _product(cls, points: Floats, weights: Floats, inputs: int, steepest: float) -> "Quadrature":
        grid = np.stack(np.meshgrid(*[points] * inputs, indexing="ij"), axis=-1)
        rule = cls(grid.reshape(-1, inputs), np.prod(np.meshgrid(*[weights] * inputs), axis=0).ravel())
        rule.steepest = steepest
        return rule


def _node_count(inputs: int, nodes: int | None) -> int:
    whole_number("inputs", inputs, 1)
    count = _NODES.get(inputs, 24) if nodes is None else whole_number("nodes", nodes, 24)
    if count > _MOST_NODES or inputs * math.log(count) > math.log(_MOST_POINTS):
        raise ValueError(
            f"a rule has at most {_MOST_NODES:,} nodes an input and {_MOST_POINTS:,} points, which {count:,} "
            f"nodes in {inputs} inputs exceed: give a sample, as Quadrature(x)"
        )
    return count
