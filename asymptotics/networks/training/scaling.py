"""The standardisation of columns."""

import numpy as np

from asymptotics.numerics.checks import Floats


def centre_and_scale(columns: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation, which is 1 for a constant column. Safe from overflow."""
    rows = np.ascontiguousarray(columns.T)
    size = np.abs(rows).max(axis=1) + 1e-300
    rows = rows / size[:, None]
    mean = rows.sum(axis=1) / len(columns)
    rows -= mean[:, None]
    deviation = np.sqrt(np.einsum("ij,ij->i", rows, rows) / len(columns))
    return mean * size, np.where(deviation > 1e-15, deviation * size, 1.0)
