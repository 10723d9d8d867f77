"""Batch EM for any family, accelerated by squared extrapolation (Varadhan and Roland 2008).

Components may be fitted on top of a fixed background, which is how a split is tried cheaply. Their total
weight is then free, and the objective is the log likelihood minus their size, whose maximum sets it right.
"""

from typing import Any, NamedTuple

import numpy as np

from asymptotics.mixtures.family import Family, Fit
from asymptotics.mixtures.tiles import Tiles
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, borrowing, kernel, pasted


class Workspace(NamedTuple):
    """Room for EM on a given number of components. A leap is tried in one slot while the other is kept."""

    components: tuple[Any, Any]
    at_floor: Floats  # (2, K)
    statistics: Floats  # (4, K, ...): what follows from each slot, then two earlier steps
    work: Any


@kernel
def workspace(family: Family, tiles: Tiles, size: int, rest: Floats) -> Workspace:
    components = family.new_components(tiles, size), family.new_components(tiles, size)
    statistics = np.empty((4, size, rest.shape[0], rest.shape[1]))
    return Workspace(components, np.zeros((2, size)), statistics, family.new_work(tiles, size))


@pasted
def _step(
    family: Family, tiles: Tiles, statistics: Floats, rest: Floats, space: Workspace, slot: int
) -> tuple[float, float]:
    """One EM step from `statistics` into a slot. Returns the likelihood and the score."""
    components, at_floor, following = space.components[slot], space.at_floor[slot], space.statistics[slot]
    for index in range(following.size):
        following.flat[index] = 0.0
    likelihood = family.em_step(tiles, statistics, rest, space.work, components, at_floor, following)
    likelihood, penalties = likelihood + family.total, 0.0
    for k in range(len(statistics)):
        likelihood -= statistics[k, 0, 0]
        penalties += family.bic_penalty * at_floor[k]
    if np.isnan(likelihood):
        likelihood = -np.inf
    return likelihood, likelihood - penalties


@borrowing
def _copy(source: Floats, into: Floats) -> None:
    for index in range(source.size):
        into.flat[index] = source.flat[index]


@borrowing
def _extrapolate(
    family: Family, first: Floats, second: Floats, third: Floats, longest: float, ahead: Floats
) -> float:
    """Fill in where three successive steps are heading. Returns the step's length: 1 if none is valid."""
    speed = bend = 1e-300
    for k in range(len(first)):
        for a in range(first.shape[1]):
            for b in range(first.shape[2]):
                unit = 1.0 / family.total if a == b == 0 else 1.0
                speed += (unit * (second[k, a, b] - first[k, a, b])) ** 2
                bend += (unit * (third[k, a, b] - 2 * second[k, a, b] + first[k, a, b])) ** 2
    length = min(np.sqrt(speed / bend), longest)
    while length > 1.1:
        for k in range(len(first)):
            for a in range(first.shape[1]):
                for b in range(first.shape[2]):
                    change = second[k, a, b] - first[k, a, b]
                    turn = third[k, a, b] - second[k, a, b] - change
                    ahead[k, a, b] = first[k, a, b] + 2 * length * change + length**2 * turn
        if family.is_admissible(ahead, third):
            return length
        length /= 2
    _copy(third, ahead)
    return 1.0


@borrowing
def advance(
    family: Family,
    tiles: Tiles,
    statistics: Floats,
    rest: Floats,
    passes: int,
    tolerance: float,
    space: Workspace,
) -> tuple[float, float, int, bool, int]:
    """`climb` in place. Returns a Fit's numbers, and the slot of `space` that holds its arrays."""
    first, second, ahead = statistics, space.statistics[2], space.statistics[3]
    kept, longest, length, before, likelihood, score = 0, 4.0, 1.0, 0.0, 0.0, 0.0
    # After the first pass, a plain step and a leap alternate. `_step` is pasted in only once.
    for used in range(1, max(passes, 1) + 1):
        source, written, leaping = first, kept, used > 1 and used % 2 == 1
        if leaping:
            length = _extrapolate(family, first, second, space.statistics[kept], longest, ahead)
            source, written = ahead, 1 - kept
        elif used > 1:
            _copy(space.statistics[kept], second)
            source, before = second, likelihood
        reached, scored = _step(family, tiles, source, rest, space, written)
        if not leaping:
            likelihood, score = reached, scored
        elif length == 1.0 or (scored >= score and reached >= likelihood):
            kept, likelihood, score = written, reached, scored
            first, ahead, longest = ahead, first, max(longest, 3 * length)
        else:
            first, second, longest = second, first, max(2.0, length / 3)
            before -= 4 * abs(likelihood - before)  # a lone EM step understates what is left
        converged = leaping and abs(likelihood - before) < tolerance
        if converged or likelihood == -np.inf:
            break
    _copy(space.statistics[kept], statistics)
    return likelihood, score, used, converged, kept


@kernel
def climb(family: Family, tiles: Tiles, start: Floats, passes: int, tolerance: float) -> Fit:
    """EM from the statistics `start`, for `passes` over the data or until a cycle gains under `tolerance`."""
    statistics, rest = start.copy(), np.zeros(start.shape[1:])
    space = workspace(family, tiles, len(start), rest)
    likelihood, score, used, converged, slot = advance(
        family, tiles, statistics, rest, passes, tolerance, space
    )
    return Fit(space.components[slot], space.at_floor[slot], statistics, likelihood, score, used, converged)


@pasted
def step(family: Family, tiles: Tiles, statistics: Floats) -> Fit:
    """An M step, and then an E step."""
    return climb(family, tiles, statistics, any_int(1), 0.0)
