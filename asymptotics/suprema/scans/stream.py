"""The residuals `generator.standard_normal(n)`, a block at a time, for an n that is too large to hold.

The generator's state is saved before each block, so that any block can be drawn again.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats

HELD = 2**20  # up to this n the sample is one block. Only n decides, so a value never depends on the machine
BLOCK = 2**17  # a megabyte, which stays in cache between being drawn and being searched
MARGIN = 200  # the fewest residuals on each side of a zoom's run
WIDEST_RUN = 10_000  # of a longer run, a zoom shows one end


class NormalStream:
    """Blocks are first read in order, which leaves `generator` where one draw of n would."""

    def __init__(self, n: int, generator: np.random.Generator, block: int | None = None) -> None:
        self.n = n
        self.block = block or (n if n <= HELD else BLOCK)
        self.blocks = -(-n // self.block)
        self._generator, self._spare = generator, deepcopy(generator)
        self._states: list[Mapping[str, Any]] = []
        self._sums: list[float] = []

    def _draw(self, index: int, generator: np.random.Generator) -> Floats:
        return generator.standard_normal(min(self.block, self.n - index * self.block))

    def __getitem__(self, index: int) -> Floats:
        if index != len(self._states):
            self._spare.bit_generator.state = self._states[index]
            return self._draw(index, self._spare)
        self._states.append(self._generator.bit_generator.state)
        residuals = self._draw(index, self._generator)
        self._sums.append(float(residuals.sum()))
        return residuals

    def read(self, start: int, stop: int) -> Floats:
        """Residuals start:stop, of which there is at least one."""
        first, skipped = divmod(start, self.block)
        blocks = [self[index] for index in range(first, (stop - 1) // self.block + 1)]
        return np.concatenate(blocks)[skipped : skipped + stop - start]

    def mean(self, start: int, stop: int) -> float:
        """The mean of residuals start:stop, once all have been read. It redraws two blocks at most."""
        first, last = start // self.block, (stop - 1) // self.block
        if first == last:
            return float(self.read(start, stop).mean())
        ends = self.read(start, (first + 1) * self.block).sum() + self.read(last * self.block, stop).sum()
        return float(ends + sum(self._sums[first + 1 : last])) / (stop - start)


class Zoom(NamedTuple):
    """sup L_n, and a window of y - truth(x) with its fit, from row `first` of the sample sorted by x."""

    value: float
    first: int
    residuals: Floats
    fitted: Floats


def zoom(stream: NormalStream, value: float, edges: Sequence[int], sigma: float) -> Zoom:
    """The window around the shortest run of a fit that is the mean between rising `edges`, and 0 outside."""
    start, stop = min(pairwise(edges), key=lambda run: run[1] - run[0])
    if stop - start > WIDEST_RUN:
        start = stop = start or stop  # the sample's first row is no jump
        margin = WIDEST_RUN
    else:
        margin = max(MARGIN, stop - start)
    first, last = max(start - margin, 0), min(stop + margin, stream.n)
    fitted = np.zeros(last - first)
    for left, right in pairwise(edges):
        if left < last and right > first:
            fitted[max(left - first, 0) : right - first] = stream.mean(left, right)
    return Zoom(value, first, sigma * stream.read(first, last), sigma * fitted)
