"""The choice of the best starts, wherever a search keeps only some."""

import numpy as np

from asymptotics.numerics.checks import Floats, Integers
from asymptotics.numerics.jit import kernel


@kernel
def best_of(scores: Floats, count: int, gap: float) -> Integers:
    """Up to `count` indices, best first, whose scores are finite and `gap` apart."""
    chosen, size, ceiling = np.empty(count, np.int64), 0, np.inf
    while size < count:
        best = -np.inf
        for k in range(len(scores)):
            if best < scores[k] < ceiling:
                best, chosen[size] = scores[k], k
        if best == -np.inf:
            break
        size, ceiling = size + 1, best - gap
    return chosen[:size]
