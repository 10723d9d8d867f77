"""The Monte Carlo p-value (1 + b) / (1 + B), with Besag and Clifford's (1991) rule for stopping early.

Drawing stops once so many draws have reached the observed value that even all the rest could not bring p down
to the level. The decision is thus that of the full run, and p, with B the draws made so far, is still valid.
"""

import math
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from asymptotics.numerics.checks import whole_number

LEVEL, FEWEST_DRAWS = 0.05, 19  # the usual level, and the fewest draws that attain it exactly
_TIE = 1e-9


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


def tally(observed: float, values: Iterable[float], draws: int, level: float) -> Tally:
    """Count through `values`, taking no more than needed. NaN is a failed draw, and counts for the null."""
    enough, made, reached, failures = enough_to_stop(draws, level), 0, 0, 0
    for value in islice(values, draws):
        made, failures = made + 1, failures + math.isnan(value)
        reached += not value < observed - _TIE * (1 + abs(observed))
        if reached == enough:
            break
    return Tally(made, reached, failures)
