"""Fixed data for the experiments in Fukumizu's slides. The slides' own data are not published."""

from functools import cache

import numpy as np

from asymptotics.mixtures.fitted.mixture import Mixture
from asymptotics.numerics.checks import Floats

GROUPS = 8
SIDE, BLOCK = 160, 8


def plane(n: int, seed: int) -> Floats:
    """Equal groups with deviations 1 and 0.3 at random angles, on a 3 × 3 grid of step 4 less its middle."""
    generator = np.random.default_rng(seed)
    centres = np.array([4 * (a + 1j * b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b])
    turns, group = np.exp(1j * generator.uniform(0, np.pi, GROUPS)), np.arange(n) % GROUPS
    points = centres[group] + turns[group] * (generator.standard_normal((n, 2)) @ np.array([1, 0.3j]))
    return np.column_stack([points.real, points.imag])


def spiral(n: int, seed: int) -> Floats:
    """Uniform along eight chords of two turns of a helix, of radius 4 and height 8, with noise of 0.3."""
    generator, knots = np.random.default_rng(seed), np.arange(GROUPS + 1)
    corners = (4 * np.cos(knots * np.pi / 2), 4 * np.sin(knots * np.pi / 2), knots)
    place = generator.uniform(0, GROUPS, n)
    line = np.column_stack([np.interp(place, knots, axis) for axis in corners])
    return line + 0.3 * generator.standard_normal((n, 3))


@cache
def photograph() -> Floats:
    """The middle of scikit-learn's china.jpg (danielbuechele, CC BY 2.0), halved, in greys from 0 to 1."""
    from sklearn.datasets import load_sample_image

    grey = load_sample_image("china.jpg") @ np.array([0.299, 0.587, 0.114])
    top, left = (length // 2 - SIDE for length in grey.shape)
    middle = grey[top : top + 2 * SIDE, left : left + 2 * SIDE]
    return middle.reshape(SIDE, 2, SIDE, 2).mean(axis=(1, 3)).round() / 255


def blocks(image: Floats) -> Floats:
    """A row of 64 pixels for each 8 × 8 block, in reading order."""
    return image.reshape(len(image) // BLOCK, BLOCK, -1, BLOCK).swapaxes(1, 2).reshape(-1, BLOCK**2)


def assembled(rows: Floats, width: int = SIDE) -> Floats:
    """The image whose `blocks` these are."""
    return rows.reshape(-1, width // BLOCK, BLOCK, BLOCK).swapaxes(1, 2).reshape(-1, width)


def reconstructed(rows: Floats, mixture: Mixture) -> Floats:
    """The slides' rule: μ + F (F'F)⁻¹ F' (x − μ), for the component whose mean μ is nearest."""
    nearest = np.linalg.norm(rows[:, None] - mixture.means, axis=2).argmin(axis=1)
    result = np.empty(rows.shape)
    for k, (mean, loadings) in enumerate(zip(mixture.means, mixture.loadings, strict=True)):
        # A component of very few blocks has loadings that are only rounding error.
        projection = loadings @ np.linalg.pinv(loadings, 1e-6)
        result[nearest == k] = mean + (rows[nearest == k] - mean) @ projection
    return result
