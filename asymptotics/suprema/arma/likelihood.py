"""The exact Gaussian likelihood of y_t = ar y_{t-1} + e_t - r e_{t-1}, started from its stationary law.

With beta = ar - r, s_{t+1} = r s_t + y_t, s_1 = 0 and g_t = r^(t-1), the innovations are

    e_t = y_t - beta s_t - g_t x,    x ~ N(0, v),    v = beta^2 / (1 - ar^2),

where x is what the unseen past predicts for y_1. Integrating x out leaves

    Q = |y - beta s|^2 - v <g, y - beta s>^2 / (1 + v |g|^2),    det = 1 + v |g|^2.

So five sums for a root r give the likelihood at every ar. Kernels measure y in units of sigma.
"""

import math

from asymptotics.numerics.checks import Floats
from asymptotics.numerics.jit import formula, kernel, vector_kernel
from asymptotics.numerics.vector_math import log

# Each quantity has a row of this fixed length in one flat array. The compiler then sees that rows do not
# overlap, and vectorises across roots.
MOST_ROOTS = 256
_S, _G, _YS, _SS, _GY, _GS, _GG = range(0, 7 * MOST_ROOTS, MOST_ROOTS)
WORK_SIZE = 7 * MOST_ROOTS
_BLOCK = 4
_NEGLIGIBLE = 1e-60  # g is cut to 0 here, long before it would become a slow subnormal number

Sums = tuple[float, float, float, float, float]


@formula
def _advance(work: Floats, j: int, root: float, block: tuple[float, ...]) -> None:
    s, g = work[_S + j], work[_G + j]
    ys, ss, gy, gs, gg = work[_YS + j], work[_SS + j], work[_GY + j], work[_GS + j], work[_GG + j]
    for y in block:
        ys, ss, gy, gs, gg = ys + y * s, ss + s * s, gy + g * y, gs + g * s, gg + g * g
        s, g = root * s + y, root * g
    work[_S + j], work[_G + j] = s, g if abs(g) > _NEGLIGIBLE else 0.0
    work[_YS + j], work[_SS + j], work[_GY + j], work[_GS + j], work[_GG + j] = ys, ss, gy, gs, gg


@vector_kernel
def accumulate(y: Floats, roots: Floats, work: Floats) -> None:
    """The sums of up to `MOST_ROOTS` roots, in one pass over y. `sums_of` reads them."""
    for row in range(0, WORK_SIZE, MOST_ROOTS):
        for j in range(len(roots)):
            work[row + j] = 1.0 if row == _G else 0.0
    whole = len(y) - len(y) % _BLOCK
    for t in range(0, whole, _BLOCK):
        block = (y[t], y[t + 1], y[t + 2], y[t + 3])
        for j in range(len(roots)):
            _advance(work, j, roots[j], block)
    for t in range(whole, len(y)):
        single = (y[t],)
        for j in range(len(roots)):
            _advance(work, j, roots[j], single)


@formula
def sums_of(work: Floats, j: int) -> Sums:
    return work[_YS + j], work[_SS + j], work[_GY + j], work[_GS + j], work[_GG + j]


@formula
def log_ratio_from_sums(sums: Sums, root: float, ar: float, n: float, squares: float) -> float:
    """L_n. `squares` is |y|^2 if sigma is profiled, and 0 if it is known."""
    ys, ss, gy, gs, gg = sums
    beta = ar - root
    variance = beta * beta / ((1 - ar) * (1 + ar))
    determinant, start = 1 + variance * gg, gy - beta * gs
    gain = beta * (2 * ys - beta * ss) + variance * start * start / determinant
    fit = -n * log(max(1 - gain / squares, 1e-15)) if squares > 0 else gain
    return (fit - log(determinant)) / 2


@kernel
def filter_series(y: Floats, root: float, ar: float) -> tuple[float, float, float]:
    """Q, |y|^2 - Q and log det by Kalman's filter, which unlike the sums stays accurate when Q << |y|^2."""
    beta = ar - root
    variance = beta * beta / ((1 - ar) * (1 + ar))
    prediction = residual = gain = log_determinant = 0.0
    for t in range(len(y)):
        error = y[t] - prediction
        residual += error * error / (1 + variance)
        gain += prediction * (y[t] + error)
        prediction = root * prediction + beta * y[t]
        if variance > _NEGLIGIBLE:
            share = variance / (1 + variance)
            gain += error * error * share
            log_determinant += math.log1p(variance)
            prediction += root * share * error
            variance = root * root * share
    return residual, gain, log_determinant
