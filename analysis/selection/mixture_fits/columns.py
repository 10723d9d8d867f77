"""A fitted column as an axis: its frame, its bins, and where its values are drawn."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from analysis.selection.drawing import frame_of, shortened
from asymptotics.mixtures.specification import Column
from asymptotics.numerics.checks import Floats

_FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class Variable:
    position: int  # among the mixture's columns
    name: str
    law: Column
    values: Floats  # (n,), NaN where missing
    texts: tuple[str, ...] = ()  # of a text column's levels

    @property
    def is_measured(self) -> bool:
        return self.law.family in ("normal", "lognormal")

    @property
    def is_count(self) -> bool:
        return not (self.is_measured or self.law.levels or self.law.family == "input")

    @property
    def levels(self) -> list[str]:
        return [self.texts[int(level)] if self.texts else f"{level:.15g}" for level in self.law.levels]

    @cached_property
    def observed(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    @cached_property
    def places(self) -> Floats:
        """The values, but categories stand at 0, 1, ..."""
        if not self.law.levels:
            return self.values
        return np.where(self.observed, np.searchsorted(self.law.levels, self.values), np.nan)

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.places[self.observed])

    @cached_property
    def step(self) -> float:
        """The gap between values, if they are so few that points would hide each other. Else 0."""
        if self.is_count or self.law.levels:
            return 1.0
        few = 1 < len(self.distinct) <= min(_FEW_VALUES, self.observed.sum() / 2)
        return float(np.diff(self.distinct).min()) if few else 0.0

    @cached_property
    def frame(self) -> tuple[float, float]:
        if self.law.levels:
            return -0.6, len(self.law.levels) - 0.4
        free = self.values[self.observed & (self.values != self.law.point)]
        low, high = frame_of(free)
        kept = np.r_[free[(low < free) & (free < high)], [] if self.law.point is None else self.law.point]
        margin = max(0.06 * np.ptp(kept), 0.6 * self.step)
        return min(low, kept.min() - margin), max(high, kept.max() + margin)

    @cached_property
    def inside(self) -> NDArray[np.bool_]:
        return (self.frame[0] <= self.places) & (self.places <= self.frame[1])

    def edges(self, most_bins: int) -> Floats:
        """Each bin holds equally many points of the grid that the values are rounded to: no false comb."""
        if self.law.levels:
            return np.arange(-0.5, len(self.law.levels), dtype=np.float64)
        distinct = np.unique(self.values[self.inside])
        span, rows = np.ptp(distinct), self.inside.sum()
        width = (span or 1.0) / (most_bins if self.step else np.clip(2.5 * math.sqrt(rows), 8, most_bins))
        step = self.step if self.is_count else max(np.diff(distinct).min(initial=span or width), width / 1000)
        width = step * max(1, round(width / step))
        return np.asarray(
            distinct[0] - step / 2 + width * np.arange((span + step / 2) // width + 2), np.float64
        )

    def jittered(self, rows: NDArray[np.intp]) -> Floats:
        shifts = np.random.default_rng(self.position).uniform(-0.3, 0.3, len(rows))
        return self.places[rows] + self.step * shifts

    def logged(self, values: Floats) -> Floats:
        """On the scale where a component is normal or t. A point mass has no place there."""
        values = np.where(values == self.law.point, np.nan, values)
        if self.law.family != "lognormal":
            return values
        distances = self.law.side * (values - self.law.origin)
        return np.log(np.where(distances > 0, distances, np.nan))

    def unlogged(self, values: Floats) -> Floats:
        if self.law.family != "lognormal":
            return values
        return self.law.origin + self.law.side * np.exp(values.clip(max=300))

    def mark(self, axis: Axis, most: int = 4) -> None:
        """Put ticks on an axis: for categories their names."""
        if not self.law.levels:
            whole = bool(self.step) and not (self.distinct % 1).any()
            axis.set_major_locator(MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10]))
            return
        every = math.ceil(len(self.levels) / (3 * most))
        names = [shortened(level, 14) for level in self.levels[::every]]
        turned = axis.axis_name == "x" and len(names) * max(map(len, names)) > 4 * most  # type: ignore[attr-defined]
        axis.set_ticks(range(0, len(self.levels), every), names, rotation=90 * turned, parse_math=False)
