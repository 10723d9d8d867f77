"""The best one or two units to add to a fit, out of a multiscale dictionary laid over weighted points.

Every unit and every pair is scored exactly, with all output weights refitted, from one Gram matrix.
"""

import numpy as np

from asymptotics.networks.form import Form, confine
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Unit
from asymptotics.networks.likelihood import Points
from asymptotics.networks.passes import activate
from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import any_bool, any_int, kernel, vector_kernel
from asymptotics.numerics.linalg import row_dot

_ALIKE = 0.93  # two proposals whose fitted functions correlate more would reach one optimum


@kernel
def _place(units: Floats, size: int, centre: float, extent: float, rise: float) -> int:
    units[size, SLOPE] = rise / max(extent, 1e-100)
    units[size, SHIFT] = -units[size, SLOPE] * centre
    return size + 1


@kernel
def units_over(form: Form, x: Floats, first: int, last: int, widest: int) -> Floats:
    """Units centred among x[first .. last], from steps to ones that rise over about 2 `widest` gaps."""
    units = np.zeros((10 * (last - first) + 3, 3))
    size = any_int(1)
    if form.unit.homogeneous:  # a knot at each point, with either side
        for i in range(first, last + 1):
            size = _place(units, _place(units, size, x[i], 1.0, 1.0), x[i], 1.0, -1.0)
        return units[:size]
    for i in range(first + 1, last + 1):
        centre = (x[i - 1] + x[i]) / 2
        gap = x[i] - x[i - 1]
        if form.unit.per_spike == 1:  # isolate the point
            size = _place(units, size, x[i], min(gap, x[i + 1] - x[i]) if i < last else gap, 3.0)
        else:
            size = _place(units, size, centre, gap, 12.0)
        size = _place(units, size, centre - 0.15 * gap, gap, 4.0)
        size = _place(units, size, centre + 0.15 * gap, gap, 4.0)
        if i < last:
            size = _place(units, size, x[i], x[i + 1] - x[i - 1], 3.0)
        span = 1
        while span <= widest and (i - first) % max(1, span // 2) == 0:
            size = _place(units, size, centre, x[min(i + span - 1, len(x) - 1)] - x[max(i - span, 0)], 2.0)
            span *= 2
    if form.unit.per_spike == 1 and last > first:
        size = _place(units, size, x[first], x[first + 1] - x[first], 3.0)
    confine(units[:size], form.bound, any_bool(True))
    return units[:size]


@vector_kernel
def _orthonormalise(rows: Floats, i: int, basis: Floats, size: int, least: float) -> None:
    """Make rows[i] a unit vector orthogonal to basis[:size], or zero if its square falls to `least`."""
    for j in range(size):
        overlap = row_dot(rows, i, basis, j)
        for k in range(rows.shape[1]):
            rows[i, k] -= overlap * basis[j, k]
    mass = row_dot(rows, i, rows, i)
    scale = 1.0 / np.sqrt(mass) if mass > least else 0.0
    for k in range(rows.shape[1]):
        rows[i, k] *= scale


@vector_kernel
def _directions(points: Points, unit: Unit, weights: Floats, root: Floats) -> Floats:
    rows = np.empty((len(weights), len(root)))
    activate(points.inputs, weights, unit, rows)
    for j in range(len(rows)):
        for k in range(len(root)):
            rows[j, k] *= root[k]
    return rows


@vector_kernel
def _best_partners(rows: Floats, scores: Floats) -> tuple[Floats, Integers]:
    """For each unit, the best 2 L_n of a pair with an earlier unit, and that unit."""
    size, length = rows.shape
    columns = np.zeros((length + 3, size))
    for i in range(size):
        for k in range(length):
            columns[k, i] = rows[i, k]
    gains, partners, pair = np.zeros(size), np.zeros(size, np.int64), np.empty(size)
    for i in range(size):
        for j in range(i):
            pair[j] = 0.0
        for k in range(0, length, 4):
            r0, r1, r2, r3 = columns[k, i], columns[k + 1, i], columns[k + 2, i], columns[k + 3, i]
            c0, c1, c2, c3 = columns[k], columns[k + 1], columns[k + 2], columns[k + 3]
            for j in range(i):
                pair[j] += r0 * c0[j] + r1 * c1[j] + r2 * c2[j] + r3 * c3[j]
        own = scores[i]
        for j in range(i):
            pair[j] = (scores[j] - pair[j] * own) ** 2 / (1.0 + 1e-11 - pair[j] ** 2)
        best = 0.0
        for j in range(i):
            if pair[j] > best:
                best, partners[i] = pair[j], j
        gains[i] = own * own + best
    return gains, partners


@vector_kernel
def propose(points: Points, unit: Unit, kept: Floats, units: Floats, proposals: Floats) -> None:
    """Fill `proposals` (count, 1 or 2, 2 + inputs) with unlike additions to `kept`, by least squares.

    Their HEIGHT holds their 2 L_n, which stays 0 where there are too few.
    """
    length, pairs = len(points.size), proposals.shape[1] == 2
    root, target = np.empty(length), np.empty((1, length))
    for k in range(length):
        root[k] = np.sqrt(points.size[k])
        target[0, k] = root[k] * points.target[k]
    basis, rows = _directions(points, unit, kept, root), _directions(points, unit, units, root)
    least = 1e-20 if unit.homogeneous else 1e-8  # a spike of ReLU units is as low as it is narrow
    for j in range(len(basis)):
        _orthonormalise(basis, j, basis, j, least)
    scores, gains, partners = np.empty(len(rows)), np.empty(len(rows)), np.zeros(len(rows), np.int64)
    for i in range(len(rows)):
        _orthonormalise(rows, i, basis, len(basis), least)
        scores[i] = row_dot(rows, i, target, any_int(0))
        gains[i] = scores[i] ** 2
    if pairs:
        gains, partners = _best_partners(rows, scores)
    fits, chosen = np.empty((len(proposals), length)), any_int(0)
    while chosen < len(proposals):
        i = any_int(0)
        for j in range(len(rows)):
            i = j if gains[j] > gains[i] else i
        if not gains[i] > 0:
            break
        partner = partners[i]
        overlap = row_dot(rows, i, rows, partner)
        own, other = scores[i] - overlap * scores[partner], scores[partner] - overlap * scores[i]
        for k in range(length):
            fits[chosen, k] = own * rows[i, k] + other * rows[partner, k]
        scale, fresh = 1.0 / np.sqrt(row_dot(fits, chosen, fits, chosen)), True
        for k in range(length):
            fits[chosen, k] *= scale
        for j in range(chosen):
            fresh &= row_dot(fits, chosen, fits, j) < _ALIKE
        if fresh:
            for slot in range(proposals.shape[1]):
                for column in range(units.shape[1]):
                    proposals[chosen, slot, column] = units[partner if slot else i, column]
                proposals[chosen, slot, HEIGHT] = gains[i]
            chosen += 1
        gains[i] = 0.0
