"""The highest runs of a sample of n residuals, one for each clump, in falling order.

Each run's score is S / √k, for its sum S and length k. Candidates come in falling order of score, with a
uniform length. The residuals in and around a candidate are drawn given its score, and it is kept only if no
other run there scores higher, which counts each clump of overlapping high runs once. Nearly all candidates
lose to a run whose ends are a few points away, so the residuals are drawn from the ends, and only as needed.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel
from asymptotics.suprema.far.levels import chance_beyond, score_at
from asymptotics.suprema.far.spike import Spike
from asymptotics.suprema.far.thinning import Weighted, thinned
from asymptotics.suprema.interval import scan

_LONGEST = 200.0  # times the squared score. Longer runs hold 0.3% of the clumps, or 0.003 of the mean
_REACH = 60.0  # times k / z²: a run whose end is further away scores higher with a chance below 1e-4
_MARGIN = 12
_CLUMPS_ABOVE_AIM = 4.0


class HighRun(NamedTuple):
    """Standardised residuals, among which start:stop is the best run, with L_n = value."""

    value: float
    residuals: Floats
    start: int
    stop: int

    def spike(self) -> Spike:
        fitted = np.zeros(len(self.residuals))
        fitted[self.start : self.stop] = self.residuals[self.start : self.stop].mean()
        return Spike(np.arange(float(len(fitted))), self.residuals, fitted)


@kernel
def _ends_hold(generator: Generator, score: float, length: int, depth: int, ends: Floats) -> bool:
    """Draw `depth` residuals outward and inward from each end, into `ends`, until one makes a better run."""
    whole = score * math.sqrt(length)
    left, rest = whole, length  # the sum and number of the run's residuals that are not yet drawn
    first = second = before = after = 0.0
    for step in range(depth):
        longer, shorter = score * score * (length + step + 1), score * score * (length - step - 1)
        for side in range(4):
            residual = generator.standard_normal()
            if side < 2:
                residual = left / rest + math.sqrt(1 - 1 / rest) * residual
                left, rest = left - residual, rest - 1
            ends[side, step] = residual
            if side == 0:
                first += residual
                beaten = (whole - first) ** 2 > shorter
            elif side == 1:
                second += residual
                beaten = (whole - second) ** 2 > shorter
            elif side == 2:
                before += residual
                beaten = (whole + before) ** 2 > longer
            else:
                after += residual
                beaten = (whole + after) ** 2 > longer
            if beaten:
                return False
    return True


@kernel
def _window(generator: Generator, score: float, length: int, margin: int, ends: Floats) -> Floats:
    """The run and `margin` residuals on either side, given its score and what `ends` holds."""
    depth, residuals = ends.shape[1], np.empty(length + 2 * margin)
    start, stop, lacking = margin, margin + length, score * math.sqrt(length)
    for i in range(len(residuals)):
        residuals[i] = generator.standard_normal()
    for step in range(depth):
        residuals[start + step], residuals[stop - 1 - step] = ends[0, step], ends[1, step]
        residuals[start - 1 - step], residuals[stop + step] = ends[2, step], ends[3, step]
    for i in range(start, stop):
        lacking -= residuals[i]
    for i in range(start + depth, stop - depth):
        residuals[i] += lacking / (length - 2 * depth)
    return residuals


@kernel
def next_run(generator: Generator, n: float, longest: int, time: float) -> tuple[float, float, Floats, int]:
    """The first kept run after the Poisson `time`: its time, its score, its window and that one's margin."""
    score, ends = 0.0, np.empty((4, 64))
    while True:
        time += generator.standard_exponential()
        score = score_at(time / (n * longest), score)
        if score == 0:
            raise ArithmeticError("the sample has no more clumps")
        length = 1 + int(generator.random() * longest)
        depth = min((length - 1) // 2, ends.shape[1])
        if not _ends_hold(generator, score, length, depth, ends):
            continue
        margin = max(_MARGIN + int(_REACH * length / max(score * score, 4.0)), depth)
        residuals = _window(generator, score, length, margin, ends[:, :depth])
        _, start, stop = scan(residuals, np.ones(len(residuals)))
        if start == margin and stop == margin + length:
            return time, score, residuals, margin


def longest_run(n: float) -> int:
    return int(min(_LONGEST * 2 * math.log(n), n / 4))


def high_runs(n: float, generator: Generator) -> Iterator[HighRun]:
    """The first is the interval scan's maximiser."""
    time, longest = 0.0, longest_run(n)
    while True:
        time, score, residuals, margin = next_run(generator, n, longest, time)
        yield HighRun(score * score / 2, residuals, margin, len(residuals) - margin)


def draw_run_tail(n: float, generator: Generator, aim: float) -> Weighted:
    """The interval scan's value, from a sample so much larger that a few clumps exceed `aim`."""
    longest, level = longest_run(n), max(aim, 1.0)
    clumps = n * level * chance_beyond(math.sqrt(2 * level))  # roughly
    boost, time, values = max(_CLUMPS_ABOVE_AIM / clumps, 1.0), 0.0, [math.inf]
    while values[-1] > aim and (boost > 1 or len(values) == 1):
        time, score, _, _ = next_run(generator, n * boost, longest, time)
        values.append(score * score / 2)
    return thinned(values[1:], [1 / boost] * len(values[1:]), aim, generator)
