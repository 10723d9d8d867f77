"""What a mixture needs to know about the columns of a sample: whether they vary, and how they are rounded."""

from collections.abc import Sequence

import numpy as np

from asymptotics._checks import Floats

_REPEATS = 0.1  # with a larger share of repeated values, a column counts as rounded


def rounding_steps(rows: Floats) -> Floats:
    """For each column of (n, d), the step of its grid: the least gap between values, or 0 if there is none.

    Where values repeat, the lower quartile of the gaps is used, which a few unrounded values do not spoil.
    """
    steps = np.zeros(rows.shape[1])
    for j, column in enumerate(np.sort(rows.T)):
        gaps = np.diff(column)
        gaps = gaps[gaps > 1e-14 * np.abs(column[1:])]
        if len(gaps):
            place = (len(gaps) - 1) // 4 if len(gaps) + 1 < (1 - _REPEATS) * len(column) else 0
            steps[j] = np.partition(gaps, place)[place]
    return steps


def require_spread(rows: Floats, names: Sequence[object], independent: bool) -> None:
    """Name a constant column and, if the covariance must be invertible, one that the others determine."""
    for name, constant in zip(names, np.ptp(rows, axis=0) <= 1e-14 * np.abs(rows[0]), strict=True):
        if constant:
            raise ValueError(f"column {name!r} is constant, so its likelihood is unbounded: leave it out")
    if independent and len(names) > 1:
        centred = rows - rows.mean(axis=0)
        left = np.abs(np.diag(np.linalg.qr(centred / np.linalg.norm(centred, axis=0), mode="r")))
        if left.min() < 1e-7:
            name = names[int(np.argmax(left < 1e-7))]
            raise ValueError(
                f"column {name!r} repeats or combines earlier columns, so the likelihood is unbounded: "
                'leave it out, or use the covariance type "diag"'
            )
