"""When two computations of one replicate count as the same: in resuming, in replay and on a cluster."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike

TOLERANCE = 1e-6


def agree(old: ArrayLike, new: ArrayLike) -> np.ndarray:
    return np.isclose(new, old, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True)


def differences(old: Mapping[str, float], new: Mapping[str, float]) -> Iterator[tuple[str, float, float]]:
    """The name, old and new value of each figure that differs. One that has come or gone differs too."""
    for name in dict.fromkeys([*new, *old]):
        before, now = float(old.get(name, math.nan)), float(new.get(name, math.nan))
        if not agree(before, now):
            yield name, before, now
