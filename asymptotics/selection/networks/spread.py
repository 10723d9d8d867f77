"""How the scale of the noise changes with the inputs: a smooth additive model of log E sqrt|e|.

The root keeps the long tail of skewed noise from deciding the scale.
"""

import numpy as np

from asymptotics.numerics.checks import Floats
from asymptotics.selection.networks.scores import ranks_of

_WAVES, _MOST_WAVES = 12, 96  # cosines for each column, and in all
_STEPS = 4  # of Fisher scoring
_PRIORS = np.r_[0, np.logspace(-3, 1, 13)][
    :, None
]  # variances of a first cosine's coefficient, over the noise's


class Spread:
    """A penalised gamma regression on cosines of each column's ranks, smoothed by marginal likelihood."""

    def __init__(self, columns: Floats) -> None:
        waves = np.arange(1, 1 + np.clip(_MOST_WAVES // columns.shape[1], 2, _WAVES))
        basis = np.cos(np.pi * ranks_of(columns.T).T[..., None] * waves) / waves**1.5
        basis = (basis - basis.mean(axis=0)).reshape(len(columns), -1)
        strengths, axes = np.linalg.eigh(basis.T @ basis)
        kept = strengths > 1e-8
        self._basis = basis @ (axes[:, kept] / np.sqrt(strengths[kept]))
        self._shrinkage = 1 - 1 / (1 + _PRIORS * strengths[kept])
        self._log_determinant = np.log1p(_PRIORS * strengths[kept]).sum(axis=1)

    def of(self, residual: Floats) -> Floats:
        """Each row's standard deviation. It is positive, if only just."""
        size = np.abs(residual) + 1e-50
        root, level = np.sqrt(size), np.zeros(len(size))
        for _ in range(_STEPS):
            relative = root * np.exp(-level)
            working = level + relative / relative.mean() - 1
            along = working @ self._basis
            left = working @ working - self._shrinkage @ along**2
            best = np.argmin(len(size) * np.log(np.maximum(left, 1e-100)) + self._log_determinant)
            level += (self._basis @ (self._shrinkage[best] * along) - level).clip(-1, 1)
            level -= level.mean()
        spread = np.exp(2 * level)
        return spread * np.sqrt(np.mean((size / spread) ** 2))
