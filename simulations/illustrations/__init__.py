"""Single seeded samples of pure noise, as the tables behind the surface and spike figures."""

import numpy as np
import pandas as pd

import asymptotics as asy
from asymptotics.numerics.checks import Floats

SAMPLE_SIZE = 200


def _noise(seed: int, n: int) -> tuple[Floats, Floats]:
    generator = np.random.default_rng(seed)
    return np.sort(generator.uniform(-1.0, 1.0, n)), generator.standard_normal(n)


def surface(seed: int = 0, n: int = SAMPLE_SIZE) -> pd.DataFrame:
    """U_n at three steepnesses, from gentle to sharp enough to isolate a point: a row for each bell.

    Columns: n, steepness, half_width, centre, score.
    """
    axes = {
        "steepness": np.array([n / 20, n / 2, 10 * n]),
        "half_width": np.geomspace(0.5 / n, 1.0, 60),
        "centre": np.linspace(-1.0, 1.0, 4 * n + 1),
    }
    score = asy.bell_surface(*_noise(seed, n), *axes.values())
    grid = pd.MultiIndex.from_product(list(axes.values()), names=list(axes))
    return pd.DataFrame({"n": n, "score": score.ravel()}, index=grid).reset_index()


def spike(seed: int = 0, n: int = SAMPLE_SIZE) -> pd.DataFrame:
    """The sample of `surface` and its best bell.

    Columns: part ("sample" or "fit"), x, y, and value, the L_n that the bell attains.
    """
    x, y = _noise(seed, n)
    best = asy.sup_bell(x, y)
    # An edge can be far narrower than any even grid, so each gets points of its own.
    slopes, shifts = best.witness.a[:, 0], best.witness.c
    edges = [(np.linspace(-6.0, 6.0, 61) - c) / a for a, c in zip(slopes, shifts, strict=True) if a != 0]
    grid = np.unique(np.concatenate([np.linspace(-1.0, 1.0, 401), x, *edges]).clip(-1.0, 1.0))
    parts = [
        pd.DataFrame({"part": "sample", "x": x, "y": y}),
        pd.DataFrame({"part": "fit", "x": grid, "y": best.witness(grid)}),
    ]
    return pd.concat(parts, ignore_index=True).assign(value=best.value)
