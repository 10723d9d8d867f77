"""A scan of the bells (1/2) [tanh(xi (x - c1)) - tanh(xi (x - c2))] at O(1) each.

For each steepness xi, both edges c1 < c2 lie on a lattice. With s_c = (1 + tanh(xi (x - c))) / 2 and the
transforms A(c) = sum e s_c, B(c) = sum s_c and C(c) = sum s_c (1 - s_c), a bell w has

    sum e w = A(c1) - A(c2),      sum w^2 = (B(c1) - B(c2)) / tanh(xi (c2 - c1)) - C(c1) - C(c2).

Each point is shared between its two nearest lattice sites, which makes the transforms short filters and
errs by about 1% at four sites per 1 / xi. The scan only picks starts: no reported value has that error.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import any_int, kernel, vector_kernel
from asymptotics.suprema.pooling.pooled_sample import PooledSample

_TAIL = 6.0  # a unit counts as saturated beyond this activation
_TILE = 768  # sites at a time, so that the transforms stay in the fastest cache
_NEIGHBOURS = 16  # the local spacing of the data is averaged over this many gaps
_LEAST_MASS = 2e-3  # a smaller sum w^2 is lost in the truncated tails
_STEEPEST = 1e100


class _Tables(NamedTuple):
    centres: int  # sites per 1 / xi
    narrowest: Floats  # the bell one site wide, whose running sums give A and B
    overlap: Floats  # s (1 - s)
    cotangents: Floats  # 1 / tanh(xi (c2 - c1)) for each width


@cache
def _tables(centres: int, widths: int) -> _Tables:
    margin = 2 * int(np.ceil(_TAIL * centres / 2))
    units = np.tanh(np.arange(-margin - 1, margin) / centres)
    cotangents = 1 / np.tanh(np.arange(1, widths + 1) / centres)
    return _Tables(centres, np.diff(units) / 2, (1 - units[1:] ** 2) / 4, cotangents)


@kernel
def _spread(
    pooled: PooledSample, first: int, origin: float, density: float, sites: int
) -> tuple[Floats, Floats]:
    """The residuals and counts of the points from `first` on, shared out among the sites."""
    x, residuals, counts = pooled.x, pooled.residuals, pooled.information
    total, count = np.zeros(sites), np.zeros(sites)
    i = first
    while i < len(x) and (x[i] - origin) * density < sites - 1:
        site = int((x[i] - origin) * density)
        start, total_above, count_above = i, 0.0, 0.0
        while i < len(x):
            share = (x[i] - origin) * density - site
            if share >= 1.0:
                break
            total_above += share * (residuals[i + 1] - residuals[i])
            count_above += share * (counts[i + 1] - counts[i])
            i += 1
        total[site] += residuals[i] - residuals[start] - total_above
        count[site] += counts[i] - counts[start] - count_above
        total[site + 1], count[site + 1] = total_above, count_above
    return total, count


@vector_kernel
def _filtered(values: Floats, taps: Floats) -> Floats:
    """Correlate with `taps`, whose number is a multiple of four."""
    result = np.zeros(len(values) - len(taps) + 1)
    for k in range(0, len(taps), 4):
        window = values[k:]
        t0, t1, t2, t3 = taps[k], taps[k + 1], taps[k + 2], taps[k + 3]
        for i in range(len(result)):
            result[i] += t0 * window[i] + t1 * window[i + 1] + t2 * window[i + 2] + t3 * window[i + 3]
    return result


@kernel
def _accumulated(values: Floats) -> Floats:
    total = 0.0
    for i in range(len(values)):
        values[i], total = total, total + values[i]
    return values


@vector_kernel
def _best_widths(a: Floats, b: Floats, c: Floats, cotangents: Floats) -> tuple[Floats, Floats]:
    """For each left edge, the best 2 L_n and its width in sites. `a` and `b` are -A and -B."""
    best, widths = np.zeros(len(a) - len(cotangents)), np.ones(len(a) - len(cotangents))
    for width in range(1, len(cotangents) + 1):
        a2, b2, c2, cotangent = a[width:], b[width:], c[width:], cotangents[width - 1]
        for i in range(len(best)):
            mass = (b2[i] - b[i]) * cotangent - c[i] - c2[i]
            score = (a2[i] - a[i]) ** 2 / max(mass, _LEAST_MASS)
            widths[i] = width if score > best[i] else widths[i]
            best[i] = score if score > best[i] else best[i]
    return best, widths


@kernel
def _offer(leaders: Floats, score: float, steepness: float, left: float, right: float) -> float:
    """Replace the weakest leader if this bell beats it; return the score that the next one has to beat."""
    weakest = 0
    for k in range(len(leaders)):
        if leaders[k, 0] < leaders[weakest, 0]:
            weakest = k
    row = leaders[weakest]
    if score > row[0]:
        row[0], row[1], row[2], row[3] = score, steepness, left, right
    threshold = np.inf
    for k in range(len(leaders)):
        threshold = min(threshold, leaders[k, 0])
    return threshold


@kernel
def _dense_stretch(x: Floats, start: int, spacing: float, limit: float) -> tuple[int, int]:
    """The next points, within `limit` of the first, that lie at most `spacing` apart on average locally."""
    gaps = min(_NEIGHBOURS, len(x) - 1)
    first = last = -1
    for i in range(start, len(x)):
        if first >= 0 and x[i] - x[first] > limit:
            break
        low = max(0, min(i - gaps // 2, len(x) - 1 - gaps))
        if 0 < x[low + gaps] - x[low] <= gaps * spacing:
            first, last = i if first < 0 else first, i
    return first, last


@kernel
def _scan_level(
    pooled: PooledSample, steepness: float, spacing: float, tables: _Tables, leaders: Floats
) -> bool:
    """Scan one steepness wherever the data are dense enough for it, and say whether they are anywhere."""
    centres, narrowest, overlap, cotangents = tables
    x, density, widths, margin = pooled.x, steepness * centres, len(cotangents), len(narrowest) // 2
    lead, threshold, lowest = widths + 2 * centres, 0.0, 0
    first, last = _dense_stretch(x, any_int(0), spacing, _TILE / density)
    found = first >= 0
    while first >= 0:
        origin = x[first] - (lead + margin) / density
        edges = lead + int((x[last] - x[first]) * density) + 2 * centres
        while x[lowest] < origin:
            lowest += 1
        total, count = _spread(pooled, lowest, origin, density, edges + widths + 2 * margin - 1)
        a, b = _accumulated(_filtered(total, narrowest)), _accumulated(_filtered(count, narrowest))
        best, best_width = _best_widths(a, b, _filtered(count, overlap), cotangents)
        for start in range(0, edges, 4 * centres):
            peak = start
            for i in range(start, min(start + 4 * centres, edges)):
                peak = i if best[i] > best[peak] else peak
            left = origin + (peak + margin) / density
            right = left + best_width[peak] / density
            if best[peak] > threshold and steepness * abs(left + right) / 2 <= pooled.form.bound:
                threshold = _offer(leaders, best[peak], steepness, left, right)
        first, last = _dense_stretch(x, last + 1, spacing, _TILE / density)
    return found


@kernel
def _scan(pooled: PooledSample, sharpness: float, tables: _Tables, leaders: Floats) -> None:
    extent = pooled.x[-1] - pooled.x[0]
    steepness, spacing = min(1.0 / extent if extent > 0 else 1.0, pooled.form.bound), np.inf
    while steepness < min(_STEEPEST, 2.0 * pooled.form.bound):
        if not _scan_level(pooled, min(steepness, pooled.form.bound), spacing, tables, leaders):
            break
        # The next level is for the data that this one was too coarse for.
        steepness, spacing = 2.0 * steepness, sharpness / steepness


def leading_bells(pooled: PooledSample, centres: int, widths: int, sharpness: float, count: int) -> Floats:
    """Up to `count` rows (2 L_n, xi, c1, c2): the best bells of the grid, no two from one neighbourhood."""
    leaders = np.zeros((count, 4))
    _scan(pooled, sharpness, _tables(centres, widths), leaders)
    return leaders[leaders[:, 0] > 0]
