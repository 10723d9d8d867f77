"""Upper bounds on sup L_n, from shape classes that contain the networks and can be maximised exactly.

One tanh unit is monotone, a bell is unimodal, and two units have at most three monotone pieces.
Plot the partial sums of the residuals against the number of points. The best falling fit between two cuts
is the slope of the upper convex hull there, the best rising fit that of the lower hull, and either gains
L_n = sum over the hull's edges of rise^2 / (2 run).
One pass gives that gain for every prefix, and a pass backwards for every suffix.
For labels against a constant truth the same hulls are the best fits, and only an edge's gain differs.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.networks.noise import STANDARD_NOISE, Noise
from asymptotics.networks.tanh import Network
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import kernel
from asymptotics.suprema.sample import prepare
from asymptotics.suprema.scans.gains import Chance, gain
from asymptotics.suprema.scans.labels import LABELS, constant_level, stretches

MODELS = ("one-unit", "bell", "two-units")
TWO_UNITS_LIMIT = 10_000_000  # points; the search holds a dozen or so floats for each

_UPPER, _LOWER = 1.0, -1.0
_LARGEST_SUM = 1e150  # its square is still a float


@kernel
def _hull_gains(
    run: Floats,
    rise: Floats,
    side: float,
    first: int,
    last: int,
    gains: Floats,
    hull: Integers,
    chance: Chance,
) -> int:
    """Set gains[k] to the gain of the monotone fit between cuts `first` and k, for k as far as `last`.

    `last` may be on either side of `first`. Returns the size of the final hull, which is left in `hull`.
    """
    step = 1 if last >= first else -1
    turn = side * step
    hull[0], gains[first], size = first, 0.0, 1
    for k in range(first + step, last + step, step):
        top = k - step
        across, up = run[k] - run[top], rise[k] - rise[top]
        while size > 1:
            below = hull[size - 2]
            wider, higher = run[k] - run[below], rise[k] - rise[below]
            if turn * (higher * across - up * wider) > 0:
                break
            top, across, up, size = below, wider, higher, size - 1
        gains[k] = gains[top] + gain(step * up, abs(across), chance) / 2
        hull[size] = k
        size += 1
    return size


@kernel
def _copy_cut(table: Floats, source: int, target: int) -> int:
    for row in range(len(table)):
        table[row, target] = table[row, source]
    return target + 1


@kernel
def _best_middle_piece(
    table: Floats, last: int, side: float, gains: Floats, hull: Integers, chance: Chance
) -> float:
    """max over cuts i <= j of before[i] + (gain of the monotone fit from i to j) + after[j].

    That gain is an integral over slopes t of max_{i<=k<=j} (rise[k] - t run[k]), plus terms in i or j alone.
    Range maxima obey the quadrangle inequality, so the best i never falls as j rises: solving the middle j
    splits the candidates for i between the two halves. The second half of `table` is working space.
    """
    run, rise, before, after = table[0], table[1], table[2], table[3]
    best = 0.0
    zero = last - last  # not a literal, for which Numba would compile each callee once more
    pending = [(zero, last, zero, last, last + 1)]
    while pending:
        i_low, i_high, j_low, j_high, free = pending.pop()
        if i_low == i_high:
            _hull_gains(run, rise, side, i_low, j_high, gains, hull, chance)
            for j in range(j_low, j_high + 1):
                best = max(best, before[i_low] + gains[j] + after[j])
            continue

        # Every piece here spans i_high..j_low, where only the hull's vertices can matter. Dropping the
        # other cuts only when that halves the problem keeps all the copies within the working space.
        if 2 * (j_low - i_high) > j_high - i_low:
            size = _hull_gains(run, rise, side, i_high, j_low, gains, hull, chance)
            if 2 * (i_high - i_low + size + j_high - j_low) <= j_high - i_low:
                start = free
                for k in range(i_low, i_high):
                    free = _copy_cut(table, k, free)
                for vertex in range(size):
                    free = _copy_cut(table, hull[vertex], free)
                for k in range(j_low + 1, j_high + 1):
                    free = _copy_cut(table, k, free)
                i_low, i_high = start, start + i_high - i_low
                j_low, j_high = i_high + size - 1, free - 1

        j = (j_low + j_high) // 2
        _hull_gains(run, rise, side, j, i_low, gains, hull, chance)
        best_i = i_low
        for i in range(i_low, min(i_high, j) + 1):
            if before[i] + gains[i] > before[best_i] + gains[best_i]:
                best_i = i
        best = max(best, before[best_i] + gains[best_i] + after[j])
        if j_low < j:
            pending.append((i_low, min(best_i, j - 1), j_low, j - 1, free))
        if j < j_high:
            pending.append((best_i, i_high, j + 1, j_high, free))
    return best


def _best_shape(model: str, run: Floats, rise: Floats, side: float, chance: Chance) -> float:
    """The largest gain among the model's shapes whose first piece has the direction `side`."""
    last = len(run) - 1
    before, after, hull = np.empty(last + 1), np.empty(last + 1), np.empty(last + 1, dtype=np.int64)
    _hull_gains(run, rise, side, 0, last, before, hull, chance)
    if model == "one-unit":
        return float(before[last])
    if model == "bell":
        _hull_gains(run, rise, -side, last, 0, after, hull, chance)
        return float(np.add(before, after, out=after).max())
    _hull_gains(run, rise, side, last, 0, after, hull, chance)
    # A falling middle piece can start after a peak and end before a trough. Then all its cuts are
    # where the data fall, which leaves about half of them.
    turns = side * np.diff(np.diff(rise) / np.diff(run)) >= 0
    cuts = np.flatnonzero(np.concatenate([[True], turns, [True]]))
    table = np.empty((4, 2 * len(cuts)))
    for row, values in zip(table, (run, rise, before, after), strict=True):
        row[: len(cuts)] = values[cuts]
    return _best_middle_piece(table, len(cuts) - 1, -side, np.empty(2 * len(cuts)), hull, chance)


def upper_bound(
    x: ArrayLike, y: ArrayLike, model: str, truth: Network | None = None, noise: Noise = STANDARD_NOISE
) -> float:
    """A number that sup L_n cannot exceed on this sample, whatever a search finds.

    "bell" bounds `sup_bell` for any truth, since a bell is added to the truth. "one-unit" and "two-units"
    bound `sup_network` with 1 and 2 hidden units, and need a constant truth. Under Bernoulli noise all do.
    """
    if model not in MODELS:
        raise ValueError(f"model must be one of {', '.join(map(repr, MODELS))}, not {model!r}")
    if model == "two-units" and np.size(x) > TWO_UNITS_LIMIT:
        raise ValueError(f"the two-unit bound takes at most {TWO_UNITS_LIMIT:,} points, not {np.size(x):,}")
    sample = prepare(x, y, truth, noise)
    level = constant_level(sample)
    if level is None and noise.binary:
        raise ValueError("under Bernoulli noise, the upper bounds need a constant truth")
    if level is None and model != "bell":
        raise ValueError(
            f"the {model!r} bound needs a constant truth: a network minus a truth with units of its own "
            "does not have the shape that the bound relies on"
        )
    total, count, chance = stretches(sample) if noise.binary else (*sample.groups[1:], None)
    run, rise = np.zeros((2, len(total) + 1))
    np.cumsum(count, out=run[1:])
    np.cumsum(total, out=rise[1:])
    if not max(rise.max(), -rise.min()) < _LARGEST_SUM:
        raise ValueError("y is too far from the truth, in units of sigma, for L_n to be a float")
    value = max(_best_shape(model, run, rise, side, chance) for side in (_UPPER, _LOWER))
    n = len(sample.y)
    if chance is not None:
        return value + LABELS.log_ratio(
            sample.y, np.full(n, math.log(chance / (1 - chance))), sample.true_output
        )
    if sample.profiled:  # the residuals are scaled so that their squares sum to n
        explained = 2 * value / n
        return -n / 2 * math.log1p(-explained) if explained < 1 - 1e-12 else math.inf
    return value
