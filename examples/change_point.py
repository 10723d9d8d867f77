"""A change in the mean of N(0, 1) data. With no change, its place is unidentifiable."""

import numpy as np


def change_point(n, generator, settings):
    """One change in a normal mean, against none, maximised over every allowed place."""
    y = generator.standard_normal(n)
    k = np.arange(1, n)
    gap = np.cumsum(y - y.mean())[:-1]
    log_ratio = gap**2 * n / (2.0 * k * (n - k))
    # Keeping a share `trim` away from both ends keeps the supremum bounded as n grows.
    log_ratio[np.minimum(k, n - k) < settings.get("trim", 0) * n] = 0
    best = log_ratio.argmax()
    return {"value": log_ratio[best], "exact": True, "place": k[best] / n}
