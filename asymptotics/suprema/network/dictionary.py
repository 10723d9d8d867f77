"""The best one or two units to add to a fit, out of a multiscale dictionary laid over weighted points.

Every unit and every pair is scored exactly, with all output weights refitted, from one Gram matrix.
"""

import numpy as np

from asymptotics.networks.form import Form, confine
from asymptotics.networks.layer import HEIGHT, SHIFT, SLOPE, Unit
from asymptotics.networks.likelihood import Points
from asymptotics.networks.passes import activate
from asymptotics.numerics.checks import Floats, Integers, Singles
from asymptotics.numerics.jit import any_bool, any_int, borrowing_sums, formula, kernel, vector_kernel
from asymptotics.numerics.linalg import row_dot

_ALIKE = 0.93  # two proposals whose fitted functions correlate more would reach one optimum
_LANES = 8
_ROUNDING, _LEAST = np.float32(1e-5), np.float32(1e-11)  # so that two equal units gain nothing


@formula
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


@borrowing_sums
def _project_out(columns: Floats, basis: int, least: float, work: Floats) -> None:
    """Make the first `basis` columns orthonormal, and each other a unit vector orthogonal to them.

    A column whose square falls to `least` becomes 0. The loops run across columns, which are many and short.
    """
    length, size = columns.shape
    for j in range(basis):
        mass, overlaps = 0.0, work[j + 1 :]
        for k in range(length):
            mass += columns[k, j] ** 2
        for i in range(size - j - 1):
            overlaps[i] = 0.0
        for k in range(length if mass > least else 0):
            factor, later = columns[k, j] / mass, columns[k, j + 1 :]
            for i in range(len(later)):
                overlaps[i] += factor * later[i]
        for k in range(length):
            factor, later = columns[k, j], columns[k, j + 1 :]
            for i in range(len(later)):
                later[i] -= factor * overlaps[i]
    for i in range(size):
        work[i] = 0.0
    for k in range(length):
        for i in range(size):
            work[i] += columns[k, i] ** 2
    for i in range(size):
        work[i] = 1.0 / np.sqrt(work[i]) if work[i] > least and i >= basis else 0.0
    for k in range(length):
        for i in range(size):
            columns[k, i] *= work[i]


@vector_kernel
def _directions(points: Points, unit: Unit, kept: Floats, units: Floats) -> tuple[Floats, Floats]:
    """Columns of zeros for `kept`, then the direction that each of `units` adds; and their scores."""
    length, size = len(points.size), len(kept) + len(units)
    rows, columns, scores = np.empty((size, length)), np.empty((length, size)), np.empty(size)
    activate(points.inputs, kept, unit, rows)
    activate(points.inputs, units, unit, rows[len(kept) :])
    for k in range(length):
        root = np.sqrt(points.size[k])
        for i in range(size):
            columns[k, i] = root * rows[i, k]
    # A spike of ReLU units is as low as it is narrow.
    _project_out(columns, len(kept), 1e-20 if unit.homogeneous else 1e-8, scores)
    for i in range(size):
        scores[i] = 0.0
    for k in range(length):
        target = np.sqrt(points.size[k]) * points.target[k]
        for i in range(size):
            scores[i] += target * columns[k, i]
    return columns, scores


@vector_kernel
def _centred_singles(directions: Floats, scores: Floats, scale: float) -> tuple[Singles, Singles]:
    """Columns c, and their scores and h, such that 1 - u_i . u_j = h_i + h_j - c_i . c_j for directions u.

    Two steps of a large sample are almost parallel. Less their mean, single precision can tell them apart.
    """
    length, size = directions.shape
    padded, squares, used, total = -(-size // _LANES) * _LANES, np.zeros(size), 1e-9, 0.0
    columns, summaries = np.zeros((length + 3, padded), np.float32), np.zeros((2, padded), np.float32)
    for i in range(size):
        used, total = used + (scores[i] != 0), total + scores[i]
    for k in range(length):
        mean = 0.0
        for i in range(size):
            mean += directions[k, i]
        mean /= used
        for i in range(size):
            columns[k, i] = directions[k, i] - mean
            squares[i] += mean * (mean - 2 * directions[k, i])
    for i in range(size):
        summaries[0, i], summaries[1, i] = (scores[i] - total / used) / scale, (1.0 + squares[i]) / 2
    return columns, summaries


@vector_kernel
def _best_partners(directions: Floats, scores: Floats, gains: Floats, partners: Integers) -> None:
    """For each unit, the best 2 L_n of a pair with an earlier unit, and that unit.

    A gain's last bits hold its partner, so that one maximum finds both.
    """
    size, scale = len(scores), 1e-300
    for i in range(size):
        scale = max(scale, abs(scores[i]))
    columns, summaries = _centred_singles(directions, scores, scale)
    work, index = np.empty((2, columns.shape[1]), np.float32), np.int32(2 ** int(np.log2(size) + 1) - 1)
    upper, lower, bits, centred, half = work[0], work[1], work.view(np.int32), summaries[0], summaries[1]
    for i in range(0, size, 2):
        reach = (i // _LANES + 1) * _LANES
        for j in range(reach):
            upper[j], lower[j] = half[j] + half[i], half[j] + half[i + 1]
        for k in range(0, len(directions), 4):
            u0, u1, u2, u3 = columns[k, i], columns[k + 1, i], columns[k + 2, i], columns[k + 3, i]
            l0, l1, l2, l3 = (
                columns[k, i + 1],
                columns[k + 1, i + 1],
                columns[k + 2, i + 1],
                columns[k + 3, i + 1],
            )
            for j in range(reach):
                v0, v1, v2, v3 = columns[k, j], columns[k + 1, j], columns[k + 2, j], columns[k + 3, j]
                upper[j] -= u0 * v0 + u1 * v1 + u2 * v2 + u3 * v3
                lower[j] -= l0 * v0 + l1 * v1 + l2 * v2 + l3 * v3
        for unit in range(i, min(i + 2, size)):
            row, own, best = unit - i, np.float32(scores[unit] / scale), np.int32(0)
            for j in range(reach):
                apart = work[row, j]
                rest = centred[j] - centred[unit] + apart * own
                mass = apart * (np.float32(2.0) - apart) + _ROUNDING * (half[j] + half[unit]) + _LEAST
                work[row, j] = rest * rest / mass if np.int32(j) < np.int32(unit) else np.float32(0.0)
            for j in range(reach):
                best = max(best, np.int32(bits[row, j] & ~index | j))
            partners[unit] = best & index
            gains[unit] += work[row, best & index] * scale**2


@vector_kernel
def propose(points: Points, unit: Unit, kept: Floats, units: Floats, proposals: Floats) -> None:
    """Fill `proposals` (count, 1 or 2, 2 + inputs) with unlike additions to `kept`, by least squares.

    Their HEIGHT holds their 2 L_n, which stays 0 where there are too few.
    """
    columns, scores = _directions(points, unit, kept, units)
    gains, partners = np.empty(len(scores)), np.zeros(len(scores), np.int64)
    for i in range(len(scores)):
        gains[i] = scores[i] ** 2
    if proposals.shape[1] == 2:
        _best_partners(columns, scores, gains, partners)
    fits, chosen, ranks = np.empty((len(proposals), len(columns))), any_int(0), gains.view(np.int64)
    while chosen < len(proposals):
        i = top = any_int(0)  # integers keep the order of positive floats, and their maximum vectorises
        for j in range(len(ranks)):
            top = max(top, ranks[j])
        if top == 0:
            break
        while ranks[i] != top:
            i += 1
        partner, overlap = partners[i], 0.0
        for k in range(len(columns)):
            overlap += columns[k, i] * columns[k, partner]
        own, other = scores[i] - overlap * scores[partner], scores[partner] - overlap * scores[i]
        for k in range(len(columns)):
            fits[chosen, k] = own * columns[k, i] + other * columns[k, partner]
        scale, fresh = 1.0 / np.sqrt(row_dot(fits, chosen, fits, chosen)), True
        for k in range(len(columns)):
            fits[chosen, k] *= scale
        for j in range(chosen):
            fresh &= row_dot(fits, chosen, fits, j) < _ALIKE
        if fresh:
            for slot in range(proposals.shape[1]):
                for column in range(units.shape[1]):
                    proposals[chosen, slot, column] = units[
                        max((partner if slot else i) - len(kept), 0), column
                    ]
                proposals[chosen, slot, HEIGHT] = gains[i]
            chosen += 1
        gains[i] = 0.0
