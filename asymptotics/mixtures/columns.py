"""What a mixture needs to know about the columns of a sample: whether they vary, and how they are rounded."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import kernel

_REPEATS = 0.1  # with a larger share of repeated values, a column counts as rounded
_HEAP = 5  # a point mass is this many times as frequent as its neighbours


class PointMass(NamedTuple):
    column: object  # its name, or its position
    value: float
    rows: int


@kernel
def rounding_step(column: Floats) -> float:
    """The step of a sorted column's grid: the least gap between values, or 0 if there is none.

    Where values repeat, the lower quartile of the gaps is used, which a few unrounded values do not spoil.
    """
    gaps, count, least = np.empty(len(column)), 0, np.inf
    for i in range(1, len(column)):
        gap = column[i] - column[i - 1]
        if gap > 1e-14 * abs(column[i]):
            gaps[count], count, least = gap, count + 1, min(least, gap)
    if count == 0:
        return 0.0
    if count + 1 < (1 - _REPEATS) * len(column):
        return float(gaps[np.argsort(gaps[:count])[(count - 1) // 4]])
    return least


def point_masses(rows: Floats, names: Sequence[object]) -> list[PointMass]:
    """Values that repeat far more often than their neighbours and a typical value: not by rounding."""
    least, columns = max(5, min(len(rows) // 20, 20)), np.sort(rows.T)
    masses = []
    for j in np.flatnonzero((columns[:, least - 1 :] == columns[:, : 1 - least]).any(axis=1)):
        edges = np.flatnonzero(np.concatenate(([True], columns[j, 1:] != columns[j, :-1], [True])))
        counts = edges[1:] - edges[:-1]
        padded = np.concatenate(([0, 0], counts, [0, 0]))
        nearby = np.maximum(np.maximum(padded[:-4], padded[1:-3]), np.maximum(padded[3:-1], padded[4:]))
        heaped = counts >= np.maximum(least, _HEAP * nearby)
        # Where only some values are rounded coarsely, the other rows repeat too.
        others = counts[~heaped]
        for k in np.flatnonzero(heaped & (counts * others.sum() >= _HEAP * (others @ others))):
            masses.append(PointMass(names[int(j)], float(columns[j, edges[k]]), int(counts[k])))
    return masses


def require_spread(rows: Floats, names: Sequence[object]) -> None:
    """Name a constant column, or one whose variance or precision would overflow."""
    lows, highs = rows.min(axis=0).tolist(), rows.max(axis=0).tolist()
    for name, low, high in zip(names, lows, highs, strict=True):
        if high - low <= 1e-14 * abs(high):
            raise ValueError(f"column {name!r} is constant, so no normal density fits it: leave it out")
        if not 1e-100 <= high - low <= 1e100:
            raise ValueError(f"column {name!r} spans {high - low:.3g}, outside 1e-100 to 1e100: rescale it")


def require_independence(standardised: Floats, names: Sequence[object]) -> None:
    """Name the first column that earlier ones determine. Columns have mean 0 and variance 1."""
    if np.linalg.eigvalsh(standardised.T @ standardised)[0] > 1e-6 * len(standardised):
        return  # far from dependent, which spares the factorisation of the whole sample
    left = np.abs(np.linalg.qr(standardised, mode="raw")[0].diagonal()) / np.sqrt(len(standardised))
    _refuse_first(left < 1e-7, names, "repeats or combines earlier columns")


def require_no_copies(standardised: Floats, names: Sequence[object]) -> None:
    """Name the first column that is an earlier one in other units."""
    correlations = np.tril(standardised.T @ standardised, -1) / len(standardised)
    _refuse_first(np.abs(correlations).max(axis=1) > 1 - 1e-13, names, "repeats an earlier column")


def _refuse_first(faulty: NDArray[np.bool_], names: Sequence[object], fault: str) -> None:
    if faulty.any():
        raise ValueError(
            f"column {names[int(faulty.argmax())]!r} {fault}, so the likelihood is unbounded: "
            'leave it out, or use the covariance type "diag"'
        )
