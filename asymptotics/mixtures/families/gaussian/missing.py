"""Missing cells, which are NaN, in a Gaussian's E step (Ghahramani and Jordan 1994).

With P the precision and m a row's missing columns, their conditional covariance is the inverse of P[m, m],
and their conditional mean minimises the distance from the component. The density of the observed cells is
that of the completed row, over the conditional density at its mode.
"""

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import borrowing

_LOG_TWO_PI = float(np.log(2 * np.pi))


@borrowing
def fill_precision(whitener: Floats, precision: Floats) -> None:
    for a in range(len(whitener)):
        for b in range(a + 1):
            entry = 0.0
            for c in range(a, len(whitener)):
                entry += whitener[c, a] * whitener[c, b]
            precision[a, b] = precision[b, a] = entry


@borrowing
def _find_holes(x: Floats, i: int, holes: Integers, before: int) -> tuple[int, bool]:
    """List the missing columns of row i. Returns their number, and whether the list has changed."""
    count, changed = 0, False
    for a in range(len(holes)):
        if np.isnan(x[a, i]):
            changed |= holes[count] != a
            holes[count], count = a, count + 1
    return count, changed or count != before


@borrowing
def _invert(precision: Floats, holes: Integers, count: int, block: Floats) -> float:
    """Put the inverse of P[m, m] in `block`, by sweeps. Returns its determinant."""
    determinant = 1.0
    for a in range(count):
        for b in range(count):
            block[a, b] = precision[holes[a], holes[b]]
    for p in range(count):
        inverse = 1.0 / block[p, p]
        determinant *= inverse
        block[p, p] = 1.0
        for b in range(count):
            block[p, b] *= inverse
        for a in range(count):
            if a != p:
                factor, block[a, p] = block[a, p], 0.0
                for b in range(count):
                    block[a, b] -= factor * block[p, b]
    return determinant


@borrowing
def complete(
    x: Floats, mean: Floats, precision: Floats, holes: Integers, block: Floats, filled: Floats, notes: Floats
) -> None:
    """Copy a tile to `filled` with conditional means for its missing cells.

    `notes` gets two rows: what to add to each log density, and the number of missing cells.
    """
    d, count, offset = len(mean), 0, 0.0
    for a in range(d):
        for i in range(x.shape[1]):
            filled[a, i] = mean[a] if np.isnan(x[a, i]) else x[a, i]
    for i in range(x.shape[1]):
        count, changed = _find_holes(x, i, holes, count)
        if changed:  # rows of one pattern are neighbours
            offset = 0.5 * (count * _LOG_TWO_PI + np.log(_invert(precision, holes, count, block)))
        notes[0, i], notes[1, i] = offset, count
        for a in range(count):
            pull = 0.0
            for b in range(d):
                pull += precision[holes[a], b] * (filled[b, i] - mean[b])
            block[d, a] = pull
        for a in range(count):
            for b in range(count):
                filled[holes[a], i] -= block[a, b] * block[d, b]


@borrowing
def add_uncertainty(
    x: Floats, share: Floats, precision: Floats, holes: Integers, block: Floats, sums: Floats
) -> None:
    """Add the conditional covariances of the missing cells to the sums of squares."""
    count = 0
    for i in range(len(share)):
        count, changed = _find_holes(x, i, holes, count)
        if changed:
            _invert(precision, holes, count, block)
        for a in range(count):
            for b in range(a + 1):
                sums[1 + holes[a], 1 + holes[b]] += share[i] * block[a, b]
