"""Special functions for kernels, which cannot call SciPy's."""

import numpy as np

from asymptotics.numerics.jit import kernel


@kernel
def digammas(x: float) -> tuple[float, float]:
    """The first two derivatives of log Γ at x > 0, by recurrence and Stirling's series."""
    first = second = 0.0
    while x < 10.0:
        first, second, x = first - 1 / x, second + 1 / (x * x), x + 1
    t = 1 / (x * x)
    first += np.log(x) - 0.5 / x - t * (1 / 12 - t * (1 / 120 - t * (1 / 252 - t * (1 / 240 - t / 132))))
    second += t / 2 + (1 + t * (1 / 6 - t * (1 / 30 - t * (1 / 42 - t * (1 / 30 - t * 5 / 66))))) / x
    return first, second
