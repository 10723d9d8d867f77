"""The average over one uniform or normal input, by adaptive Clenshaw-Curtis quadrature.

The rule has nodes at the ends of each panel. So a spike on an end is seen, however narrow, and then resolved.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.polynomial import Chebyshev, Legendre, Polynomial, chebyshev

from asymptotics.networks.divergence.units import Average, Function, Ridge, activations, units_of
from asymptotics.networks.layer import Layer
from asymptotics.numerics.checks import Floats

TOLERANCE = 1e-7  # relative, on an estimate that is the error of a rule of half the order
LARGEST_ERROR = 1e-4  # what rounding in the fit's own outputs may leave
_ROUNDING = 1e-16  # absolute
_AT_ONCE, _MOST_PANELS, _MOST_HALVINGS = 2**12, 2**17, 64
_EDGES = {"uniform": np.linspace(-1, 1, 9), "normal": activations(5)}
_LEVELS = activations(5)


def _rule(order: int) -> tuple[Floats, Floats]:
    """Nodes and weights on (0, 1)."""
    nodes = -np.cos(np.pi * np.arange(order + 1) / order)
    moments = [0 if k % 2 else 1 / (1 - k * k) for k in range(order + 1)]
    return (nodes + 1) / 2, np.linalg.solve(chebyshev.chebvander(nodes, order).T, moments).astype(float)


_NODES, _WEIGHTS = _rule(16)
_COARSE = _rule(8)[1]


def _panels(integrand: Function, left: Floats, right: Floats) -> Floats:
    """A column for each panel: its two ends, its integral and that integral's error."""
    points = left[:, None] + (right - left)[:, None] * _NODES
    points[:, -1] = right
    heights = integrand(points.ravel()).reshape(points.shape)
    fine, coarse = (right - left) * (heights @ _WEIGHTS), (right - left) * (heights[:, ::2] @ _COARSE)
    return np.array([left, right, fine, abs(fine - coarse)])


def _integrate(integrand: Function, edges: Floats) -> Floats:
    """The integral and its error. Each round halves the panels with more than their share of the error."""
    panels = _panels(integrand, edges[:-1], edges[1:])
    for _ in range(_MOST_HALVINGS):
        allowed, count = TOLERANCE * panels[2].sum() + _ROUNDING, panels.shape[1]
        if not panels[3].sum() > allowed or count > _MOST_PANELS:
            break
        rough = panels[3] > allowed / count
        left, right = panels[:2, rough]
        middle = (left + right) / 2
        halves = _panels(integrand, np.concatenate([left, middle]), np.concatenate([middle, right]))
        panels = np.hstack([panels[:, ~rough], halves])
    return np.asarray(panels[2:].sum(axis=1))


def by_quadrature(loss: Function, functions: Sequence[Function], law: str, x: Floats) -> Average:
    ends, breaks = _EDGES[law][[0, -1]], [_EDGES[law]]
    with np.errstate(over="ignore"):
        for unit in units_of(functions):
            if isinstance(unit, Ridge):
                breaks.append((_LEVELS - unit.shift) / unit.slopes)
            else:
                breaks.append(unit.centre + unit.width * _LEVELS)
    if not all(isinstance(function, Layer | Polynomial | Legendre | Chebyshev) for function in functions):
        breaks.append(x)
    edges = np.unique(np.concatenate(breaks).clip(*ends))

    def integrand(points: Floats) -> Floats:
        return loss(points) * (np.exp(-(points**2) / 2) / math.sqrt(2 * math.pi) if law == "normal" else 0.5)

    starts = range(0, len(edges) - 1, _AT_ONCE)
    value, error = np.sum([_integrate(integrand, edges[i : i + _AT_ONCE + 1]) for i in starts], axis=0)
    if error > LARGEST_ERROR * value + 100 * _ROUNDING:
        raise ArithmeticError(
            f"the generalisation error has a relative error of {error / value:.1g} after quadrature: the fit "
            "varies too quickly between the inputs, or is lost in rounding"
        )
    return Average(float(value), None)
