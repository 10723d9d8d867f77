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
def _gaps(column: Floats) -> tuple[Floats, float, int]:
    """The gaps between a sorted column's distinct values, the least gap, and the number of observed cells."""
    gaps, count, least = np.empty(len(column)), 0, np.inf
    size = len(column)
    while size and np.isnan(column[size - 1]):
        size -= 1
    for i in range(1, size):
        gap = column[i] - column[i - 1]
        if gap > 1e-14 * abs(column[i]):
            gaps[count], count, least = gap, count + 1, min(least, gap)
    return gaps[:count], least, size


def rounding_step(column: Floats, copies: float = 0.0) -> float:
    """The step of a sorted column's grid: the least gap between values, or 0 if there is none.

    Where values repeat, the lower quartile of the gaps is used, which a few unrounded values do not spoil.
    `copies` counts the repeats that are left out of the column.
    """
    gaps, least, size = _gaps(column)
    if len(gaps) == 0:
        return 0.0
    if len(gaps) + 1 < (1 - _REPEATS) * (size + copies):
        gaps.partition(quartile := (len(gaps) - 1) // 4)
        return float(gaps[quartile])
    return least


def rounding_steps(rows: Floats, counts: Floats | None = None) -> Floats:
    """That of each column's observed values, if each row occurs `counts` times."""
    copies = np.zeros(rows.shape[1]) if counts is None else (counts - 1) @ ~np.isnan(rows)
    return np.array(list(map(rounding_step, np.sort(np.ascontiguousarray(rows.T)), copies)))


def point_masses(rows: Floats, names: Sequence[object], repeats: Floats | None = None) -> list[PointMass]:
    """Values that repeat far more often than their neighbours and a typical value: not by rounding."""
    total = len(rows) if repeats is None else int(repeats.sum())
    least, columns = max(5, min(total // 20, 20)), np.sort(rows.T)
    masses = []
    for j in np.flatnonzero(
        (columns[:, least - 1 :] == columns[:, : 1 - least]).any(axis=1) | (total > len(rows))
    ):
        edges = np.flatnonzero(np.concatenate(([True], columns[j, 1:] != columns[j, :-1], [True])))
        counts = (
            np.diff(edges) if repeats is None else np.add.reduceat(repeats[rows[:, j].argsort()], edges[:-1])
        )
        counts[np.isnan(columns[j, edges[:-1]])] = 0
        padded = np.concatenate(([0, 0], counts, [0, 0]))
        nearby = np.maximum(np.maximum(padded[:-4], padded[1:-3]), np.maximum(padded[3:-1], padded[4:]))
        heaped = counts >= np.maximum(least, _HEAP * nearby)
        # Where only some values are rounded coarsely, the other rows repeat too.
        others = counts[~heaped]
        for k in np.flatnonzero(heaped & (counts * others.sum() >= _HEAP * (others @ others))):
            masses.append(PointMass(names[int(j)], float(columns[j, edges[k]]), int(counts[k])))
    return masses


def require_range(rows: Floats, names: Sequence[object]) -> None:
    """Name a column whose variance or precision would overflow."""
    columns = np.ascontiguousarray(rows.T)  # NumPy is slow to reduce along a long first axis
    for name, span in zip(names, np.fmax.reduce(columns, 1) - np.fmin.reduce(columns, 1), strict=True):
        if span > 1e100 or 0 < span < 1e-100:
            raise ValueError(f"column {name!r} spans {span:.3g}, outside 1e-100 to 1e100: rescale it")


def dependent_columns(rows: Floats) -> NDArray[np.bool_]:
    """Which columns are linear combinations of earlier ones, in the complete rows, if those are enough."""
    rows = rows[~np.isnan(rows).any(axis=1)]
    dependent, basis = np.zeros(rows.shape[1], bool), np.empty(rows.T.shape)
    for j, column in enumerate(rows.T if len(rows) > rows.shape[1] + 1 else ()):
        earlier, left = basis[: j - dependent.sum()], column - column.mean()
        length = np.linalg.norm(left)
        for _ in range(2):  # once loses orthogonality
            left = left - earlier @ left @ earlier
        dependent[j] = (remainder := np.linalg.norm(left)) <= 1e-7 * length
        basis[len(earlier)] = left / (remainder or 1.0)
    return dependent
