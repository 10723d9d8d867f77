"""The least-squares segmentation of a series, by the plain dynamic programme."""

import math

import numpy as np


def best_segmentation(x, y, size):
    """The Gaussian log likelihood with `size` change points, and the first position of each new segment."""
    places = sorted(set(x))

    def squares(first, stop):
        rows = y[(x >= places[first]) & (x <= places[stop - 1])]
        return float(np.sum((rows - rows.mean()) ** 2))

    best = {stop: (squares(0, stop), []) for stop in range(1, len(places) + 1)}
    for _ in range(size):
        best = {
            stop: min(
                (total + squares(cut, stop), [*cuts, places[cut]])
                for cut, (total, cuts) in best.items()
                if cut < stop
            )
            for stop in range(min(best) + 1, len(places) + 1)
        }
    total, cuts = best[len(places)]
    return -len(y) / 2 * (math.log(2 * math.pi * total / len(y)) + 1), cuts
