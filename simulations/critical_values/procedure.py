"""`critical`: plain replicates for each model and n, and importance sampling where they do not reach."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from numbers import Real
from typing import Any, cast

import numpy as np

from analysis.figures.references import parameter_count
from analysis.summaries import FEWEST_BEYOND
from asymptotics.numerics.checks import Floats, whole_number
from simulations.critical_values.aiming import SMALLEST_LEVEL, tail_critical, tail_p_value
from simulations.critical_values.draws import Source
from simulations.critical_values.estimates import Estimate, plain_critical, plain_p_value, reaching
from simulations.critical_values.result import CriticalValues, NullLaw
from simulations.model import SweepModel
from simulations.modelling.regression import Regression
from simulations.runner.pool import open_pool
from simulations.runner.progress import progress_bar
from simulations.sweeps.quotas import probe_jobs
from simulations.sweeps.study import MAX_ROWS, Cell, Study

LEVELS = (0.1, 0.05, 0.01)
RELATIVE_ERROR = 0.09
_PLENTY_BEYOND = (
    150  # plain replicates; with fewer, importance sampling is the better way to any level up to `_SMALL`
)
_SMALL = 0.02
_REPLICATES, _QUICK_REPLICATES, _QUICK_N = 2000, 10_000, 10**4
_MOST_NUMBERS = 1000


def critical(
    model: str | Callable[..., Any],
    n: Any,
    *,
    levels: float | Iterable[float] = LEVELS,
    values: float | Iterable[float] = (),
    settings: Mapping[str, Any] | None = None,
    replicates: Any = None,
    relative_error: float = RELATIVE_ERROR,
    parameters: int | None = None,
    seed: int | str = 0,
    workers: int | None = None,
    progress: bool = True,
    executor: Executor | None = None,
    scheduler: str | None = None,
    client: Any = None,
) -> CriticalValues:
    """Critical values of sup L_n at these `levels`, and the p-values of observed `values`.

    `model`, `n`, `settings` and `replicates` are those of a `Study`. By default there are 2,000 plain
    replicates, or 10,000 if the values are exact and n ≤ 1e4. Importance sampling, where the model has it,
    goes on until the tail probability has this `relative_error`. `parameters` is what AIC and BIC count,
    if not the model's own number.
    """
    levels, values = _numbers("level", levels), _numbers("value", values)
    if not levels and not values:
        raise ValueError("Give at least one level or one value")
    if outside := [level for level in levels if not 0 < level < 1]:
        raise ValueError(f"A level must lie strictly between 0 and 1, such as 0.05, not {outside[0]:g}")
    if not isinstance(relative_error, int | float) or not 0.002 <= relative_error <= 0.5:
        raise ValueError(f"relative_error must be from 0.002 to 0.5, not {reprlib.repr(relative_error)}")
    if parameters is not None:
        parameters = whole_number("parameters", parameters, 1)
    counts = _REPLICATES if replicates is None else replicates
    study = Study(model, n=n, replicates=counts, settings=settings, seed=seed)
    if any(isinstance(built, Regression) and built.effect for built in study.models.values()):
        raise ValueError(
            "A critical value belongs to the null: leave out alternative and effect. "
            "For power, sweep over effects that include 0"
        )

    def most(cell: Cell) -> int:
        return _QUICK_REPLICATES if replicates is None and cell.n <= _QUICK_N else cell.replicates

    laws = []
    with open_pool(probe_jobs(study), workers, executor, scheduler, client) as pool:
        sources = [Source(cell.model, cell.n, study.seed, pool) for cell in study.cells]
        for cell, source in zip(study.cells, sources, strict=True):
            _require_reach(source, levels, most(cell))
            cell._replace(model=source.sampled).require_room(pool.largest, pool.name)
        with progress_bar(progress) as show:
            for cell, source in zip(study.cells, sources, strict=True):
                source.show = show
                plain = source.plain(0, cell.replicates)
                if source.exact and most(cell) > cell.replicates:  # exact searches are the quick ones
                    plain = plain.joined(source.plain(cell.replicates, most(cell)))
                _require_reach(source, levels, len(plain.values))
                laws.append(_null_law(source, plain.values, levels, values, relative_error, parameters))
    return CriticalValues(tuple(laws), study.seed)


def _numbers(name: str, given: Any) -> list[float]:
    listed = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    for number in listed:
        if (
            isinstance(number, bool)
            or not isinstance(number, Real)
            or not -1e300 < cast(float, number) < 1e300
        ):
            raise ValueError(f"A {name} must be a finite number, not {reprlib.repr(number)}")
    if len(listed) > _MOST_NUMBERS:
        raise ValueError(f"Give at most {_MOST_NUMBERS:,} {name}s, not {len(listed):,}")
    return list(dict.fromkeys(map(float, listed)))


def _is_tilted(source: Source, chance: float, count: int) -> bool:
    """Whether importance sampling takes over from `count` plain replicates, at this chance of the tail."""
    wanted = _PLENTY_BEYOND if source.exact and chance <= _SMALL else FEWEST_BEYOND
    return chance * count < wanted and chance < 0.5 and source.model.reaches_tail(source.n)


def _require_reach(source: Source, levels: list[float], count: int) -> None:
    for level in sorted(levels, key=lambda level: min(level, 1 - level)):
        if _is_tilted(source, level, count):
            if level < SMALLEST_LEVEL:
                limit = f"importance sampling reaches levels down to {SMALLEST_LEVEL:g}"
                raise ValueError(f"{source.name}: {limit}, not {level:g}")
        elif (needed := FEWEST_BEYOND / min(level, 1 - level) - 1e-3) > count:
            least = FEWEST_BEYOND / count
            reach = f"levels from {least:.3g} to {1 - least:.9g}" if least <= 0.5 else "no level"
            number = f"{math.ceil(needed):,}" if needed <= MAX_ROWS else f"{needed:.3g}"
            raise ValueError(
                f"{source.name}: {count:,} replicates reach {reach}. The level {level:.9g} needs {number} "
                f"replicates{'' if needed <= MAX_ROWS else ', too many to run'}.{_failures(source)}"
            )


def _failures(source: Source) -> str:
    return f" {source.failures:,} more failed. The first: {source.first_error}" if source.failures else ""


def _null_law(
    source: Source,
    plain: Floats,
    levels: list[float],
    values: list[float],
    relative_error: float,
    parameters: int | None,
) -> NullLaw:
    model = source.model
    p_values = {value: _p_value(source, plain, value, relative_error) for value in values}
    critical_values = {
        level: tail_critical(source, plain, level, relative_error)
        if _is_tilted(source, level, len(plain))
        else plain_critical(plain, level)
        for level in levels
    }
    return NullLaw(
        model,
        source.n,
        plain,
        critical_values,
        p_values,
        parameters or _parameters(model, source.n),
        source.exact,
        source.far,
        source.drawn,
        source.failures,
        source.first_error,
    )


def _parameters(model: SweepModel, n: int) -> int | None:
    """A regression counts its own, which for a user's unit no table of shipped models could."""
    if isinstance(model, Regression):
        return model.parameters(n)
    return parameter_count(model.model_dump(mode="json") | {"model": model.name})


def _p_value(source: Source, plain: Floats, value: float, relative_error: float) -> Estimate:
    share = float(reaching(plain, value).mean())
    if _is_tilted(source, share, len(plain)):
        return tail_p_value(source, plain, value, relative_error)
    if share == 0:
        raise ValueError(
            f"{source.name}: the value {value:g} is beyond the reach of {len(plain):,} replicates, whose "
            f"largest is {plain.max():.4g}. That shows only p ≤ 1/{len(plain) + 1:,}. To estimate p takes "
            f"about {FEWEST_BEYOND}/p replicates: {FEWEST_BEYOND * len(plain):,} or more.{_failures(source)}"
        )
    return plain_p_value(plain, value)
