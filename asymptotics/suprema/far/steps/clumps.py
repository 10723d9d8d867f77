"""The clumps of a far sample, with the gain of two, three or four cuts in each.

The highest are planted runs with their residuals. A clump of lower rank can still win, by its place on the
grid or by a second run, and those are drawn from their intensity. Each fit is counted in one way only.
"""

import math
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.suprema.far.runs import HighRun, high_runs, longest_run
from asymptotics.suprema.far.spike import Spike
from asymptotics.suprema.far.steps.grid import Grid, draw_nodes, flank_length
from asymptotics.suprema.far.steps.intensity import Runs, clumps_above, keeps_partner, level_with
from asymptotics.suprema.far.steps.lattice import best_in_flank, flank
from asymptotics.suprema.steps import segment

_SURROUNDINGS = 1e12  # points, with a sum of 0, on either side of a window
_SHOWN = 12  # points beside the runs of a clump that was drawn without residuals
_MOST_SHOWN = 10_000
_PLANTED_WORK = 400.0  # over log n. The larger n is, the longer the windows and the truer the intensity


class Depth(NamedTuple):
    """How many clumps are planted, and about how many of one run and of two are drawn in all."""

    planted: int
    single: int = 256
    paired: int = 128

    @staticmethod
    def at(n: float, spare_cuts: bool) -> "Depth":
        return Depth(max(round(_PLANTED_WORK / math.log(n)), 4) if spare_cuts else 16)


class Clumps(NamedTuple):
    """`nodes` and `gains` (clumps, 3) have a row for each of `planted`, and then for each of `lower`."""

    nodes: Integers
    gains: Floats
    planted: list[HighRun]
    lower: Runs

    def spike(self, clump: int, cuts: int, generator: Generator) -> Spike:
        if clump >= len(self.planted):
            return _drawn_spike(self.lower, clump - len(self.planted), generator)
        run = self.planted[clump]
        edges = [run.start, run.stop] if cuts == 2 else _window_fit(run.residuals, cuts)[1]
        fitted = np.zeros(len(run.residuals))
        for start, stop in pairwise(edges):
            fitted[start:stop] = run.residuals[start:stop].mean()
        return Spike(np.arange(float(len(fitted))), run.residuals, fitted)


def _drawn_spike(runs: Runs, row: int, generator: Generator) -> Spike:
    """Residuals given the runs' sums. Of a long second run, only the start is shown.

    The first run can be of any length too, so a long one is shown as the means of equal groups.
    """
    score, length, second, other = (float(column[row]) for column in runs)
    group = math.ceil(length / _MOST_SHOWN)
    length, other = length // group, other // group
    shown = int(min(other, 4 * length + _SHOWN))
    sizes = [_SHOWN, int(length), shown, _SHOWN if shown == other else 0]
    fitted = np.repeat([0.0, score / math.sqrt(length), second / math.sqrt(max(other, 1.0)), 0.0], sizes)
    noise = generator.standard_normal(len(fitted))
    _, first, rest, _ = np.split(noise, np.cumsum(sizes[:-1]))
    first -= first.mean()
    if shown:
        rest -= rest.mean() * (1 - math.sqrt(1 - shown / other))
    return Spike(group * np.arange(float(len(fitted))), fitted + noise, fitted).scaled(group**-0.5)


def _window_fit(residuals: Floats, cuts: int) -> tuple[float, list[int]]:
    """The best gain with the level 0 on either side of the window, and the residuals before each cut."""
    total, count = np.zeros(len(residuals) + 2), np.ones(len(residuals) + 2)
    total[1:-1], count[0], count[-1] = residuals, _SURROUNDINGS, _SURROUNDINGS
    value, groups = segment(total, count, cuts)
    return value, (groups - 1).tolist()


def _flank_gain(run: HighRun, margin: Floats, score: float, n: float, generator: Generator) -> float:
    """It is 0 if the second run belongs to another clump: it is planted itself, or has a better partner."""
    gain, length = best_in_flank(flank(flank_length(n)), margin, score, generator)
    if gain == 0 or (gain > run.value and length <= longest_run(n)):
        return 0.0
    return gain if generator.random() < keeps_partner(generator, run.value, gain / length) else 0.0


def _planted_gains(
    run: HighRun, flanks: Floats, n: float, hidden: int, lowest: float, generator: Generator
) -> list[float]:
    """Its gains. Three cuts count only if one of their runs would be planted, and none is for the grid."""
    reach, residuals = flank_length(n), run.residuals
    if run.stop - run.start > reach:
        return [run.value] * 3
    before = _flank_gain(run, residuals[: run.start][::-1], flanks[0], n, generator)
    after = _flank_gain(run, residuals[run.stop :], flanks[1], n, generator)
    three, edges = _window_fit(residuals, 3)
    runs = [residuals[start:stop] for start, stop in pairwise(edges)]
    highest = max(part.sum() ** 2 / (2 * len(part)) for part in [*runs, np.concatenate(runs)])
    if highest < lowest - 1e-9 or max(map(len, runs)) > reach:
        three = run.value
    spare = max(before, after)
    four = (
        max(_window_fit(residuals, 4)[0], three + spare, run.value + before + after) if hidden == 4 else 0.0
    )
    return [run.value, max(three, run.value + spare), four]


def is_uncounted(pairs: Runs, n: float, lowest_planted: float, lowest_single: float) -> np.ndarray:
    """Whether a pair is neither part of a planted clump, nor a single run with a spare cut on the grid."""
    score, length, second, other = pairs
    joined = (score * np.sqrt(length) + second * np.sqrt(other)) ** 2 / np.maximum(length + other, 1)
    highest = np.maximum(score**2, np.maximum(second**2, joined) * (other <= longest_run(n))) / 2
    return np.where(other > flank_length(n), score**2 / 2 < lowest_single, highest < lowest_planted)


def draw_clumps(grid: Grid, hidden: int, spare_cuts: bool, depth: Depth, generator: Generator) -> Clumps:
    n = grid.n
    planted = list(islice(high_runs(n, generator), depth.planted))
    lowest, level = planted[-1].value, level_with(depth.single, n, False)
    lower = clumps_above(level, n, False, generator)
    lower = lower.where(lower.gain < lowest)
    gains = np.append([run.value for run in planted], lower.gain)[:, None] * np.ones(3)
    if spare_cuts:
        pairs = clumps_above(level_with(depth.paired, n, True), n, True, generator)
        pairs = pairs.where(is_uncounted(pairs, n, lowest, level))
        gains, lower = np.vstack([gains, pairs.gain[:, None] * (0, 1, 1)]), Runs(*np.hstack([lower, pairs]))
    nodes = draw_nodes(len(gains), generator)
    for row, flanks in enumerate(grid.flank_scores(nodes[: len(planted)]) if spare_cuts else ()):
        gains[row] = _planted_gains(planted[row], flanks, n, hidden, lowest, generator)
    return Clumps(nodes, gains, planted, lower)
