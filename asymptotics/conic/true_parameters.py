"""The weights with which H tanh units give the true function (Fukumizu, section 1).

Once units with the same ±(a, c) are merged and constant units (a = 0) are moved into the bias, the rest are
linearly independent. So a network gives the truth exactly when that reduction leaves the true units.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import positive_number, whole_number


def require_tanh(name: str, network: object) -> None:
    if not isinstance(network, Network):
        raise TypeError(f"{name} must be a Network, which has tanh units, not {type(network).__name__}")


def reduced(network: Network, tolerance: float = 0.0) -> Network:
    """The same function with the fewest units. Weights within `tolerance` of each other count as equal."""
    require_tanh("network", network)
    inner = np.column_stack([network.a, network.c])
    flat = np.abs(network.a).max(axis=1) <= tolerance
    bias = network.d + network.b[flat] @ np.tanh(network.c[flat])
    heights = np.where(flat, 0.0, network.b)
    unmerged = ~flat
    for j in range(network.hidden):
        if unmerged[j]:
            unmerged[j] = False
            for sign in (1.0, -1.0):
                twins = unmerged & (np.abs(inner - sign * inner[j]).max(axis=1) <= tolerance)
                heights[j] += sign * heights[twins].sum()
                heights[twins], unmerged[twins] = 0.0, False
    kept = np.abs(heights) > tolerance
    return Network(network.a[kept], heights[kept], network.c[kept], bias)


def require_minimal(truth: Network) -> None:
    require_tanh("truth", truth)
    if reduced(truth).hidden < truth.hidden:
        raise ValueError("truth must be minimal: no a or b is 0, and no two units share ±(a, c)")


def require_shape(network: Network, hidden: int, inputs: int) -> None:
    require_tanh("network", network)
    if (network.hidden, network.inputs) != (hidden, inputs):
        raise ValueError(
            f"the network must have {hidden} units and {inputs} inputs, "
            f"not {network.hidden} and {network.inputs}"
        )


@dataclass(frozen=True)
class Piece:
    """One smooth part of the set, up to the order and the signs of the units."""

    copies: tuple[int, ...]  # for each true unit, how many units share its (a, c); their b add up to its b
    cancelling: tuple[int, ...]  # sizes of groups with one free (a, c) whose b add up to 0; alone, b = 0
    constant: int  # units with a = 0, whose output the bias takes back
    dimension: int


def _compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Each way to write `total` as an ordered sum of `parts` positive numbers."""
    if parts <= 1:
        if (total > 0) == (parts == 1):
            yield (total,) * parts
        return
    for first in range(1, total - parts + 2):
        yield from ((first, *rest) for rest in _compositions(total - first, parts - 1))


def _partitions(total: int, largest: int) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for first in range(1, min(total, largest) + 1):
        yield from ((first, *rest) for rest in _partitions(total - first, first))


class TrueParameters:
    """All networks with `hidden` units that compute `truth`."""

    def __init__(self, truth: Network, hidden: int) -> None:
        require_minimal(truth)
        self.truth = truth
        self.hidden = whole_number("hidden", hidden, truth.hidden)

    def pieces(self) -> Iterator[Piece]:
        """The parts whose union is the set. They come one at a time, as their number grows fast with H."""
        true_units, inputs = self.truth.hidden, self.truth.inputs
        for used in range(true_units, self.hidden + 1):
            for copies in _compositions(used, true_units):
                for constant in range(self.hidden - used + 1):
                    rest = self.hidden - used - constant
                    for groups in _partitions(rest, rest):
                        dimension = used - true_units + rest + inputs * len(groups) + 2 * constant
                        yield Piece(copies, groups, constant, dimension)

    def sample(self, piece: Piece, seed: int | np.random.Generator | None = None) -> Network:
        """A point of `piece` whose free weights are normal: the copies, the groups, then the constants."""
        truth, normal = self.truth, np.random.default_rng(seed).standard_normal
        sizes = (*piece.copies, *piece.cancelling)
        fits = len(piece.copies) == truth.hidden and sum(sizes) + piece.constant == self.hidden
        if not fits or min(sizes, default=1) < 1 or piece.constant < 0:
            raise ValueError(f"{piece} is not one of this set's pieces")
        free = len(piece.cancelling)
        a = np.repeat(np.vstack([truth.a, normal((free, truth.inputs))]), sizes, axis=0)
        c = np.repeat(np.append(truth.c, normal(free)), sizes)
        b: list[float] = []
        for size, total in zip(sizes, np.append(truth.b, np.zeros(free)), strict=True):
            shares = normal(size - 1)
            b += [*shares, total - shares.sum()]
        heights, levels = normal((2, piece.constant))
        flat = Network(np.zeros((piece.constant, truth.inputs)), heights, levels, -heights @ np.tanh(levels))
        return Network(a, b, c, truth.d) + flat

    def contains(self, network: Network, tolerance: float = 1e-9) -> bool:
        """Whether the network computes the truth at every x. `tolerance` is absolute, on the weights."""
        truth = self.truth
        require_shape(network, self.hidden, truth.inputs)
        difference = network + Network(truth.a, -truth.b, truth.c, -truth.d)
        rest = reduced(difference, positive_number("tolerance", tolerance))
        return rest.hidden == 0 and abs(rest.d) <= tolerance
