"""A user's function of an observation and a few parameters, with their ranges, and how it is called."""

import inspect
import math
import numbers
import reprlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from asymptotics.numerics.checks import Floats

Range = tuple[float, float] | Callable[..., tuple[float, float]]

MOST_PARAMETERS = 3
MOST_POINTS, MOST_VALUES = 500_000, 10**10  # by default: a grid's points, and those times n
BLOCK = 2**15  # values of one call, so that the function's temporary arrays stay in the cache
_LOGARITHMIC_ABOVE = 20.0  # high / low
_INSET = 1e-8  # a family is often singular at an end of a range, as at a width of 0
_PROBES = np.array([[0.31, 0.83, 0.57], [0.62, 0.47, 0.91], [0.93, 0.71, 0.28]])
_CALLING = (
    "It gets read-only observations of shape (n,) and parameters of shape (m, 1), and each of its (m, n) "
    "values may depend only on one observation and one row of parameters. Use np.cos and np.where, not "
    "math.cos and if"
)


class Box(NamedTuple):
    """The ranges at one n. A search works in the unit cube, and `at` gives the parameters."""

    names: tuple[str, ...]
    low: Floats
    high: Floats

    @property
    def logarithmic(self) -> Any:
        return (self.low > 0) & (self.high > _LOGARITHMIC_ABOVE * self.low)

    def at(self, places: Floats) -> Floats:
        """Both are (m, parameters)."""
        shares = _INSET + (1 - 2 * _INSET) * places
        points = (1 - shares) * self.low + shares * self.high
        for axis in np.flatnonzero(self.logarithmic):
            points[:, axis] = self.low[axis] ** (1 - shares[:, axis]) * self.high[axis] ** shares[:, axis]
        return points


@dataclass(frozen=True, eq=False, repr=False)
class Family:
    """A setting is any other argument with a default, of the function or of a range."""

    function: Callable[..., Any]
    ranges: Mapping[str, Range]
    grid_correlation: float = 0.9
    most_points: float | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 1 <= len(self.ranges) <= MOST_PARAMETERS:
            raise ValueError(
                f"{self.name} needs ranges for 1 to {MOST_PARAMETERS} parameters, as in width=(0.1, 10), "
                f"not for {len(self.ranges)}"
            )
        try:
            inspect.signature(self.function).bind("x", **self.ranges)
        except TypeError as error:
            raise ValueError(
                f"{self.name} must take the observations, and then the parameters that have ranges "
                f"({', '.join(self.ranges)}): {error}"
            ) from None
        if not isinstance(self.grid_correlation, numbers.Real) or not 0.5 <= self.grid_correlation <= 0.9999:
            raise ValueError(f"grid_correlation must be from 0.5 to 0.9999, not {self.grid_correlation!r}")
        if not isinstance(self.most_points, numbers.Real | None) or not 1 <= self.limit(1) < math.inf:
            raise ValueError(f"most_points must be a positive, finite number, not {self.most_points!r}")
        if unknown := sorted(self.settings.keys() - set(self.setting_names)):
            known = ", ".join(self.setting_names) or "none"
            raise ValueError(f"{self.name} has no setting {unknown[0]!r}. Its settings: {known}")

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **self._settings_of(self.function) | named)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}({', '.join(self.ranges)})>"

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "the function")

    @property
    def setting_names(self) -> list[str]:
        names = (name for part in self._functions() for name in _optional(part) if name not in self.ranges)
        return list(dict.fromkeys(names))

    def using(self, **settings: Any) -> Self:
        """The same family with these settings."""
        return replace(self, settings={**self.settings, **settings})

    def limit(self, n: int) -> float:
        """The most points that its grid may have."""
        return min(MOST_POINTS, MOST_VALUES / n) if self.most_points is None else self.most_points

    def box(self, n: int) -> Box:
        ends = []
        for name, given in self.ranges.items():
            pair = given(n, **self._settings_of(given)) if callable(given) else given
            try:
                low, high = map(float, pair)
            except (TypeError, ValueError):
                low = high = math.nan
            if not -math.inf < low < high < math.inf:
                raise ValueError(
                    f"the range of {name} must be two finite numbers, low < high, but at n = {n} it is "
                    f"{reprlib.repr(pair)}"
                )
            ends.append((low, high))
        return Box(tuple(self.ranges), *np.array(ends).T)

    def values(self, x: Floats, points: Floats) -> Floats:
        """(m, columns, n) for `points` of shape (m, parameters). They need not be finite."""
        found = np.empty(0)
        for start in range(0, max(len(x), 1), BLOCK):
            result = self._call(x[start : start + BLOCK], points)
            columns = result if isinstance(result, tuple | list) and result else [result]
            if start == 0:
                found = np.empty((len(points), len(columns), len(x)))
            for place, column in enumerate(columns):
                self._store(column, found[:, place, start : start + BLOCK])
        return found

    def blocks(self, x: Floats, points: Floats) -> Iterator[Floats]:
        """The finite `values` of a few points at a time."""
        step = max(BLOCK // len(x), 1)
        for start in range(0, len(points), step):
            values = self.values(x, points[start : start + step])
            if not np.isfinite(values).all():
                row, column, case = np.argwhere(~np.isfinite(values))[0]
                place = ", ".join(map("{} = {:.6g}".format, self.ranges, points[start + row]))
                raise ValueError(
                    f"{self.name} gives {values[row, column, case]} at {place}, for the observation "
                    f"{np.round(x[case], 6)}. Narrow the range, or return 0 where it is not defined"
                )
            yield values

    def require_elementwise(self, x: Floats, box: Box) -> None:
        """A sum or a maximum over an array would mix the grid's points, and raise no error by itself."""
        points = box.at(_PROBES[:, : len(box.names)])
        few = x[:: max(len(x) // 5, 1)]
        try:
            self._call(few, points)
        except (TypeError, ValueError, IndexError) as error:
            if not self._takes_numbers(few, points[0]):
                raise
            raise ValueError(f"{self.name} is not vectorised ({error}). {_CALLING}") from error
        together, first = self.values(few, points), min(len(few) - 1, 1)
        apart = np.concatenate([self.values(few[first:], point[None]) for point in points])
        tolerance = 1e-5 * np.abs(np.nan_to_num(together)).max(axis=2, keepdims=True)
        together = together[..., first:]
        if apart.shape != together.shape or not np.allclose(apart, together, atol=tolerance, equal_nan=True):
            raise ValueError(f"{self.name} gives other values when it gets fewer at a time. {_CALLING}")

    def _call(self, x: Floats, points: Floats) -> Any:
        x = x.view()
        x.flags.writeable = False
        with np.errstate(all="ignore"):
            return self(x, **{name: points[:, [axis]] for axis, name in enumerate(self.ranges)})

    def _takes_numbers(self, x: Floats, point: Floats) -> bool:
        """Whether an error on arrays is only for want of vectorising."""
        for observations in (x.copy(), x[0]):
            try:
                with np.errstate(all="ignore"):
                    result = self(observations, **dict(zip(self.ranges, point.tolist(), strict=True)))
                parts = result if isinstance(result, tuple | list) else [result]
                return all(np.asarray(part).dtype.kind in "fiub" for part in parts)
            except (TypeError, ValueError, IndexError):
                continue
        return False

    def _store(self, column: Any, target: Floats) -> None:
        column = np.asarray(column)
        if column.dtype.kind not in "fiub":
            raise ValueError(f"{self.name} must return real numbers, not {reprlib.repr(column.tolist())}")
        if column.shape not in (target.shape, target.shape[1:], (len(target), 1), ()):
            raise ValueError(
                f"{self.name} must return shape {target.shape}, or a tuple of such arrays, not {column.shape}"
            )
        target[...] = column

    def _functions(self) -> list[Callable[..., Any]]:
        return [self.function, *filter(callable, self.ranges.values())]  # type: ignore[list-item]

    def _settings_of(self, function: Callable[..., Any]) -> dict[str, Any]:
        names = _optional(function) if self.settings else []
        return {name: self.settings[name] for name in names if name in self.settings}


def _optional(function: Callable[..., Any]) -> list[str]:
    arguments = inspect.signature(function).parameters.values()
    return [argument.name for argument in arguments if argument.default is not argument.empty]
