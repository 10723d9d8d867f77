"""The fitted model of a series with change points."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from asymptotics.numerics.checks import Floats


@dataclass(frozen=True, eq=False)
class StepFunction:
    places: Floats  # (size,), rising: the first position of each new segment
    levels: Floats  # (size + 1,)

    def __call__(self, x: ArrayLike) -> Floats:
        """The level at each of (m,) or (m, 1) positions. A missing position has none."""
        positions = np.asarray(x, float)
        if positions.ndim == 2 and positions.shape[1] == 1:
            positions = positions[:, 0]
        if positions.ndim > 1:
            raise ValueError(f"positions must have shape (m,) or (m, 1), not {positions.shape}")
        return np.where(
            np.isnan(positions), np.nan, self.levels[self.places.searchsorted(positions, "right")]
        )
