"""The gain of one cut in a stretch of pooled residuals.

A cut's score is an Ornstein-Uhlenbeck process in the logarithm of its distance from an end, so a geometric
lattice follows it at every scale. Siegmund's continuity correction allows for the cuts inside the groups.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats

OVERSHOOT = 0.5826  # -ζ(1/2) / √(2π): how far a Brownian motion's maximum is above that at whole times
SPACING = 0.04  # of the lattice, in log distance
_ENDLESS = 1e30  # a group this many times as long as the rest fixes its level at 0


class Stretch:
    """Groups of `count` residuals each. Every other array has an entry for each cut between two groups."""

    def __init__(self, count: Floats) -> None:
        self.count, self._deviation = count, np.sqrt(count)
        self.before, self.after = _either_side(count)
        self._error = np.sqrt(1 / self.before + 1 / self.after)
        spacing = np.minimum(count[:-1], count[1:])
        self.overshoot = OVERSHOOT * (np.sqrt(spacing) - 1)
        self.span = spacing * self._error**2
        """The range of log distance that each cut stands for."""

    def draw(self, generator: Generator) -> Floats:
        """The groups' sums."""
        return self._deviation * generator.standard_normal(len(self.count))

    def scores(self, total: Floats) -> Floats:
        """The standardised differences between the means on either side."""
        left, right = _either_side(total)
        return (left / self.before - right / self.after) / self._error

    def gains(self, total: Floats) -> Floats:
        """What the best cut at or near each one adds to L_n."""
        return (np.abs(self.scores(total)) + self.overshoot * self._error) ** 2 / 2

    def raise_score(self, total: Floats, cut: int, change: float) -> None:
        """Add `change` to one cut's score, and leave all that is independent of it."""
        step = change / self._error[cut]
        total[: cut + 1] += step / self.before[cut] * self.count[: cut + 1]
        total[cut + 1 :] -= step / self.after[cut] * self.count[cut + 1 :]


def _either_side(values: Floats) -> tuple[Floats, Floats]:
    """Each sum starts from its own end: a difference of sums would lose the small groups."""
    return values[:-1].cumsum(), values[:0:-1].cumsum()[::-1]


def _widening(length: float, spacing: float) -> Floats:
    """Counts that add up to `length`: single points at first, then in geometric progression."""
    bounds = np.geomspace(1, length, 2 + int(math.log(length) / spacing))
    return np.diff(np.unique(bounds.round()), prepend=0.0)


@lru_cache(maxsize=32)
def whole_sample(n: float, spacing: float = SPACING) -> Stretch:
    """Halfway, the score changes twice as fast with the distance, so the groups there are split."""
    count = _widening(n // 2, spacing)
    half = np.concatenate(
        [np.repeat(group / 2, 2) if group > n * spacing / 4 else [group] for group in count]
    )
    return Stretch(np.concatenate([half, half[::-1]]))


@lru_cache(maxsize=32)
def flank(length: float) -> Stretch:
    """The `length` points beside a fixed cut or an end of the sample, and then the rest."""
    return Stretch(np.append(_widening(length, SPACING), length * _ENDLESS))


def best_in_flank(stretch: Stretch, known: Floats, score: float, generator: Generator) -> tuple[float, float]:
    """The gain and distance of the best cut beyond the `known` residuals, given the whole flank's score."""
    total, first = stretch.draw(generator), int(np.searchsorted(stretch.before, len(known), side="right"))
    if first == len(stretch.before):
        return 0.0, 0.0
    if first:
        total[:first] = 0.0
        total[0] = known[: int(stretch.before[first - 1])].sum()
    stretch.raise_score(total, len(total) - 2, score - total[:-1].sum() / math.sqrt(stretch.before[-1]))
    gains = stretch.gains(total)
    cut = first + gains[first:].argmax()
    return float(gains[cut]), float(stretch.before[cut])
