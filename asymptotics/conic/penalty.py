"""The conic penalty (Fukumizu, section 5): eq. 24 around any truth, and the first line of eq. 26.

    eq. 24:  Φ = ½ |α − α⁰|²
    eq. 26:  Φ = ½ [ −κ (Σ b_j)² / Σ b_j² + Σ (a_j − 1)² + Σ c_j² + d² / Σ b_j² ],    κ = 1 / H

`networks.training.penalties` holds eq. 26 itself, with our extension to several inputs and outputs.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.conic.coordinates import ConicCoordinates, require_coordinates
from asymptotics.networks.tanh import Network
from asymptotics.networks.training.penalties import Penalty, penalise
from asymptotics.networks.training.unknowns import Shape, joined_parts, parts
from asymptotics.numerics.checks import Floats, finite_array


def conic_penalty(network: Network | Sequence[Network], kappa: float | None = None) -> float:
    """Eq. 26. `kappa` is 1 / H by default (the first line); 1 gives the second line.

    For several outputs, pass a network for each, all with the same a and c.
    """
    return _equation_26(network, kappa, False)[0]


def conic_penalty_gradient(network: Network | Sequence[Network], kappa: float | None = None) -> Floats:
    """The gradient of `conic_penalty` in (a, b, c, d), flat; a goes unit by unit, b output by output."""
    return _equation_26(network, kappa, True)[1]


def _outputs(network: Network | Sequence[Network]) -> Sequence[Network]:
    outputs = network if isinstance(network, Sequence) else [network]
    if not outputs or not all(isinstance(output, Network) for output in outputs):
        raise TypeError("network must be a Network, which has tanh units, or a list with one for each output")
    for output in outputs:
        if not (np.array_equal(output.a, outputs[0].a) and np.array_equal(output.c, outputs[0].c)):
            raise ValueError("the outputs must share their hidden units: the same a and the same c")
        if not output.b.any():
            raise ValueError("the conic penalty divides by Σ b², so it is undefined unless some b is not 0")
    return outputs


def _equation_26(
    network: Network | Sequence[Network], kappa: float | None, both: bool
) -> tuple[float, Floats]:
    outputs = _outputs(network)
    shape = Shape(outputs[0].inputs, outputs[0].hidden, len(outputs))
    weight = finite_array("kappa", 1 / shape.hidden if kappa is None else kappa)
    if weight.ndim or weight < 0:
        raise ValueError(f"kappa must be one number, at least 0, not {kappa!r}")
    # Φ ignores the scale of (b, d), so taking it out keeps Σ b² within the floats.
    scales = np.array([[abs(output.b).max()] for output in outputs])
    units = np.column_stack([outputs[0].c, outputs[0].a])
    heights = np.array([[output.d, *output.b] for output in outputs]) / scales
    theta = joined_parts(units, heights)
    size = len(theta) if both else 0
    gradient = np.zeros(size)
    value = penalise(theta, shape, Penalty(1.0, float(weight)), gradient, np.zeros((size, size)))
    if both:
        units, heights = parts(gradient, shape)
        heights /= scales
        gradient = np.r_[units[:, 1:].ravel(), heights[:, 1:].ravel(), units[:, 0], heights[:, 0]]
    if not (np.isfinite(value) and np.isfinite(gradient).all()):
        raise ValueError("the conic penalty overflows: an a or a c is too large, or b too small")
    return float(value), gradient


class QuadraticPenalty:
    """Eq. 24 in the conic coordinates of a truth. `centre` is α⁰, and must lie in A₀.

    By default α⁰ leaves the true units and the bias still, and gives the surplus units equal η, ζ = 0 and
    slopes 3, 5, 7, ... on the first input. Eq. 26's own centre has equal units, so it is not in A₀.
    A truth that has one of the default's units needs a `centre` of its own.
    """

    def __init__(self, coordinates: ConicCoordinates, centre: ArrayLike | None = None) -> None:
        require_coordinates(coordinates)
        if centre is None:
            rank = np.arange(coordinates.hidden) - coordinates.truth.hidden
            surplus = rank >= 0
            xi = np.outer(surplus * (3 + 2 * rank), np.eye(1, coordinates.truth.inputs))
            centre = coordinates.join(xi, surplus / np.sqrt(surplus.sum()), np.zeros(len(rank)))
        if not coordinates.contains(centre):
            raise ValueError(
                "give a centre in A₀: the surplus η form a unit vector whose first entry is positive, no "
                "surplus η or ξ is 0, and no two units, true or surplus, are equal up to sign"
            )
        self.coordinates, self.centre = coordinates, finite_array("centre", centre).copy()

    def __call__(self, network: Network) -> float:
        away = self.coordinates.from_network(network)[0] - self.centre
        return float(away @ away) / 2

    def gradient(self, network: Network) -> Floats:
        """In the flat weights (a, b, c, d)."""
        away = self.coordinates.from_network(network)[0] - self.centre
        return away @ self.coordinates.jacobian(network)[:-1]
