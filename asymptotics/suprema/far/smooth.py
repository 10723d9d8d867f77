"""Far samples of the smooth classes: the ordinary search, on each window whose net score could be enough.

The windows are true windows of such a sample, so the value is a lower bound on its supremum. It rises to the
supremum over local maximisers as `refinement` makes the net finer and the windows more.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import erfc

from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats
from asymptotics.suprema.far.background import Background
from asymptotics.suprema.far.net import Found, Net, Wanted, net_for, next_window
from asymptotics.suprema.far.spike import Spike
from asymptotics.suprema.far.thinning import Weighted, thinned
from asymptotics.suprema.far.window import WindowSample
from asymptotics.suprema.result import Supremum
from asymptotics.suprema.sample import Sample

MARGIN = 2.5  # a window is searched if its net score comes this close to the best L_n so far
_TAIL_MARGIN = 4.5
_CANDIDATES_ABOVE_AIM = 4.0  # which gives about one clump
_SAME_CLUMP = 0.7  # the least correlation of a window's fit with its planted atom
_NO_GAIN = np.zeros(1)


class Clump(NamedTuple):
    value: float  # L_n in the window, plus the background's gain
    found: Found
    witness: Network  # in the window's coordinates, and in units of sigma

    def spike(self) -> Spike:
        x, residuals, _ = self.found.window
        return Spike(x, residuals, self.witness(x))


def unrefined_value(clumps: list[Clump]) -> float:
    """What refinement = 1 finds in the same sample, if it searches no window beyond these."""
    best = -math.inf
    for value, found, _ in sorted(clumps, key=lambda clump: -clump.found.unrefined):
        if found.unrefined + found.gain > best - MARGIN:
            best = max(best, value)
    return best


@dataclass(frozen=True)
class SmoothClass:
    """Bells have one scale and no background; a network with two surplus units has two and a background."""

    search: Callable[[Sample], Supremum[Network]]
    background: Background | None = None
    refinement: float = 1.0

    def _net(self, n: float) -> Net:
        return net_for(n, self.background is None, self.refinement)

    def _clumps(
        self, n: float, net: Net, gains: Floats, wanted: Callable[[float], Wanted], generator: Generator
    ) -> Iterator[Clump]:
        """`wanted` is asked again after each clump, with the best value so far."""
        time, best = 0.0, -math.inf
        while (found := next_window(generator, n, net, time, gains, wanted(best))).chance:
            fit = self.search(WindowSample.of(found.window.x, found.window.residuals))
            time, fitted = found.time, fit.witness(found.window.x)
            # Another clump may lie in the window by chance. It has its own turn, and must not count twice.
            if abs(fitted @ found.tangent) > _SAME_CLUMP * np.linalg.norm(fitted):
                best = max(best, fit.value + found.gain)
                yield Clump(fit.value + found.gain, found, fit.witness)

    def draw(self, n: float, generator: Generator) -> list[Clump]:
        """Every clump that was searched, the best first."""
        gains = self.background.draw(generator) if self.background else _NO_GAIN
        margin = MARGIN + math.log(self.refinement)
        clumps = self._clumps(n, self._net(n), gains, lambda best: Wanted(best - margin), generator)
        return sorted(clumps, key=lambda clump: -clump.value)

    def draw_tail(self, n: float, generator: Generator, aim: float) -> Weighted:
        gains, weight = _NO_GAIN, 1.0
        if self.background:
            gains, weight = self.background.draw_tilted(generator, aim - math.log(n) - 5)
        net = self._net(max(n, math.exp(aim - 5)))
        net = net._replace(widest=min(net.widest, n / 8))
        candidates = n * net.density * erfc(np.sqrt(np.maximum(aim - gains, 0))).mean()
        boost = max(_CANDIDATES_ABOVE_AIM * self.refinement / candidates, 1.0)

        def wanted(best: float) -> Wanted:
            if boost == 1:  # only the highest counts
                return Wanted(max(best, aim - 1) - MARGIN)
            return Wanted(aim - min(_TAIL_MARGIN, MARGIN + 1 + math.log(boost)), aim, 1 / boost)

        clumps = list(self._clumps(n * boost, net, gains, wanted, generator))
        chances = [min(1 / (boost * clump.found.chance), 1.0) for clump in clumps]
        value, share = thinned([clump.value for clump in clumps], chances, aim, generator)
        return Weighted(value, weight * share)
