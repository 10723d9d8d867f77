"""The Neugebauer equations: a print's colour is the trilinear interpolation of its eight solid overprints.

The primaries are Fogra's FOGRA39 measurements (D50; zlib licence, as in Debian's icc-profiles-free), in
linear RGB. They are not clipped: cyan and yellow lie outside the RGB cube.
"""

import numpy as np
from numpy.random import Generator

from asymptotics.numerics.checks import Floats

PRIMARIES = np.array(  # indexed by cyan, magenta, yellow
    [
        [0.8649, 0.8770, 0.9080],
        [0.9341, 0.7464, -0.0211],
        [0.6900, 0.0035, 0.1962],
        [0.6761, 0.0121, 0.0174],
        [-0.1593, 0.3100, 0.7010],
        [-0.0752, 0.2753, 0.0584],
        [0.0345, 0.0283, 0.2149],
        [0.0379, 0.0380, 0.0379],
    ]
)
_NEWTON_STEPS, _ROUNDING, _BATCH = 15, 1e-9, 1024


def colour(cmy: Floats) -> Floats:
    """RGB for each row of ink coverages."""
    c, m, y = (np.stack([1 - ink, ink]) for ink in cmy.T)
    return (c[:, None, None] * m[:, None] * y).reshape(8, -1).T @ PRIMARIES


def inks(rgb: Floats) -> Floats:
    """The coverages that print each row, by Newton's method from mid-grey. NaN if it is out of gamut."""
    cmy = np.full(rgb.shape, 0.5)
    for _ in range(_NEWTON_STEPS):
        printed = colour(cmy)
        # Colour is linear in each ink alone, so a unit difference is the exact derivative.
        jacobian = np.stack([colour(cmy + unit) - printed for unit in np.eye(3)], axis=2)
        # The inverse is unique only in the cube, and the Jacobian is regular there.
        cmy = np.clip(cmy + np.linalg.solve(jacobian, (rgb - printed)[..., None])[..., 0], 0, 1)
    return np.where(np.abs(colour(cmy) - rgb).max(axis=1, keepdims=True) < _ROUNDING, cmy, np.nan)


def printable(n: int, generator: Generator) -> tuple[Floats, Floats]:
    """n colours, uniform over the gamut, and their inks."""
    batches, count = [], 0
    while count < n:
        rgb = generator.uniform(PRIMARIES.min(axis=0), PRIMARIES.max(axis=0), (_BATCH, 3))
        pairs = np.hstack([rgb, inks(rgb)])
        batches.append(pairs[~np.isnan(pairs[:, -1])])
        count += len(batches[-1])
    kept = np.vstack(batches)[:n]
    return kept[:, :3], kept[:, 3:]
