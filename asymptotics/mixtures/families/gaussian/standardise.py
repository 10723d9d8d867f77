"""A sample centred, scaled and put in its own order: one kernel, since each bootstrap draw needs it."""

import numpy as np

from asymptotics.mixtures.columns import rounding_step
from asymptotics.mixtures.tiles import NOTHING, Tiles, gathered
from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel


@kernel
def _summaries(columns: Floats, one_unit: bool) -> Floats:
    """(4, d): the step, mean, scale and least scaled variance of each of the sorted columns (d, n)."""
    d, n = columns.shape
    summaries, mean_variance, mean_rounding = np.empty((4, d)), 0.0, 0.0
    for a in range(d):
        # Sums are taken about the median, so that a large offset costs no digits.
        column, median, shift, variance = columns[a], columns[a, n // 2], 0.0, 0.0
        for value in column:
            shift += value - median
        step, centre = rounding_step(column), median + shift / n
        for value in column:
            variance += (value - centre) ** 2 / n
        rounding = min(step**2 / 2, variance * 0.999)
        summaries[0, a], summaries[1, a], summaries[2, a], summaries[3, a] = step, centre, variance, rounding
        mean_variance, mean_rounding = mean_variance + variance / d, mean_rounding + rounding / d
    for a in range(d):
        variance, rounding = (
            (mean_variance, mean_rounding) if one_unit else (summaries[2, a], summaries[3, a])
        )
        summaries[2, a], summaries[3, a] = np.sqrt(variance), max(rounding / variance, 1e-24)
    return summaries


@kernel
def standardised(x: Floats, columns: Floats, one_unit: bool) -> tuple[Floats, Floats, Tiles]:
    """The summaries, standardised rows and tiles of x (n, d), whose sorted `columns` are (d, n)."""
    (n, d), summaries = x.shape, _summaries(columns, one_unit)
    keys, slant, rows = np.empty(n), np.empty(d), np.empty((n, d, 1))
    for a in range(d):
        slant[a] = np.sqrt(2.0 + a)
    for i in range(n):
        key = 0.0
        for a in range(d):
            key += (x[i, a] - summaries[1, a]) / summaries[2, a] * slant[a]
        keys[i] = key
    for i, source in enumerate(np.argsort(keys)):
        for a in range(d):
            rows[i, a, 0] = (x[source, a] - summaries[1, a]) / summaries[2, a]
    return summaries, rows.reshape(n, d), gathered(rows, np.arange(n), np.ones(n), np.full(n, NOTHING))
