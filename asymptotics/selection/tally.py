"""The Monte Carlo p-value (1 + b) / (1 + B), with two rules for stopping early.

Drawing stops once so many draws have reached the observed value that even all the rest could not bring p down
to the level (Besag and Clifford 1991). It also stops, at set times, if the full run is unlikely to decide
otherwise. Under the null hypothesis b follows Pólya's urn, so the size of the whole rule is known exactly.
How unlikely is enough for a rejection is chosen so that this size is at most the level.
"""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import whole_number

LEVEL, FEWEST_DRAWS = 0.05, 19  # the usual level, and the fewest draws that attain it exactly
_TIE = 1e-9
_ACCEPTING_RISK = 0.01
_REJECTING_RISKS = np.append(np.geomspace(0.05, 1e-4, 15), -1.0)  # the last never rejects early
_LOOK_RATIO, _LAST_LOOK = 1.1, 20_000


class Tally(NamedTuple):
    draws: int  # B
    reached: int  # b: the draws at or above the observed value, and the failed ones
    failures: int

    @property
    def p_value(self) -> float:
        return (1 + self.reached) / (1 + self.draws)

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.p_value * (1 - self.p_value) / self.draws)


def enough_to_stop(draws: int, level: float) -> int:
    """The b at which p must exceed the level. Refuses a test that could never reject."""
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, not {level!r}")
    enough = math.floor(level * (1 + whole_number("draws", draws, 1)) + _TIE)
    if enough < 1:
        least = math.ceil(1 / level - _TIE) - 1
        raise ValueError(f"{draws} draws can never reject at level {level:g}: at least {least} are needed")
    return enough


@cache
def boundaries(draws: int, level: float) -> Mapping[int, tuple[int, int]]:
    """For some numbers of draws made, the b up to which the test rejects, and that from which it accepts."""
    enough, looks, made = enough_to_stop(draws, level), [], max(FEWEST_DRAWS, math.ceil(1 / level) - 1)
    while made < min(draws, _LAST_LOOK):
        looks.append(made)
        made = math.ceil(made * _LOOK_RATIO)
    if not looks:
        return {}
    from scipy.stats import hypergeom  # slow to load

    # For each risk: the chance of each b with the test still open, and the size so far.
    b, found = np.arange(min(enough, looks[-1] + 1)), {}
    chances, sizes = (
        np.zeros((len(_REJECTING_RISKS), len(b))),
        np.full(len(_REJECTING_RISKS), enough / (draws + 1)),
    )
    chances[:, 0] = 1.0
    for made in range(1, looks[-1] + 1):
        rising = chances * (b + 1) / (made + 1)
        chances -= rising
        chances[:, 1:] += rising[:, :-1]
        if made in looks:
            ends_rejecting = hypergeom.sf(b, draws + 1, enough, made + 1)
            rejects = (1 - ends_rejecting <= _REJECTING_RISKS[:, None]) & (1 + b <= level * (1 + made))
            accepts = (ends_rejecting <= _ACCEPTING_RISK) & (1 + b > level * (1 + made) + _TIE)
            sizes += (chances * (rejects * (1 - ends_rejecting) - accepts * ends_rejecting)).sum(axis=1)
            chances[rejects | accepts] = 0.0
            found[made] = rejects.sum(axis=1) - 1, len(b) - int(accepts.sum())
    risk = int(np.argmax(sizes <= level + _TIE))
    return {made: (int(lows[risk]), high) for made, (lows, high) in found.items()}


def tally(
    observed: float, values: Iterable[float], draws: int, level: float, stop_early: bool = True
) -> Tally:
    """Count through `values`, taking no more than needed. NaN is a failed draw, and counts for the null."""
    enough, made, reached, failures = enough_to_stop(draws, level), 0, 0, 0
    looks = boundaries(draws, level) if stop_early else {}
    for value in islice(values, draws):
        made, failures = made + 1, failures + math.isnan(value)
        reached += not value < observed - _TIE * (1 + abs(observed))
        low, high = looks.get(made, (-1, enough))
        if stop_early and not low < reached < high:
            break
    return Tally(made, reached, failures)
