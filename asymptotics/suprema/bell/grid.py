"""A scan of the bells (1/2) [tanh(xi (x - c1)) - tanh(xi (x - c2))] at O(1) each.

For each steepness xi, both edges c1 < c2 lie on a lattice. With s_c = (1 + tanh(xi (x - c))) / 2 and the
transforms A(c) = sum e s_c, B(c) = sum s_c and C(c) = sum s_c (1 - s_c), a bell w has

    sum e w = A(c1) - A(c2),      sum w^2 = (B(c1) - B(c2)) / tanh(xi (c2 - c1)) - C(c1) - C(c2).

Each point is shared between its two nearest lattice sites, which makes the transforms short filters and
errs by about 1% at four sites per 1 / xi, so single precision is enough. The scan only picks starts: no
reported value has that error.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from asymptotics.numerics.checks import Floats, Singles
from asymptotics.numerics.jit import any_int, borrowing_sums, formula, kernel
from asymptotics.suprema.pooling.pooled_sample import PooledSample

_TAIL = 6.0  # a unit counts as saturated beyond this activation
_TILE = 768  # sites at a time, so that the transforms stay in the fastest cache
_NEIGHBOURS = 16  # the local spacing of the data is averaged over this many gaps
_LEAST_MASS = np.float32(2e-3)  # a smaller sum w^2 is lost in the truncated tails
_STEEPEST = 1e100


class _Tables(NamedTuple):
    centres: int  # sites per 1 / xi
    narrowest: Singles  # the bell one site wide, whose running sums give A and B
    overlap: Singles  # s (1 - s)
    cotangents: Singles  # 1 / tanh(xi (c2 - c1)) for each width


@cache
def _tables(centres: int, widths: int) -> _Tables:
    margin = 2 * int(np.ceil(_TAIL * centres / 2))
    units = np.tanh(np.arange(-margin - 1, margin) / centres)
    cotangents = 1 / np.tanh(np.arange(1, widths + 1) / centres)
    tables = np.diff(units) / 2, (1 - units[1:] ** 2) / 4, cotangents
    return _Tables(centres, *(table.astype(np.float32) for table in tables))


@borrowing_sums
def _spread(
    pooled: PooledSample, first: int, origin: float, density: float, total: Singles, count: Singles
) -> None:
    """Share out the residuals and counts of the points from `first` on among the sites."""
    x, residuals, counts = pooled.x, pooled.residuals, pooled.information
    for site in range(len(total)):
        total[site] = count[site] = 0.0
    i, scale = first, 1.0 / np.sqrt(pooled.variance)
    while i < len(x) and (x[i] - origin) * density < len(total) - 1:
        site = int((x[i] - origin) * density)
        start, total_above, count_above = i, 0.0, 0.0
        while i < len(x):
            share = (x[i] - origin) * density - site
            if share >= 1.0:
                break
            total_above += share * (residuals[i + 1] - residuals[i])
            count_above += share * (counts[i + 1] - counts[i])
            i += 1
        total[site] += scale * (residuals[i] - residuals[start] - total_above)
        count[site] += counts[i] - counts[start] - count_above
        total[site + 1], count[site + 1] = scale * total_above, count_above


@borrowing_sums
def _filter(values: Singles, taps: Singles, result: Singles) -> None:
    """Correlate with `taps`, whose number is a multiple of four."""
    for i in range(len(result)):
        result[i] = 0.0
    for k in range(0, len(taps), 4):
        window = values[k:]
        t0, t1, t2, t3 = taps[k], taps[k + 1], taps[k + 2], taps[k + 3]
        for i in range(len(result)):
            result[i] += t0 * window[i] + t1 * window[i + 1] + t2 * window[i + 2] + t3 * window[i + 3]


@formula
def _score(a: np.float32, b: np.float32, cotangent: np.float32, overlaps: np.float32) -> np.float32:
    mass = b * cotangent - overlaps
    return a * a / (mass if mass > _LEAST_MASS else _LEAST_MASS)


@borrowing_sums
def _best_scores(a: Singles, b: Singles, c: Singles, cotangents: Singles, work: Singles, edges: int) -> None:
    """Fill work[0] with each left edge's best 2 L_n. `a` and `b` hold the bells one site wide."""
    best, sum_a, sum_b, last = work[0], work[1], work[2], len(cotangents) - 1
    for i in range(edges):
        best[i] = sum_a[i] = sum_b[i] = 0.0
    for k in range(0, last + 1, 2):  # two widths for each load and store of the sums
        next_a, next_b, next_c = a[k:], b[k:], c[k + 1 :]
        narrow, wide = cotangents[k], cotangents[k + 1] if k < last else np.float32(1e30)
        for i in range(edges):
            total, mass = sum_a[i] + next_a[i], sum_b[i] + next_b[i]
            first = _score(total, mass, narrow, c[i] + next_c[i])
            sum_a[i], sum_b[i] = total, mass = total + next_a[i + 1], mass + next_b[i + 1]
            second = _score(total, mass, wide, c[i] + next_c[i + 1])
            first = second if second > first else first
            best[i] = first if first > best[i] else best[i]


@borrowing_sums
def _best_width(a: Singles, b: Singles, c: Singles, cotangents: Singles) -> int:
    """In sites, for the left edge at which the transforms start."""
    total = mass = best = np.float32(0.0)
    width = 1
    for k in range(len(cotangents)):
        total, mass = total + a[k], mass + b[k]
        score = _score(total, mass, cotangents[k], c[0] + c[k + 1])
        best, width = (score, k + 1) if score > best else (best, width)
    return width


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
    lead, threshold, lowest = widths + 2 * centres, _offer(leaders, 0.0, 0.0, 0.0, 0.0), 0
    first, last = _dense_stretch(x, any_int(0), spacing, _TILE / density)
    found, work = first >= 0, np.empty((8, _TILE + 2 * (lead + margin + 4)), np.float32)
    best, total, count, a, b, c = work[0], work[3], work[4], work[5], work[6], work[7]
    while first >= 0:
        origin = x[first] - (lead + margin) / density
        edges = lead + int((x[last] - x[first]) * density) + 2 * centres
        while x[lowest] < origin:
            lowest += 1
        sites = edges + widths + 1
        _spread(pooled, lowest, origin, density, total[: sites + 2 * margin - 1], count)
        _filter(total, narrowest, a[:sites])
        _filter(count, narrowest, b[:sites])
        _filter(count, overlap, c[:sites])
        _best_scores(a, b, c, cotangents, work, edges)
        peak = 0
        while peak < edges:
            if best[peak] <= threshold:
                peak += 1
                continue
            stop = min((peak // (4 * centres) + 1) * 4 * centres, edges)
            for i in range(peak, stop):
                peak = i if best[i] > best[peak] else peak
            left = origin + (peak + margin) / density
            right = left + _best_width(a[peak:], b[peak:], c[peak:], cotangents) / density
            if steepness * abs(left + right) / 2 <= pooled.form.bound:
                threshold = _offer(leaders, np.float64(best[peak]), steepness, left, right)
            peak = stop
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
    """Up to `count` rows (score, xi, c1, c2): the best bells of the grid, no two from one neighbourhood."""
    leaders = np.zeros((count, 4))
    _scan(pooled, sharpness, _tables(centres, widths), leaders)
    return leaders[leaders[:, 0] > 0]
