"""When two computations of one replicate count as the same: in resuming, in replay and on a cluster."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

TOLERANCE = 1e-6


def differences(old: Mapping[str, float], new: Mapping[str, float]) -> Iterator[tuple[str, float, float]]:
    """The name, old and new value of each figure that differs. One that has come or gone differs too."""
    for name in dict.fromkeys([*new, *old]):
        before, now = float(old.get(name, math.nan)), float(new.get(name, math.nan))
        if not np.isclose(now, before, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True):
            yield name, before, now
