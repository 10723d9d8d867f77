"""Batch EM on components' moments, accelerated by squared extrapolation (Varadhan and Roland 2008).

Components may be fitted on top of a fixed background, which is how a split is tried cheaply. Their total
weight is then free, and the objective is the log likelihood minus their size, whose maximum sets it right.
"""

from typing import NamedTuple

import numpy as np

from asymptotics._checks import Floats
from asymptotics._jit import any_int, borrowing, kernel, pasted
from asymptotics.mixtures.families import DIAG, SPHERICAL, Rules, maximise
from asymptotics.mixtures.tiles import Densities, Tiles, expect

_LEAST_SIZE = 1e-9
_Arrays = tuple[Densities, Floats, Floats, Floats]  # the first fields of a Fit


class Fit(NamedTuple):
    """Components, their likelihood, and the moments that the next EM step starts from."""

    densities: Densities
    covariances: Floats  # (K, d, d)
    held: Floats  # (K,) 1 for a component on its floor
    moments: Floats
    likelihood: float
    score: float  # the likelihood less the toll of each held component
    passes: int
    converged: bool


class _Room(NamedTuple):
    """The workspaces of one step."""

    floor: Floats
    pooled: Floats
    shares: Floats
    work: Floats
    log_density: Floats


@borrowing
def _numbers_of_fit(size: int, d: int) -> int:
    return size * (2 + d + 2 * d * d + (d + 1) ** 2)


@kernel
def workspace(tiles: Tiles, size: int) -> Floats:
    """All that `advance` needs: two fits, two sets of moments and a `_Room`."""
    count, d, length = tiles.x.shape
    squares = (2 * size + 1) * (d + 1) ** 2 + d * d
    return np.empty(2 * _numbers_of_fit(size, d) + squares + (size + d + 1 + count) * length)


@pasted
def _room_in(numbers: Floats, tiles: Tiles, size: int) -> _Room:
    count, d, length = tiles.x.shape
    pooled, shares = d * d, d * d + (d + 1) ** 2
    lines = numbers[shares:].reshape(size + d + 1 + count, length)
    return _Room(
        numbers[:pooled].reshape(d, d),
        numbers[pooled:shares].reshape(d + 1, d + 1),
        lines[:size].reshape(1, size, length),
        lines[size : size + d + 1],
        lines[size + d + 1 :],
    )


@pasted
def _arrays_in(numbers: Floats, size: int, d: int, family: int) -> _Arrays:
    squares, moments = size * (2 + d), size * (2 + d + 2 * d * d)
    matrices = numbers[squares:moments].reshape(2, size, d, d)
    mean, diagonal = numbers[2 * size : squares].reshape(size, d), DIAG <= family <= SPHERICAL
    densities = Densities(numbers[:size], mean, matrices[0], diagonal)
    return densities, matrices[1], numbers[size : 2 * size], numbers[moments:].reshape(size, d + 1, d + 1)


@pasted
def _step(
    tiles: Tiles, moments: Floats, rest: Floats, rules: Rules, room: _Room, into: _Arrays
) -> tuple[float, float]:
    """An M step from `moments`, whose noise row it updates, and an E step. Returns likelihood and score."""
    densities, covariances, held, sums = into
    size, d, diagonal = len(moments), tiles.x.shape[1], densities.diagonal
    maximise(moments, rest, rules, covariances, held, densities, room.pooled, room.floor)
    for index in range(sums.size):
        sums.flat[index] = 0.0
    likelihood = expect(tiles, densities, sums, room.shares, room.log_density, room.work) + rules.total
    tolls = levels = 0.0
    for k in range(size):
        likelihood -= moments[k, 0, 0]
        tolls += rules.toll * held[k]
        levels += densities.level[k]
        sums[k, 0, 0] = mass = max(sums[k, 0, 0], _LEAST_SIZE)
        for a in range(1, d + 1):
            sums[k, a, 0] /= mass
            for b in range(a if diagonal else 1, a + 1):
                sums[k, a, b] = sums[k, b, a] = sums[k, a, b] / mass - sums[k, a, 0] * sums[k, b, 0]
        for a in range(1, d + 1):
            sums[k, a, 0] += moments[k, a, 0]
            sums[k, 0, a] = moments[k, 0, a]
    if np.isnan(likelihood + levels):
        likelihood = -np.inf
    return likelihood, likelihood - tolls


@borrowing
def _copy(source: Floats, into: Floats) -> None:
    for index in range(source.size):
        into.flat[index] = source.flat[index]


@borrowing
def _extrapolate(
    first: Floats, second: Floats, third: Floats, total: float, longest: float, ahead: Floats
) -> float:
    """Fill in where three successive moments are heading. Returns the step's length: 1 if none is valid."""
    speed = bend = 1e-300
    for k in range(len(first)):
        for a in range(first.shape[1]):
            for b in range(first.shape[1]):
                unit = 1.0 / total if a == b == 0 else 1.0
                speed += (unit * (second[k, a, b] - first[k, a, b])) ** 2
                bend += (unit * (third[k, a, b] - 2 * second[k, a, b] + first[k, a, b])) ** 2
    length = min(np.sqrt(speed / bend), longest)
    while length > 1.1:
        valid = True
        for k in range(len(first)):
            for a in range(first.shape[1]):
                for b in range(first.shape[1]):
                    change = second[k, a, b] - first[k, a, b]
                    turn = third[k, a, b] - second[k, a, b] - change
                    ahead[k, a, b] = first[k, a, b] + 2 * length * change + length**2 * turn
                valid &= ahead[k, a, a] >= 0.25 * third[k, a, a] or (a > 0 and third[k, a, a] <= 0)
                valid &= ahead[k, 0, a] >= 0.1 * third[k, 0, a]
        if valid:
            return length
        length /= 2
    _copy(third, ahead)
    return 1.0


@borrowing
def advance(
    tiles: Tiles, moments: Floats, rest: Floats, rules: Rules, passes: int, tolerance: float, space: Floats
) -> tuple[float, float, int, bool]:
    """`climb` in place, in a `workspace`. Returns a Fit's numbers; its arrays are at the head of `space`."""
    size, d = len(moments), len(rest) - 1
    each = _numbers_of_fit(size, d)
    for index in range(2 * each):
        space[index] = 0.0
    fits = (
        _arrays_in(space[:each], size, d, rules.family),
        _arrays_in(space[each : 2 * each], size, d, rules.family),
    )
    trail = space[2 * each : 2 * (each + moments.size)].reshape(2, size, d + 1, d + 1)
    room = _room_in(space[2 * (each + moments.size) :], tiles, size)
    first, second, ahead = moments, trail[0], trail[1]
    kept, longest, length, before, likelihood, score = 0, 4.0, 1.0, 0.0, 0.0, 0.0
    # After the first pass, a plain step and a leap alternate. `_step` is pasted in only once.
    for used in range(1, max(passes, 1) + 1):
        source, written, leaping = first, kept, used > 1 and used % 2 == 1
        if leaping:
            length = _extrapolate(first, second, fits[kept][3], rules.total, longest, ahead)
            source, written = ahead, 1 - kept
        elif used > 1:
            _copy(fits[kept][3], second)
            source, before = second, likelihood
        reached, scored = _step(tiles, source, rest, rules, room, fits[written])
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
    _copy(fits[kept][3], moments)
    for index in range(each * kept):
        space[index] = space[each + index]
    return likelihood, score, used, converged


@kernel
def climb(tiles: Tiles, start: Floats, rest: Floats, rules: Rules, passes: int, tolerance: float) -> Fit:
    """EM from the moments `start`, for `passes` over the data or until a cycle gains under `tolerance`."""
    size, d, space = len(start), len(rest) - 1, workspace(tiles, len(start))
    likelihood, score, used, converged = advance(tiles, start.copy(), rest, rules, passes, tolerance, space)
    densities, covariances, held, moments = _arrays_in(
        space[: _numbers_of_fit(size, d)].copy(), size, d, rules.family
    )
    return Fit(densities, covariances, held, moments, likelihood, score, used, converged)


@pasted
def step(tiles: Tiles, moments: Floats, rest: Floats, rules: Rules) -> Fit:
    """An M step from `moments`, and then an E step."""
    return climb(tiles, moments, rest, rules, any_int(1), 0.0)
