"""A sample centred, scaled and put in its own order: in kernels, since each bootstrap draw needs it."""

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import kernel

_MISSING = 1e3  # in the key of a row, so that rows of one pattern come together


@kernel
def _keys(x: Floats) -> Floats:
    """A slanted projection, which neither units nor the rows' own order affect."""
    keys = np.zeros(len(x))
    for a in range(x.shape[1]):
        low, high, slant = np.inf, -np.inf, np.log(np.pi + a * np.exp(1)) * (1 + np.sin(a + 1.0) / 7)
        for value in x[:, a]:
            low, high = value if value < low else low, value if value > high else high
        factor = slant / (high - low) if high > low else 0.0
        for i in range(len(x)):
            keys[i] += _MISSING * slant if np.isnan(x[i, a]) else (x[i, a] - low) * factor
    return keys


def distinct_rows(x: Floats, weights: Floats) -> tuple[Floats, Floats, Integers]:
    """The distinct rows in their own order, their weights, and where each row of x is among them."""
    return _merge_repeats(x, weights, _keys(x).argsort())  # NumPy sorts several times as fast as Numba


@kernel
def _merge_repeats(x: Floats, weights: Floats, order: Integers) -> tuple[Floats, Floats, Integers]:
    rows, totals, places, count = np.empty(x.shape), np.zeros(len(x)), np.empty(len(x), np.int64), 0
    for i in order:
        same = count > 0
        for a in range(x.shape[1]):
            rows[count, a], last = x[i, a], rows[count - 1, a]
            same = same and (last == x[i, a] or (np.isnan(last) and np.isnan(x[i, a])))
        count += not same
        places[i] = count - 1
        totals[count - 1] += weights[i]
    return rows[:count], totals[:count], places


@kernel
def centre_columns(rows: Floats, weights: Floats, d: int) -> tuple[Floats, Floats, bool]:
    """Centre the first d columns in place. Returns their means and variances, and whether a cell is NaN."""
    centres, variances, gaps = np.zeros(d), np.zeros(d), False
    for a in range(d):
        # Sums are taken about a value of the column, so that a large offset costs no digits.
        origin, total, shift = np.nan, 1e-300, 0.0
        for i in range(len(rows)):
            gaps |= np.isnan(rows[i, a])
            if not np.isnan(rows[i, a]):
                origin = rows[i, a] if np.isnan(origin) else origin
                total, shift = total + weights[i], shift + weights[i] * (rows[i, a] - origin)
        centres[a] = 0.0 if np.isnan(origin) else origin + shift / total
        for i in range(len(rows)):
            rows[i, a] -= centres[a]
            variances[a] += 0.0 if np.isnan(rows[i, a]) else weights[i] / total * rows[i, a] ** 2
    return centres, variances, gaps
