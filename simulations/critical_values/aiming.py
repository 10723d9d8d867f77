"""Small levels and p-values by importance sampling: where to aim, and when to stop.

Pilots choose the aim, and fresh replicates give the estimate. Every choice follows from the streams alone.
"""

import math
from collections.abc import Callable

import numpy as np

from asymptotics.numerics.checks import Floats
from simulations.critical_values.draws import Draws, Source
from simulations.critical_values.estimates import Estimate, weighted_critical, weighted_tail

SMALLEST_LEVEL = 1e-12
_PILOT, _FIRST, _GROWTH = 200, 2000, 1.25
_LARGEST_VARIANCE = 120  # of a weight, over its squared mean: with more, the error is left above its goal
_MARGIN = 0.4  # the aim lies about this far below the critical value
_ATTEMPTS = 12


def tail_critical(source: Source, plain: Floats, level: float, relative_error: float) -> Estimate:
    aim = _aim_for(source, plain, level)

    def is_too_high(draws: Draws) -> bool:
        """The weights hold only above the aim."""
        return weighted_tail(draws, aim).value <= level

    def enough(draws: Draws) -> bool:
        if is_too_high(draws):
            return True
        return _is_precise(weighted_tail(draws, weighted_critical(draws, level).value), relative_error)

    for _ in range(_ATTEMPTS):
        draws = _until(enough, source, aim, relative_error)
        if not is_too_high(draws):
            return weighted_critical(draws, level)
        aim = _rounded(aim + _step(source, weighted_tail(draws, aim).value, level) - _MARGIN)
    raise ValueError(f"Importance sampling did not find the level {level:g} of {source.name}")


def tail_p_value(source: Source, plain: Floats, value: float, relative_error: float) -> Estimate:
    """Below `SMALLEST_LEVEL`, only that bound. At a huge value the weights would underflow to 0."""
    aim = _extrapolated(plain, SMALLEST_LEVEL / 100)
    while aim < value:
        pilot = weighted_tail(source.tilted(aim, "pilot", 0, _PILOT), aim)
        if 0 < pilot.value < SMALLEST_LEVEL / 100:
            return Estimate(SMALLEST_LEVEL, 0.0, pilot.replicates, True, True)
        aim += _step(source, pilot.value, SMALLEST_LEVEL / 1000)

    def enough(draws: Draws) -> bool:
        tail = weighted_tail(draws, value)
        return _is_precise(tail, relative_error) or 0 < tail.value < SMALLEST_LEVEL / 10

    found = weighted_tail(_until(enough, source, value, relative_error), value)
    _require_hits(source, found.value)
    if found.value < SMALLEST_LEVEL:
        return found._replace(value=SMALLEST_LEVEL, standard_error=0.0, bound=True)
    return found._replace(value=min(found.value, 1.0))


def _aim_for(source: Source, plain: Floats, level: float) -> float:
    aim = _extrapolated(plain, level)
    for _ in range(_ATTEMPTS):
        step = _step(source, weighted_tail(source.tilted(aim, "pilot", 0, _PILOT), aim).value, level)
        aim = _rounded(aim + step)
        if abs(step) < 2:
            break
    return _rounded(aim - _MARGIN)


def _extrapolated(plain: Floats, level: float) -> float:
    """The tail of sup L_n falls a little more slowly than exp(-l)."""
    return _rounded(np.quantile(plain, 0.9) + 1.15 * math.log(0.1 / level))


def _step(source: Source, chance: float, level: float) -> float:
    _require_hits(source, chance)
    return 1.1 * math.log(chance / level)


def _require_hits(source: Source, chance: float) -> None:
    if chance <= 0:
        raise ValueError(f"Importance sampling of {source.name} gave no value above its aim")


def _rounded(aim: float) -> float:
    """An aim names its streams, which must not depend on a last digit."""
    return max(round(float(aim), 2), 0.0)


def _is_precise(tail: Estimate, relative_error: float) -> bool:
    return tail.value > 0 and tail.standard_error <= relative_error * tail.value


def _until(enough: Callable[[Draws], bool], source: Source, aim: float, relative_error: float) -> Draws:
    """The first count is large because a few weights, too small by chance, would also seem precise."""
    count, most = _FIRST, math.ceil(_LARGEST_VARIANCE / relative_error**2)
    draws = source.tilted(aim, "tail", 0, count)
    while count < most and not enough(draws):
        done, count = count, min(math.ceil(_GROWTH * count), most)
        draws = draws.joined(source.tilted(aim, "tail", done, count))
    return draws
