"""The tanh network as a hierarchical model: α = b, β = (a, c) and γ = d."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from asymptotics.hierarchy import spectrum
from asymptotics.hierarchy.line import TOLERANCE, CriticalLine
from asymptotics.hierarchy.model import Component, Loss, Objective, Parameters
from asymptotics.networks.tanh import Network, tanh_curvature, tanh_slope, tanh_units
from asymptotics.numerics.checks import Floats, finite_array, finite_vector


class Tanh(Component):
    """tanh(x @ β), where the last column of x is 1."""

    def values(self, x: Floats, beta: Floats) -> Floats:
        return tanh_units(beta, 0.0, x)

    def gradients(self, x: Floats, beta: Floats) -> Floats:
        return tanh_slope(self.values(x, beta))[:, None] * x

    def curvature(self, x: Floats, beta: Floats, weights: Floats) -> Floats:
        return tanh_curvature(x, beta, weights)


class Bias(Component):
    """φ(γ) = γ, one constant."""

    def values(self, x: Floats, beta: Floats) -> Floats:
        return np.full(len(x), beta[0])

    def gradients(self, x: Floats, beta: Floats) -> Floats:
        return np.ones((len(x), 1))

    def curvature(self, x: Floats, beta: Floats, weights: Floats) -> Floats:
        return np.zeros((1, 1))


@dataclass(frozen=True, eq=False)
class SquaredLoss:
    """l_i(t) = (y_i − t)²."""

    y: Floats

    def __call__(self, outputs: Floats) -> tuple[Floats, Floats, Floats]:
        error = outputs - self.y
        return error**2, 2 * error, np.full(len(error), 2.0)


@dataclass(frozen=True, eq=False)
class CrossEntropy:
    """l_i(t) = log(1 + exp t) − y_i t: the output is a logit."""

    y: Floats

    def __post_init__(self) -> None:
        if np.min(self.y) < 0 or np.max(self.y) > 1:
            raise ValueError("cross-entropy needs y from 0 to 1")

    def __call__(self, outputs: Floats) -> tuple[Floats, Floats, Floats]:
        p, q = expit(outputs), expit(-outputs)
        return np.logaddexp(0, outputs) - self.y * outputs, (1 - self.y) * p - self.y * q, p * q


_LOSSES: dict[str, Callable[[Floats], Loss]] = {"squared": SquaredLoss, "cross-entropy": CrossEntropy}


def to_network(theta: Parameters) -> Network:
    return Network(theta.beta[:, :-1], theta.alpha, theta.beta[:, -1], theta.gamma[0])


def critical_line(
    net: Network,
    x: ArrayLike,
    y: ArrayLike,
    unit: int = 0,
    *,
    loss: str | Loss = "squared",
    refine: bool = False,
    tolerance: float = TOLERANCE,
) -> CriticalLine[Network]:
    """The line of networks that split one hidden unit of `net`, a critical point of the loss on (x, y).

    `loss` is "squared", "cross-entropy" or a `Loss`. `refine` first finishes the fit by Newton's method.
    R is in the coordinates (a, c) of the unit.
    """
    if not isinstance(net, Network):
        raise TypeError(f"net must be a Network, which has tanh units, not {type(net).__name__}")
    if net.hidden == 0:
        raise ValueError("net has no hidden unit to split")
    points, targets = finite_array("x", x), finite_vector("y", y)
    points = points[:, None] if points.ndim == 1 else points
    if points.shape != (len(targets), net.inputs):
        raise ValueError(f"x must have shape {(len(targets), net.inputs)} for y and net, not {np.shape(x)}")
    if not callable(loss):
        if loss not in _LOSSES:
            raise ValueError(f"loss must be 'squared', 'cross-entropy' or a function, not {loss!r}")
        loss = _LOSSES[loss](targets.copy())
    objective = Objective(Tanh(), loss, np.column_stack([points, np.ones(len(points))]), Bias())
    theta = Parameters(net.b, np.column_stack([net.a, net.c]), [net.d])
    theta = spectrum.refine(objective, theta) if refine else theta
    return CriticalLine(objective, theta, unit, tolerance, to_network)
