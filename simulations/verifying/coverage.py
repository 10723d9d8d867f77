"""How often the 95% interval for δ covers it, on each model whose δ is a theorem."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from analysis.claims.claim import replicates_of
from analysis.claims.growth.hartigan import PARTS
from analysis.growth.coefficient import fit_delta, interval
from analysis.growth.regression import slope
from analysis.growth.replicates import Replicates
from analysis.summaries import proportion_with_error
from analysis.verdicts import Tables
from asymptotics.laws import LargestResidual
from asymptotics.numerics.checks import Floats
from simulations.runner.streams import stream, stream_key
from simulations.verifying.resampling import FRESH, RESAMPLED, Design, Draw, fresh, resampler

# Each design, and its repeats. Coverage is nearest 95% where Monte Carlo error is all, so those get the most.
DESIGNS: tuple[tuple[Design, int], ...] = (
    (dict.fromkeys((10**2, 10**3, 10**4), 30), 1000),
    (dict.fromkeys((10**2, 10**3, 10**4), 10_000), 200),
    ({10**2: 200, 10**3: 112, 10**4: 63, 10**5: 36, 10**6: 20}, 1000),
    ({10**2: 20_000, 10**3: 7521, 10**4: 2828, 10**5: 1064, 10**6: 400}, 200),
    (dict.fromkeys((10**power for power in range(2, 16)), 2000), 200),
    ({10**2: 4000, 10**3: 4000, 10**4: 2000} | {10**power: 1000 for power in (15, 30, 60, 100)}, 400),
)


def _regular(n: int, count: int, generator: Generator) -> Floats:
    return generator.chisquare(3, count) / 2


def _largest_residual(n: int, count: int, generator: Generator) -> Floats:
    return LargestResidual(n).isf(generator.uniform(np.finfo(float).tiny, 1, count))


# Each model's δ, and the studies that simulate it or its exact law.
MODELS: dict[str, tuple[float, tuple[str, ...] | Callable[[int, int, Generator], Floats]]] = {
    "Interval scan": (1, ("interval",)),
    "One exact step": (0, ("one-step",)),
    "Hartigan's mixture": (0, PARTS),
    "Regular model, d = 3": (0, _regular),
    "Largest of n χ²₁ / 2": (1, _largest_residual),
}


def _measure(draw: Draw, delta: float, repeats: int, generator: Generator) -> dict[str, Any]:
    curves = (Replicates.of(draw(generator)) for _ in range(repeats))
    low, high, plain, error = np.transpose([(*interval(fit_delta(one), one), *slope(one)) for one in curves])
    covered = proportion_with_error((low <= delta) & (delta <= high))
    by_slope = np.mean(np.abs(plain - delta) <= 1.96 * error)
    return covered | {"width": np.median(high - low), "slope_coverage": by_slope}


def _cells(tables: Tables, seed: int, share: float) -> Iterator[dict[str, Any]]:
    for name, (delta, source) in MODELS.items():
        if not callable(source) and not set(source) <= set(tables):
            continue
        rows = None if callable(source) else replicates_of(tables, source)[["n", "value"]]
        for place, (design, most) in enumerate(DESIGNS):
            if draw := fresh(source, design) if callable(source) else resampler(rows, design):
                counts, repeats = list(design.values()), round(share * most)
                yield (
                    {"model": name, "delta": delta, "n_min": min(design), "n_max": max(design)}
                    | {"first_count": counts[0], "last_count": counts[-1], "repeats": repeats}
                    | {"samples": FRESH if callable(source) else RESAMPLED}
                    | _measure(draw, delta, repeats, stream(stream_key(seed, f"coverage {name}", place), 0))
                )


def delta_coverage(tables: Tables, seed: int, share: float = 1.0) -> pd.DataFrame:
    """A row for each model, and each design that the run is large enough for. `share` scales the repeats."""
    return pd.DataFrame(_cells(tables, seed, share))
