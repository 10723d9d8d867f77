"""How a sample's columns are rounded, so that a mixture's draws can be rounded alike."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats

_DECADES = 3  # below a column's spread; a finer grid makes no heap that a component could use
_SIGNIFICANT = 4.0  # standard errors
_HEAPED = 1.5  # minutes given to the second also favour multiples of 0.05, but make no heaps there
_FEW_VALUES = 3
_HEAP_ROWS, _FEWEST_HEAPS = 5, 3
_HEAPED_SHARE = 0.15  # even rounding leaves 2 or 3% of the rows in lone heaps, by chance


def _on_grid(values: Floats, step: float) -> np.ndarray:
    return np.abs(values / step - np.rint(values / step)) < 1e-6


def _repeats(counts: np.ndarray) -> float:
    """How many rows share the value of a random row."""
    return float(counts @ counts / counts.sum())


def _decimal_steps(column: Floats, finest: float) -> Floats:
    """For each value the coarsest decimal step above `finest` that it seems rounded to, or 0.

    A step counts if more of the values on the next finer grid lie on it than chance allows, and they repeat
    more often than the rest. The commonest value is left out, since one point mass is no grid.
    """
    values, counts = np.unique(column, return_counts=True)
    values, counts = np.delete(values, counts.argmax()), np.delete(counts, counts.argmax())
    coarsest, steps = 2 * column.std(), np.zeros(len(column))
    top = math.floor(math.log10(coarsest))
    grids = [digit * 10.0**power for power in range(top - _DECADES, top + 1) for digit in (1, 5)]
    for finer, step in pairwise(grids):
        on, on_finer, chance = _on_grid(values, step), _on_grid(values, finer), finer / step
        expected = counts[on_finer].sum() * chance
        rests = [counts[rest] for rest in (~on, on_finer & ~on) if rest.any()]
        if (
            1.5 * finest < step <= coarsest
            and counts[on].sum() > expected + _SIGNIFICANT * math.sqrt(expected * (1 - chance))
            and all(_repeats(counts[on]) > _HEAPED * _repeats(rest) for rest in rests)
        ):
            steps[_on_grid(column, step)] = step
    return steps


class Uneven(NamedTuple):
    """A column of which some values are rounded more coarsely: by another hand, or to significant figures."""

    values: Floats  # (n,) rising
    steps: Floats  # (n,) of each value

    @classmethod
    def of(cls, column: Floats) -> Self | None:
        values = np.sort(column)
        gaps = np.diff(values)
        finest = gaps[gaps > 1e-14 * np.abs(values[1:])].min()
        steps = _decimal_steps(values, finest)
        return cls(values, np.maximum(steps, finest)) if steps.any() else None

    def rounded(self, drawn: Floats, generator: Generator) -> Floats:
        """Each value takes the step of a random one of the sample's values near it."""
        centre, reach = drawn.clip(self.values[0], self.values[-1]), self.steps.max()
        low, high = (self.values.searchsorted(centre + side * reach) for side in (-1, 1))
        steps = self.steps[generator.integers(low, np.maximum(high, low + 1))]
        return np.rint(drawn / steps) * steps


def _is_uneven(values: Floats, counts: np.ndarray, step: float) -> bool:
    """Whether many rows lie on frequent values with no repeated value beside them on the column's grid."""
    values, repeats = values[counts > 1], counts[counts > 1]
    apart = np.diff(values, prepend=-np.inf, append=np.inf) > 1.5 * step
    heaps = repeats[apart[:-1] & apart[1:] & (repeats >= _HEAP_ROWS)]
    return bool(len(heaps) >= _FEWEST_HEAPS and heaps.sum() >= _HEAPED_SHARE * counts.sum())


def grid_cautions(rows: Floats, steps: Floats, names: Sequence[object]) -> Iterator[str]:
    for column, step, name in zip(rows.T, steps, names, strict=True):
        values, counts = np.unique(column, return_counts=True)
        if len(values) <= _FEW_VALUES:
            yield (
                f"Column {name!r} takes only {len(values)} values. They are read as a rounded measurement "
                "and not as categories, so the test may see no groups in them."
            )
        elif _is_uneven(values, counts, step) and not Uneven.of(column):
            yield (
                f"Column {name!r} seems unevenly rounded, to a grid that is not decimal. "
                "The test may take that for components, so round the whole column to the coarser grid."
            )
