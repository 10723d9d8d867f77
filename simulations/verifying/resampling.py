"""Repeats of a small design, drawn with replacement from the replicates of a larger run.

Simulating every repeat anew would take hundreds of times as long as the run. Resampling takes the run's own
means for the true ones, and they have errors of their own. So the run must be the larger by some factor.
"""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.random import Generator

from asymptotics.numerics.sizes import exact_size, size_column

LEAST_FACTOR = 2
RESAMPLED, FRESH = "resampled", "fresh"

Design = Mapping[int, int]  # the replicates at each n
Draw = Callable[[Generator], pd.DataFrame]  # the rows of one repeat


def resampler(rows: pd.DataFrame, design: Design) -> Draw | None:
    """None if the rows are too few for this design."""
    rows = rows.dropna(subset="value").drop(columns="replicate", errors="ignore")
    rows.attrs = {}
    places = {exact_size(n): at for n, at in rows.groupby("n").indices.items()}
    design = {exact_size(n): count for n, count in design.items()}
    if not design or any(len(places.get(n, ())) < LEAST_FACTOR * count for n, count in design.items()):
        return None
    return lambda generator: rows.take(
        np.concatenate([generator.choice(places[n], count) for n, count in design.items()])
    )


def fresh(values: Callable[[int, int, Generator], np.ndarray], design: Design) -> Draw:
    """New samples, from a law whose `values(n, count, generator)` cost next to nothing."""
    n = np.repeat(size_column(design), list(design.values()))

    def draw(generator: Generator) -> pd.DataFrame:
        parts = [values(size, count, generator) for size, count in design.items()]
        return pd.DataFrame({"n": n, "value": np.concatenate(parts), "exact": True})

    return draw
