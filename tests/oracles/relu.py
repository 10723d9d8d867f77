"""ReLU networks from their definition, and their best fits to one input by trying every case."""

from itertools import combinations, pairwise

import numpy as np


def relu_output(network, x):
    x = np.asarray(x, float).reshape(len(x), -1)
    return np.maximum(x @ network.a.T + network.c, 0) @ network.b + network.d


def _fit(columns, y):
    design = np.column_stack([np.ones(len(y)), *columns])
    coefficients = np.linalg.lstsq(design, y)[0]
    return (y @ y - np.sum((y - design @ coefficients) ** 2)) / 2, coefficients[1:]


def best_with_knots_at_data(x, y, hidden):
    units = [np.maximum(side * (x - knot), 0) for knot in np.unique(x) for side in (1, -1)]
    return max(_fit(chosen, y)[0] for chosen in combinations(units, hidden))


def best_with_free_knots(x, y, hidden):
    """The supremum (Hudson 1966). A knot in a gap is a free line on one side, which must be 0 in it."""
    inputs, best = np.unique(x), 0.0
    places = [(t, t) for t in inputs] + list(pairwise(inputs))
    for chosen in combinations([(*place, side) for place in places for side in (1, -1)], hidden):
        hinges = [np.maximum(side * (x - low), 0) for low, _, side in chosen]
        hinges += [np.maximum(side * (x - high), 0) for low, high, side in chosen if high > low]
        value, heights = _fit(hinges, y)
        inside = heights[:hidden][[high > low for low, high, _ in chosen]] * heights[hidden:]
        if np.all(inside >= 0):
            best = max(best, value)
    return best


def best_hat(x, y, widest):
    """The best multiple of a hat with its three knots at sorted inputs, at most `widest` gaps across."""
    best = 0.0
    for left in range(len(x) - 2):
        for peak, right in combinations(range(left + 1, min(left + widest + 1, len(x))), 2):
            hat = np.interp(x[left:right], x[[left, peak, right]], [0, 1, 0])
            best = max(best, (hat @ y[left:right]) ** 2 / (hat @ hat) / 2)
    return best
