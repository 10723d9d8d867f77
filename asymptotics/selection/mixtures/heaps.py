"""Values that repeat far more often than their neighbours, to which a component could shrink.

They are dealt with once, before any fit. Heaps at regular gaps come from coarse rounding, so their excess
rows are spread back over the cells that they came from. A lone heap at an end of the range, such as many
zeros, gets a probability of its own. One inside the range is a value that was filled in, so its excess rows
count as missing. Heaps too small to pay for a component are left alone. The rest is evenly rounded, which the
variance floor and the draws allow for.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import kl_div, ndtri, pdtrc

from asymptotics.mixtures.columns import rounding_step
from asymptotics.numerics.checks import Floats, Integers

FEW_VALUES = 10  # a column with no more may be categories, whose counts are free
_FEWEST_ROWS, _LEVEL = 4, 0.01  # of a heap; the level is for all values of a column together
_HEAP, _POINT, _FILLED = 1.5, 2.5, 5.0  # the least heights: on a grid, alone at an end, and alone inside
_SIGNIFICANT = 3.0  # standard errors, for the round numbers together
_MANY_ROWS = 15  # a smaller heap is kept from a component of its own by the variance floor
_REACH = 3  # distinct values on either side, which give the local density
_WIDEST_CELL = 2.5  # standard deviations


class Unheaped(NamedTuple):
    values: Floats
    step: float
    point: float | None
    notes: list[str]


def _background(values: Floats, counts: Floats, step: float) -> Floats:
    """The rows that the density around each value would put on one step."""
    place, totals = np.arange(len(values)), np.r_[0, counts.cumsum()]
    low, high = np.maximum(place - _REACH, 0), np.minimum(place + _REACH, len(values) - 1)
    return (totals[high + 1] - totals[low] - counts) * step / np.maximum(values[high] - values[low], step)


def _on_multiples(values: Floats, grid: float, step: float) -> np.ndarray:
    return np.abs(values - np.rint(values / grid) * grid) < 1e-3 * step


def _on_lattice(values: Floats, counts: Floats, step: float) -> np.ndarray:
    """Which values lie on the grid that most rows share. If there is none, all count as on it."""
    masks = (_on_multiples(values - origin, step, step) for origin in values[np.argsort(-counts)[:2]])
    on = max(masks, key=lambda mask: counts @ mask)
    return on if counts @ on > 0.7 * counts.sum() and on.sum() > FEW_VALUES else np.ones(len(values), bool)


def _expected(values: Floats, counts: Floats, step: float) -> Floats:
    """The most rows that each value should have, given those beside it. In a narrow group it is its own."""
    totals = np.r_[0, counts.cumsum()]
    edges = totals[values.searchsorted(values[:, None] + step * np.arange(-2.5, 3))]
    far_left, left, _, right, far_right = np.diff(edges).T
    falls_off = left + right > 4 + 3 * (far_left + far_right)
    return np.where(falls_off, counts, np.maximum(_background(values, counts, step), np.maximum(left, right)))


def _round_numbers(values: Floats, counts: Floats, expected: Floats, step: float) -> np.ndarray:
    """The values on the most favoured decimal grid. Heaps too low to tell alone show together."""
    best, record = np.zeros(len(values), bool), _SIGNIFICANT
    deviates = 2 * (np.sqrt(counts) - np.sqrt(expected / -np.expm1(-expected)))  # given that the value occurs
    top = math.floor(math.log10(np.ptp(np.quantile(values, [0.1, 0.9]))))
    for grid in (digit * 10.0**power for power in range(top - 2, top + 1) for digit in (1, 2, 5)):
        on = _on_multiples(values, grid, step) & (grid > 1.5 * step)
        score = np.sort(deviates[on])[:-1].sum() / math.sqrt(max(on.sum(), 1))  # one point mass is no grid
        best, record = (on, score) if score > record else (best, record)
    return best


def _heights(values: Floats, counts: Floats, step: float, columns: int) -> Floats:
    """For a heap, its rows over those expected. For any other value 0, and for all if no heap matters."""
    on = _on_lattice(values, counts, step)
    expected = np.maximum((counts @ ~on - counts) / max((~on).sum() - 1, 1), 0.5)
    expected[on] = _expected(values[on], counts[on], step)
    alone = (counts >= np.maximum(_FEWEST_ROWS, _HEAP * expected)) & (
        pdtrc(counts - 1, expected) < _LEVEL / len(values)
    )
    together = _round_numbers(values, counts, expected, step) & (counts > np.maximum(expected, 1))
    # A component at its floor gains about 0.8 of a heap's deviance, and with 2 d + 1 parameters it needs
    # about 4 d + 6. Among many heaps, chance helps one of them.
    gains = (0.8 * 2 * kl_div(counts, expected) * (alone | together) + 6 * together) * (
        counts >= _FEWEST_ROWS
    )
    return counts / expected * (alone | together) * (gains.max() >= 4 * columns + 6)


def _cell_widths(places: Floats) -> Floats:
    """The widest gap near each heap, unless it is one where heaps are lacking."""
    gaps = np.lib.stride_tricks.sliding_window_view(np.pad(np.diff(places), 2, "symmetric"), 4)
    return np.where(gaps < 1.9 * np.sort(gaps)[:, 1:2], gaps, 0).max(axis=1)


def _spread(values: Floats, kept: Floats, places: Floats, excess: Integers, step: float) -> list[Floats]:
    """New values for each heap's excess rows.

    Rounding moves no row across the edge of its cell, so the distribution function is known at the edges.
    Between them its probit is taken to be linear, which is exact for a normal.
    """
    widths, n = _cell_widths(places), kept.sum() + excess.sum()
    edges = places[:, None] + widths[:, None] * [-0.5, 0.5]
    edges = np.where((edges <= 0) & (values[0] >= 0), values[0], edges)  # a positive column stays so
    below = np.r_[0, kept.cumsum()][values.searchsorted(edges)]
    below += ((edges[:, :, None] - edges[:, 0]) / (edges[:, 1] - edges[:, 0])).clip(0, 1) @ excess
    spread = []
    for place, count, edge, share in zip(places, excess, edges, (below + 0.2) / (n + 0.4), strict=True):
        quantiles = np.interp(
            ndtri(share[0] + np.ptp(share) * (np.arange(count) + 0.5) / count), ndtri(share), edge
        )
        spread.append(np.maximum(place + step * np.rint((quantiles - place) / step), edge[0]))
    return spread


def _on_grid(places: Floats, deviation: float) -> np.ndarray:
    gaps = np.diff(places, prepend=-np.inf, append=np.inf)
    return np.minimum(gaps[:-1], gaps[1:]) <= _WIDEST_CELL * deviation


def unheaped(column: Floats, name: str, order: Integers, columns: int, may_remove: bool = True) -> Unheaped:
    """One of so many `columns`. `order` lists the rows at random; the first at a heap are its excess."""
    values, repeats = np.unique(column[~np.isnan(column)], return_counts=True)
    step, counts = rounding_step(np.sort(column)), repeats.astype(float)
    heights = _heights(values, counts, step, columns) if len(values) > FEW_VALUES else 0 * values
    if not heights.any():
        return Unheaped(column, step, None, [])

    def mass(place: int) -> str:
        return f"Column {name!r} has a point mass: {counts[place]:,.0f} rows equal {values[place]:.15g}"

    point, notes, changed, end = None, [], column.copy(), 0 if counts[0] >= counts[-1] else -1
    if (
        may_remove
        and heights[end] >= _POINT
        and counts[end] > 2 * np.delete(counts * (heights > 0), end).max()
    ):
        point, others = float(values[end]), values != values[end]
        notes.append(f"{mass(end)}.")
        values, counts, heights = values[others], counts[others], heights[others]
    heaps, mean = np.flatnonzero(heights), np.average(values, weights=counts)
    on, kept = _on_lattice(values, counts, step), counts * (heights == 0)
    kept[on] += np.minimum(np.rint(_background(values[on], kept[on], step)), counts[on]) * (heights[on] > 0)
    excess, deviation = (counts - kept).astype(int), float(np.cov(values, aweights=counts, ddof=0)) ** 0.5
    rows = {heap: order[column[order] == values[heap]][: excess[heap]] for heap in heaps}
    if len(grid := heaps[_on_grid(values[heaps], deviation)]):
        highest = values[grid][counts[grid].argmax()]
        for heap, new in zip(grid, _spread(values, kept, values[grid], excess[grid], step), strict=True):
            changed[rows[heap]] = new
        notes.append(
            f"Column {name!r} is heaped at {len(grid)} values, such as {highest:.15g}, as by "
            f"coarse rounding. For the fit, {excess[grid].sum():,} rows were spread back around them."
        )
    for heap in np.setdiff1d(heaps, grid) if may_remove else ():
        is_mean = abs(values[heap] - mean) <= max(step, 0.01 * deviation)
        if is_mean or (heights[heap] >= _FILLED and counts[heap] >= min(0.05 * counts.sum(), _MANY_ROWS)):
            changed[rows[heap]] = np.nan
            reason = ", its mean. That looks filled in" if is_mean else ". No density describes that"
            notes.append(f"{mass(heap)}{reason}, so {excess[heap]:,} count as missing.")
    return Unheaped(changed, step, point, notes)
