"""The Neugebauer equations by SciPy's interpolation on a grid, from the primaries by name."""

import numpy as np
from scipy.interpolate import RegularGridInterpolator

SOLIDS = {
    "": (0.8649, 0.8770, 0.9080),
    "c": (-0.1593, 0.3100, 0.7010),
    "m": (0.6900, 0.0035, 0.1962),
    "y": (0.9341, 0.7464, -0.0211),
    "my": (0.6761, 0.0121, 0.0174),
    "cy": (-0.0752, 0.2753, 0.0584),
    "cm": (0.0345, 0.0283, 0.2149),
    "cmy": (0.0379, 0.0380, 0.0379),
}


def printed(cmy):
    corners = [[[SOLIDS[c + m + y] for y in ("", "y")] for m in ("", "m")] for c in ("", "c")]
    return RegularGridInterpolator([(0, 1)] * 3, np.array(corners))(cmy)
