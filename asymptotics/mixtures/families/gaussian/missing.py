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
def _mark_changes(x: Floats, d: int, marks: Floats) -> None:
    """Where a row's missing columns differ from the last row's. Rows of one pattern are neighbours."""
    for i in range(len(marks)):
        marks[i] = 0.0
    for a in range(d):
        for i in range(len(marks) - 1):
            marks[i + 1] += np.isnan(x[a, i + 1]) != np.isnan(x[a, i])


@borrowing
def _run(x: Floats, start: int, marks: Floats, holes: Integers) -> tuple[int, int]:
    """List the missing columns of the rows from `start` on. Returns their number, and where the run ends."""
    count, end = 0, start + 1
    for a in range(len(holes)):
        holes[count] = a
        count += np.isnan(x[a, start])
    while end < len(marks) and not marks[end]:
        end += 1
    return count, end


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
    d, start = len(mean), 0
    for a in range(d):
        for i in range(x.shape[1]):
            filled[a, i] = mean[a] if np.isnan(x[a, i]) else x[a, i]
    _mark_changes(x, d, notes[0])
    while start < x.shape[1]:
        count, end = _run(x, start, notes[0], holes)
        offset = 0.5 * (count * _LOG_TWO_PI + np.log(_invert(precision, holes, count, block)))
        for i in range(start, end):
            notes[0, i], notes[1, i] = offset, count
        for b in range(d):
            seen, centre = x[b, start:end], mean[b]
            for a in range(0 if np.isnan(seen[0]) else count):
                slope, hidden = 0.0, filled[holes[a], start:end]
                for c in range(count):
                    slope -= block[a, c] * precision[holes[c], b]
                for i in range(len(seen) if slope else 0):
                    hidden[i] += slope * (seen[i] - centre)
        start = end


@borrowing
def add_uncertainty(
    x: Floats, share: Floats, precision: Floats, holes: Integers, block: Floats, marks: Floats, sums: Floats
) -> None:
    """Add the conditional covariances of the missing cells to the sums of squares."""
    start = 0
    _mark_changes(x, len(holes), marks)
    while start < len(share):
        (count, end), size = _run(x, start, marks, holes), 0.0
        for i in range(start, end if count else start):
            size += share[i]
        _invert(precision, holes, count, block)
        for a in range(count):
            for b in range(a + 1):
                sums[1 + holes[a], 1 + holes[b]] += size * block[a, b]
        start = end
