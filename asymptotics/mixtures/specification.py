"""Which family each column has, and a table's cells as the kernels take them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asymptotics.mixtures.families.discrete.table import DISCRETE, Table
from asymptotics.mixtures.families.gaussian.covariances import CovarianceType, covariance_named
from asymptotics.mixtures.families.lognormal import to_log_scale
from asymptotics.mixtures.families.student import SLOTS
from asymptotics.numerics.cached import cached_property
from asymptotics.numerics.checks import Floats


class Column(NamedTuple):
    family: str = "normal"  # or "lognormal", a name in DISCRETE, or "input" for those of a regression
    origin: float = 0.0  # of a log-normal, in which log(side (x - origin)) is normal
    side: int = 1
    trials: int = 0  # of a binomial
    levels: tuple[float, ...] = ()  # of a category, rising
    estimated: int = 0  # how many of the origin, the side and the trials were chosen from the data
    point: float | None = None  # a value of a measurement that has a probability of its own

    @property
    def width(self) -> int:
        """The numbers that a discrete column keeps for each component."""
        return DISCRETE[self.family].width or len(self.levels)

    def is_possible(self, values: Floats) -> NDArray[np.bool_]:
        if self.family == "categorical":
            return np.isin(values, self.levels)
        if self.family in DISCRETE:
            return (values >= 0) & (values == np.rint(values)) & (values <= (self.trials or np.inf))
        return (self.side * (values - self.origin) > 0) if self.family == "lognormal" else ~np.isnan(values)


_AT_POINT = Column("categorical", levels=(0.0, 1.0))


class Encoded(NamedTuple):
    cells: Floats  # (n, d + q): the measurements, after any log, and then positions in the table
    table: Table
    log_jacobian: Floats  # (n,)


@dataclass(frozen=True)
class Specification:
    """What one component is. The measurements are jointly normal or t, and the other columns independent."""

    columns: tuple[Column, ...]
    covariance_type: str = "full"
    rank: int = 0
    heavy_tails: bool = False

    @cached_property
    def covariance(self) -> CovarianceType:
        return covariance_named(self.covariance_type)

    @cached_property
    def measured(self) -> list[int]:
        """The positions of the measurements. Any inputs come first."""
        return [j for j, column in enumerate(self.columns) if column.family not in DISCRETE]

    @cached_property
    def logged(self) -> list[tuple[int, Column]]:
        """The log-normal columns, by their position among the measurements."""
        return [
            (a, self.columns[j]) for a, j in enumerate(self.measured) if self.columns[j].family == "lognormal"
        ]

    @cached_property
    def inputs(self) -> int:
        return sum(column.family == "input" for column in self.columns)

    @cached_property
    def discrete(self) -> list[tuple[int, Column, slice]]:
        """Each discrete law, with its column's position and the place of its parameters.

        Whether a measurement lies at its point is one of them.
        """
        laws, start = [], SLOTS * self.heavy_tails
        for j, column in enumerate(self.columns):
            if column.family in DISCRETE or column.point is not None:
                law = column if column.point is None else _AT_POINT
                laws.append((j, law, slice(start, start := start + law.width)))
        return laws

    @property
    def width(self) -> int:
        return self.discrete[-1][2].stop if self.discrete else SLOTS * self.heavy_tails

    @cached_property
    def fewest_rows(self) -> int:
        """That give one component's covariance."""
        d = len(self.measured)
        return 1 + (d if self.covariance.free else min(d, self.rank + 1))

    def parameters(self, size: int) -> int:
        d, kind = len(self.measured), self.covariance
        spread = kind.parameters(d - self.inputs, self.rank, size)
        own = d + sum(law.width - DISCRETE[law.family].sums_to_one for _, law, _ in self.discrete)
        return (
            size * (own + 1)
            - 1
            + spread
            + self.heavy_tails
            + sum(column.estimated for column in self.columns)
        )

    @cached_property
    def parameters_of_one(self) -> int:
        """What a further component adds."""
        return self.parameters(2) - self.parameters(1)

    def encoded(self, rows: Floats) -> Encoded:
        """`rows` is (n, columns), and holds only NaN and possible values."""
        d, log_jacobian = len(self.measured), np.zeros(len(rows))
        cells = np.empty((len(rows), d + len(self.discrete)))
        cells[:, :d] = rows if d == rows.shape[1] else rows[:, self.measured]
        layout, values, constants, count = np.empty((len(self.discrete), 6), np.int64), [], [], 0
        for place, (j, law, own) in enumerate(self.discrete):
            column, kind, missing = rows[:, j], DISCRETE[law.family], np.isnan(rows[:, j])
            if self.columns[j].point is not None:
                column = column == self.columns[j].point
                cells[column, self.measured.index(j)] = np.nan
            values.append(np.array(law.levels) if law.levels else np.unique(column[~missing]))
            constants.append(kind.constant(values[-1], law.trials))
            cells[:, d + place] = np.where(missing, np.inf, count + values[-1].searchsorted(column))
            layout[place] = kind.code, law.trials, count, count + len(values[-1]), own.start, own.stop
            count += len(values[-1])
        np.minimum(cells[:, d:], count, out=cells[:, d:])
        for a, law in self.logged:
            cells[:, a] = to_log_scale(cells[:, a], law.origin, law.side)
            log_jacobian -= np.nan_to_num(cells[:, a])
        table = Table(layout, np.concatenate([[], *values]), np.concatenate([[], *constants]))
        return Encoded(cells, table, log_jacobian)
